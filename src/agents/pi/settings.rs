//! The few things that skillsift needs from Pi's settings.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::files;

pub struct PiSettings {
    pub file: PathBuf,
    /// Why the file counts as empty, as it does for Pi.
    pub fault: Option<String>,
    fields: Value,
}

impl PiSettings {
    pub fn read(folder: &Path) -> Self {
        let file = folder.join("settings.json");
        let read = files::read_json(&file);
        Self { file, fault: read.as_ref().err().cloned(), fields: read.unwrap_or_default() }
    }

    /// A setting that is text, unless it is blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields[key].as_str().filter(|value| !value.trim().is_empty())
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn skills(&self) -> Vec<String> {
        let skills = &self.fields["skills"];
        strings(skills).or_else(|| strings(&skills["customDirectories"])).unwrap_or_default()
    }

    pub fn packages(&self) -> &[Value] {
        self.fields["packages"].as_array().map_or(&[], Vec::as_slice)
    }
}

pub fn strings(value: &Value) -> Option<Vec<String>> {
    Some(value.as_array()?.iter().filter_map(|item| item.as_str().map(str::to_owned)).collect())
}
