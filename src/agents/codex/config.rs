//! Reads Codex's settings. Codex reports a file that is broken, so here it counts as empty.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agents::agent::Trust;
use crate::files;
use crate::places::Places;
use crate::project::repository_root;

pub const SYSTEM_FOLDER: &str = "/etc/codex";
pub const MAX_FILE_BYTES: u64 = 8 << 20;

/// `CODEX_HOME`.
pub fn home(places: &Places) -> PathBuf {
    places.folder_from_env("CODEX_HOME", ".codex")
}

pub fn file(places: &Places) -> PathBuf {
    home(places).join("config.toml")
}

/// Several files of settings, of which a later one wins.
pub struct CodexConfig(Vec<Value>);

impl CodexConfig {
    /// The machine's settings and the user's.
    pub fn read(places: &Places) -> Self {
        Self(Vec::new()).with([Path::new(SYSTEM_FOLDER).join("config.toml"), file(places)])
    }

    pub fn with(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        self.0.extend(files.into_iter().map(|file| read_file(&file)));
        self
    }

    /// It is `null` where no file has the key.
    pub fn get(&self, keys: &[&str]) -> &Value {
        self.in_each_file(keys).rfind(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    pub fn in_each_file(&self, keys: &[&str]) -> impl DoubleEndedIterator<Item = &Value> {
        self.0.iter().map(move |file| keys.iter().fold(file, |table, key| &table[key]))
    }

    /// Codex keeps its answer under the working directory, or under the repository's root.
    pub fn trust(&self, cwd: &Path) -> Trust {
        let level = |folder: PathBuf| self.get(&["projects", &folder.to_string_lossy(), "trust_level"]).as_str();
        match [cwd.to_owned()].into_iter().chain(repository_root(cwd)).find_map(level) {
            Some("trusted") => Trust::Trusted,
            Some(_) => Trust::Untrusted,
            None => Trust::Unasked,
        }
    }

    /// The working directory and the folders above it, up to what Codex takes for the project's root.
    pub fn project_folders<'a>(&self, cwd: &'a Path) -> Vec<&'a Path> {
        let markers = serde_json::from_value(self.get(&["project_root_markers"]).clone());
        let markers: Vec<String> = markers.unwrap_or_else(|_| vec![".git".to_owned()]);
        let top = cwd.ancestors().position(|folder| markers.iter().any(|marker| folder.join(marker).exists()));
        cwd.ancestors().take(top.unwrap_or(0) + 1).collect()
    }
}

pub fn read_file(file: &Path) -> Value {
    files::read_text(file, MAX_FILE_BYTES).ok().and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
}
