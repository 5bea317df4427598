//! The format of `.pi/skills-selection.json`.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::jsonc::Fields;
use super::selection::{Choice, Edits, Origin, Selection};
use super::{conflict, document, version1};
use crate::error::{Error, Result};

pub const SELECTION_FILE: &str = ".pi/skills-selection.json";
const VERSION: u64 = 2;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Version2 {
    selection_method: Origin,
    awaits_choice: bool,
    skills: Vec<Choice>,
    added: BTreeSet<String>,
    removed: BTreeSet<String>,
}

/// No selection for a missing file, two for a file that Git left in conflict, and otherwise one.
pub fn read(path: &Path) -> Result<Vec<Selection>> {
    let Some(text) = document::read_text(path)? else { return Ok(Vec::new()) };
    let Some(sides) = conflict::sides(&text) else { return Ok(vec![parse(path, &text)?]) };
    let unusable = |_| {
        let line = text.lines().position(|line| line.starts_with("<<<<<<<")).unwrap_or_default() + 1;
        Error::at(path, format!("has merge-conflict markers at line {line}, and a side that is no selection"))
            .next("Resolve the conflict in an editor; the file was left as it is.")
    };
    sides.iter().map(|side| parse(path, side).map_err(unusable)).collect()
}

/// The caller holds the project's lock.
pub fn write(path: &Path, selection: &Selection) -> io::Result<()> {
    let mut skills = selection.skills.clone();
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    skills.dedup_by(|a, b| a.name == b.name);
    let mut fields = Fields::new();
    let known = [
        ("version", Some(json!(VERSION))),
        ("selectionMethod", Some(json!(selection.origin))),
        ("awaitsChoice", selection.awaits_choice.then_some(json!(true))),
        ("skills", Some(json!(skills))),
        ("added", Some(json!(selection.edits.added))),
        ("removed", Some(json!(selection.edits.removed))),
    ];
    fields.extend(known.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
    for (key, value) in &selection.unknown_fields {
        fields.entry(key).or_insert_with(|| value.clone());
    }
    document::write(path, &fields)
}

fn parse(path: &Path, text: &str) -> Result<Selection> {
    let mut fields = document::parse(path, text, VERSION)?;
    match fields.get("version").and_then(Value::as_u64) {
        Some(1) => return version1::import(path, fields),
        Some(VERSION) => {}
        _ => return Err(document::unreadable(path, format!("`version` must be the number {VERSION}"))),
    }
    // People who edit the file by hand write bare names.
    for entry in fields.get_mut("skills").and_then(Value::as_array_mut).into_iter().flatten() {
        if entry.is_string() {
            *entry = json!({ "name": entry });
        }
    }
    let known = ["version", "selectionMethod", "awaitsChoice", "skills", "added", "removed"];
    let (known, unknown_fields) = fields.into_iter().partition(|(key, _)| known.contains(&key.as_str()));
    let Version2 { selection_method: origin, awaits_choice, skills, added, removed } =
        document::interpret(path, known)?;
    Ok(Selection { origin, skills, edits: Edits { added, removed }, awaits_choice, inherited: false, unknown_fields })
}
