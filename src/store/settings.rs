//! `skillsift.json` in Pi's agent directory.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Lock;
use super::document::{self, Fields};
use crate::error::Result;
use crate::places::Places;

const VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub always: Vec<String>,
    pub never: Vec<String>,
    pub max_skills: usize,
    pub max_tokens: usize,
    pub selector: Selector,
    pub auto_update: bool,
    pub hints: bool,
    pub widget: bool,
    pub timeout_seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selector {
    Model,
    ModelOrLocal,
    Local,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            always: Vec::new(),
            never: Vec::new(),
            max_skills: 12,
            max_tokens: 2_000,
            selector: Selector::Model,
            auto_update: true,
            hints: true,
            widget: false,
            timeout_seconds: 120.0,
        }
    }
}

impl Settings {
    pub fn time_limit(&self) -> Duration {
        const DAY: f64 = 86_400.0;
        Duration::from_secs_f64(self.timeout_seconds.clamp(0.0, DAY))
    }

    fn to_fields(&self) -> Fields {
        serde_json::json!(self).as_object().cloned().unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct SettingsStore {
    pub file: PathBuf,
    lock_file: PathBuf,
}

impl SettingsStore {
    pub fn new(places: &Places) -> Self {
        Self { file: places.agent_dir.join("skillsift.json"), lock_file: places.state_dir.join("settings.lock") }
    }

    pub fn read(&self) -> Result<Settings> {
        self.interpret(self.fields()?)
    }

    /// Keys that mean nothing to this version, which are often typing mistakes, and the keys that do.
    pub fn unknown_and_known_keys(&self) -> Result<(Vec<String>, Vec<String>)> {
        let known = Settings::default().to_fields();
        let is_unknown = |key: &String| !known.contains_key(key) && key != "version" && key != "$schema";
        let unknown = self.fields()?.into_iter().map(|(key, _)| key).filter(is_unknown).collect();
        Ok((unknown, known.into_iter().map(|(key, _)| key).collect()))
    }

    /// Writes only the fields that `change` changes, so that defaults stay defaults.
    pub fn update(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let _held = Lock::open(self.lock_file.clone(), self.file.parent())?.take()?;
        let mut fields = self.fields()?;
        let mut settings = self.interpret(fields.clone())?;
        let before = settings.to_fields();
        change(&mut settings);
        let changed: Fields = settings.to_fields().into_iter().filter(|(key, value)| before[key] != *value).collect();
        if changed.is_empty() {
            return Ok(());
        }
        fields.extend(changed);
        document::write(&self.file, &fields).map_err(|cause| document::unsaved(&self.file, cause))
    }

    fn fields(&self) -> Result<Fields> {
        let typed = document::read(&self.file, VERSION)?.unwrap_or_default();
        let known = Settings::default().to_fields();
        // `Selector` and `auto_update` can mean only one thing, and ignoring them would send what they forbid.
        let meant = |key: &String| {
            let letters = key.replace(['_', '-'], "");
            known.keys().find(|name| name.eq_ignore_ascii_case(&letters) && !typed.contains_key(*name))
        };
        Ok(typed.iter().map(|(key, value)| (meant(key).unwrap_or(key).clone(), value.clone())).collect())
    }

    fn interpret(&self, fields: Fields) -> Result<Settings> {
        let settings: Settings = document::interpret(&self.file, fields)?;
        if settings.timeout_seconds <= 0.0 {
            return Err(document::unreadable(&self.file, "timeoutSeconds: must be more than 0"));
        }
        Ok(settings)
    }
}
