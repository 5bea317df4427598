//! Writes a section as Claude Code's skill listing, and puts it in the place of Claude Code's own.
//!
//! A conversation's first listing names every skill, and later ones only additions. Claude Code stores what it gets
//! back, and may hand that in again.

use rustc_hash::FxHashSet;

use super::settings::ClaudeSettings;
use crate::agents::bridge::events::HookSession;
use crate::policy::levels::Filtering;
use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::present::for_model::{self, NAMES_OPEN, SKILLS_WITH_PATHS};
use crate::skills::{Catalog, Skill};
use crate::{text, tokens};

const HEADING: &str = include_str!("../../../prompts/claude-listing.md");
/// Claude Code cuts a description here.
const MAX_DESCRIPTION_CHARS: usize = 1_536;

/// A listing as it came in.
struct IncomingListing<'a> {
    heading: &'a str,
    /// Each entry's text, with the skill if it is one of the catalog's.
    entries: Vec<(&'a str, Option<&'a Skill>)>,
    /// It ends in a part that only we write.
    is_ours: bool,
}

pub fn render(section: &Section) -> String {
    let known = section.listed.iter().filter(|skill| !skill.is_extra).map(|skill| entry(skill));
    join(HEADING.trim_end(), known.chain(closing(section)))
}

/// About how many tokens listing the skill adds to every request.
pub fn cost(skill: &Skill) -> usize {
    1 + tokens::estimate(&entry(skill))
}

/// The catalog's skills that Claude Code's own whole listing lacks, as when a flag or a policy switches them off.
pub fn left_out(catalog: &Catalog, list: &str) -> Vec<String> {
    let Some(listing) = parse(catalog, list).filter(|it| !it.is_ours && it.is_whole(catalog)) else {
        return Vec::new();
    };
    let present: FxHashSet<&str> = listing.skills().map(|skill| skill.name.as_str()).collect();
    expected(catalog).filter(|skill| !present.contains(skill.name.as_str())).map(|skill| skill.name.clone()).collect()
}

/// Entries that are not the catalog's stay as they are. The result is empty if no entry is left.
pub fn rewrite(session: &HookSession, original: &str, section: &Section) -> Option<String> {
    let (engine, state) = (&session.engine, &session.state);
    let (listing, settings) = (parse(&engine.catalog, original)?, ClaudeSettings::read(&engine.places));
    let name_only = |skill: &Skill| format!("- {}", for_model::inline(skill.call_name()));
    let described = |skill: &Skill| match settings.skill_override(skill.call_name()) {
        Some(("name-only", _)) => name_only(skill),
        _ => entry(skill),
    };
    let (is_whole, is_filtered) = (listing.is_whole(&engine.catalog), state.filtering == Filtering::On);
    let entries: Vec<String> = if is_whole && is_filtered {
        let listed = section.listed.iter().filter(|skill| !skill.is_extra).map(|skill| described(skill));
        let others = listing.entries.iter().filter(|(_, skill)| skill.is_none()).map(|(text, _)| text.to_string());
        listed.chain(others).collect()
    } else {
        let (rules, listed) = (state.rules(engine), FxHashSet::from_iter(section.listed.iter().map(|it| &it.name)));
        let kept = |&(text, skill): &(&str, Option<&Skill>)| match skill {
            Some(skill) if !listed.contains(&skill.name) => {
                (is_filtered && rules.allow(skill)).then(|| name_only(skill))
            }
            Some(skill) if is_filtered => Some(described(skill)),
            // Without a selection every skill is listed, and only Claude Code's own budget keeps the listing short.
            _ => Some(text.to_owned()),
        };
        listing.entries.iter().filter_map(kept).collect()
    };
    Some(join(listing.heading, entries.into_iter().chain(if is_whole { closing(section) } else { Vec::new() })))
}

impl<'a> IncomingListing<'a> {
    fn skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.entries.iter().filter_map(|(_, skill)| *skill)
    }

    /// Claude Code does not say whether a listing holds only additions. One with most of the library is taken as whole.
    fn is_whole(&self, catalog: &Catalog) -> bool {
        self.is_ours || self.skills().count() * 2 >= expected(catalog).count()
    }
}

fn expected(catalog: &Catalog) -> impl Iterator<Item = &Skill> {
    catalog.skills.iter().filter(|skill| !skill.is_extra && !skill.manual_only)
}

/// An entry is `- NAME`, perhaps ` (OTHER NAME)`, and perhaps `: DESCRIPTION`. It lasts until the next entry.
fn parse<'a>(catalog: &'a Catalog, list: &'a str) -> Option<IncomingListing<'a>> {
    let ours_from = [SKILLS_WITH_PATHS.trim_end(), NAMES_OPEN].map(|line| list.find(&format!("\n{line}\n")));
    let ours_from = ours_from.into_iter().flatten().min();
    let list = &list[..ours_from.unwrap_or(list.len())];
    let starts: Vec<usize> = list.match_indices("\n- ").map(|(at, _)| at).chain([list.len()]).collect();
    let entry = |span: &[usize]| {
        let text = &list[span[0] + 1..span[1]];
        let head = text[2..].split_once(": ").map_or(&text[2..], |(head, _)| head).trim_end();
        let skill = catalog.called(head).or_else(|| catalog.called(head.split_once(" (")?.0));
        (text, skill.filter(|skill| !skill.is_extra))
    };
    let (entries, is_ours) = (starts.windows(2).map(entry).collect::<Vec<_>>(), ours_from.is_some());
    (is_ours || !entries.is_empty()).then(|| IncomingListing {
        heading: list[..starts[0]].trim_end(),
        entries,
        is_ours,
    })
}

fn entry(skill: &Skill) -> String {
    let description = text::one_line(&text::clip(&skill.listed_description(), MAX_DESCRIPTION_CHARS));
    let path = if skill.is_extra { format!("\n  {}", for_model::inline(&skill.location())) } else { String::new() };
    format!("- {}: {}{path}", for_model::inline(skill.call_name()), for_model::inline(&description))
}

/// What follows the skills that the Skill tool knows: those that have to be read, and the names.
fn closing(section: &Section) -> Vec<String> {
    let with_paths: Vec<String> = section.listed.iter().filter(|it| it.is_extra).map(|skill| entry(skill)).collect();
    let note = (!with_paths.is_empty()).then(|| SKILLS_WITH_PATHS.trim_end().to_owned());
    let names = Some(for_model::names(section, Opening::ByName)).filter(|names| !names.is_empty());
    note.into_iter().chain(with_paths).chain(names).collect()
}

fn join(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<String> = lines.collect();
    if lines.is_empty() { String::new() } else { format!("{heading}\n\n{}", lines.join("\n")) }
}
