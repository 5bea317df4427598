//! Checks the library and the files for everything that a person might want to mend.

use serde::Serialize;

use super::Workspace;
use super::edit::did_you_mean;
use crate::select::NamePatterns;
use crate::skills::{Root, Trouble, lint};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A skill or a file of ours cannot load.
    Error,
    Warning,
    /// As someone meant it to be.
    Note,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub kind: &'static str,
    pub message: String,
}

pub struct Checkup<'a> {
    /// Each with the number of skills that it gave.
    pub roots: Vec<(&'a Root, usize)>,
    /// Worst first.
    pub findings: Vec<Finding>,
}

impl Workspace {
    pub fn check(&self) -> Checkup<'_> {
        let mut findings = self.check_files();
        for problem in self.catalog.problems_by_skill() {
            let severity = match problem.trouble {
                Trouble::Broken(_) => Severity::Error,
                Trouble::Ignored { .. } | Trouble::Excluded { .. } => Severity::Note,
                _ => Severity::Warning,
            };
            let (kind, reason) = self.describe(&problem.trouble);
            findings.push(Finding {
                severity,
                kind,
                message: format!("{}: {reason}", self.places.shorten(&problem.path)),
            });
        }
        for skill in &self.catalog.skills {
            findings.extend(lint::violations(skill).into_iter().map(|violation| Finding {
                severity: Severity::Warning,
                kind: "rule",
                message: format!(
                    "{} ({}): {violation}",
                    self.places.shorten(&skill.path),
                    crate::text::clip(&skill.name, 80)
                ),
            }));
        }
        findings.sort_by_key(|finding| finding.severity);
        let count = |root: &Root| {
            let of_kind =
                self.catalog.skills.iter().filter(|skill| (skill.source, skill.scope) == (root.source, root.scope));
            of_kind.filter(|skill| skill.path.starts_with(&root.path)).count()
        };
        Checkup { roots: self.catalog.roots.iter().map(|root| (root, count(root))).collect(), findings }
    }

    fn check_files(&self) -> Vec<Finding> {
        let (snapshot, faults) = self.snapshot_despite_faults();
        let mut findings = Vec::new();
        let mut found = |severity, kind, message| findings.push(Finding { severity, kind, message });
        faults.iter().for_each(|fault| found(Severity::Error, "unreadable", fault.to_string()));
        let file = self.places.shorten(&self.settings.file);
        let advice = |suggestion: Option<String>| suggestion.map(|text| format!(" {text}")).unwrap_or_default();
        for (list, patterns) in [("always", &snapshot.settings.always), ("never", &snapshot.settings.never)] {
            for pattern in patterns {
                let matcher = NamePatterns::new(std::slice::from_ref(pattern));
                if !self.catalog.skills.iter().any(|skill| matcher.longest_match(&skill.name).is_some()) {
                    let message = format!(
                        "{file}: \"{pattern}\" in `{list}` matches no skill.{}",
                        advice(self.suggestion(pattern))
                    );
                    found(Severity::Warning, "unmatched-pattern", message);
                }
            }
        }
        let (unknown, known) = self.settings.unknown_and_known_keys().unwrap_or_default();
        for key in unknown {
            let suggestion = did_you_mean(&key, known.iter().map(String::as_str));
            found(
                Severity::Warning,
                "unknown-setting",
                format!("{file}: `{key}` is not a setting.{}", advice(suggestion)),
            );
        }
        for name in snapshot.wanted_names().into_iter().filter(|name| self.catalog.get(name).is_none()) {
            let name = crate::text::one_line(&crate::text::clip(name, 80));
            found(Severity::Note, "not-installed", format!("{name} is in the selection, but not installed here"));
        }
        findings
    }
}
