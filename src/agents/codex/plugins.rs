//! The folders of skills in Codex's installed plugins.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde_json::Value;

use super::config::CodexConfig;
use crate::files;

const MANIFESTS: [&str; 3] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"];
/// Codex turns a plugin's commands into skills here.
const MIGRATED_COMMANDS: &str = ".codex-plugin/migrated-command-skills";

/// Each folder with its plugin's name. Codex keeps a plugin in `plugins/cache/MARKETPLACE/NAME/VERSION`.
pub fn skill_folders(codex_home: &Path, config: &CodexConfig) -> Vec<(String, PathBuf)> {
    if config.get(&["features", "plugins"]) == false {
        return Vec::new();
    }
    let mut folders = Vec::new();
    for (marketplace, folder) in subfolders(&codex_home.join("plugins/cache")) {
        // A plugin that comes with the person's account is in no settings file, and neither is its marketplace.
        let comes_with_account = config.get(&["marketplaces", &marketplace]).is_null();
        for (name, folder) in subfolders(&folder) {
            let is_enabled = config.get(&["plugins", &format!("{name}@{marketplace}"), "enabled"]).as_bool();
            if let Some(plugin) = newest_version(&folder).filter(|_| is_enabled.unwrap_or(comes_with_account)) {
                folders.extend(of_plugin(&plugin, &name));
            }
        }
    }
    folders
}

fn newest_version(folder: &Path) -> Option<PathBuf> {
    let numbers = |version: &str| version.split(['.', '-', '+']).map(|it| it.parse::<u64>().ok()).collect::<Vec<_>>();
    let newest = subfolders(folder).into_iter().max_by_key(|(version, _)| (version == "local", numbers(version)));
    newest.map(|(_, plugin)| plugin)
}

fn of_plugin(plugin: &Path, installed_as: &str) -> Vec<(String, PathBuf)> {
    let read = |file: &&str| files::read_json(&plugin.join(file)).ok().filter(Value::is_object);
    let manifest = MANIFESTS.iter().find_map(read).unwrap_or_default();
    let declared = manifest["skills"].as_array().map_or(std::slice::from_ref(&manifest["skills"]), Vec::as_slice);
    let declared: Vec<&str> = declared.iter().filter_map(Value::as_str).collect();
    let paths = if declared.is_empty() { vec!["skills"] } else { declared };
    let name = manifest["name"].as_str().unwrap_or(installed_as);
    let folders = paths.into_iter().chain([MIGRATED_COMMANDS]).map(|path| plugin.join(path).clean());
    folders.filter(|it| it.starts_with(plugin) && it.is_dir()).map(|folder| (name.to_owned(), folder)).collect()
}

fn subfolders(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let named = entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut found: Vec<_> = named.filter(|(name, path)| !name.starts_with('.') && path.is_dir()).collect();
    found.sort();
    found
}
