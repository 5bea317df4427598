//! The selection in a sentence or two, for the status line and for commands.

use super::output::{Audience, names};
use crate::engine::listing;
use crate::engine::saved::SavedState;
use crate::engine::saving::{self, KeptBecause};
use crate::policy::levels::Filtering;
use crate::policy::section::Section;
use crate::policy::verdict::Verdict;
use crate::skills::Skill;
use crate::store::selection::Origin;
use crate::text::thousands;

/// About what one name adds to a prompt.
const NAME_TOKENS: usize = 4;

/// What is listed, and how many skills are named or searchable.
pub struct Overview<'a> {
    pub listed: Vec<&'a Skill>,
    hidden: usize,
}

impl<'a> Overview<'a> {
    pub fn of_verdicts(skills: &'a [Skill], verdicts: &[Verdict]) -> Self {
        let hidden = verdicts.iter().filter(|verdict| verdict.is_hidden()).count();
        Self { listed: listing::listed(skills, verdicts).collect(), hidden }
    }

    pub fn of_state(audience: Audience<'a>, state: &SavedState) -> Self {
        Self::of_verdicts(&audience.engine.catalog.skills, &listing::verdicts(audience.engine, state))
    }

    pub fn of_section(section: Section<'a>) -> Self {
        Self { hidden: section.hidden(), listed: section.listed }
    }

    pub fn names(&self) -> String {
        names(self.listed.iter().map(|skill| &skill.name))
    }
}

/// `7 of 1,200 listed (llm)`
pub fn counts(audience: Audience, state: &SavedState, overview: &Overview) -> String {
    let (listed, all) = (thousands(overview.listed.len()), thousands(audience.engine.catalog.skills.len()));
    format!("{listed} of {all} listed ({})", origin(state).0)
}

/// Where the selection came from, and whether that was a choice.
fn origin(state: &SavedState) -> (&'static str, bool) {
    match state.origin() {
        _ if state.filtering == Filtering::Off => ("off", false),
        Some(Origin::Llm) if state.selection.inherited => ("pi-context-skills", true),
        Some(Origin::Llm) => ("llm", true),
        Some(Origin::Local) => ("local", true),
        Some(Origin::Manual) if !state.selection.awaits_choice => ("manual", true),
        Some(Origin::Failed) => ("failed", false),
        None if state.filtering == Filtering::NoProject => ("not a project", false),
        _ => ("nothing chosen yet", false),
    }
}

/// `7 of 1,200 listed (llm), saving ~136,000 tokens per request`
pub fn headline(audience: Audience, state: &SavedState, overview: &Overview) -> String {
    let (engine, counts, (_, is_chosen)) = (audience.engine, counts(audience, state, overview), origin(state));
    if !is_chosen || !engine.agent.describes_every_skill() {
        return counts;
    }
    let for_names = state.settings.max_name_tokens.min(overview.hidden * NAME_TOKENS);
    let spent = overview.listed.iter().map(|skill| engine.agent.cost(skill)).sum::<usize>() + for_names;
    match engine.cost_of_all().saturating_sub(spent) {
        0 => counts,
        saved => format!("{counts}, saving ~{} tokens per request", thousands(rounded(saved))),
    }
}

/// The headline with the names, or why there is none.
pub fn sentence(audience: Audience, state: &SavedState, overview: &Overview) -> String {
    match idle(audience, state) {
        Some(why) => why,
        None if overview.listed.is_empty() => headline(audience, state, overview),
        None => format!("{}: {}", headline(audience, state, overview), overview.names()),
    }
}

/// As much of the sentence as fits in `columns`.
pub fn line(audience: Audience, state: &SavedState, overview: &Overview, columns: usize) -> String {
    let fitting = || {
        let mut forms = [sentence, headline].into_iter().map(|form| form(audience, state, overview));
        forms.find(|it| console::measure_text_width(it) <= columns)
    };
    idle(audience, state).or_else(fitting).unwrap_or_else(|| counts(audience, state, overview))
}

/// Says where the selection is, if that is not the project.
pub fn whereabouts(audience: Audience, state: &SavedState) -> Option<String> {
    let because = match saving::why_kept_outside(audience.engine, state)? {
        KeptBecause::LinkLeadsOut => "its .pi leads out of it".to_owned(),
        KeptBecause::Untrusted => format!("{} does not trust it", audience.engine.agent.name()),
        KeptBecause::NoPlace => "a file could not be written to it, or not out of Git's sight".to_owned(),
    };
    Some(format!(
        "The selection is kept outside the project, because {because}: {}",
        audience.path(&state.file.as_ref()?.path)
    ))
}

/// Why no selection applies, if none does.
pub fn idle(Audience { engine, program, .. }: Audience, state: &SavedState) -> Option<String> {
    match state.filtering {
        Filtering::Off if state.private.off => Some(format!("Off in this project. `{program} on` turns it on")),
        Filtering::Off => Some("Off for this run".into()),
        _ if engine.catalog.skills.is_empty() => Some("No skills are installed".into()),
        Filtering::NoProject => Some(format!("Not a project. `{program} reset` would choose anyway")),
        Filtering::On => None,
    }
}

/// To three figures, since it is an estimate.
fn rounded(number: usize) -> usize {
    let unit = 10_usize.pow(number.max(1).ilog10().saturating_sub(2));
    (number + unit / 2) / unit * unit
}
