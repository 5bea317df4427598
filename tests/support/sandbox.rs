//! A home and a project of the test's own, and the binary run in them.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Server;

/// The tests inside the crate are given no binary, and run none.
pub const BINARY: &str = match option_env!("CARGO_BIN_EXE_skillsift") {
    Some(path) => path,
    None => "",
};

pub struct Sandbox {
    /// Holds the home folder and the project, side by side.
    pub base: PathBuf,
    pub home: PathBuf,
    /// A repository with a README and a Cargo manifest.
    pub project: PathBuf,
    env: Vec<(OsString, OsString)>,
    _temp: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let temp = TempDir::new().unwrap();
        let base = dunce::canonicalize(temp.path()).unwrap();
        let (home, project) = (base.join("home of #zoë"), base.join("my #prøject"));
        fs::create_dir_all(&home).unwrap();
        write(project.join(".git/HEAD"), "ref: refs/heads/main\n");
        write(project.join("README.md"), "# Relay\n\nForwards logs to storage.\n");
        write(project.join("Cargo.toml"), "[package]\nname = \"relay\"\n\n[dependencies]\ntokio = \"1\"\n");
        write(project.join("src/main.rs"), "fn main() {}\n");
        let mut env = vec![("HOME".into(), home.clone().into())];
        if cfg!(windows) {
            env.push(("USERPROFILE".into(), home.clone().into()));
            // Sockets, temporary files and the search for programs need these.
            let needed = ["SystemRoot", "TEMP", "TMP", "PATHEXT"].into_iter();
            env.extend(needed.filter_map(|name| Some((name.into(), std::env::var_os(name)?))));
        }
        Self { base, home, project, env, _temp: temp }
    }

    /// With four skills, of which `rust-style` alone fits the project.
    pub fn with_library() -> Self {
        let sandbox = Self::new();
        sandbox.skill("rust-style", "Write idiomatic Rust: ownership, errors and Cargo workspaces.");
        sandbox.skill("django-views", "Build Django views and templates in Python.");
        sandbox.skill("pdf", "Fill in and merge PDF forms.");
        sandbox.skill("slides", "Make slide decks for talks.");
        sandbox
    }

    /// For every later run. Nothing else is inherited, not even `PATH`.
    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.push((name.into(), value.as_ref().into()));
    }

    pub fn agent_dir(&self) -> PathBuf {
        self.home.join(".pi").join("agent")
    }

    pub fn state_dir(&self) -> PathBuf {
        self.home.join(".local/state/skillsift")
    }

    /// The user's main root.
    pub fn skills_dir(&self) -> PathBuf {
        self.agent_dir().join("skills")
    }

    /// Installs a skill for the user, and returns its file.
    pub fn skill(&self, name: &str, description: &str) -> PathBuf {
        self.skill_in(&self.skills_dir(), name, description)
    }

    pub fn skill_in(&self, root: &Path, name: &str, description: &str) -> PathBuf {
        let text = format!("---\nname: {name}\ndescription: {}\n---\n\nSteps.\n", Value::from(description));
        write(root.join(name).join("SKILL.md"), text)
    }

    /// Writes `skillsift.json`.
    pub fn settings(&self, settings: Value) -> PathBuf {
        write(self.agent_dir().join("skillsift.json"), settings.to_string())
    }

    /// Writes the user's `settings.json` for Pi.
    pub fn pi_settings(&self, settings: Value) -> PathBuf {
        write(self.agent_dir().join("settings.json"), settings.to_string())
    }

    /// Saves Pi's decision to trust the project.
    pub fn trust(&self) {
        write(self.agent_dir().join("trust.json"), json!({ self.project.to_str().unwrap(): true }).to_string());
    }

    pub fn selection_path(&self) -> PathBuf {
        self.project.join(".pi/skills-selection.json")
    }

    pub fn selection(&self) -> Value {
        serde_json::from_slice(&fs::read(self.selection_path()).unwrap()).unwrap()
    }

    /// Any program, started in the project with the sandbox's environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.env.iter().cloned()).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let names_server = args.contains(&"--base-url") || self.env.iter().any(|(name, _)| name == "OPENAI_BASE_URL");
        assert!(names_server || !args.contains(&"--model"), "--model alone would reach for the default address");
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    /// A command whose model is `server`.
    pub fn command_with(&self, server: &Server, args: &[&str]) -> Command {
        self.command(&[args, &["--model", "scripted", "--base-url", &server.url]].concat())
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_in(&self, folder: &Path, args: &[&str]) -> Run {
        Run::of(self.command(args).current_dir(folder))
    }

    pub fn run_with(&self, server: &Server, args: &[&str]) -> Run {
        Run::of(&mut self.command_with(server, args))
    }

    /// The names in the prompt, sorted.
    pub fn listed(&self) -> Vec<String> {
        self.listed_in(&self.project)
    }

    pub fn listed_in(&self, folder: &Path) -> Vec<String> {
        self.run_in(folder, &["prompt", "--json"]).selected()
    }

    pub fn level(&self, skill: &str) -> String {
        self.run(&["why", skill, "--json"]).ok().json()["level"].as_str().unwrap().to_owned()
    }
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Exit code 1, with each of `words` on stderr.
    #[track_caller]
    pub fn fails(self, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(1), "{self:#?}");
        self.warns(words)
    }

    #[track_caller]
    pub fn warns(self, words: &[&str]) -> Self {
        for word in words {
            assert!(holds(&self.stderr, word), "{word:?} is not on stderr:\n{}", self.stderr);
        }
        self
    }

    #[track_caller]
    pub fn prints(self, words: &[&str]) -> Self {
        for word in words {
            assert!(holds(&self.stdout, word), "{word:?} is not on stdout:\n{}\n{}", self.stdout, self.stderr);
        }
        self
    }

    /// On neither stream.
    #[track_caller]
    pub fn omits(self, words: &[&str]) -> Self {
        for word in words {
            assert!(!holds(&self.stdout, word) && !holds(&self.stderr, word), "{word:?} appears in {self:#?}");
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:#?}"))
    }

    /// The `selected` names of a successful `--json` run, sorted.
    #[track_caller]
    pub fn selected(self) -> Vec<String> {
        let mut selected = names(&self.ok().json()["selected"]);
        selected.sort();
        selected
    }
}

fn holds(text: &str, word: &str) -> bool {
    with_slashes(text).contains(&with_slashes(word))
}

/// The text with its paths written as on Unix.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// The names in an array of names, or of objects that have one.
#[track_caller]
pub fn names(array: &Value) -> Vec<String> {
    let entries = array.as_array().unwrap_or_else(|| panic!("not an array: {array}"));
    entries.iter().map(|entry| entry.as_str().or(entry["name"].as_str()).unwrap().to_owned()).collect()
}

/// Makes the folders too, and returns the path.
pub fn write(path: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> PathBuf {
    let path = path.into();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}
