//! `add` and `remove`, and what any edit changed.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Context, Output, status};
use crate::error::Result;
use crate::service::{Change, Draft, Reach, Snapshot, Workspace};

/// The names listed after a change, and how they differ from before.
#[derive(Serialize)]
pub struct Difference<'a> {
    pub selected: BTreeSet<&'a str>,
    pub gained: Vec<&'a str>,
    pub lost: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    pub fn between(workspace: &'a Workspace, before: &Snapshot, after: &Snapshot) -> Self {
        let names =
            |snapshot| workspace.listed(snapshot).into_iter().map(|skill| &*skill.name).collect::<BTreeSet<_>>();
        let (old, selected) = (names(before), names(after));
        Self {
            gained: selected.difference(&old).copied().collect(),
            lost: old.difference(&selected).copied().collect(),
            selected,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let changes = [("+ Now listed", &self.gained), ("- No longer listed", &self.lost)];
        let changes = changes.iter().filter(|(_, names)| !names.is_empty());
        let lines: Vec<String> = changes.map(|(label, names)| format!("{label}: {}", status::names(*names))).collect();
        if lines.is_empty() { vec!["The same skills are listed as before.".into()] } else { lines }
    }
}

pub fn run(context: Context, change: Change, reach: Reach, patterns: &[String]) -> Result<Output> {
    let workspace = context.workspace;
    let before = workspace.snapshot()?;
    let affected = workspace.edit(change, reach, patterns)?;
    let done = match (change, reach) {
        (Change::Add, Reach::Project) => format!("Added to this project: {}", status::names(&affected)),
        (Change::Remove, Reach::Project) => format!("Removed from this project: {}", status::names(&affected)),
        (Change::Add, Reach::Global) => format!("Pinned for all projects: {}", status::names(patterns)),
        (Change::Remove, Reach::Global) => format!("Hidden in all projects: {}", status::names(patterns)),
    };
    let after = workspace.snapshot()?;
    let mut output = report(context, &before, &after, vec![done]);
    let rules = workspace.rules(&after);
    for skill in affected.iter().filter_map(|name| workspace.catalog.get(name)) {
        let verdict = rules.verdict(skill);
        let standing = after.standing(skill, verdict);
        if standing.selected != (change == Change::Add) {
            let still = if standing.selected { "listed" } else { "hidden" };
            let advice = workspace.how_to_list(verdict, &skill.name).unwrap_or_default();
            output
                .warnings
                .push(format!("{} is still {still}: {}. {advice}", skill.name, standing.reason).trim_end().into());
        }
    }
    output.warnings.extend(affected.is_empty().then(|| "That matches no skill installed so far.".into()));
    Ok(output)
}

/// Saves a picker's edits.
pub fn after_picker(context: Context, draft: &Draft) -> Result<Output> {
    let before = context.workspace.snapshot()?;
    let saved = draft.save()?;
    let after = context.workspace.snapshot()?;
    let mut lines = vec![if saved { "Saved." } else { "Nothing changed." }.to_owned()];
    lines.extend(Difference::between(context.workspace, &before, &after).lines().into_iter().filter(|_| saved));
    Ok(report(context, &before, &after, lines))
}

fn report(context: Context, before: &Snapshot, after: &Snapshot, mut lines: Vec<String>) -> Output {
    let workspace = context.workspace;
    lines.push(status::headline(workspace, after));
    let mut output = context.output(|| Difference::between(workspace, before, after), || lines);
    if before.file.is_none() && after.stands() {
        let program = workspace.program;
        output
            .warnings
            .push(format!("This began a manual selection. `{program} reset` chooses the rest and keeps your edits."));
        output.warnings.extend(status::whereabouts(workspace, after));
    }
    output
}
