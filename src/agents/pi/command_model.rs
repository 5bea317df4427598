//! Pi's default model, reached through the `pi` command, so that every provider and login works.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use serde_json::Value;
use tokio::process::Command;

use super::reply;
use super::settings::PiSettings;
use crate::model::program::ModelCommand;
use crate::model::{ModelError, Reply};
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
}

impl ModelCommand for PiCommand {
    fn model_name(&self) -> String {
        self.model.clone()
    }

    fn program(&self) -> &Path {
        &self.program
    }

    async fn command(&self, system: &str, folder: &Path) -> io::Result<Command> {
        let system_file = folder.join("system.md");
        std::fs::write(&system_file, system)?;
        let mut command = Command::new(&self.program);
        command
            .args(BARE_CALL)
            .args(self.provider.iter().flat_map(|provider| ["--provider", provider]))
            // Named outright, or Pi would fall back on whatever key is in the environment.
            .args(["--model", &self.model, "--system-prompt"])
            .arg(&system_file)
            .env("PI_CODING_AGENT_DIR", &self.agent_dir);
        Ok(command)
    }

    fn answer(&self, status: ExitStatus, stdout: &str, _stderr: &str) -> Option<Result<Reply, ModelError>> {
        let last_message = stdout.lines().rev().find_map(|line| {
            let mut event: Value = serde_json::from_str(line).ok()?;
            (event["type"] == "message_end" && event["message"]["role"] == "assistant").then(|| event["message"].take())
        });
        let plain = || status.success().then(|| Ok(Reply { text: stdout.to_owned(), ..Reply::default() }));
        last_message.map(|message| reply::parse(&message)).or_else(plain)
    }
}
