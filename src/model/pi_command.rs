//! Pi's default model, reached through the `pi` command, so that every provider and login works.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};

use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{Failure, MAX_REPLY_BYTES, Model, Prompt, Reply, host};
use crate::error::Error;
use crate::{files, places};

/// No session, tools, skills, templates, context files or project settings. Extensions stay: they may be the provider.
const BARE_CALL: [&str; 14] = [
    "-p",
    "--mode",
    "json",
    "--no-session",
    "-nt",
    "-ns",
    "-np",
    "-nc",
    "-na",
    "--no-themes",
    "--thinking",
    "off",
    "--append-system-prompt",
    "",
];
/// Pi's events repeat the reply several times.
const MAX_OUTPUT_BYTES: usize = 8 * MAX_REPLY_BYTES;

pub struct PiCommand {
    program: PathBuf,
    agent_dir: PathBuf,
    provider: Option<String>,
    model: String,
}

impl PiCommand {
    /// `None` without `pi` on the PATH.
    pub fn find(agent_dir: PathBuf, provider: Option<&str>, model: &str) -> Option<Self> {
        let program = places::program("pi")?;
        Some(Self { program, agent_dir, provider: provider.map(str::to_owned), model: model.to_owned() })
    }

    async fn run(&self, prompt: &Prompt) -> io::Result<(ExitStatus, String, String)> {
        let neutral = tempfile::tempdir()?;
        let system_file = neutral.path().join("system.md");
        std::fs::write(&system_file, &prompt.system)?;
        let mut child = Command::new(&self.program)
            .args(BARE_CALL)
            .args(self.provider.iter().flat_map(|provider| ["--provider", provider]))
            // Named outright, or Pi would fall back on whatever key is in the environment.
            .args(["--model", &self.model, "--system-prompt"])
            .arg(&system_file)
            .env("PI_CODING_AGENT_DIR", &self.agent_dir)
            .current_dir(neutral.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let feed = async {
            // A Pi that exits without reading says why on its other streams.
            let _ = stdin.expect("piped").write_all(prompt.user.as_bytes()).await;
            Ok(())
        };
        let ((), stdout, stderr) =
            tokio::try_join!(feed, drain(stdout.expect("piped")), drain(stderr.expect("piped")))?;
        Ok((child.wait().await?, stdout, stderr))
    }

    async fn ask(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let ran = self.run(prompt).await;
        let (status, stdout, stderr) = ran.map_err(|cause| Failure::Final(Error::at(&self.program, cause)))?;
        let last_message = stdout.lines().rev().find_map(|line| {
            let mut event: Value = serde_json::from_str(line).ok()?;
            (event["type"] == "message_end" && event["message"]["role"] == "assistant").then(|| event["message"].take())
        });
        match last_message {
            Some(message) => host::parse_assistant_message(&message),
            None if status.success() => Ok(Reply { text: stdout, ..Reply::default() }),
            None if stderr.trim().is_empty() => Err(Failure::Final(Error::at(&self.program, status))),
            None => Err(Failure::from_pi(&stderr)),
        }
        .map_err(|failure| failure.without_retry().without_refusal_text())
    }
}

impl Model for PiCommand {
    fn name(&self) -> String {
        self.model.clone()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> BoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(self.ask(prompt))
    }
}

async fn drain(stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
    if bytes.len() > MAX_OUTPUT_BYTES {
        return Err(io::Error::other(super::oversized_reply()));
    }
    Ok(files::decode(&bytes))
}
