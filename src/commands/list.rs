//! `list`.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::Serialize;

use super::{Context, Output, status, table};
use crate::error::Result;
use crate::section;
use crate::service::{Snapshot, Standing, Workspace};
use crate::skills::{Scope, Skill, Source};
use crate::store::Method;
use crate::text::{counted, thousands};

/// Few enough hidden skills to name them in the summary.
const NAMEABLE: usize = 12;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing<'a> {
    selection_method: Option<Method>,
    project: Cow<'a, str>,
    not_installed: Vec<&'a str>,
    skills: Vec<Entry<'a>>,
}

#[derive(Serialize)]
pub struct Entry<'a> {
    name: &'a str,
    description: &'a str,
    path: Cow<'a, str>,
    #[serde(flatten)]
    pub standing: Standing,
    source: Source,
    scope: Scope,
    tokens: usize,
}

pub fn compact(context: Context) -> Result<Output> {
    show(context, |hidden| {
        let program = context.workspace.program;
        let names = if hidden.len() <= NAMEABLE {
            format!(": {}", status::names(hidden.iter().map(|entry| entry.name)))
        } else {
            String::new()
        };
        vec![
            format!("{} available but hidden{names}.", counted(hidden.len(), "skill")),
            format!("`{program} list --all` shows them, and `{program} edit` changes the selection."),
        ]
    })
}

pub fn everything(context: Context) -> Result<Output> {
    show(context, |hidden| {
        let row = |entry: &Entry| {
            let about = if entry.standing.state == "not-chosen" { entry.description } else { &entry.standing.reason };
            [entry.name.to_owned(), thousands(entry.tokens), about.to_owned()]
        };
        let rows: Vec<_> = hidden.iter().map(row).collect();
        [vec![format!("{} available but hidden:", counted(hidden.len(), "skill"))], table::lines(&rows, context.width)]
            .concat()
    })
}

/// The headline, and a row for each listed skill.
pub fn listed_lines(Context { workspace, width, .. }: Context, snapshot: &Snapshot) -> Vec<String> {
    let listed = workspace.listed(snapshot);
    let row = |entry: Entry| [entry.name, &thousands(entry.tokens), entry.standing.short_reason()].map(String::from);
    let mut rows = vec![["SKILL", "TOKENS", "WHY"].map(String::from)];
    rows.extend(entries(workspace, snapshot, &listed).into_iter().map(row));
    let mut lines = vec![status::headline(workspace, snapshot)];
    if !listed.is_empty() {
        lines.extend(table::lines(&rows, width));
    }
    let missing = not_installed(workspace, snapshot);
    lines.extend(
        (!missing.is_empty()).then(|| format!("In the selection, but not installed here: {}", status::names(missing))),
    );
    lines
}

pub fn entries<'a>(workspace: &Workspace, snapshot: &Snapshot, skills: &[&'a Skill]) -> Vec<Entry<'a>> {
    let rules = workspace.rules(snapshot);
    let entry = |skill: &&'a Skill| Entry {
        name: &skill.name,
        description: &skill.description,
        path: skill.path.to_string_lossy(),
        standing: snapshot.standing(skill, rules.verdict(skill)),
        source: skill.source,
        scope: skill.scope,
        tokens: section::cost(skill),
    };
    skills.par_iter().with_min_len(256).map(entry).collect()
}

fn show(context: Context, describe_hidden: impl FnOnce(&[Entry]) -> Vec<String>) -> Result<Output> {
    let workspace = context.workspace;
    let snapshot = workspace.snapshot()?;
    let all = || entries(workspace, &snapshot, &workspace.catalog.skills.iter().collect::<Vec<_>>());
    let json = || Listing {
        selection_method: snapshot.method(),
        project: workspace.root.to_string_lossy(),
        not_installed: not_installed(workspace, &snapshot),
        skills: all(),
    };
    let lines = || {
        let mut hidden = all();
        hidden.retain(|entry| !entry.standing.selected);
        hidden.sort_unstable_by_key(|entry| entry.name);
        let mut lines = listed_lines(context, &snapshot);
        if workspace.catalog.skills.is_empty() {
            lines.push(format!(
                "No skills are installed. `{} doctor` shows where they are looked for.",
                workspace.program
            ));
        } else if !hidden.is_empty() {
            lines.extend(describe_hidden(&hidden));
            lines.extend(
                snapshot.file.is_none().then(|| format!("`{} reset` chooses for this folder.", workspace.program)),
            );
        }
        lines
    };
    Ok(Output {
        warnings: status::whereabouts(workspace, &snapshot).into_iter().collect(),
        ..context.output(json, lines)
    })
}

fn not_installed<'a>(workspace: &Workspace, snapshot: &'a Snapshot) -> Vec<&'a str> {
    snapshot.wanted_names().into_iter().filter(|name| workspace.catalog.get(name).is_none()).collect()
}
