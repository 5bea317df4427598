//! Runs Git within a time limit, and finds a repository's shared `.git` folder.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::{files, places};

const MAX_POINTER_BYTES: u64 = 4096;
/// Git answers in milliseconds, unless its configuration includes something like a FIFO.
const MAX_GIT_TIME: Duration = Duration::from_secs(5);

pub fn repository_root(cwd: &Path) -> Option<PathBuf> {
    cwd.ancestors().find(|folder| is_repository(folder)).map(Path::to_owned)
}

/// In a worktree or a submodule, `.git` is a file.
pub(super) fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The canonical `.git` folder that all of a repository's worktrees share.
pub fn common_dir(repository: &Path) -> PathBuf {
    // The `.git` of a submodule or a linked worktree names the real folder, and a worktree's names the main one.
    let pointer = |file: PathBuf| files::read_text(&file, MAX_POINTER_BYTES).unwrap_or_default();
    let own = repository.join(pointer(repository.join(".git")).strip_prefix("gitdir:").map_or(".git", str::trim));
    let common = own.join(pointer(own.join("commondir")).trim());
    dunce::canonicalize(&common).unwrap_or(common)
}

/// Runs Git in `folder`. The result is `None` if Git is missing or hangs.
pub fn run(folder: &Path, args: &[&str]) -> Option<Output> {
    try_run(folder, args).ok()
}

/// The value of a setting of the given type. It is `None` if the setting or Git is missing, and an error if Git hangs.
pub(super) fn setting(repository: &Path, kind: &str, name: &str) -> Result<Option<String>> {
    match try_run(repository, &["config", "--type", kind, "--get", name]) {
        Ok(answer) if answer.status.success() => Ok(Some(files::decode(&answer.stdout).trim_end_matches('\n').into())),
        Err(error) if error.kind() == io::ErrorKind::TimedOut => {
            let cause =
                format!("`git config` gave no answer in {MAX_GIT_TIME:?}, so the project's files were not read");
            Err(Error::at(&common_dir(repository).join("config"), cause)
                .next("Run `git config --list` there, and remove the include that it waits for"))
        }
        _ => Ok(None),
    }
}

fn try_run(folder: &Path, args: &[&str]) -> io::Result<Output> {
    let mut command = Command::new(places::program("git").ok_or(io::ErrorKind::NotFound)?);
    // A repository's configuration may name any program as its file monitor.
    command.args(["-c", "core.fsmonitor=false"]).args(args).current_dir(folder);
    let mut git = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdout, stderr) = (drain(git.stdout.take()), drain(git.stderr.take()));
    let started = Instant::now();
    loop {
        if let Some(status) = git.try_wait()?.filter(|_| stdout.is_finished() && stderr.is_finished()) {
            let [stdout, stderr] = [stdout, stderr].map(|reader| reader.join().unwrap_or_default());
            return Ok(Output { status, stdout, stderr });
        }
        if started.elapsed() > MAX_GIT_TIME {
            let _ = git.kill().and_then(|()| git.wait());
            return Err(io::ErrorKind::TimedOut.into());
        }
        thread::sleep(Duration::from_micros(250));
    }
}

/// Reads a pipe on a thread of its own, so that a long answer cannot block Git.
fn drain(pipe: Option<impl Read + Send + 'static>) -> thread::JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        bytes
    })
}
