//! Puts a section in the place of OpenCode's own list.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::agents::xml_list::{self, CLOSE, OPEN};
use crate::engine::context::Engine;
use crate::policy::levels::OWN_TOKENS;
use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::present::for_model;
use crate::skills::Skill;
use crate::{text, tokens};

/// OpenCode's introduction, by which its list is told from one that AGENTS.md shows as an example.
const INTRO: &str = include_str!("../../../prompts/opencode-section.md");
const BY_LOCATION: &str = include_str!("../../../prompts/by-name/skills-by-location.md");
const ENTRY_START: &str = "  <skill>\n    <name>";

pub fn render(section: &Section) -> String {
    format!("{INTRO}{}", list(String::new(), section))
}

/// Entries that are not of the catalog, such as the built-in skill, stay as they are.
pub fn rewrite(engine: &Engine, prompt: &str, wanted: &Section) -> Option<String> {
    let span = find(prompt)?;
    let body = &prompt[span.start + OPEN.len()..span.end - CLOSE.len()];
    let name_of = |entry: &str| text::one_line(entry.split("</name>").next().unwrap_or_default());
    let entries: Vec<(String, &str)> = body.split(ENTRY_START).skip(1).map(|it| (name_of(it), it)).collect();
    let foreign = entries.iter().filter(|(name, _)| engine.catalog.get(name).is_none()).map(|(_, entry)| *entry);
    let kept: String = within_bounds(foreign, engine).flat_map(|entry| [ENTRY_START, entry]).collect();

    // The skill tool knows neither a file that OpenCode could not parse, nor one that came after its start.
    let loaded: FxHashSet<&str> = entries.iter().map(|(name, _)| name.as_str()).collect();
    let as_opened = |skill: &&Skill| Skill { is_extra: !loaded.contains(skill.name.as_str()), ..(*skill).clone() };
    let [listed, named]: [Vec<Skill>; 2] = [&wanted.listed, &wanted.named].map(|it| it.iter().map(as_opened).collect());
    let wanted = Section { listed: listed.iter().collect(), named: named.iter().collect(), ..*wanted };
    Some([&prompt[..span.start], &list(kept, &wanted), &prompt[span.end..]].concat())
}

/// The list is the last part of the prompt. OpenCode escapes no description, so one may hold the closing tag.
fn find(prompt: &str) -> Option<Range<usize>> {
    let start = prompt.rfind(&format!("{INTRO}{OPEN}\n"))? + INTRO.len();
    let end = prompt.rfind(&format!("  </skill>\n{CLOSE}")).filter(|&at| at > start)?;
    Some(start..end + "  </skill>\n".len() + CLOSE.len())
}

/// A stranger may have written the entries that lie in the project, so they get what a project's own skills get.
fn within_bounds<'a>(entries: impl Iterator<Item = &'a str>, engine: &Engine) -> impl Iterator<Item = &'a str> {
    let inside = format!("<location>{}", html_escape::encode_text(&engine.root.join("").to_string_lossy()));
    let mut left = OWN_TOKENS;
    entries.filter(move |entry| {
        let cost = if entry.contains(&inside) { tokens::estimate(entry) } else { 0 };
        left.checked_sub(cost).map(|rest| left = rest).is_some()
    })
}

fn list(mut entries: String, section: &Section) -> String {
    entries.extend(section.listed.iter().map(|skill| xml_list::entry(skill)));
    let by_path: Vec<_> = section.listed.iter().filter(|it| it.is_extra).map(|it| for_model::word(&it.name)).collect();
    let note = (!by_path.is_empty()).then(|| BY_LOCATION.replace("{names}", &by_path.join(" ")));
    xml_list::around(&entries, &(note.unwrap_or_default() + &for_model::names(section, Opening::ByName)))
}
