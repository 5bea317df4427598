//! Finds out why a skill is listed, hidden or missing.

use std::path::Path;

use super::context::Engine;
use super::saved::SavedState;
use super::{edit, usage};
use crate::policy::habits::UsageCount;
use crate::skills::problem::{Problem, ProblemKind};
use crate::store::state::Considered;

pub struct Explanation {
    pub name: String,
    pub subject: Subject,
    /// Other files that declare the name, and other problems that concern it.
    pub related: Vec<Problem>,
}

/// What the name turned out to be.
pub enum Subject {
    Installed {
        position: usize,
        /// How often it was ever used.
        usage: Option<UsageCount>,
        /// A choice was made here, but the skill was not installed then.
        is_unconsidered: bool,
    },
    /// A pack or a glob, with the positions of its skills.
    Many(Vec<usize>),
    /// A file that did not load.
    Unloaded(Problem),
    Unknown {
        /// The skill whose folder has that name.
        in_that_folder: Option<String>,
        near: Vec<String>,
        is_in_selection: bool,
    },
}

pub fn explain(engine: &Engine, state: &SavedState, typed: &str) -> Explanation {
    let catalog = &engine.catalog;
    let name = catalog.find(typed).map_or(typed, |skill| &skill.name);
    let problems = catalog.problems_by_skill();
    // A broken or renamed skill is known to its user by its folder.
    let in_folder = |path: &Path| path.parent().and_then(Path::file_name).is_some_and(|folder| folder == name);
    let mut related: Vec<Problem> =
        problems.iter().filter(|it| it.name == name || in_folder(&it.path)).cloned().collect();
    let renamed = catalog.skills.iter().find(|skill| in_folder(&skill.path));
    let many = edit::matching(engine, name);
    let subject = if let Some(position) = catalog.position(name) {
        let considered = engine.store.read::<Considered>().unwrap_or_default().skills;
        let is_unconsidered = !considered.is_empty() && !considered.contains(name);
        Subject::Installed { position, usage: usage::counts(engine).remove(name), is_unconsidered }
    } else if !many.is_empty() {
        Subject::Many(many)
    } else if !related.is_empty() {
        Subject::Unloaded(related.remove(0))
    } else if let Some(nested) = catalog.nested(name) {
        Subject::Unloaded(nested)
    } else {
        related.extend(problems.into_iter().filter(|problem| problem.kind == ProblemKind::Untrusted));
        Subject::Unknown {
            in_that_folder: renamed.map(|skill| skill.name.clone()),
            near: edit::near_names(engine, name),
            is_in_selection: state.selection.wanted_names().contains(name),
        }
    };
    Explanation { name: name.to_owned(), subject, related }
}
