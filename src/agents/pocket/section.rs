//! The skills section in Pocket's compact form: a line for each skill, under the folder that holds it.

use std::collections::BTreeMap;

use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::present::for_model::{self, inline};
use crate::skills::{Catalog, Skill};
use crate::{text, tokens};

const INTRO: &str = include_str!("../../../prompts/pocket-section.md");
const OWN_PATHS: &str = "At their own paths:";

/// The lines of skills, by their headings.
type Groups = BTreeMap<String, Vec<String>>;

pub fn render(section: &Section) -> String {
    with_groups(Groups::new(), section)
}

pub fn cost(skill: &Skill) -> usize {
    tokens::estimate(&heading_and_line(skill).1) + 1
}

/// The lines of Pocket's own section that are not of the catalog stay as they are.
pub fn rewrite(catalog: &Catalog, original: &str, wanted: &Section) -> String {
    let is_known = |entry: &str| {
        let name_ends = entry.match_indices([':', '(']).map(|(at, _)| at);
        name_ends.take(4).any(|at| catalog.get(entry[..at].trim_end()).is_some())
    };
    let (mut groups, mut heading) = (Groups::new(), "");
    for line in original.lines() {
        match line.strip_prefix("- ") {
            None => heading = line,
            Some(entry) if is_known(entry) => {}
            Some(_) => groups.entry(heading.to_owned()).or_default().push(line.to_owned()),
        }
    }
    with_groups(groups, wanted)
}

/// The result is empty where the model is to know of no skill.
fn with_groups(mut groups: Groups, section: &Section) -> String {
    for (heading, line) in section.listed.iter().map(|skill| heading_and_line(skill)) {
        groups.entry(heading).or_default().push(line);
    }
    let names = Some(for_model::names(section, Opening::ByPath)).filter(|names| !names.is_empty());
    let blocks = groups.iter().map(|(heading, lines)| format!("{heading}\n{}", lines.join("\n"))).chain(names);
    let body = blocks.collect::<Vec<_>>().join("\n\n");
    if body.is_empty() { body } else { format!("<skills>\n{INTRO}\n{body}\n</skills>") }
}

fn heading_and_line(skill: &Skill) -> (String, String) {
    let (name, description) = (inline(&skill.name), inline(&text::one_line(&skill.listed_description())));
    match skill.place() {
        (folder, None) => {
            let pattern = std::path::Path::new(&inline(&folder.to_string_lossy())).join("<name>").join("SKILL.md");
            (format!("In {}:", pattern.display()), format!("- {name}: {description}"))
        }
        _ => (OWN_PATHS.to_owned(), format!("- {name} ({}): {description}", inline(&skill.location()))),
    }
}
