//! Brings hidden skills to the agent: search results, hints and `/skill:name`.

use serde::Serialize;

use super::messages::{Level, tagged};
use super::session::Session;
use crate::commands::status;
use crate::error::Error;
use crate::skills::{Skill, frontmatter};
use crate::{files, section, text};

pub const SEARCH_TOOL: &str = include_str!("../../prompts/search-tool.md");
const SEARCH_RESULTS: &str = include_str!("../../prompts/search-results.md");
const SEARCH_NOTHING: &str = include_str!("../../prompts/search-nothing.md");
const HINT: &str = include_str!("../../prompts/hint.md");
const SKILL_COMMAND: &str = include_str!("../../prompts/skill-command.md");

const MAX_RESULTS: usize = 5;
const RESULT_DESCRIPTION_CHARS: usize = 300;
const HINT_DESCRIPTION_CHARS: usize = 160;

#[derive(Debug, Serialize)]
pub struct Hint {
    content: String,
    /// What the user sees instead.
    label: String,
    names: Vec<String>,
}

pub fn hint(skills: &[&Skill]) -> Option<Hint> {
    let names: Vec<String> = skills.iter().map(|skill| skill.name.clone()).collect();
    (!skills.is_empty()).then(|| Hint {
        content: format!("{HINT}{}", entries(skills, HINT_DESCRIPTION_CHARS)),
        label: tagged(&format!("Pointed the model to: {}", status::names(&names))),
        names,
    })
}

impl Session {
    pub fn search(&self, query: &str) -> String {
        let (workspace, snapshot) = self.look();
        match workspace.search_for_model(&snapshot, query, MAX_RESULTS).as_slice() {
            [] => SEARCH_NOTHING.trim().to_owned(),
            found => format!("{SEARCH_RESULTS}{}", entries(found, RESULT_DESCRIPTION_CHARS)),
        }
    }

    /// `/skill:name …` as Pi would expand it, for a skill that Pi has not loaded.
    pub fn expand(&self, input: &str) -> Option<String> {
        let command = input.strip_prefix("/skill:").filter(|_| !self.dormant)?;
        let (name, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let workspace = self.workspace();
        let skill = workspace.catalog.get(name).filter(|_| !self.state().host_names.contains(name))?;
        let read = files::read_text(&skill.path, frontmatter::MAX_FILE_BYTES);
        let file = read.map_err(|cause| self.tell(Level::Error, &Error::at(&skill.path, cause).cause)).ok()?;
        let attribute = |value: &str| html_escape::encode_double_quoted_attribute(&text::one_line(value)).into_owned();
        let opening = SKILL_COMMAND
            .replace("{folder}", &text::inert(&skill.path.parent()?.to_string_lossy()))
            .replacen("{location}", &attribute(&section::location(skill)), 1)
            .replacen("{name}", &attribute(name), 1);
        let body = text::inert(frontmatter::body(&file));
        Some(format!("{opening}\n{body}\n</skill>\n\n{}", arguments.trim()).trim_end().to_owned())
    }
}

fn entries(skills: &[&Skill], description_chars: usize) -> String {
    let short = |text: &str, chars| section::escape(&text::clip(&text::one_line(text), chars));
    let entry = |skill: &&Skill| {
        let path = section::location(skill).replace('\n', " ").replace('<', "&lt;");
        format!("- {}: {}\n  {path}", short(&skill.name, 100), short(&skill.description, description_chars))
    };
    skills.iter().map(entry).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_search_tool_costs_few_tokens() {
        let parameters =
            json!({ "type": "object", "properties": { "query": { "type": "string" } }, "required": ["query"] });
        let function =
            json!({ "name": "skill_search", "description": super::SEARCH_TOOL.trim(), "parameters": parameters });
        let tokens = crate::tokens::count(&json!({ "type": "function", "function": function }).to_string());
        assert!(tokens <= 120, "{tokens}");
    }
}
