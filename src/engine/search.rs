//! Search and hints over the whole catalog, for the project's stack.

use super::context::Engine;
use super::listing;
use super::saved::SavedState;
use crate::files;
use crate::rank::SkillBodies;
use crate::skills::{Catalog, Skill};

const BODY_BYTES: u64 = 16 << 10;
const RESULTS_FOR_MODEL: usize = 5;

/// Gives the ranker, which does no I/O, the skills' files and a filter.
pub struct FilesOnDisk<'a> {
    pub catalog: &'a Catalog,
    pub allows: &'a (dyn Fn(&Skill) -> bool + Sync),
}

impl SkillBodies for FilesOnDisk<'_> {
    fn allows(&self, position: usize) -> bool {
        (self.allows)(&self.catalog.skills[position])
    }

    fn body(&self, position: usize) -> String {
        files::read_head(self.catalog.file_of(&self.catalog.skills[position]), BODY_BYTES).unwrap_or_default().0
    }
}

/// The positions of the best matches. A person may find any skill.
pub fn for_person(engine: &Engine, state: &SavedState, query: &str, limit: usize) -> Vec<usize> {
    find(engine, state, query, limit, &|_| true)
}

/// The best matches among the skills that are not off.
pub fn for_model<'a>(engine: &'a Engine, state: &SavedState, query: &str) -> Vec<&'a Skill> {
    let rules = state.rules(engine);
    let found = find(engine, state, query, RESULTS_FOR_MODEL, &|skill| rules.allow(skill));
    found.into_iter().map(|at| &engine.catalog.skills[at]).collect()
}

/// The hidden skills that a prompt clearly calls for.
pub fn hints<'a>(engine: &'a Engine, state: &SavedState, listed: &[&Skill], prompt: &str) -> Vec<&'a Skill> {
    let (rules, skills) = (state.rules(engine), &engine.catalog.skills);
    let allows = |skill: &Skill| rules.allow(skill) && !listed.iter().any(|it| it.name == skill.name);
    let found = engine.index().hints(
        prompt,
        &listing::stack(engine, state),
        &FilesOnDisk { catalog: &engine.catalog, allows: &allows },
    );
    found.into_iter().map(|at| &skills[at]).collect()
}

fn find(
    engine: &Engine,
    state: &SavedState,
    query: &str,
    limit: usize,
    allows: &(dyn Fn(&Skill) -> bool + Sync),
) -> Vec<usize> {
    let query = engine.catalog.find(query.trim()).map_or(query, |skill| &skill.name);
    let stack = state.personal.stack.as_ref().unwrap_or_else(|| engine.walked_stack());
    engine.index().search(query, limit, stack, &FilesOnDisk { catalog: &engine.catalog, allows })
}
