//! Pi's default model, reached through the `pi` command, so that every provider and login works.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use serde_json::Value;
use tokio::process::Command;

use super::reply;
use super::settings::PiSettings;
use crate::error::Error;
use crate::model::{Answer, Model, ModelError, Prompt, Reply, program};
use crate::places::{self, Places};

/// No session, tools, MCP servers, skills, templates, context files or project settings.
/// Extensions stay, since one may be the provider.
const BARE_CALL: [&str; 15] = [
    "-p",
    "--mode",
    "json",
    "--no-session",
    "-nt",
    "-ns",
    "-np",
    "-nc",
    "-na",
    "--no-mcp",
    "--no-themes",
    "--thinking",
    "off",
    "--append-system-prompt",
    "",
];

pub struct PiCommand {
    program: PathBuf,
    agent_dir: PathBuf,
    provider: Option<String>,
    model: String,
}

impl PiCommand {
    /// The default model of the user's own settings, if there is one and `pi` is on the PATH.
    pub fn find(places: &Places) -> Option<Self> {
        let settings = PiSettings::read(&places.settings_dir);
        let (provider, model) =
            (settings.text("defaultProvider").map(str::to_owned), settings.text("defaultModel")?.to_owned());
        Some(Self { program: places::program("pi")?, agent_dir: places.settings_dir.clone(), provider, model })
    }

    async fn run(&self, prompt: &Prompt) -> io::Result<(ExitStatus, String, String)> {
        let neutral = tempfile::tempdir()?;
        let system_file = neutral.path().join("system.md");
        std::fs::write(&system_file, &prompt.system)?;
        let mut command = Command::new(&self.program);
        command
            .args(BARE_CALL)
            .args(self.provider.iter().flat_map(|provider| ["--provider", provider]))
            // Named outright, or Pi would fall back on whatever key is in the environment.
            .args(["--model", &self.model, "--system-prompt"])
            .arg(&system_file)
            .env("PI_CODING_AGENT_DIR", &self.agent_dir)
            .current_dir(neutral.path());
        program::run(command, &prompt.user).await
    }

    async fn ask(&self, prompt: &Prompt) -> Result<Reply, ModelError> {
        let ran = self.run(prompt).await;
        let (status, stdout, stderr) = ran.map_err(|cause| ModelError::Final(Error::at(&self.program, cause)))?;
        let last_message = stdout.lines().rev().find_map(|line| {
            let mut event: Value = serde_json::from_str(line).ok()?;
            (event["type"] == "message_end" && event["message"]["role"] == "assistant").then(|| event["message"].take())
        });
        match last_message {
            Some(message) => reply::parse(&message),
            None if status.success() => Ok(Reply { text: stdout, ..Reply::default() }),
            None if stderr.trim().is_empty() => Err(ModelError::Final(Error::at(&self.program, status))),
            None => Err(ModelError::from_text(&stderr)),
        }
        .map_err(|failure| failure.without_retry().without_refusal_text())
    }
}

impl Model for PiCommand {
    fn name(&self) -> String {
        self.model.clone()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        Box::pin(self.ask(prompt))
    }
}
