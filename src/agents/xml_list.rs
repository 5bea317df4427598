//! The `<available_skills>` list of the Agent Skills format, which Pi and OpenCode both use.

use std::borrow::Cow;

use crate::skills::Skill;
use crate::tokens;

pub const OPEN: &str = "<available_skills>";
pub const CLOSE: &str = "</available_skills>";

/// The list of these skills, followed by the block that names the hidden ones.
pub fn render(listed: &[&Skill], names: &str) -> String {
    around(&listed.iter().map(|skill| entry(skill)).collect::<String>(), names)
}

/// The same for entries that are written already.
pub fn around(entries: &str, names: &str) -> String {
    format!("{OPEN}\n{entries}{CLOSE}\n{names}").trim_end().to_owned()
}

pub fn entry(skill: &Skill) -> String {
    let [name, description, location] =
        [&skill.name, &*skill.listed_description(), &skill.location()].map(|part| escape(part).into_owned());
    format!(
        "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    \
         <location>{location}</location>\n  </skill>\n"
    )
}

/// About how many tokens listing the skill adds to every request.
pub fn cost(skill: &Skill) -> usize {
    const MARKUP_TOKENS: usize = 26;
    let parts = [&skill.name, &*skill.listed_description(), &*skill.path.to_string_lossy()]
        .map(|it| tokens::estimate(&escape(it)));
    MARKUP_TOKENS + parts.into_iter().sum::<usize>()
}

pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| b"&<>\"'".contains(&byte)) {
        return text.into();
    }
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&apos;")
        .into()
}
