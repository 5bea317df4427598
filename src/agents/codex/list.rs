//! The skills section, in the shape of Codex's own.

use std::collections::BTreeSet;

use super::config::CodexConfig;
use super::roots;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::present::for_model::{self, inline};
use crate::skills::Skill;
use crate::{text, tokens};

pub const OPEN: &str = "<skills_instructions>";
const CLOSE: &str = "</skills_instructions>";
const LEAD: &str = include_str!("../../../prompts/codex/skills-section.md");

/// About what Codex itself spends on a library that is too large for its list.
const MAX_UNFILTERED_BYTES: usize = 24_000;

/// The entries of the built-in skills, which have descriptions only where Codex would give them.
pub fn built_in_entries(places: &Places) -> String {
    let describes = CodexConfig::read(places).get(&["features", "omit_skill_descriptions"]) == false;
    roots::built_in(places).iter().map(|skill| if describes { described(skill) } else { entry(skill, "") }).collect()
}

pub fn render(built_in_entries: &str, section: &Section) -> String {
    let entries: String = section.listed.iter().map(|skill| described(skill)).collect();
    let body = format!("{LEAD}{built_in_entries}{entries}{}", for_model::names(section, Opening::ByPath));
    format!("{OPEN}\n{}\n{CLOSE}", body.trim_end())
}

/// Where no selection applies every skill counts as listed, but Codex alone would give only their names.
pub fn as_names<'a>(skills: &[&'a Skill]) -> Section<'a> {
    let (mut spent, mut folders) = (0, BTreeSet::new());
    let fits = |skill: &&'a Skill| {
        let (folder, own_path) = skill.place();
        let paths = own_path.into_iter().chain(folders.insert(folder).then_some(folder));
        spent += skill.name.len() + paths.map(|path| path.as_os_str().len()).sum::<usize>();
        spent <= MAX_UNFILTERED_BYTES
    };
    let named: Vec<_> = skills.iter().copied().take_while(fits).collect();
    Section { listed: Vec::new(), searchable: skills.len() - named.len(), named }
}

pub fn cost(skill: &Skill) -> usize {
    tokens::estimate(&described(skill))
}

fn described(skill: &Skill) -> String {
    entry(skill, &(inline(&text::one_line(&skill.listed_description())) + " "))
}

fn entry(skill: &Skill, description: &str) -> String {
    format!("- {}: {description}(file: {})\n", inline(skill.call_name()), inline(&skill.location()))
}
