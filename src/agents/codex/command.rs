//! Runs the `codex` command beside a session, without that session's hooks and servers.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;
use tokio::process::Command;

use super::config::{self, CodexConfig};
use super::list;
use crate::model::program;
use crate::places::{self, Places};

const MAX_DEBUG_TIME: Duration = Duration::from_secs(10);

pub struct CodexCommand {
    pub program: PathBuf,
    pub config: CodexConfig,
    home: PathBuf,
    provider: Option<String>,
    /// The profile that defines the provider.
    profile: Option<String>,
}

impl CodexCommand {
    /// It is `None` unless `codex` is on the PATH. Without a `provider`, the user's default is meant.
    pub fn find(places: &Places, provider: Option<String>) -> Option<Self> {
        let (home, config) = (config::home(places), CodexConfig::read(places));
        let unknown = provider.as_deref().filter(|provider| config.get(&["model_providers", provider]).is_null());
        let profile = unknown.and_then(|provider| {
            home.read_dir().ok()?.flatten().find_map(|entry| {
                let name = entry.file_name().to_str()?.strip_suffix(".config.toml")?.to_owned();
                config::read_file(&entry.path())["model_providers"].get(provider).map(|_| (name, entry.path()))
            })
        });
        let (profile, profile_file) = profile.unzip();
        Some(Self { program: places::program("codex")?, config: config.with(profile_file), home, provider, profile })
    }

    /// The command with these arguments, and with settings of the form `key=value` laid over the user's.
    pub fn with(&self, arguments: &[&str], settings: impl IntoIterator<Item = String>) -> Command {
        let servers = self.config.in_each_file(&["mcp_servers"]).filter_map(Value::as_object).flat_map(|it| it.keys());
        let off = toml_edit::InlineTable::from_iter([("enabled", false)]);
        let servers: toml_edit::InlineTable = servers.map(|name| (name, off.clone())).collect();
        let always = ["features.hooks=false".to_owned(), format!("mcp_servers={servers}")];
        let provider = self.provider.iter().map(|provider| setting("model_provider", provider));
        let mut command = Command::new(&self.program);
        command
            .args(self.profile.iter().flat_map(|profile| ["--profile", profile]))
            .args(arguments)
            .args(always.into_iter().chain(provider).chain(settings).flat_map(|it| ["-c".to_owned(), it]))
            .env("CODEX_HOME", &self.home);
        command
    }

    /// The list that Codex alone would give to `model` in this folder.
    pub async fn own_list(&self, places: &Places, model: &str) -> Option<String> {
        let settings = ["skills.include_instructions=true".to_owned(), setting("model", model)];
        let mut command = self.with(&["debug", "prompt-input"], settings);
        command.current_dir(&places.cwd);
        let messages = json_output(command).await?;
        let parts = messages.as_array()?.iter().filter_map(|message| message["content"].as_array()).flatten();
        parts.filter_map(|part| part["text"].as_str()).find(|text| text.starts_with(list::OPEN)).map(str::to_owned)
    }
}

/// A setting whose value is text.
pub fn setting(key: &str, text: &str) -> String {
    format!("{key}={}", toml_edit::Value::from(text))
}

/// What one of Codex's `debug` commands prints. They may change in any version, so a failure is no error.
pub async fn json_output(command: Command) -> Option<Value> {
    let (_, stdout, _) = tokio::time::timeout(MAX_DEBUG_TIME, program::run(command, "")).await.ok()?.ok()?;
    serde_json::from_str(&stdout).ok()
}
