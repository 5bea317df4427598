//! Where Git keeps the ignore rules that are not in the working tree.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use ignore::gitignore::gitconfig_excludes_path;

use crate::{files, places};

const MAX_POINTER_BYTES: u64 = 4096;
/// Git answers in milliseconds, unless its configuration includes something like a FIFO.
const MAX_GIT_TIME: Duration = Duration::from_secs(5);

/// The path of `core.excludesFile`, which may not exist. `None` if Git hangs.
pub fn configured(repository: &Path) -> Option<PathBuf> {
    // Only Git knows its includes, conditions and quoting.
    let git = places::program("git").and_then(|git| {
        let mut command = Command::new(git);
        command.args(["config", "--path", "--get", "core.excludesFile"]).current_dir(repository);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()
    });
    if let Some(mut git) = git {
        let started = Instant::now();
        while git.try_wait().ok()?.is_none() {
            if started.elapsed() > MAX_GIT_TIME {
                let _ = git.kill().and_then(|()| git.wait());
                return None;
            }
            thread::sleep(Duration::from_micros(250));
        }
        let answer = git.wait_with_output().ok()?;
        if answer.status.success() {
            return Some(repository.join(files::decode(&answer.stdout).trim_end_matches('\n')));
        }
    }
    Some(gitconfig_excludes_path().unwrap_or_default())
}

/// The `.git` of a submodule or a linked worktree names the real folder, and a worktree's names the main one.
pub fn of_repository(repository: &Path) -> PathBuf {
    let pointer = |file: PathBuf| files::read_text(&file, MAX_POINTER_BYTES).unwrap_or_default();
    let own = repository.join(pointer(repository.join(".git")).strip_prefix("gitdir:").map_or(".git", str::trim));
    own.join(pointer(own.join("commondir")).trim()).join("info/exclude")
}
