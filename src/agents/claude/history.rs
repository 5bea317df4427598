//! Finds the skills that Claude Code's earlier sessions used.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings;
use crate::agents::agent::{PastSession, SkillReference};
use crate::agents::transcripts::{self, MAX_USES, children, holds};
use crate::clock;
use crate::places::Places;

const TYPED_COMMAND: &str = "<command-name>/";

pub fn session_files(places: &Places) -> Vec<PathBuf> {
    transcripts::in_folders(children(settings::folder(places).join("projects")))
}

pub fn read(path: &Path) -> Option<PastSession> {
    let lines = transcripts::lines(path)?;
    let may_use = |line: &Vec<u8>| holds(line, TYPED_COMMAND) || holds(line, "\"Skill\"");
    let (mut folder, mut uses) = (None, Vec::new());
    for row in lines.filter(may_use).filter_map(|line| serde_json::from_slice::<Value>(&line).ok()) {
        let Some(at) = row["timestamp"].as_str().and_then(clock::parse) else { continue };
        folder = folder.or_else(|| row["cwd"].as_str().map(PathBuf::from));
        uses.extend(names(&row).into_iter().map(|name| (SkillReference::Name(name.to_owned()), at)));
        if uses.len() >= MAX_USES {
            break;
        }
    }
    Some(PastSession { id: path.file_stem()?.to_str()?.to_owned(), folder: folder?, uses })
}

/// The skills that a row invokes. Rows of other types only repeat these.
fn names(row: &Value) -> Vec<&str> {
    let content = &row["message"]["content"];
    match row["type"].as_str() {
        Some("user") => {
            // A built-in command's row opens with its name instead.
            let typed = content.as_str().filter(|text| text.starts_with("<command-message>"));
            typed.and_then(|text| text.split_once(TYPED_COMMAND)?.1.split('<').next()).into_iter().collect()
        }
        Some("assistant") => {
            let calls = content.as_array().into_iter().flatten().filter(|part| part["name"] == "Skill");
            calls.filter_map(|call| call["input"]["skill"].as_str()).collect()
        }
        _ => Vec::new(),
    }
}
