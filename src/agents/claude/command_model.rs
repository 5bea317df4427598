//! Claude Code's default model, reached through the `claude` command, so that every provider and login works.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use serde_json::Value;
use tokio::process::Command;

use crate::model::program::ModelCommand;
use crate::model::{ModelError, Reply};
use crate::places;

/// No session, tools, hooks, plugins, skills or CLAUDE.md. `--bare` would ignore a subscription's login.
const PLAIN_CALL: [&str; 7] =
    ["--print", "--safe-mode", "--no-session-persistence", "--tools", "", "--output-format", "json"];

pub struct ClaudeCommand(PathBuf);

impl ClaudeCommand {
    pub fn find() -> Option<Self> {
        places::program("claude").map(Self)
    }
}

impl ModelCommand for ClaudeCommand {
    fn model_name(&self) -> String {
        "Claude Code's default model".into()
    }

    fn program(&self) -> &Path {
        &self.0
    }

    async fn command(&self, system: &str, folder: &Path) -> io::Result<Command> {
        let system_file = folder.join("system.md");
        std::fs::write(&system_file, system)?;
        let mut command = Command::new(&self.0);
        command.args(PLAIN_CALL).arg("--system-prompt-file").arg(&system_file);
        // Otherwise an `@PATH` in a skill's description would attach that file.
        command.env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        // Claude Code would try a refused key for minutes, so the time limit would hide the cause.
        command.env("CLAUDE_CODE_MAX_RETRIES", "3");
        Ok(command)
    }

    fn answer(&self, _status: ExitStatus, stdout: &str, _stderr: &str) -> Option<Result<Reply, ModelError>> {
        let output: Value = serde_json::from_str(stdout).unwrap_or_default();
        // With the `verbose` setting, the result is the last of all messages.
        let result = output.as_array().and_then(|messages| messages.last()).unwrap_or(&output);
        result["result"].as_str().map(|text| match result["is_error"] == true {
            true => Err(ModelError::from_text(text)),
            false => Ok(Reply { text: text.to_owned(), ..Reply::default() }),
        })
    }
}
