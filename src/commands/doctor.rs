//! `doctor`.

use serde_json::json;

use super::{Context, Output};
use crate::service::{Checkup, Severity};
use crate::skills::{Root, Source};
use crate::text::{counted, thousands};

pub fn run(context: Context) -> Output {
    let workspace = context.workspace;
    let Checkup { mut roots, findings } = workspace.check();
    // Most packages hold no skills, and need no line.
    roots.retain(|(root, count)| *count > 0 || root.source != Source::Package);
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let json = || {
        let root = |(root, count): &(&Root, usize)| json!({ "path": root.path.to_string_lossy(), "source": root.source, "scope": root.scope, "skills": count });
        let roots: Vec<_> = roots.iter().map(root).collect();
        json!({ "skills": workspace.catalog.skills.len(), "roots": roots, "findings": findings })
    };
    let lines = || {
        let mut lines =
            vec![format!("Project: {}", workspace.places.shorten(&workspace.root)), "Roots, first wins:".into()];
        lines.extend(roots.iter().map(|(root, count)| {
            let count = if root.path.exists() { thousands(*count) } else { "-".into() };
            format!(
                "  {count:>7}  {} ({}, {})",
                workspace.places.shorten(&root.path),
                root.scope.label(),
                root.source.label()
            )
        }));
        lines.extend(
            findings
                .iter()
                .map(|finding| format!("{}: {}", format!("{:?}", finding.severity).to_lowercase(), finding.message)),
        );
        let skills = counted(workspace.catalog.skills.len(), "skill");
        lines.push(format!(
            "{skills}, {}, {}",
            counted(count(Severity::Error), "error"),
            counted(count(Severity::Warning), "warning")
        ));
        lines
    };
    Output { failed: count(Severity::Error) > 0, ..context.output(json, lines) }
}
