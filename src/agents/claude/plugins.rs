//! Claude Code's installed plugins, and where their skills are.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde_json::Value;

use super::settings;
use crate::files;
use crate::places::Places;
use crate::skills::Scope;

const MANIFEST: &str = ".claude-plugin/plugin.json";

pub struct ClaudePlugin {
    /// `NAME@MARKETPLACE`, as the settings know it.
    pub id: String,
    /// What comes before the colon in its skills' names.
    pub name: String,
    pub scope: Scope,
    /// Each is a folder of skills, or one skill's folder.
    pub skill_folders: Vec<PathBuf>,
}

pub fn folder(places: &Places) -> PathBuf {
    settings::folder(places).join("plugins")
}

/// Each plugin's installations, by its id.
pub fn installations(places: &Places) -> Value {
    let record = files::read_json(&folder(places).join("installed_plugins.json")).unwrap_or_default();
    record["plugins"].clone()
}

/// Each marketplace's source and location, by its name.
pub fn marketplaces(places: &Places) -> Value {
    files::read_json(&folder(places).join("known_marketplaces.json")).unwrap_or_default()
}

/// The plugins that are installed for the user, or for the project of the working directory. Some may be disabled.
pub fn installed(places: &Places) -> Vec<ClaudePlugin> {
    let (installations, marketplaces) = (installations(places), marketplaces(places));
    let applies = |it: &&Value| it["projectPath"].as_str().is_none_or(|project| places.cwd.starts_with(project));
    let plugin = |(id, installations): (&String, &Value)| {
        let installation = installations.as_array()?.iter().find(applies)?;
        let (entry, marketplace) = (&installation["entryDeclarations"], &marketplaces[id.rsplit_once('@')?.1]);
        // A marketplace that is a folder is read in place. Any other's plugins are copied.
        let location =
            marketplace["installLocation"].as_str().filter(|_| marketplace["source"]["source"] == "directory");
        let in_place = location.zip(entry["relativeSource"].as_str()).map(|(at, below)| Path::new(at).join(below));
        let folder = in_place.or_else(|| Some(installation["installPath"].as_str()?.into()))?.clean();
        let scope = if installation["projectPath"].is_string() { Scope::Project } else { Scope::User };
        Some(read(id.clone(), &folder, entry, scope))
    };
    installations.as_object().into_iter().flatten().filter_map(plugin).collect()
}

/// The plugins that lie in the user's folder of skills.
pub fn among_skills(skills: &Path) -> Vec<ClaudePlugin> {
    let entries = skills.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut folders: Vec<PathBuf> = entries.filter(|folder| folder.join(MANIFEST).is_file()).collect();
    folders.sort();
    let plugin = |folder: PathBuf| {
        let name = files::read_json(&folder.join(MANIFEST)).ok()?["name"].as_str()?.to_owned();
        Some(read(format!("{name}@skills-dir"), &folder, &Value::Null, Scope::User))
    };
    folders.into_iter().filter_map(plugin).collect()
}

/// `entry` is what the marketplace says of the plugin.
fn read(id: String, folder: &Path, entry: &Value, scope: Scope) -> ClaudePlugin {
    let manifest = files::read_json(&folder.join(MANIFEST)).unwrap_or_default();
    let name = manifest["name"].as_str().or(id.split('@').next()).unwrap_or_default().to_owned();
    // Plugins that share a marketplace's top folder have only the skills that their entries name.
    let shares_folder = !entry["skills"].is_null()
        && entry["relativeSource"].as_str().is_some_and(|it| Path::new(it).clean() == Path::new("."));
    let declared = [&manifest["skills"], &entry["skills"]].into_iter();
    let declared = declared.flat_map(|paths| paths.as_array().map_or(std::slice::from_ref(paths), Vec::as_slice));
    let paths = (!shares_folder).then_some("skills").into_iter().chain(declared.filter_map(Value::as_str));
    let folders = paths.map(|path| folder.join(path).clean()).filter(|path| path.starts_with(folder) && path.is_dir());
    ClaudePlugin { id, name, scope, skill_folders: folders.collect() }
}
