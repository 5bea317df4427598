//! What a selection holds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::jsonc::Fields;

#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Selection {
    pub origin: Origin,
    pub skills: Vec<Choice>,
    pub edits: Edits,
    /// Edits began the selection, and nothing has chosen the rest yet.
    pub awaits_choice: bool,
    /// It was read from a version 1 file, whose tool never saw most roots.
    pub inherited: bool,
    pub unknown_fields: Fields,
}

/// What made a selection: the file's `selectionMethod`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Llm,
    Local,
    Failed,
    #[default]
    Manual,
}

/// One chosen skill.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Choice {
    pub name: String,
    #[serde(default)]
    pub why: String,
    #[serde(flatten)]
    pub unknown_fields: Fields,
}

/// The names that people have added and removed.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    pub added: BTreeSet<String>,
    pub removed: BTreeSet<String>,
}

impl Choice {
    pub fn new(name: &str, why: &str) -> Self {
        Self { name: name.to_owned(), why: why.to_owned(), unknown_fields: Fields::new() }
    }
}

impl Edits {
    pub fn mention(&self, name: &str) -> bool {
        self.added.contains(name) || self.removed.contains(name)
    }
}

impl Selection {
    /// Every name that the selection lists, installed here or not.
    pub fn wanted_names(&self) -> BTreeSet<&str> {
        let names = self.skills.iter().map(|choice| &choice.name).chain(&self.edits.added);
        names.filter(|name| !self.edits.removed.contains(*name)).map(String::as_str).collect()
    }
}
