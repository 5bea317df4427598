//! OpenCode's default model, reached through the `opencode` command, so that every provider and login works.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use serde_json::{Value, json};
use tokio::process::Command;

use super::config;
use crate::model::program::ModelCommand;
use crate::model::{ModelError, Reply};
use crate::places::{self, Places};
use crate::skills::Scope;
use crate::store::jsonc;

const AGENT: &str = "skillsift-chooser";
/// No session is saved or shared, and neither a project's files nor Claude Code's are read.
const BARE_CALL: [(&str, &str); 6] = [
    ("OPENCODE_DB", ":memory:"),
    ("OPENCODE_DISABLE_PROJECT_CONFIG", "1"),
    ("OPENCODE_DISABLE_CLAUDE_CODE", "1"),
    ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1"),
    ("OPENCODE_DISABLE_AUTOCOMPACT", "1"),
    ("OPENCODE_DISABLE_SHARE", "1"),
];

pub struct OpenCodeCommand {
    program: PathBuf,
    /// `PROVIDER/MODEL`.
    model: String,
}

impl OpenCodeCommand {
    /// The model of the user's own settings, else the one used last, if `opencode` is on the PATH.
    pub fn find(places: &Places) -> Option<Self> {
        let own = config::layers(places).into_iter().filter(|layer| layer.scope == Scope::User);
        let in_settings = own.filter_map(|layer| layer.fields["model"].as_str().map(str::to_owned)).next_back();
        let used_last = || {
            let state =
                crate::files::read_json(&places.state_dir.with_file_name("opencode").join("model.json")).ok()?;
            let last = &state["recent"][0];
            Some(format!("{}/{}", last["providerID"].as_str()?, last["modelID"].as_str()?))
        };
        Some(Self { program: places::program("opencode")?, model: in_settings.or_else(used_last)? })
    }
}

impl ModelCommand for OpenCodeCommand {
    fn model_name(&self) -> String {
        self.model.split_once('/').map_or(&*self.model, |(_, id)| id).to_owned()
    }

    fn program(&self) -> &Path {
        &self.program
    }

    async fn command(&self, system: &str, folder: &Path) -> io::Result<Command> {
        let inherited = std::env::var("OPENCODE_CONFIG_CONTENT").ok().and_then(|text| jsonc::parse(&text).ok());
        let mut settings = inherited.unwrap_or_default();
        let agent = json!({ "mode": "primary", "prompt": system, "permission": { "*": "deny" } });
        settings.extend([("agent".into(), json!({ AGENT: agent })), ("share".into(), "disabled".into())]);
        let mut command = Command::new(&self.program);
        // Plugins stay, since one may be the login. The model is named, or OpenCode would fall back on any other.
        command
            .args(["run", "--format", "json", "--title", "skillsift", "--agent", AGENT, "--model", &self.model])
            .envs(BARE_CALL)
            .env("OPENCODE_CONFIG_CONTENT", Value::Object(settings).to_string())
            .env("PWD", folder);
        Ok(command)
    }

    fn answer(&self, status: ExitStatus, stdout: &str, _stderr: &str) -> Option<Result<Reply, ModelError>> {
        let events: Vec<Value> = stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let of_type = |kind: &'static str| events.iter().filter(move |event| event["type"] == kind);
        match of_type("error").next().map(|event| &event["error"]) {
            Some(error) => {
                let code = error["data"]["statusCode"].as_u64().and_then(|code| code.try_into().ok());
                let said = error["data"]["message"].as_str().or(error["name"].as_str()).unwrap_or_default();
                Some(Err(ModelError::from_server(code, said, None)))
            }
            None => status.success().then(|| {
                let text = of_type("text").filter_map(|event| event["part"]["text"].as_str()).collect();
                Ok(Reply { text, ..Reply::default() })
            }),
        }
    }
}
