//! A process that outlives its hook. It asks the model, so that a slow answer is kept though Codex cannot wait for it.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};

use crate::engine::context::Engine;
use crate::present::notices::Notice;
use crate::{files, text};

const MAX_NOTICE_BYTES: u64 = 64 << 10;

/// Starts this program again, with `event` as its input.
pub fn start(event: &Value) -> io::Result<ChildStdout> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["serve", "--agent", "codex"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn()?;
    write!(child.stdin.take().expect("piped"), "{event}")?;
    Ok(child.stdout.take().expect("piped"))
}

/// Waits for that process to call `report`, and says whether it did so in time.
pub fn has_reported(process: ChildStdout, patience: Duration) -> bool {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(BufReader::new(process).skip_until(b'\n')));
    matches!(receiver.recv_timeout(patience), Ok(Ok(1..)))
}

/// Leaves notices for the project's next hook to show, and wakes a hook that is waiting.
pub fn report(engine: &Engine, notices: &[Notice]) {
    let file = notices_file(engine);
    let lines: String = notices.iter().map(|notice| format!("{}\n", json!(notice.text))).collect();
    if !lines.is_empty() && fs::create_dir_all(file.parent().unwrap_or(&file)).is_ok() {
        let _ =
            fs::File::options().create(true).append(true).open(file).and_then(|mut it| it.write_all(lines.as_bytes()));
    }
    let _ = writeln!(io::stdout());
}

/// The notices that were left. Each is returned only once.
pub fn take_notices(engine: &Engine) -> Vec<String> {
    let file = notices_file(engine);
    let Ok((lines, _)) = files::read_head(&file, MAX_NOTICE_BYTES) else { return Vec::new() };
    let _ = fs::remove_file(file);
    lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

fn notices_file(engine: &Engine) -> PathBuf {
    engine.places.state_dir.join("codex-notices").join(text::digest(engine.root.as_os_str().as_encoded_bytes()))
}
