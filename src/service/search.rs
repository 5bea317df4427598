//! Search and hints over the whole catalog.

use std::collections::BTreeSet;

use super::{Snapshot, Workspace};
use crate::files;
use crate::rank::{SkillBodies, Stack};
use crate::select::Verdict;
use crate::skills::Skill;

const BODY_BYTES: u64 = 16 << 10;

/// Gives the ranker, which does no I/O, the skills' bodies and a filter.
pub struct Bodies<'a> {
    pub skills: &'a [Skill],
    pub allows: &'a (dyn Fn(&Skill) -> bool + Sync),
}

impl SkillBodies for Bodies<'_> {
    fn allows(&self, position: usize) -> bool {
        (self.allows)(&self.skills[position])
    }

    fn body(&self, position: usize) -> String {
        files::read_head(&self.skills[position].path, BODY_BYTES).unwrap_or_default().0
    }
}

impl Workspace {
    /// For people, who may find anything.
    pub fn search(&self, query: &str, limit: usize) -> Vec<&Skill> {
        self.found(&|_| true, |bodies| self.index().search(query, limit, &Stack::default(), bodies))
    }

    pub fn search_for_model(&self, snapshot: &Snapshot, query: &str, limit: usize) -> Vec<&Skill> {
        let rules = self.rules(snapshot);
        self.found(&|skill| rules.verdict(skill).is_reachable(), |bodies| {
            self.index().search(query, limit, &Stack::default(), bodies)
        })
    }

    pub fn hints(&self, snapshot: &Snapshot, prompt: &str, already_hinted: &BTreeSet<String>) -> Vec<&Skill> {
        let rules = self.rules(snapshot);
        // Filtering earlier would hand a repeated prompt to the runners-up.
        let mut hints = self.found(&|skill| rules.verdict(skill) == Verdict::NotChosen, |bodies| {
            self.index().hints(prompt, &Stack::default(), bodies)
        });
        hints.retain(|skill| !already_hinted.contains(&skill.name));
        hints
    }

    fn found(&self, allows: &(dyn Fn(&Skill) -> bool + Sync), find: impl FnOnce(&Bodies) -> Vec<usize>) -> Vec<&Skill> {
        let skills = &self.catalog.skills;
        find(&Bodies { skills, allows }).into_iter().map(|position| &skills[position]).collect()
    }
}
