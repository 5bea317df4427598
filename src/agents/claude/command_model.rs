//! Claude Code's default model, reached through the `claude` command, so that every provider and login works.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use serde_json::Value;
use tokio::process::Command;

use crate::error::Error;
use crate::model::{Answer, Model, ModelError, Prompt, Reply, program};
use crate::places;

/// No session, tools, hooks, plugins, skills or CLAUDE.md. `--bare` would ignore a subscription's login.
const PLAIN_CALL: [&str; 7] =
    ["--print", "--safe-mode", "--no-session-persistence", "--tools", "", "--output-format", "json"];

pub struct ClaudeCommand(PathBuf);

impl ClaudeCommand {
    pub fn find() -> Option<Self> {
        places::program("claude").map(Self)
    }

    async fn run(&self, prompt: &Prompt) -> io::Result<(ExitStatus, String, String)> {
        let neutral = tempfile::tempdir()?;
        let system_file = neutral.path().join("system.md");
        std::fs::write(&system_file, &prompt.system)?;
        let mut command = Command::new(&self.0);
        command.args(PLAIN_CALL).arg("--system-prompt-file").arg(&system_file).current_dir(neutral.path());
        // Otherwise an `@PATH` in a skill's description would attach that file.
        command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        program::run(command, &prompt.user).await
    }

    async fn ask(&self, prompt: &Prompt) -> Result<Reply, ModelError> {
        let ran = self.run(prompt).await;
        let (status, stdout, stderr) = ran.map_err(|cause| ModelError::Final(Error::at(&self.0, cause)))?;
        let output: Value = serde_json::from_str(&stdout).unwrap_or_default();
        // With the `verbose` setting, the result is the last of all messages.
        let result = output.as_array().and_then(|messages| messages.last()).unwrap_or(&output);
        match result["result"].as_str() {
            Some(said) if result["is_error"] == true => Err(ModelError::from_text(said)),
            Some(text) => Ok(Reply { text: text.to_owned(), ..Reply::default() }),
            None if stderr.trim().is_empty() => {
                Err(ModelError::Final(Error::at(&self.0, format!("no answer ({status})"))))
            }
            None => Err(ModelError::from_text(&stderr)),
        }
        .map_err(|failure| failure.without_retry().without_refusal_text())
    }
}

impl Model for ClaudeCommand {
    fn name(&self) -> String {
        "Claude Code's default model".into()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        Box::pin(self.ask(prompt))
    }
}
