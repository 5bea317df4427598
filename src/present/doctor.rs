//! The result of `doctor`.

use serde::Serialize;
use serde_json::json;

use super::output::{Audience, Output, did_you_mean};
use super::{reasons, sharing};
use crate::engine::doctor::{Checkup, Finding};
use crate::skills::discovery::Root;
use crate::skills::problem::ProblemKind;
use crate::store::settings_file::{SettingsFile, SlipKind};
use crate::text::{self, counted, thousands};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A skill, a setting or a file of skillsift's cannot be used.
    Error,
    Warning,
    /// It may be just as someone meant it.
    Note,
}

#[derive(Serialize)]
struct FindingText {
    severity: Severity,
    kind: &'static str,
    message: String,
}

pub fn checkup(audience: Audience, Checkup { mut roots, findings }: Checkup) -> Output {
    let engine = audience.engine;
    // Most packages and plugins hold no skills, and need no line.
    roots.retain(|(root, count)| *count > 0 || root.pack.is_none());
    let mut findings: Vec<FindingText> = findings.iter().map(|finding| describe(audience, finding)).collect();
    findings.sort_by_key(|finding| finding.severity);
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let json = || {
        let root = |(root, count): &(&Root, usize)| json!({ "path": root.path.to_string_lossy(), "source": root.source.id, "scope": root.scope, "skills": count });
        json!({ "skills": engine.catalog.skills.len(), "roots": roots.iter().map(root).collect::<Vec<_>>(), "findings": findings })
    };
    let lines = || {
        let mut lines = vec![
            format!("Project: {}", audience.path(&engine.root)),
            format!("{}'s roots, first wins:", engine.agent.name()),
        ];
        for (root, count) in &roots {
            let count = if root.path.exists() { thousands(*count) } else { "-".into() };
            lines.push(format!(
                "  {count:>7}  {} ({}, {})",
                audience.path(&root.path),
                root.scope.label(),
                root.source.label
            ));
        }
        lines.extend(
            findings.iter().map(|it| format!("{}: {}", format!("{:?}", it.severity).to_lowercase(), it.message)),
        );
        let [errors, warnings] =
            [counted(count(Severity::Error), "error"), counted(count(Severity::Warning), "warning")];
        lines.push(format!("{}, {errors}, {warnings}", counted(engine.catalog.skills.len(), "skill")));
        lines
    };
    Output { failed: count(Severity::Error) > 0, ..audience.output(json, lines) }
}

fn describe(audience: Audience, finding: &Finding) -> FindingText {
    let settings = || audience.path(&SettingsFile::new(&audience.engine.places).path);
    let (severity, kind, message) = match finding {
        Finding::Unreadable(fault) => (Severity::Error, "unreadable", fault.to_string()),
        Finding::Conflict(file) => (Severity::Warning, "conflict", sharing::conflict_note(audience, file)),
        Finding::Slip(slip) => match slip.kind {
            SlipKind::Unknown { .. } => (Severity::Warning, "unknown-setting", reasons::of_slip(audience, slip)),
            SlipKind::WrongValue { .. } => (Severity::Error, "unreadable", reasons::of_slip(audience, slip)),
        },
        Finding::UnmatchedPattern { list, pattern, near } => {
            let message = format!(
                "{}: \"{pattern}\" in `{list}` matches no skill. {}",
                settings(),
                did_you_mean(near).unwrap_or_default()
            );
            (Severity::Warning, "unmatched-pattern", text::one_line(&message))
        }
        Finding::NotInstalled(name) => {
            let name = text::one_line(&text::clip(name, 80));
            (Severity::Note, "not-installed", format!("{name} is in the selection, but not installed here"))
        }
        Finding::Problem(problem) => {
            let severity = match problem.kind {
                ProblemKind::Broken(_) => Severity::Error,
                ProblemKind::Ignored { .. }
                | ProblemKind::Excluded { .. }
                | ProblemKind::Odd(_)
                | ProblemKind::LeftToAgent => Severity::Note,
                _ => Severity::Warning,
            };
            let reason = reasons::of_problem(audience, &problem.kind);
            (severity, reason.state, format!("{}: {}", audience.path(&problem.path), reason.reason))
        }
        Finding::BrokenRule { skill, violation } => (
            Severity::Warning,
            "rule",
            format!("{} ({}): {violation}", audience.path(&skill.path), text::clip(&skill.name, 80)),
        ),
        Finding::NotSetUp(agent) => (
            Severity::Note,
            "not-set-up",
            format!("{} is not set up. `skillsift setup {}` does that.", agent.name(), agent.id()),
        ),
        Finding::Wiring { agent, missing } => match missing.as_deref() {
            Ok([]) => (Severity::Note, "set-up", format!("{} is set up.", agent.name())),
            Ok(steps) => {
                let (name, id, steps) = (agent.name(), agent.id(), steps.join(", "));
                (
                    Severity::Error,
                    "wiring",
                    format!("{name}'s set-up is out of date. `skillsift setup {id}` would {steps}."),
                )
            }
            Err(cause) => (Severity::Error, "wiring", format!("{}: {cause}", agent.name())),
        },
        Finding::UnreadRoot(folder) => {
            let (folder, agent) = (audience.path(folder), audience.engine.agent.name());
            let advice = format!("Add it to `paths` in {} to use them.", settings());
            (Severity::Note, "unread-root", format!("{folder} holds skills that {agent} does not read. {advice}"))
        }
    };
    FindingText { severity, kind, message }
}
