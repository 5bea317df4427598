//! `why`.

use std::path::Path;

use super::{Context, Output};
use crate::error::Result;

pub fn run(context: Context, name: &str) -> Result<Output> {
    let workspace = context.workspace;
    let explanation = workspace.explain(&workspace.snapshot()?, name);
    let lines = || {
        let standing = &explanation.standing;
        let verdict = match workspace.catalog.get(name) {
            Some(_) if standing.selected => "listed",
            Some(_) => "hidden",
            None => "missing",
        };
        let path = explanation.path.iter().map(|path| workspace.places.shorten(Path::new(path)));
        let details = path.chain(explanation.notes.iter().cloned()).map(|line| format!("  {line}"));
        [format!("{name} is {verdict} ({})", standing.reason)].into_iter().chain(details).collect()
    };
    Ok(context.output(|| &explanation, lines))
}
