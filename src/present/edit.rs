//! The results of `add`, `remove`, `forget`, `off`, `on` and a picker's save.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::output::{Audience, Output, did_you_mean, names};
use super::reasons;
use super::status::{self, Overview};
use crate::engine::edit::{EditError, EditReport};
use crate::engine::listing;
use crate::engine::saved::SavedState;
use crate::error::Error;
use crate::policy::edits::{Change, Edit, EditScope};
use crate::policy::verdict::Verdict;
use crate::text;

/// The names that are listed after a change, and how they differ from before.
#[derive(Serialize)]
pub struct Difference<'a> {
    pub selected: BTreeSet<&'a str>,
    pub gained: Vec<&'a str>,
    pub lost: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    pub fn between(audience: Audience<'a>, before: &SavedState, after: &[Verdict]) -> Self {
        let engine = audience.engine;
        let names =
            |verdicts| listing::listed(&engine.catalog.skills, verdicts).map(|it| &*it.name).collect::<BTreeSet<_>>();
        let (old, selected) = (names(&listing::verdicts(engine, before)), names(after));
        let (gained, lost) =
            (selected.difference(&old).copied().collect(), old.difference(&selected).copied().collect());
        Self { selected, gained, lost }
    }

    pub fn lines(&self) -> Vec<String> {
        let changes = [("+ Now listed", &self.gained), ("- No longer listed", &self.lost)];
        let changes = changes.iter().filter(|(_, changed)| !changed.is_empty());
        let lines: Vec<String> = changes.map(|(label, changed)| format!("{label}: {}", names(*changed))).collect();
        if lines.is_empty() { vec!["The same skills are listed as before.".into()] } else { lines }
    }
}

pub fn command(audience: Audience, change: Change, report: &EditReport) -> Output {
    let (engine, verdicts) = (audience.engine, listing::verdicts(audience.engine, &report.after));
    let done = |scope| {
        let made = report.edits.iter().filter(|edit| (edit.change, edit.scope) == (change, scope));
        let made: BTreeSet<&String> =
            made.filter(|edit| !report.had_nothing_to_undo(edit)).map(|edit| &edit.name).collect();
        (!made.is_empty()).then(|| format!("{}: {}", label(change, scope), names(made)))
    };
    let mut lines: Vec<String> =
        [EditScope::Team, EditScope::Private, EditScope::Global].into_iter().filter_map(done).collect();
    if lines.is_empty() {
        lines.push("There was nothing to undo.".into());
    }
    let still = |name: &String| {
        let at = engine.catalog.position(name)?;
        let (verdict, program) = (&verdicts[at], audience.program);
        let reason = reasons::of_verdict(&report.after, &engine.catalog.skills[at], verdict).reason;
        let advice = match (change, verdict) {
            (Change::Forget, Verdict::Pinned { .. } | Verdict::Never { .. }) => {
                Some(format!("`{program} forget --global` undoes that."))
            }
            (Change::Forget, Verdict::Added | Verdict::Removed) => Some(format!("`{program} forget` undoes that too.")),
            _ if change == Change::Forget || verdict.is_listed() == (change == Change::Add) => return None,
            _ => reasons::how_to_list(audience, verdict, name),
        };
        let still = if verdict.is_listed() { "listed" } else { "hidden" };
        Some(format!("{name} is still {still}: {reason}. {}", advice.unwrap_or_default()).trim_end().to_owned())
    };
    let matches_none = report.affected.is_empty().then(|| "That matches no skill installed so far.".to_owned());
    finish(audience, report, &verdicts, lines).warning(report.affected.iter().filter_map(still).chain(matches_none))
}

pub fn picker(audience: Audience, report: &EditReport, changes: usize) -> Output {
    let verdicts = listing::verdicts(audience.engine, &report.after);
    let mut lines = vec![if changes > 0 { "Saved." } else { "Nothing changed." }.to_owned()];
    lines.extend(Difference::between(audience, &report.before, &verdicts).lines().into_iter().filter(|_| changes > 0));
    let private = report
        .edits
        .iter()
        .filter(|Edit { scope, change, .. }| *scope == EditScope::Private && *change != Change::Forget);
    let private = names(private.map(|edit| &edit.name));
    lines.extend((!private.is_empty()).then(|| format!("For you alone: {private}")));
    finish(audience, report, &verdicts, lines)
}

pub fn switch(audience: Audience, state: &SavedState) -> Output {
    let (agent, program) = (audience.engine.agent.name(), audience.program);
    let line = || match state.private.off {
        true => {
            format!("skillsift is off in this project, for you: {agent} uses its own list. `{program} on` undoes that.")
        }
        false => {
            format!("skillsift is on. {}", status::sentence(audience, state, &Overview::of_state(audience, state)))
        }
    };
    audience.output(|| json!({ "on": !state.private.off }), || vec![line()])
}

pub fn error(audience: Audience, error: EditError) -> Error {
    let program = audience.program;
    let unknown = |name: &str| Error::new(format!("No skill is named \"{}\"", text::clip(name, 80)));
    match error {
        EditError::Store(error) => error,
        EditError::NoMatch { pattern } => Error::new(format!("No skill matches \"{pattern}\""))
            .next(format!("`{program} list --all` shows every name.")),
        EditError::NotLoaded { name } => {
            unknown(&name).next(format!("`{program} why {name}` says what keeps it from loading."))
        }
        EditError::UnknownName { name, near } => {
            let search = || format!("`{program} search WORDS` finds skills by what they do.");
            unknown(&name).next(did_you_mean(&near).unwrap_or_else(search))
        }
    }
}

fn label(change: Change, scope: EditScope) -> &'static str {
    match (change, scope) {
        (Change::Add, EditScope::Team) => "Added to this project",
        (Change::Remove, EditScope::Team) => "Removed from this project",
        (Change::Forget, EditScope::Team) => "No longer added or removed in this project",
        (Change::Add, EditScope::Private) => "Added to this project, for you alone",
        (Change::Remove, EditScope::Private) => "Removed from this project, for you alone",
        (Change::Forget, EditScope::Private) => "No longer a private edit",
        (Change::Add, EditScope::Global) => "Pinned for all projects",
        (Change::Remove, EditScope::Global) => "Hidden in all projects",
        (Change::Forget, EditScope::Global) => "No longer pinned or hidden in all projects",
    }
}

fn finish(audience: Audience, report: &EditReport, verdicts: &[Verdict], mut lines: Vec<String>) -> Output {
    let EditReport { before, after, .. } = report;
    lines.push(status::headline(audience, after, &Overview::of_verdicts(&audience.engine.catalog.skills, verdicts)));
    let output = audience.output(|| Difference::between(audience, before, verdicts), || lines);
    if before.file.is_some() || after.file.is_none() {
        return output;
    }
    let reset = format!("`{} reset` chooses the rest, and keeps your edits.", audience.program);
    let began = match after.file.as_ref().filter(|_| !audience.engine.is_project()) {
        None => format!("This began a selection. The next session or {reset}"),
        Some(file) => format!(
            "This began a selection in a folder that is no project. {reset}\n\
             If you meant every project, delete {} and repeat the command with --global.",
            audience.path(&file.path)
        ),
    };
    output.warning([began].into_iter().chain(status::whereabouts(audience, after)))
}
