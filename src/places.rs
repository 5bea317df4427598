//! Where things are for this user, read once from the environment.

use std::env;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Places {
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// Pi's agent directory.
    pub agent_dir: PathBuf,
    /// Holds what is personal about each project.
    pub state_dir: PathBuf,
    /// Holds what may be deleted at any time.
    pub cache_dir: PathBuf,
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
            agent_dir: set("PI_CODING_AGENT_DIR").map_or_else(|| home.join(".pi").join("agent"), from_shell),
            state_dir: ours_in("XDG_STATE_HOME", ".local/state"),
            cache_dir: ours_in("XDG_CACHE_HOME", ".cache"),
            skill_paths,
            home,
        })
    }

    /// A path as people recognise it, with `~` for the home folder.
    pub fn shorten(&self, path: &Path) -> String {
        let short = path.strip_prefix(&self.home).map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest));
        crate::text::one_line(&short.to_string_lossy())
    }
}

/// A typed path made absolute as Pi does it: `~` expands, and links stay unresolved.
pub fn resolve(typed: &str, base: &Path, home: &Path) -> PathBuf {
    let path = Path::new(typed.trim());
    path.strip_prefix("~").map_or_else(|_| base.join(path), |rest| home.join(rest)).clean()
}

/// A program on the PATH. Relative entries are skipped, since they would point into the project.
pub fn program(name: &str) -> Option<PathBuf> {
    which::which_all_global(name).ok()?.find(|found| found.is_absolute())
}
