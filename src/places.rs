//! Where things are for this user, read once from the environment.

use std::env;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Places {
    pub cwd: PathBuf,
    /// `HOME`, else the system's home folder.
    pub home: PathBuf,
    /// Where the agents keep their own folders. On Windows that is the user's profile, whatever `HOME` says.
    pub profile: PathBuf,
    /// Holds `skillsift.json`. It is Pi's agent directory, whichever agent runs.
    pub settings_dir: PathBuf,
    /// Holds what is personal about each project.
    pub state_dir: PathBuf,
    /// Holds what may be deleted at any time.
    pub cache_dir: PathBuf,
    /// Holds the adapters that `setup` installs, where an agent has no folder for them.
    pub data_dir: PathBuf,
    /// The entries of `PI_SKILL_PATHS`.
    pub skill_paths: Vec<PathBuf>,
}

impl Places {
    pub fn from_env(cwd: &Path) -> Result<Self> {
        let absolute = dunce::canonicalize(cwd).map_err(|cause| Error::at(cwd, cause))?;
        if !absolute.is_dir() {
            return Err(Error::at(cwd, "not a folder"));
        }
        let set = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = set("HOME").or_else(env::home_dir);
        let home = home.ok_or_else(|| Error::new("There is no home folder").next("Set HOME."))?.clean();
        let profile = env::home_dir().map_or_else(|| home.clone(), |profile| profile.clean());
        // Relative entries mean what they meant in the shell, whichever project is asked about.
        let shell_dir = env::current_dir().unwrap_or_else(|_| absolute.clone());
        let from_shell = |path: PathBuf| resolve(&path.to_string_lossy(), &shell_dir, &home);
        let skill_paths = env::split_paths(&env::var_os("PI_SKILL_PATHS").unwrap_or_default())
            .filter(|entry| !entry.to_string_lossy().trim().is_empty())
            .map(from_shell)
            .collect();
        let ours_in = |name: &str, default: &str| {
            set(name).filter(|path| path.is_absolute()).unwrap_or_else(|| home.join(default).clean()).join("skillsift")
        };
        Ok(Self {
            cwd: absolute,
            settings_dir: set("PI_CODING_AGENT_DIR").map_or_else(|| profile.join(".pi").join("agent"), from_shell),
            state_dir: ours_in("XDG_STATE_HOME", ".local/state"),
            cache_dir: ours_in("XDG_CACHE_HOME", ".cache"),
            data_dir: ours_in("XDG_DATA_HOME", ".local/share"),
            skill_paths,
            home,
            profile,
        })
    }

    /// The home folder with its links resolved, as the working directory's are.
    pub fn real_home(&self) -> PathBuf {
        dunce::canonicalize(&self.home).unwrap_or_else(|_| self.home.clone())
    }

    /// The folder that an environment variable names, else `default` in the user's profile.
    pub fn folder_from_env(&self, variable: &str, default: &str) -> PathBuf {
        match env::var(variable).ok().filter(|value| !value.trim().is_empty()) {
            Some(value) => resolve(&value, &self.cwd, &self.profile),
            None => self.profile.join(default).clean(),
        }
    }

    /// A path as people recognise it, with `~` for the home folder.
    pub fn shorten(&self, path: &Path) -> String {
        let short = path.strip_prefix(&self.home).map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest));
        crate::text::one_line(&short.to_string_lossy())
    }
}

/// A typed path made absolute: `~` expands, and links stay unresolved.
pub fn resolve(typed: &str, base: &Path, home: &Path) -> PathBuf {
    let path = Path::new(typed.trim());
    path.strip_prefix("~").map_or_else(|_| base.join(path), |rest| home.join(rest)).clean()
}

/// A program on the PATH. Relative entries are skipped, since they would point into the project.
pub fn program(name: &str) -> Option<PathBuf> {
    which::which_all_global(name).ok()?.find(|found| found.is_absolute())
}
