//! Real Git in the sandbox.

use std::fs;
use std::path::{Path, PathBuf};

use super::sandbox::{Run, Sandbox};

impl Sandbox {
    /// With the four skills, and with the project committed to a real repository.
    pub fn with_repository() -> Self {
        let mut sandbox = Self::with_library();
        sandbox.set_env("PATH", std::env::var_os("PATH").unwrap());
        sandbox.set_env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            sandbox.set_env(&format!("GIT_{role}_NAME"), "Test");
            sandbox.set_env(&format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
        sandbox.git(&["init", "--initial-branch", "main"]).ok();
        sandbox.commit(&sandbox.project);
        sandbox
    }

    pub fn git(&self, args: &[&str]) -> Run {
        self.git_in(&self.project, args)
    }

    pub fn git_in(&self, folder: &Path, args: &[&str]) -> Run {
        Run::of(self.program(which::which("git").unwrap()).current_dir(folder).args(args))
    }

    /// Commits everything that Git sees.
    pub fn commit(&self, folder: &Path) {
        self.git_in(folder, &["add", "--all"]).ok();
        self.git_in(folder, &["commit", "--allow-empty", "--message", "Work"]).ok();
    }

    /// A line for each file that Git sees as new or changed.
    pub fn git_status(&self, folder: &Path) -> String {
        self.git_in(folder, &["status", "--porcelain", "--untracked-files=all"]).ok().stdout
    }

    /// A clone beside the project. It has the same library, and personal state of its own.
    pub fn teammates_clone(&self) -> PathBuf {
        self.git(&["clone", ".", "../teammate"]).ok();
        self.base.join("teammate")
    }

    /// Commits the teammate's work, and pulls it into the project.
    pub fn pull(&self, clone: &Path) -> Run {
        self.commit(clone);
        self.git(&["pull", "--no-rebase", "--no-edit", "../teammate", "main"])
    }
}
