//! The results of `list` and `search`.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::output::{Audience, Output, names};
use super::reasons::{self, Reason};
use super::status::{self, Overview};
use super::table;
use crate::engine::doctor::not_installed;
use crate::engine::listing::{self, Listing};
use crate::engine::saved::SavedState;
use crate::policy::levels::Filtering;
use crate::policy::verdict::{Level, Verdict};
use crate::skills::Scope;
use crate::store::selection::Origin;
use crate::text::{counted, thousands};

/// Few enough hidden skills to name them in the summary.
const NAMEABLE: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListJson<'a> {
    selection_method: Option<Origin>,
    project: Cow<'a, str>,
    not_installed: Vec<&'a str>,
    skills: Vec<SkillJson<'a>>,
}

#[derive(Serialize)]
struct SkillJson<'a> {
    name: &'a str,
    description: &'a str,
    path: Cow<'a, str>,
    selected: bool,
    level: Level,
    #[serde(flatten)]
    reason: Reason,
    pack: Option<&'a str>,
    source: &'static str,
    scope: Scope,
    tokens: usize,
}

/// `list`: the listed skills, and the others in a line.
pub fn compact(audience: Audience, state: &SavedState) -> Output {
    show(audience, state, listed_lines, |listing, others| {
        let (program, named) = (audience.program, listing.at_level(Level::Named).count());
        let names = (others.len() <= NAMEABLE).then(|| names(others.iter().map(|&at| &listing.skills[at].name)));
        let names = names.map(|names| format!(": {names}")).unwrap_or_default();
        let seen = if named > 0 { format!(" The model sees {}.", counted(named, "name")) } else { String::new() };
        vec![
            format!("{} available but hidden{names}.{seen}", counted(others.len(), "skill")),
            format!("`{program} list --all` shows them, and `{program} edit` changes the selection."),
        ]
    })
}

/// `list --all`.
pub fn everything(audience: Audience, state: &SavedState) -> Output {
    let every_row = |audience: Audience, state: &SavedState, verdicts: &[Verdict]| {
        headline_and_rows(audience, state, verdicts, Verdict::is_listed)
    };
    show(audience, state, every_row, |listing, others| {
        let row = |&at: &usize| {
            let note = reasons::in_a_list(state, &listing.skills[at], &listing.verdicts[at]);
            [listing.skills[at].name.clone(), level_word(listing.level(at)).to_owned(), note]
        };
        let title = format!("{} available but hidden:", counted(others.len(), "skill"));
        [title].into_iter().chain(table::lines(&others.iter().map(row).collect::<Vec<_>>(), audience.width)).collect()
    })
}

pub fn search_results(audience: Audience, state: &SavedState, found: &[usize]) -> Output {
    let engine = audience.engine;
    let json = || json!({ "results": skills_json(audience, state, &Listing::new(engine, state), found) });
    let lines = || {
        let verdicts = listing::verdicts(engine, state);
        let row = |&at: &usize| {
            let (skill, mark) = (&engine.catalog.skills[at], if verdicts[at].is_listed() { "listed" } else { "" });
            [skill.name.clone(), mark.to_owned(), reasons::with_pack(skill, skill.description.clone())]
        };
        let lines = table::lines(&found.iter().map(row).collect::<Vec<_>>(), audience.width);
        if lines.is_empty() { vec!["No skill matches.".into()] } else { lines }
    };
    audience.output(json, lines).warning(state.faults.iter().map(ToString::to_string))
}

/// `why` for a pack or a glob.
pub fn matches(audience: Audience, state: &SavedState, pattern: &str, found: &[usize]) -> Output {
    let listing = Listing::new(audience.engine, state);
    let json = || json!({ "name": pattern, "skills": skills_json(audience, state, &listing, found) });
    let lines = || {
        let row = |&at: &usize| {
            let reason = reasons::of_verdict(state, &listing.skills[at], &listing.verdicts[at]).reason;
            [listing.skills[at].name.clone(), level_word(listing.level(at)).to_owned(), reason]
        };
        let title = format!("{pattern} stands for {}:", counted(found.len(), "skill"));
        [title].into_iter().chain(table::lines(&found.iter().map(row).collect::<Vec<_>>(), audience.width)).collect()
    };
    audience.output(json, lines)
}

