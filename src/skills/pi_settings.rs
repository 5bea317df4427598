//! The few things that skillsift needs from Pi's settings and trust files. It never writes them.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;
use crate::places::Places;

const MAX_FILE_BYTES: u64 = 8 << 20;

/// What makes Pi ask whether to trust a folder, when its `.pi` holds one.
const TRUST_TRIGGERS: [&str; 8] =
    ["settings.json", "mcp.json", "extensions", "skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"];

pub struct PiSettings {
    pub file: PathBuf,
    /// Why the file counts as empty, as it does for Pi.
    pub fault: Option<String>,
    fields: Value,
}

impl PiSettings {
    pub fn read(folder: &Path) -> Self {
        let file = folder.join("settings.json");
        let read = read_json(&file);
        Self { file, fault: read.as_ref().err().cloned(), fields: read.unwrap_or_default() }
    }

    /// The provider and the model's id.
    pub fn default_model(&self) -> Option<(Option<&str>, &str)> {
        let set = |key: &str| self.fields[key].as_str().filter(|value| !value.trim().is_empty());
        Some((set("defaultProvider"), set("defaultModel")?))
    }

    pub(super) fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub(super) fn skills(&self) -> Vec<String> {
        let skills = &self.fields["skills"];
        strings(skills).or_else(|| strings(&skills["customDirectories"])).unwrap_or_default()
    }

    pub(super) fn packages(&self) -> &[Value] {
        self.fields["packages"].as_array().map_or(&[], Vec::as_slice)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Untrusted,
    /// Pi trusts the project only because it saw nothing to ask about, and the user's default is never to trust.
    ExceptClaudeSkills,
    Trusted,
}

impl Trust {
    /// What Pi decides when it cannot ask. `verdict` is Pi's own decision, where there is one.
    pub fn decide(places: &Places, verdict: Option<bool>) -> Self {
        let decisions = read_json(&places.agent_dir.join("trust.json"));
        let saved = match &decisions {
            Ok(decisions) => places.cwd.ancestors().find_map(|folder| decisions[&*folder.to_string_lossy()].as_bool()),
            // The file may hold a refusal.
            Err(_) => Some(false),
        };
        let default = &PiSettings::read(&places.agent_dir).fields["defaultProjectTrust"];
        let would_ask = would_ask(places);
        // Older Pi overlooks a saved refusal where it has nothing to ask about.
        let verdict = verdict.filter(|&trusted| would_ask || !trusted);
        if !verdict.or(saved).unwrap_or(!would_ask || default == "always") {
            Self::Untrusted
        } else if !would_ask && saved.is_none() && default == "never" {
            Self::ExceptClaudeSkills
        } else {
            Self::Trusted
        }
    }
}

fn would_ask(places: &Places) -> bool {
    let home = dunce::canonicalize(&places.home).unwrap_or_default();
    TRUST_TRIGGERS.iter().any(|name| places.cwd.join(".pi").join(name).exists())
        || places.cwd.ancestors().any(|folder| folder != home && folder.join(".agents/skills").exists())
}

/// A missing or blank file is `null`.
pub(super) fn read_json(file: &Path) -> Result<Value, String> {
    match files::read_text(file, MAX_FILE_BYTES) {
        Ok(text) if text.trim().is_empty() => Ok(Value::Null),
        Ok(text) => serde_json::from_str(&text).map_err(|cause| format!("invalid JSON ({cause})")),
        Err(cause) if files::is_missing(&cause) => Ok(Value::Null),
        Err(cause) => Err(cause.to_string()),
    }
}

pub(super) fn strings(value: &Value) -> Option<Vec<String>> {
    Some(value.as_array()?.iter().filter_map(|item| item.as_str().map(str::to_owned)).collect())
}
