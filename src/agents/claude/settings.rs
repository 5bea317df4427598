//! Claude Code's folder, and the settings that switch skills and plugins on and off.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;
use crate::places::Places;
use crate::project::repository_root;

const OVERRIDES: [&str; 4] = ["on", "name-only", "user-invocable-only", "off"];

pub fn folder(places: &Places) -> PathBuf {
    places.folder_from_env("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn user_file(places: &Places) -> PathBuf {
    folder(places).join("settings.json")
}

/// The files that apply in the working directory, the strongest first.
pub struct ClaudeSettings(Vec<(PathBuf, Value)>);

impl ClaudeSettings {
    pub fn read(places: &Places) -> Self {
        let repository = repository_root(&places.cwd).filter(|root| *root != places.cwd);
        let local = repository.iter().chain([&places.cwd]).map(|folder| folder.join(".claude/settings.local.json"));
        let files = local.chain([places.cwd.join(".claude/settings.json"), user_file(places)]);
        let read = |file: PathBuf| {
            let mut settings = files::read_json(&file).ok().filter(Value::is_object)?;
            // One invalid value makes Claude Code disregard all of a file's overrides.
            let mut values = settings["skillOverrides"].as_object().into_iter().flat_map(|all| all.values());
            if values.any(|value| !OVERRIDES.contains(&value.as_str().unwrap_or_default())) {
                settings["skillOverrides"].take();
            }
            Some((file, settings))
        };
        Self(files.filter_map(read).collect())
    }

    /// What `skillOverrides` says of the skill in a folder of this name, and in which file.
    pub fn skill_override(&self, name: &str) -> Option<(&str, &Path)> {
        self.0.iter().find_map(|(file, settings)| Some((settings["skillOverrides"][name].as_str()?, file.as_path())))
    }

    /// What `enabledPlugins` says of `NAME@MARKETPLACE`, and in which file.
    pub fn plugin_switch(&self, id: &str) -> Option<(bool, &Path)> {
        self.0.iter().find_map(|(file, settings)| Some((settings["enabledPlugins"][id].as_bool()?, file.as_path())))
    }

    /// The file whose `disableAllHooks` keeps every mod from running.
    pub fn disabling_hooks(&self) -> Option<&Path> {
        let switch = self.0.iter().find_map(|(file, settings)| Some((settings["disableAllHooks"].as_bool()?, file)));
        switch.filter(|(disables, _)| *disables).map(|(_, file)| file.as_path())
    }
}
