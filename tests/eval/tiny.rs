//! A small dataset, and helpers to run `eval` on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Request, Response, Run, Sandbox, Server, write};

/// A dataset of two projects, small enough to score on paper.
pub struct Tiny {
    pub sandbox: Sandbox,
    pub dir: PathBuf,
}

impl Tiny {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let dir = sandbox.base.join("tiny #sét");
        for (name, description) in [
            ("rust-style", "Write idiomatic Rust: ownership, errors and Cargo workspaces."),
            ("tokio-tasks", "Async tasks and channels with Tokio."),
            ("django-views", "Build Django views and templates in Python."),
            ("code-review", "Review code changes and pull requests for bugs."),
            ("pdf", "Fill in and merge PDF forms."),
            ("slides", "Make slide decks for talks."),
        ] {
            sandbox.skill_in(&dir.join("library"), name, description);
        }
        write(dir.join("library/ship/SKILL.md"), "---\ndescription: Ship it.\ndisable-model-invocation: true\n---\n");
        write(dir.join("projects/relay/Cargo.toml"), "[package]\nname = \"relay\"\n[dependencies]\ntokio = \"1\"\n");
        write(dir.join("projects/relay/src/main.rs"), "fn main() {}\n");
        write(dir.join("projects/shop/requirements.txt"), "django\n");
        write(dir.join("projects/shop/shop/views.py"), "pass\n");
        write(dir.join("neutral.json"), r#"["code-review", "slides"]"#);
        let needs = [("Rust", "rust-style"), ("Tokio", "tokio-tasks"), ("Shipping", "ship"), ("Logs", "not-here")];
        let relay = json!({
            "id": "relay",
            "needs": needs.map(|(need, skill)| json!({ "need": need, "skills": [skill] })),
            "acceptable": ["slides"],
            "maintainerPicks": ["rust-style", "pdf", "ship", "not-here"],
        });
        let needs = [("Django", "django-views"), ("Invoices", "pdf")];
        let shop =
            json!({ "id": "shop", "needs": needs.map(|(need, skill)| json!({ "need": need, "skills": [skill] })) });
        write(dir.join("cases.jsonl"), lines(&[relay, shop]));
        Self { sandbox, dir }
    }

    pub fn args<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [&["eval", self.dir.to_str().unwrap()], more].concat()
    }

    pub fn run(&self, more: &[&str]) -> Run {
        self.sandbox.run(&self.args(more))
    }

    pub fn run_with(&self, server: &Server, more: &[&str]) -> Run {
        self.sandbox.run_with(server, &self.args(more))
    }

    /// Adds tasks, of which the library can serve all but the last.
    pub fn with_tasks() -> Self {
        let tiny = Self::new();
        let task = |id: &str, project: &str, task: &str, keywords: &str, skills: &[&str]| json!({ "id": id, "project": project, "task": task, "keywords": keywords, "skills": skills, "wrongStack": ["rust-style"] });
        let tasks = [
            task("spawn", "relay", "Run both at once.", "async channels", &["tokio-tasks"]),
            task("merge", "shop", "Merge these PDF forms.", "merge pdf", &["pdf"]),
            task("talk", "shop", "I speak on Friday.", "idiomatic rust ownership; slide", &["slides"]),
            json!({ "id": "plain", "project": "shop", "task": "Fix the typo.", "skills": [] }),
            task("manual", "shop", "Ship it.", "ship", &["ship"]),
        ];
        write(tiny.dir.join("tasks.jsonl"), lines(&tasks));
        tiny
    }

    /// A file in the working directory.
    pub fn file(&self, name: &str) -> PathBuf {
        self.sandbox.project.join(name)
    }

    pub fn export(&self, more: &[&str]) -> Vec<Value> {
        self.run(&[&["--export", "batch.jsonl"], more].concat()).ok();
        let text = fs::read_to_string(self.file("batch.jsonl")).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Scores these choices for the two projects, as recorded answers.
    pub fn score(&self, choices: [&[&str]; 2], more: &[&str]) -> Run {
        let requests = self.export(&[]);
        let answers: Vec<_> =
            requests.iter().zip(choices).map(|(it, names)| answer(it, &Response::answer(names))).collect();
        self.import(&answers, more)
    }

    pub fn import(&self, answers: &[Value], more: &[&str]) -> Run {
        write(self.file("answers.jsonl"), lines(answers));
        self.run(&[&["--answers", "answers.jsonl"], more].concat())
    }
}

pub const ON_PAPER: [&[&str]; 2] =
    [&["rust-style", "slides", "code-review", "django-views"], &["django-views", "ship"]];

pub fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

pub fn answer(request: &Value, content: &str) -> Value {
    let body = json!({ "choices": [{ "message": { "content": content }, "finish_reason": "stop" }] });
    json!({ "custom_id": request["custom_id"], "response": { "status_code": 200, "body": body }, "error": null })
}

#[track_caller]
pub fn assert_values<const N: usize>(figures: &Value, expected: [(&str, f64); N]) {
    for (name, value) in expected {
        let found = figures[name]["value"].as_f64();
        assert!(found.is_some_and(|found| (found - value).abs() < 1e-9), "{name} is {found:?}, not {value}");
    }
}

pub fn fitting(request: &Request) -> Response {
    Response::chooses(if request.text().contains("Name: relay") { &["rust-style"] } else { &["django-views"] })
}

pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().map(|it| it.unwrap().into_path());
    entries.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}