/// The headline, and a row for each skill that skillsift lists. The agent's own list takes one line.
pub fn listed_lines(audience: Audience, state: &SavedState, verdicts: &[Verdict]) -> Vec<String> {
    let mut lines = headline_and_rows(audience, state, verdicts, |it| it.is_listed() && *it != Verdict::Unfiltered);
    if verdicts.contains(&Verdict::Unfiltered) {
        let idle = status::idle(audience, state).map(|why| format!(" {why}.")).unwrap_or_default();
        lines.push(format!("{} uses its own list.{idle}", audience.engine.agent.name()));
    }
    lines
}

fn headline_and_rows(
    audience: Audience,
    state: &SavedState,
    verdicts: &[Verdict],
    has_row: fn(&Verdict) -> bool,
) -> Vec<String> {
    let (engine, skills) = (audience.engine, &audience.engine.catalog.skills);
    let mut lines = vec![status::headline(audience, state, &Overview::of_verdicts(skills, verdicts))];
    let mut rows = vec![["SKILL", "TOKENS", "WHY"].map(String::from)];
    for (skill, verdict) in skills.iter().zip(verdicts).filter(|(_, verdict)| has_row(verdict)) {
        rows.push([skill.name.clone(), thousands(engine.agent.cost(skill)), reasons::in_a_list(state, skill, verdict)]);
    }
    if rows.len() > 1 {
        lines.extend(table::lines(&rows, audience.width));
    }
    let missing = not_installed(engine, state);
    lines
        .extend((!missing.is_empty()).then(|| format!("In the selection, but not installed here: {}", names(missing))));
    lines
}

fn level_word(level: Level) -> &'static str {
    match level {
        Level::Listed => "listed",
        Level::Named => "named",
        Level::Searchable => "searchable",
        Level::Off => "off",
    }
}

fn skills_json<'a>(
    audience: Audience,
    state: &SavedState,
    listing: &Listing<'a>,
    positions: &[usize],
) -> Vec<SkillJson<'a>> {
    let json = |&at: &usize| {
        let (skill, verdict) = (&listing.skills[at], &listing.verdicts[at]);
        SkillJson {
            name: &skill.name,
            description: &skill.description,
            path: skill.path.to_string_lossy(),
            selected: verdict.is_listed(),
            level: listing.level(at),
            reason: reasons::of_verdict(state, skill, verdict),
            pack: skill.pack.as_deref(),
            source: skill.source.id,
            scope: skill.scope,
            tokens: audience.engine.agent.cost(skill),
        }
    };
    positions.par_iter().with_min_len(256).map(json).collect()
}

fn show(
    audience: Audience,
    state: &SavedState,
    describe_listed: fn(Audience, &SavedState, &[Verdict]) -> Vec<String>,
    describe_others: impl FnOnce(&Listing, &[usize]) -> Vec<String>,
) -> Output {
    let (engine, program) = (audience.engine, audience.program);
    let listing = Listing::new(engine, state);
    let all = || 0..listing.skills.len();
    let json = || ListJson {
        selection_method: state.origin(),
        project: engine.root.to_string_lossy(),
        not_installed: not_installed(engine, state),
        skills: skills_json(audience, state, &listing, &all().collect::<Vec<_>>()),
    };
    let lines = || {
        let mut others: Vec<usize> = all().filter(|&at| !listing.verdicts[at].is_listed()).collect();
        others.sort_unstable_by_key(|&at| &listing.skills[at].name);
        let mut lines = describe_listed(audience, state, &listing.verdicts);
        if listing.skills.is_empty() {
            lines.push(format!("No skills are installed. `{program} doctor` shows where they are looked for."));
        } else if !others.is_empty() {
            lines.extend(describe_others(&listing, &others));
            let awaits_choice = state.file.is_none() && state.filtering == Filtering::On;
            lines.extend(awaits_choice.then(|| format!("`{program} reset` chooses for this folder.")));
        }
        lines
    };
    audience.output(json, lines).warning(status::whereabouts(audience, state))
}
