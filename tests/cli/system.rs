//! What the tests need from the operating system.

use std::fs;
use std::io::Write;
#[cfg(unix)]
use std::os::unix::{
    fs::{MetadataExt, PermissionsExt},
    process::CommandExt,
};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[cfg(unix)]
use crate::support::BINARY;
use crate::support::{Run, Sandbox};

#[cfg(unix)]
pub fn link(target: impl AsRef<Path>, path: impl AsRef<Path>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, path).unwrap();
}

#[cfg(unix)]
pub fn fifo(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    Run::of(Command::new("mkfifo").arg(path)).ok();
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

/// Written by another process: a file that a thread here holds open can be too busy to run.
#[cfg(unix)]
pub fn executable(path: PathBuf, content: &[u8]) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    feed(Command::new("sh").args(["-c", r#"cat > "$0""#]).arg(&path), content).ok();
    set_mode(&path, 0o755);
    path
}

pub fn feed(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A program may refuse its input before the end.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap().into()
    })
}

/// The binary, after a line of shell.
#[cfg(unix)]
pub fn after_shell(sandbox: &Sandbox, setup: &str, args: &[&str]) -> Command {
    let mut command = sandbox.program("/bin/sh");
    command.args(["-c", &format!(r#"{setup}; exec "$0" "$@""#), BINARY]).args(args);
    command
}

/// The binary with 500 MB of memory and 20 s of processor time. macOS cannot cap memory.
#[cfg(unix)]
pub fn capped(sandbox: &Sandbox, args: &[&str]) -> Command {
    let memory = if cfg!(target_os = "linux") { "ulimit -d 500000" } else { ":" };
    let mut command = after_shell(sandbox, &format!("{memory}; ulimit -t 20"), args);
    command.env("RAYON_NUM_THREADS", "2");
    command
}

#[cfg(not(unix))]
pub fn capped(sandbox: &Sandbox, args: &[&str]) -> Command {
    sandbox.command(args)
}

/// Runs the binary as someone whom permissions bind, which root is not.
#[cfg(unix)]
pub fn unprivileged(sandbox: &Sandbox) -> impl Fn(&[&str]) -> Run {
    const NOBODY: u32 = 65_534;
    let is_root = fs::metadata(&sandbox.base).unwrap().uid() == 0;
    let mut binary = PathBuf::from(BINARY);
    if is_root {
        // The build folder may be out of that user's reach.
        binary = executable(sandbox.base.join("skillsift"), &fs::read(BINARY).unwrap());
        Run::of(Command::new("chown").args(["-R", &NOBODY.to_string()]).arg(&sandbox.base)).ok();
    }
    move |args| {
        let mut command = sandbox.program(&binary);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(command.args(args))
    }
}

/// Every file below `folder`, with its text.
pub fn files_below(folder: &Path) -> Vec<(PathBuf, String)> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let files = entries.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files
        .map(|file| (file.path().to_owned(), String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()))
        .collect()
}

/// One text as editors save it.
pub fn as_editors_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [format!("\u{feff}{text}").into(), text.replace('\n', "\r\n").into(), windows.into(), utf16]
}
