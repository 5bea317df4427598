//! The contents of `.pi/skills-selection.json`.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{self, Fields};
use super::version1;
use crate::error::Result;

const VERSION: u64 = 2;
const KNOWN_FIELDS: [&str; 5] = ["version", "selectionMethod", "skills", "added", "removed"];

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Selection {
    #[serde(rename = "selectionMethod")]
    pub method: Method,
    pub skills: Vec<Choice>,
    pub added: BTreeSet<String>,
    pub removed: BTreeSet<String>,
    /// Chosen by pi-context-skills, which never saw most roots.
    #[serde(skip)]
    pub inherited: bool,
    #[serde(skip)]
    pub(super) unknown_fields: Fields,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Llm,
    Local,
    Failed,
    #[default]
    Manual,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub name: String,
    #[serde(default)]
    pub why: String,
    #[serde(flatten)]
    pub unknown_fields: Fields,
}

impl Choice {
    pub fn new(name: &str, why: &str) -> Self {
        Self { name: name.to_owned(), why: why.to_owned(), unknown_fields: Fields::new() }
    }
}

impl Selection {
    pub fn empty(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// `name_at` gives the installed skill that a version 1 path means.
    pub(super) fn read(path: &Path, name_at: &dyn Fn(&str) -> Option<String>) -> Result<Option<Self>> {
        let Some(mut fields) = document::read(path, VERSION)? else { return Ok(None) };
        match fields.get("version").and_then(Value::as_u64) {
            Some(1) => return version1::import(path, fields, name_at).map(Some),
            Some(VERSION) => {}
            _ => return Err(document::unreadable(path, format!("`version` must be the number {VERSION}"))),
        }
        // People who edit the file by hand write bare names.
        for entry in fields.get_mut("skills").and_then(Value::as_array_mut).into_iter().flatten() {
            if entry.is_string() {
                *entry = json!({ "name": entry });
            }
        }
        let unknown_fields = fields.iter().filter(|(key, _)| !KNOWN_FIELDS.contains(&key.as_str()));
        let unknown_fields = unknown_fields.map(|(key, value)| (key.clone(), value.clone())).collect();
        Ok(Some(Self { unknown_fields, ..document::interpret(path, fields)? }))
    }

    /// Takes those that contradict none of its own.
    pub(super) fn take_edits(&mut self, other: Self) {
        self.added.extend(&other.added - &self.removed);
        self.removed.extend(&other.removed - &self.added);
    }

    pub(super) fn to_fields(&self) -> Fields {
        let mut skills = self.skills.clone();
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        skills.dedup_by(|a, b| a.name == b.name);
        // An inherited choice is as provisional as the local ranker's, and version 2 has one word for that.
        let method = if self.inherited && self.method == Method::Llm { Method::Local } else { self.method };
        let known = [json!(VERSION), json!(method), json!(skills), json!(self.added), json!(self.removed)];
        let mut fields: Fields = KNOWN_FIELDS.map(String::from).into_iter().zip(known).collect();
        for (key, value) in &self.unknown_fields {
            fields.entry(key).or_insert_with(|| value.clone());
        }
        fields
    }
}
