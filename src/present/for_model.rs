//! The text that brings hidden skills to an agent's model: names, search results, hints and mentions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::policy::section::Section;
use crate::skills::Skill;
use crate::text;

pub const SEARCH_TOOL: &str = include_str!("../../prompts/search-tool.md");
const SEARCH_RESULTS: &str = include_str!("../../prompts/search-results.md");
const SEARCH_NOTHING: &str = include_str!("../../prompts/search-nothing.md");
const HINT: &str = include_str!("../../prompts/hint.md");
const MENTIONED: &str = include_str!("../../prompts/mentioned-skills.md");
const NAMED: &str = include_str!("../../prompts/named-skills.md");
const SEARCHABLE: &str = include_str!("../../prompts/searchable-skills.md");

pub const NAMES_OPEN: &str = "<more_skills>";
pub const NAMES_CLOSE: &str = "</more_skills>";

const RESULT_DESCRIPTION_CHARS: usize = 300;
const HINT_DESCRIPTION_CHARS: usize = 160;

/// The `skill_search` tool, as every agent offers it.
pub fn search_tool() -> Value {
    let parameters =
        json!({ "type": "object", "properties": { "query": { "type": "string" } }, "required": ["query"] });
    json!({ "name": "skill_search", "description": SEARCH_TOOL.trim(), "parameters": parameters })
}

/// The named skills under their folders, so that a model can read one's file. It is empty if no skill is hidden.
pub fn names_with_paths(section: &Section) -> String {
    let mut folders = BTreeMap::<_, Vec<String>>::new();
    for skill in &section.named {
        let (folder, unusual) = skill.place();
        let own_path = unusual.map(|path| format!("({})", inline(&path.to_string_lossy()))).unwrap_or_default();
        folders.entry(folder).or_default().push(word(&skill.name) + &own_path);
    }
    let line = |(folder, mut names): (&std::path::Path, Vec<String>)| {
        names.sort_unstable();
        format!("{}: {}\n", inline(&folder.join("NAME").join("SKILL.md").to_string_lossy()), names.join(" "))
    };
    let names: String = folders.into_iter().map(line).collect();
    names_block(section, if names.is_empty() { names } else { format!("{NAMED}{names}") })
}

/// Wraps the lines that name skills, and adds how many only a search finds.
pub fn names_block(section: &Section, names: String) -> String {
    let searchable =
        (section.searchable > 0).then(|| SEARCHABLE.replace("{count}", &text::thousands(section.searchable)));
    if section.hidden() == 0 {
        String::new()
    } else {
        format!("{NAMES_OPEN}\n{names}{}{NAMES_CLOSE}", searchable.unwrap_or_default())
    }
}

pub fn search_results(found: &[&Skill]) -> String {
    if found.is_empty() {
        SEARCH_NOTHING.trim().to_owned()
    } else {
        entries(SEARCH_RESULTS, found, RESULT_DESCRIPTION_CHARS)
    }
}

pub fn hint(skills: &[&Skill]) -> Option<String> {
    (!skills.is_empty()).then(|| entries(HINT, skills, HINT_DESCRIPTION_CHARS))
}

/// What follows a skill that refers to hidden ones.
pub fn mentioned(skills: &[&Skill]) -> Option<String> {
    (!skills.is_empty()).then(|| entries(MENTIONED, skills, HINT_DESCRIPTION_CHARS))
}

/// Someone else's text on one line, where it can open no tag.
pub fn inline(text: &str) -> String {
    text::inert(text).replace(['\n', '\t'], " ").replace('<', "&lt;")
}

/// A name as one word of a list that spaces divide.
pub fn word(name: &str) -> String {
    if name.contains(' ') { format!("\"{}\"", inline(name)) } else { inline(name) }
}

fn entries(lead: &str, skills: &[&Skill], description_chars: usize) -> String {
    let short = |text: &str, chars| inline(&text::clip(&text::one_line(text), chars));
    let entry = |skill: &&Skill| {
        format!(
            "- {}: {}\n  {}",
            short(&skill.name, 100),
            short(&skill.description, description_chars),
            inline(&skill.location())
        )
    };
    format!("{lead}{}", skills.iter().map(entry).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_search_tool_costs_few_tokens() {
        let tool = serde_json::json!({ "type": "function", "function": super::search_tool() });
        let tokens = crate::tokens::count(&tool.to_string());
        assert!(tokens <= 120, "{tokens}");
    }
}
