//! Checks the library and the files for everything that a person might want to fix.

use std::path::PathBuf;

use super::context::Engine;
use super::edit;
use super::saved::SavedState;
use crate::agents::agent::Agent;
use crate::error::Error;
use crate::policy::patterns::NamePattern;
use crate::skills::discovery::Root;
use crate::skills::problem::Problem;
use crate::skills::{Skill, lint};
use crate::store::settings_file::Slip;

pub struct Checkup<'a> {
    /// Each root with the number of skills that it gave.
    pub roots: Vec<(&'a Root, usize)>,
    pub findings: Vec<Finding<'a>>,
}

pub enum Finding<'a> {
    Unreadable(Error),
    Conflict(PathBuf),
    Slip(Slip),
    UnmatchedPattern {
        list: &'static str,
        pattern: String,
        near: Vec<String>,
    },
    NotInstalled(String),
    Problem(Problem),
    /// The skill breaks a rule of the Agent Skills format.
    BrokenRule {
        skill: &'a Skill,
        violation: String,
    },
    /// Another program's skills, which this agent does not read.
    UnreadRoot(PathBuf),
    /// The agent is on this machine, but skillsift is not installed in it.
    NotSetUp(&'static dyn Agent),
    /// skillsift is installed in the agent. `missing` are the steps that `setup` would take now.
    Wiring {
        agent: &'static dyn Agent,
        missing: Result<Vec<String>, Error>,
    },
}

pub fn check(engine: &Engine) -> Checkup<'_> {
    let (state, catalog) = (SavedState::read_despite_faults(engine), &engine.catalog);
    let mut findings: Vec<Finding> = state.faults.iter().cloned().map(Finding::Unreadable).collect();
    findings
        .extend(state.file.iter().filter(|file| file.is_in_conflict).map(|file| Finding::Conflict(file.path.clone())));
    findings.extend(state.slips.iter().cloned().map(Finding::Slip));
    for (list, patterns) in [("always", &state.settings.always), ("never", &state.settings.never)] {
        for written in patterns {
            let pattern = NamePattern::new(written, catalog);
            if !catalog.skills.iter().any(|skill| pattern.matches(skill)) {
                let near = edit::near_names(engine, written);
                findings.push(Finding::UnmatchedPattern { list, pattern: written.clone(), near });
            }
        }
    }
    findings.extend(not_installed(engine, &state).into_iter().map(|name| Finding::NotInstalled(name.to_owned())));
    findings.extend(catalog.problems_by_skill().into_iter().map(Finding::Problem));
    for skill in &catalog.skills {
        findings.extend(lint::violations(skill).into_iter().map(|violation| Finding::BrokenRule { skill, violation }));
    }
    let is_unread = |folder: &PathBuf| !catalog.roots.iter().any(|root| folder.starts_with(&root.path));
    findings.extend(engine.agent.unread_roots(&engine.places).into_iter().filter(is_unread).map(Finding::UnreadRoot));
    let count = |root: &Root| {
        let of_kind = catalog.skills.iter().filter(|it| std::ptr::eq(it.source, root.source) && it.scope == root.scope);
        of_kind.filter(|skill| skill.path.starts_with(&root.path)).count()
    };
    Checkup { roots: catalog.roots.iter().map(|root| (root, count(root))).collect(), findings }
}

/// The names in the selection that no installed skill has.
pub fn not_installed<'a>(engine: &Engine, state: &'a SavedState) -> Vec<&'a str> {
    state.selection.wanted_names().into_iter().filter(|name| engine.catalog.get(name).is_none()).collect()
}
