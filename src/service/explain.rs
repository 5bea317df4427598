//! Puts into words why a skill is listed, hidden or missing.

use std::path::PathBuf;

use serde::Serialize;

use super::{Snapshot, Workspace};
use crate::select::Verdict;
use crate::skills::{Skill, Trouble};
use crate::store::Method;
use crate::text;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    pub selected: bool,
    /// A fixed word for programs.
    pub state: &'static str,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Explanation {
    pub name: String,
    #[serde(flatten)]
    pub standing: Standing,
    pub path: Option<String>,
    /// Other files that declare the name, and what else helps.
    pub notes: Vec<String>,
}

impl Standing {
    /// For a list of skills, where being chosen goes without saying.
    pub fn short_reason(&self) -> &str {
        self.reason.strip_prefix("chosen: ").unwrap_or(&self.reason)
    }
}

impl Snapshot {
    pub fn standing(&self, skill: &Skill, verdict: Verdict) -> Standing {
        let with = |label: &str, why: &str| match text::one_line(why) {
            why if why.is_empty() => label.to_owned(),
            why => format!("{label}: {}", text::clip(&why, 300)),
        };
        let over_budget = self.personal.over_budget.iter().find(|choice| choice.name == skill.name);
        let (state, reason) = match (verdict, over_budget) {
            (Verdict::ManualOnly, _) => {
                ("manual-only", "it sets disable-model-invocation, so only /skill:name loads it".into())
            }
            (Verdict::Unfiltered, _) => ("unfiltered", "no selection applies in this folder".into()),
            (Verdict::Flag, _) => ("flag", "given with --skill".into()),
            (Verdict::Never { pattern }, _) => {
                ("never", format!("hidden everywhere by \"{}\" in your `never` setting", text::one_line(pattern)))
            }
            (Verdict::Removed, _) => ("removed", "removed from this project".into()),
            (Verdict::Added, _) => ("added", "added to this project".into()),
            (Verdict::Pinned { pattern }, _) => {
                ("pinned", format!("pinned by \"{}\" in your `always` setting", text::one_line(pattern)))
            }
            (Verdict::Own, _) => ("own", "the project's own skill".into()),
            (Verdict::Chosen { why }, _) => ("chosen", with("chosen", why)),
            (Verdict::Updated { why }, _) => ("updated", with("chosen by a personal update", why)),
            (Verdict::NotChosen, Some(choice)) => {
                let (skills, tokens) = (self.settings.max_skills, self.settings.max_tokens);
                (
                    "over-budget",
                    with(&format!("over budget (maxSkills {skills}, maxTokens {tokens}), though wanted"), &choice.why),
                )
            }
            (Verdict::NotChosen, None) => match self.method() {
                None => ("not-chosen", "not chosen: there is no selection yet".into()),
                Some(Method::Failed) => ("not-chosen", "not chosen: the last selection failed".into()),
                Some(_) => ("not-chosen", "not chosen for this project".into()),
            },
        };
        Standing { selected: verdict.is_listed(), state, reason }
    }
}

impl Workspace {
    pub fn explain(&self, snapshot: &Snapshot, name: &str) -> Explanation {
        let problems = self.catalog.problems_by_skill();
        // A broken or renamed skill is known to its user by its folder.
        let in_folder = |path: &PathBuf| {
            path.parent().is_some_and(|folder| folder.file_name().is_some_and(|folder| folder == name))
        };
        let mut related: Vec<_> =
            problems.iter().filter(|problem| problem.name == name || in_folder(&problem.path)).collect();
        let (standing, path, advice) = if let Some(skill) = self.catalog.get(name) {
            let verdict = self.rules(snapshot).verdict(skill);
            (
                snapshot.standing(skill, verdict),
                Some(&skill.path),
                self.how_to_list(verdict, name).into_iter().collect(),
            )
        } else if !related.is_empty() {
            let problem = related.remove(0);
            let (state, reason) = self.describe(&problem.trouble);
            (Standing { selected: false, state, reason }, Some(&problem.path), Vec::new())
        } else {
            let renamed = self.catalog.skills.iter().find(|skill| in_folder(&skill.path));
            let renamed = renamed.map(|skill| format!("The folder of that name holds the skill {}.", skill.name));
            let untrusted = problems.iter().filter(|problem| problem.trouble == Trouble::Untrusted);
            related.extend(untrusted);
            let kept =
                if snapshot.wanted_names().contains(name) { "; the selection names it, and keeps it" } else { "" };
            let standing = Standing { selected: false, state: "not-installed", reason: format!("not installed{kept}") };
            (standing, None, renamed.or_else(|| self.suggestion(name)).into_iter().collect())
        };
        let others = related
            .iter()
            .map(|other| format!("{}: {}", self.places.shorten(&other.path), self.describe(&other.trouble).1));
        let path = path.map(|path| path.to_string_lossy().into_owned());
        Explanation { name: name.to_owned(), standing, path, notes: others.chain(advice).collect() }
    }

    /// What would list a hidden skill.
    pub fn how_to_list(&self, verdict: Verdict, name: &str) -> Option<String> {
        let flag = match verdict {
            // A pin beats only a shorter pattern.
            Verdict::Never { pattern } if pattern != name && pattern.len() >= name.len() => {
                return Some("Change that pattern in skillsift.json to list it.".into());
            }
            Verdict::Never { .. } => " --global",
            Verdict::Removed | Verdict::NotChosen => "",
            _ => return None,
        };
        Some(format!("`{} add{flag} {}` lists it.", self.program, shlex::try_quote(name).ok()?))
    }

    /// A fixed word for programs, and the reason for people.
    pub(super) fn describe(&self, trouble: &Trouble) -> (&'static str, String) {
        let short = |path: &PathBuf| self.places.shorten(path);
        let (state, reason) = match trouble {
            Trouble::Broken(cause) => ("broken", format!("broken: {cause}")),
            Trouble::Rescued(cause) => ("rescued", format!("loaded here, but Pi alone would drop it: {cause}")),
            Trouble::ShadowedBy(winner) => ("shadowed", format!("shadowed by {}", short(winner))),
            Trouble::Ignored { rule, file } => {
                ("ignored", format!("hidden by the ignore rule `{rule}` in {}", short(file)))
            }
            Trouble::Excluded { rule, file } => ("excluded", format!("switched off by `{rule}` in {}", short(file))),
            Trouble::Untrusted => {
                ("untrusted", "not read, because the project is not trusted (/trust in Pi changes that)".into())
            }
            Trouble::Skipped(cause) => ("skipped", format!("skipped: {cause}")),
        };
        (state, text::clip(&text::one_line(&reason), 500).into_owned())
    }
}
