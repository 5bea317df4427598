//! What a model is told when it reads a skill through a tool.

use super::for_model::inline;
use crate::engine::reading::{MAX_READ_BYTES, ReadRefusal, SkillText};
use crate::text;

/// A skill's instructions, after a line that says where its other files are.
pub fn instructions(read: &SkillText) -> String {
    let lead = read.skill.folder().map(|folder| {
        include_str!("../../prompts/mcp/skill-folder.md").replace("{folder}", &inline(&folder.to_string_lossy())) + "\n"
    });
    lead.unwrap_or_default() + &file(read)
}

pub fn file(read: &SkillText) -> String {
    let cut = read.is_cut.then(|| format!("\n\n[The file is cut here, at the limit of {} KiB.]", MAX_READ_BYTES >> 10));
    format!("{}{}", text::inert(&read.text), cut.unwrap_or_default())
}

pub fn refusal(refusal: &ReadRefusal) -> String {
    match refusal {
        ReadRefusal::NoSuchSkill { near } if near.is_empty() => {
            "No skill of that name is available. skill_search finds skills by topic.".to_owned()
        }
        ReadRefusal::NoSuchSkill { near } => {
            format!("No skill of that name is available. These names are close: {}.", inline(&near.join(", ")))
        }
        ReadRefusal::NoFolder => "That skill is a single file, and has no folder with others.".to_owned(),
        ReadRefusal::NoSuchFile => {
            "The skill's folder has no such file. Hidden files, and paths that lead out of it, are not read.".to_owned()
        }
        ReadRefusal::NotText => "That file is not text.".to_owned(),
        ReadRefusal::Unreadable(cause) => format!("That file cannot be read: {cause}."),
    }
}
