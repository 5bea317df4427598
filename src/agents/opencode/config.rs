//! Where OpenCode's settings are, and the few that skillsift needs.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;
use crate::places::Places;
use crate::project::repository_root;
use crate::skills::Scope;
use crate::store::jsonc;

const MAX_FILE_BYTES: u64 = 8 << 20;
const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

/// One source of settings.
pub struct ConfigLayer {
    /// The file, or the variable that holds the settings.
    pub origin: PathBuf,
    pub scope: Scope,
    pub fields: Value,
}

/// OpenCode's folder for the user's settings, skills and plugins.
pub fn user_folder(places: &Places) -> PathBuf {
    places.folder_from_env("XDG_CONFIG_HOME", ".config").join("opencode")
}

/// Every folder from which OpenCode reads skills and plugins, in its order.
pub fn folders(places: &Places) -> Vec<(PathBuf, Scope)> {
    let above = if is_on("OPENCODE_DISABLE_PROJECT_CONFIG") { Vec::new() } else { project_folders(places) };
    let in_project = above.into_iter().map(|folder| (folder.join(".opencode"), Scope::Project));
    let named = variable("OPENCODE_CONFIG_DIR").map(|folder| places.cwd.join(folder));
    let further = [places.profile.join(".opencode")].into_iter().chain(named).map(|folder| (folder, Scope::User));
    let existing = in_project.chain(further).filter(|(folder, _)| folder.is_dir());
    [(user_folder(places), Scope::User)].into_iter().chain(existing).collect()
}

/// The working directory and the folders above it, up to the repository's root if there is one, without the home folder.
pub fn project_folders(places: &Places) -> Vec<&Path> {
    let (top, home) = (repository_root(&places.cwd), places.real_home());
    let inside = places.cwd.ancestors().take_while(|folder| top.as_ref().is_none_or(|top| folder.starts_with(top)));
    inside.filter(|folder| *folder != home).collect()
}

/// The settings that can be read, from the weakest to the strongest. OpenCode itself reports a broken file.
pub fn layers(places: &Places) -> Vec<ConfigLayer> {
    let files_in = |folder: &Path, scope| FILE_NAMES.map(|name| (folder.join(name), scope));
    let mut sources = vec![(user_folder(places).join("config.json"), Scope::User)];
    sources.extend(files_in(&user_folder(places), Scope::User));
    sources.extend(variable("OPENCODE_CONFIG").map(|file| (places.cwd.join(file), Scope::User)));
    if !is_on("OPENCODE_DISABLE_PROJECT_CONFIG") {
        sources.extend(project_folders(places).into_iter().rev().flat_map(|it| files_in(it, Scope::Project)));
    }
    sources.extend(folders(places).into_iter().skip(1).flat_map(|(folder, scope)| files_in(&folder, scope)));

    let read = |(file, scope): (PathBuf, Scope)| Some((files::read_text(&file, MAX_FILE_BYTES).ok()?, file, scope));
    let content = variable("OPENCODE_CONFIG_CONTENT").map(|text| (text, "OPENCODE_CONFIG_CONTENT"));
    let rules = variable("OPENCODE_PERMISSION").map(|it| (format!("{{\"permission\":{it}}}"), "OPENCODE_PERMISSION"));
    let in_variables = content.into_iter().chain(rules).map(|(text, name)| (text, name.into(), Scope::User));
    let parse = |(text, origin, scope): (String, PathBuf, Scope)| {
        Some(ConfigLayer { origin, scope, fields: Value::Object(jsonc::parse(&text).ok()?) })
    };
    sources.into_iter().filter_map(read).chain(in_variables).filter_map(parse).collect()
}

pub fn is_on(flag: &str) -> bool {
    variable(flag).is_some_and(|value| ["1", "true"].contains(&value.to_lowercase().as_str()))
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
