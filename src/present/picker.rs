//! The text of the pickers.

use super::output::Audience;
use super::reasons;
use crate::engine::listing;
use crate::engine::pending_edits::{PendingEdits, Unchanged};
use crate::error::Error;
use crate::policy::verdict::Verdict;
use crate::text::{self, thousands};

/// What a row shows beside the name.
pub fn note(pending: &PendingEdits, position: usize) -> String {
    let (skill, verdict) = (pending.skill(position), &pending.verdicts[position]);
    match pending.likely(position) {
        Some(why) if *verdict == Verdict::NotChosen => {
            reasons::with_pack(skill, format!("likely: {}", text::one_line(why)))
        }
        _ => reasons::in_a_list(&pending.current, skill, verdict),
    }
}

/// The description, the reason, the origin and the path.
pub fn details(pending: &PendingEdits, position: usize) -> [String; 4] {
    let (engine, skill) = (&pending.engine, pending.skill(position));
    let likely = pending.likely(position).map(|why| format!("; likely: {}", text::one_line(why))).unwrap_or_default();
    let pack = skill.pack.as_ref().map(|pack| format!("Pack: {pack} · ")).unwrap_or_default();
    [
        text::one_line(&text::clip(&skill.description, 1_024)),
        format!("Why: {}{likely}", reason(pending, position)),
        format!(
            "{pack}Source: {} · Scope: {} · ~{} tokens",
            skill.source.label,
            skill.scope.label(),
            engine.agent.cost(skill)
        ),
        format!("Path: {}", engine.places.shorten(&skill.path)),
    ]
}

/// The running count and cost.
pub fn totals(pending: &PendingEdits) -> String {
    let (engine, skills) = (&pending.engine, &pending.engine.catalog.skills);
    let costs: Vec<usize> = listing::listed(skills, &pending.verdicts).map(|skill| engine.agent.cost(skill)).collect();
    let changes = match pending.unsaved_changes() {
        0 => String::new(),
        count => format!(" · {}", text::counted(count, "unsaved change")),
    };
    format!(
        "{} of {} listed · ~{} tokens{changes}",
        costs.len(),
        thousands(skills.len()),
        thousands(costs.iter().sum())
    )
}

pub fn unchanged(pending: &PendingEdits, why: Unchanged) -> String {
    match why {
        Unchanged::Overruled(at) => format!("{} stays as it is: {}", pending.skill(at).name, reason(pending, at)),
        Unchanged::PinnedByPattern(at, pattern) => {
            format!("{} is pinned by \"{pattern}\": change `always` in skillsift.json", pending.skill(at).name)
        }
    }
}

pub fn no_skills(audience: Audience) -> Error {
    Error::new("No skills are installed")
        .next(format!("`{} doctor` shows where they are looked for.", audience.program))
}

fn reason(pending: &PendingEdits, position: usize) -> String {
    reasons::of_verdict(&pending.current, pending.skill(position), &pending.verdicts[position]).reason
}
