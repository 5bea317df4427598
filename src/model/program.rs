//! Runs an agent's command for one model call.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::call::{MAX_REPLY_BYTES, oversized_reply};
use crate::files;

/// An agent's events repeat the reply several times.
const MAX_OUTPUT_BYTES: usize = 8 * MAX_REPLY_BYTES;

/// Gives `stdin` to the program, and returns its status, standard output and standard error.
///
/// The program is killed when the future is dropped, or when it writes too much.
pub async fn run(mut command: Command, stdin: &str) -> io::Result<(ExitStatus, String, String)> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn()?;
    let (input, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        // A program that exits without reading says why on its other streams.
        let _ = input.expect("piped").write_all(stdin.as_bytes()).await;
        Ok(())
    };
    let ((), stdout, stderr) = tokio::try_join!(feed, drain(stdout.expect("piped")), drain(stderr.expect("piped")))?;
    Ok((child.wait().await?, stdout, stderr))
}

async fn drain(stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    if bytes.len() > MAX_OUTPUT_BYTES {
        return Err(io::Error::other(oversized_reply()));
    }
    Ok(files::decode(&bytes))
}
