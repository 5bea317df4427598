//! Runs an agent's command for one model call.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::call::{Answer, MAX_REPLY_BYTES, Model, Prompt, Reply, oversized_reply};
use super::error::ModelError;
use crate::error::Error;
use crate::files;

/// An agent's events repeat the reply several times.
const MAX_OUTPUT_BYTES: usize = 8 * MAX_REPLY_BYTES;

/// A model that is asked by running an agent's command, in an empty folder and with the user's message as its input.
pub trait ModelCommand: Send + Sync {
    fn model_name(&self) -> String;

    fn program(&self) -> &Path;

    /// The command for a system prompt. It may leave files in `folder`, where it will run.
    fn command(&self, system: &str, folder: &Path) -> impl Future<Output = io::Result<Command>> + Send;

    /// The reply or the failure that the output holds, if any.
    fn answer(&self, status: ExitStatus, stdout: &str, stderr: &str) -> Option<Result<Reply, ModelError>>;
}

impl<T: ModelCommand> Model for T {
    fn name(&self) -> String {
        self.model_name()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        let ran = async {
            let folder = tempfile::tempdir()?;
            let mut command = self.command(&prompt.system, folder.path()).await?;
            command.current_dir(folder.path());
            run(command, &prompt.user).await
        };
        Box::pin(async {
            let failed = |cause: String| ModelError::Final(Error::at(self.program(), cause));
            let (status, stdout, stderr) = ran.await.map_err(|cause| failed(cause.to_string()))?;
            let unanswered = || match stderr.trim() {
                "" => Err(failed(format!("no answer ({status})"))),
                _ => Err(ModelError::from_text(&stderr)),
            };
            // The agent has tried again by itself, and only it knows the key that a refusal may repeat.
            let answer = self.answer(status, &stdout, &stderr).unwrap_or_else(unanswered);
            answer.map_err(|failure| failure.without_retry().without_refusal_text())
        })
    }
}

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
