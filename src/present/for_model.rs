//! The text that brings hidden skills to an agent's model: names, search results, hints and mentions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::skills::Skill;
use crate::text;

/// A fixed text, for a model that opens skills by path and for one that opens them by name.
macro_rules! worded_for {
    ($opening:expr, $file:literal) => {
        match $opening {
            Opening::ByPath => include_str!(concat!("../../prompts/", $file)),
            Opening::ByName => include_str!(concat!("../../prompts/by-name/", $file)),
        }
    };
}

const SEARCH_NOTHING: &str = include_str!("../../prompts/search-nothing.md");
const SEARCHABLE: &str = include_str!("../../prompts/searchable-skills.md");
/// Goes with any skill that has a path, for a model that opens the others by name.
pub const SKILLS_WITH_PATHS: &str = include_str!("../../prompts/by-name/skills-with-paths.md");

pub const NAMES_OPEN: &str = "<more_skills>";
pub const NAMES_CLOSE: &str = "</more_skills>";

const RESULT_DESCRIPTION_CHARS: usize = 300;
const HINT_DESCRIPTION_CHARS: usize = 160;

/// The `skill_search` tool, as every agent offers it.
pub fn search_tool(opening: Opening) -> Value {
    let parameters =
        json!({ "type": "object", "properties": { "query": { "type": "string" } }, "required": ["query"] });
    json!({ "name": "skill_search", "description": worded_for!(opening, "search-tool.md").trim(), "parameters": parameters })
}

/// The named skills, under their folders where the model has to read a file. It is empty if no skill is hidden.
pub fn names(section: &Section, opening: Opening) -> String {
    let (with_paths, by_name): (Vec<&Skill>, Vec<&Skill>) = section.named.iter().partition(|it| opening.needs_path(it));
    let mut words: Vec<String> = by_name.iter().map(|skill| word(skill.call_name())).collect();
    words.sort_unstable();
    let words = if words.is_empty() { String::new() } else { words.join(" ") + "\n" };
    let names = [&words, path_note(&with_paths, opening), &under_folders(&with_paths)].concat();
    names_block(
        section,
        if names.is_empty() { names } else { worded_for!(opening, "named-skills.md").to_owned() + &names },
    )
}

fn under_folders(skills: &[&Skill]) -> String {
    let mut folders = BTreeMap::<_, Vec<String>>::new();
    for skill in skills {
        let (folder, unusual) = skill.place();
        let own_path = unusual.map(|path| format!("({})", inline(&path.to_string_lossy()))).unwrap_or_default();
        folders.entry(folder).or_default().push(word(&skill.name) + &own_path);
    }
    let line = |(folder, mut names): (&std::path::Path, Vec<String>)| {
        names.sort_unstable();
        format!("{}: {}\n", inline(&folder.join("NAME").join("SKILL.md").to_string_lossy()), names.join(" "))
    };
    folders.into_iter().map(line).collect()
}

/// What a model that opens skills by name must be told if any of these has a path. It is empty, or a whole line.
pub fn path_note(skills: &[&Skill], opening: Opening) -> &'static str {
    if opening == Opening::ByName && skills.iter().any(|skill| opening.needs_path(skill)) {
        SKILLS_WITH_PATHS
    } else {
        ""
    }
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

pub fn search_results(found: &[&Skill], opening: Opening) -> String {
    results(worded_for!(opening, "search-results.md"), found, opening)
}

/// The same for a model that has `skill_read`, and perhaps no other way to read a file.
pub fn results_for_read_tool(found: &[&Skill]) -> String {
    results(include_str!("../../prompts/mcp/search-results.md"), found, Opening::ByPath)
}

fn results(lead: &str, found: &[&Skill], opening: Opening) -> String {
    if found.is_empty() {
        SEARCH_NOTHING.trim().to_owned()
    } else {
        entries(lead, found, opening, RESULT_DESCRIPTION_CHARS)
    }
}

pub fn hint(skills: &[&Skill], opening: Opening) -> Option<String> {
    (!skills.is_empty()).then(|| entries(worded_for!(opening, "hint.md"), skills, opening, HINT_DESCRIPTION_CHARS))
}

/// What follows a skill that refers to hidden ones.
pub fn mentioned(skills: &[&Skill], opening: Opening) -> Option<String> {
    (!skills.is_empty())
        .then(|| entries(worded_for!(opening, "mentioned-skills.md"), skills, opening, HINT_DESCRIPTION_CHARS))
}

/// Someone else's text on one line, where it can open no tag.
pub fn inline(text: &str) -> String {
    text::inert(text).replace(['\n', '\t'], " ").replace('<', "&lt;")
}

/// A name as one word of a list that spaces divide.
pub fn word(name: &str) -> String {
    if name.contains(' ') { format!("\"{}\"", inline(name)) } else { inline(name) }
}

fn entries(lead: &str, skills: &[&Skill], opening: Opening, description_chars: usize) -> String {
    let short = |text: &str, chars| inline(&text::clip(&text::one_line(text), chars));
    let entry = |skill: &&Skill| {
        let path = if opening.needs_path(skill) { format!("\n  {}", inline(&skill.location())) } else { String::new() };
        format!("- {}: {}{path}", short(skill.call_name(), 100), short(&skill.description, description_chars))
    };
    format!("{lead}{}{}", path_note(skills, opening), skills.iter().map(entry).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_search_tool_costs_few_tokens() {
        let tool = serde_json::json!({ "type": "function", "function": super::search_tool(super::Opening::ByPath) });
        let tokens = crate::tokens::count(&tool.to_string());
        assert!(tokens <= 120, "{tokens}");
    }
}
