//! Codex's model, reached through `codex exec`, so that every provider and login works.

use std::path::Path;
use std::process::ExitStatus;
use std::{fs, io};

use serde_json::{Value, json};
use tokio::process::Command;

use super::command::{CodexCommand, json_output, setting};
use crate::model::program::ModelCommand;
use crate::model::{ModelError, Reply};

/// No tools, skills, memories or project files. Codex passes over a key that it does not know.
const BARE_CALL: [&str; 23] = [
    "features.apps=false",
    "features.goals=false",
    "features.image_generation=false",
    // With this and no tools, Codex would send the instructions twice.
    "features.incremental_tools=false",
    "features.memories=false",
    "features.multi_agent=false",
    "features.plugins=false",
    "features.shell_snapshot=false",
    "features.shell_tool=false",
    "features.sleep_tool=false",
    "features.unbounded_connection_retries=false",
    "features.view_image=false",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "web_search='disabled'",
    "skills.include_instructions=false",
    "developer_instructions=''",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "project_doc_max_bytes=0",
    "approval_policy='never'",
    "notify=[]",
];

pub struct CodexModel {
    pub command: CodexCommand,
    /// Without one, Codex takes its default.
    pub model: Option<String>,
}

impl ModelCommand for CodexModel {
    fn model_name(&self) -> String {
        self.model.clone().unwrap_or_else(|| "Codex's default model".to_owned())
    }

    fn program(&self) -> &Path {
        &self.command.program
    }

    async fn command(&self, system: &str, folder: &Path) -> io::Result<Command> {
        let file_setting = |key: &str, text: &str| {
            let file = folder.join(key);
            fs::write(&file, text).map(|()| setting(key, &file.to_string_lossy()))
        };
        let mut settings = Vec::from(BARE_CALL.map(str::to_owned));
        settings.push(file_setting("model_instructions_file", system)?);
        settings.extend(self.model.iter().map(|model| setting("model", model)));
        if let Some(catalog) = self.catalog_without_tools(folder).await {
            settings.push(file_setting("model_catalog_json", &catalog.to_string())?);
            settings.extend(self.has_low_effort(&catalog).then(|| setting("model_reasoning_effort", "low")));
        }
        let arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"];
        let mut command = self.command.with(&arguments, settings);
        // A hook that an administrator forces to run must still not choose again.
        command.env("SKILLSIFT_OFF", "1");
        Ok(command)
    }

    fn answer(&self, status: ExitStatus, stdout: &str, stderr: &str) -> Option<Result<Reply, ModelError>> {
        let mut events = stdout.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let last = events.find(|event| event["type"] == "turn.failed" || event["item"]["type"] == "agent_message");
        let last = last.unwrap_or_default();
        match (last["item"]["text"].as_str(), last["error"]["message"].as_str()) {
            (Some(text), _) => Some(Ok(Reply { text: text.to_owned(), ..Reply::default() })),
            (_, Some(said)) => Some(Err(ModelError::from_text(said.trim_start_matches("unexpected status ")))),
            _ if status.success() => Some(Ok(Reply::default())),
            // Warnings come first, and the cause last.
            _ => stderr.trim().lines().last().map(|cause| Err(ModelError::from_text(cause))),
        }
    }
}

impl CodexModel {
    /// Some tools come with a model's entry in Codex's catalog, and no setting takes them away.
    async fn catalog_without_tools(&self, folder: &Path) -> Option<Value> {
        let mut command = self.command.with(&["debug", "models"], []);
        command.current_dir(folder);
        let mut catalog = json_output(command).await?;
        let models = catalog.get_mut("models")?.as_array_mut().filter(|models| !models.is_empty())?;
        for model in models.iter_mut().filter_map(Value::as_object_mut) {
            model.retain(|key, _| !["tool_mode", "apply_patch_tool_type", "multi_agent_version"].contains(&&**key));
            model.insert("experimental_supported_tools".into(), json!([]));
            model.insert("supports_search_tool".into(), json!(false));
        }
        Some(catalog)
    }

    fn has_low_effort(&self, catalog: &Value) -> bool {
        let own = catalog["models"].as_array().into_iter().flatten().filter(|it| it["slug"] == json!(self.model));
        own.filter_map(|it| it["supported_reasoning_levels"].as_array()).flatten().any(|it| it["effort"] == "low")
    }
}
