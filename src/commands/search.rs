//! `search`.

use serde_json::json;

use super::{Context, Output, list, table};
use crate::error::Result;

pub fn run(context: Context, query: &str, limit: usize) -> Result<Output> {
    let workspace = context.workspace;
    // Search needs neither file, so it works while one is being mended.
    let (snapshot, faults) = workspace.snapshot_despite_faults();
    let found = workspace.search(query, limit);
    let entries = list::entries(workspace, &snapshot, &found);
    let lines = || {
        let rows = found.iter().zip(&entries).map(|(skill, entry)| {
            [
                skill.name.clone(),
                if entry.standing.selected { "listed" } else { "" }.to_owned(),
                skill.description.clone(),
            ]
        });
        let lines = table::lines(&rows.collect::<Vec<_>>(), context.width);
        if lines.is_empty() { vec!["No skill matches.".into()] } else { lines }
    };
    let warnings = faults.iter().map(ToString::to_string).collect();
    Ok(Output { warnings, ..context.output(|| json!({ "results": entries }), lines) })
}
