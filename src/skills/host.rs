//! Inside Pi, Pi's own list is the truth for its roots.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Catalog, Scope, Skill, Source, Trouble, frontmatter};
use crate::text;

/// A skill that Pi has loaded.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct HostSkill {
    pub name: String,
    pub description: String,
    pub path: PathBuf,
    /// Pi's `sourceInfo.scope`.
    pub scope: String,
}

impl Catalog {
    /// Pi's list, then what only skillsift reads. `flag_paths` were given with `--skill`.
    pub fn under_host(self: &Arc<Self>, host: Vec<HostSkill>, flag_paths: &[PathBuf]) -> Arc<Self> {
        let flagged = Self::of_paths(flag_paths);
        let rescued: FxHashSet<&PathBuf> = (self.problems.iter())
            .filter(|problem| matches!(problem.trouble, Trouble::Rescued(_)))
            .map(|problem| &problem.path)
            .collect();
        let is_only_here = |skill: &&Skill| skill.source.is_extra() || rescued.contains(&skill.path);
        let only_here: Vec<&Skill> = self.skills.iter().filter(is_only_here).collect();
        let host: Vec<Skill> = host.into_iter().map(|skill| self.adopt(skill)).collect();
        // Usually Pi found just what was expected, and a large catalog need not be built twice.
        if flagged.skills.is_empty() && host.iter().chain(only_here.iter().copied()).eq(&self.skills) {
            return self.clone();
        }
        let mut merged = self.without_skills();
        for mut skill in host.into_iter().chain(only_here.into_iter().cloned()) {
            if flagged.get(&skill.name).is_some() {
                skill.source = Source::Flag;
            }
            merged.push_new(skill);
        }
        Arc::new(merged)
    }

    /// A session's catalog, brought up to date by what differs on disk between two discoveries.
    pub fn caught_up(&self, then: &Self, now: &Self) -> Self {
        let holds = |catalog: &Self, skill: &Skill| catalog.get(&skill.name).is_some_and(|own| own.path == skill.path);
        let only_from_host = self.skills.iter().filter(|skill| !holds(then, skill));
        let on_disk = now.skills.iter().filter(|skill| holds(self, skill) || !holds(then, skill));
        let mut merged = now.without_skills();
        for skill in only_from_host.chain(on_disk) {
            let is_flagged = self.get(&skill.name).is_some_and(|known| known.source == Source::Flag);
            merged.push_new(Skill { source: if is_flagged { Source::Flag } else { skill.source }, ..skill.clone() });
        }
        merged
    }

    fn without_skills(&self) -> Self {
        let mut empty = Self::default();
        (empty.roots, empty.problems) = (self.roots.clone(), self.problems.clone());
        empty
    }

    /// A file that both Pi and skillsift found does not shadow itself.
    fn push_new(&mut self, skill: Skill) {
        if self.get(&skill.name).is_none_or(|winner| winner.path != skill.path) {
            self.push(skill);
        }
    }

    fn adopt(&self, host: HostSkill) -> Skill {
        let name = text::one_line(&host.name);
        let known = self.get(&name).filter(|skill| skill.path.as_os_str() == host.path.as_os_str());
        Skill {
            description: text::inert(&host.description).into_owned(),
            source: known.map_or(Source::Extension, |skill| skill.source),
            scope: if host.scope == "project" { Scope::Project } else { Scope::User },
            // Pi's list of commands lacks this flag.
            manual_only: known.map_or_else(
                || frontmatter::read(&host.path).is_ok_and(|fields| fields.manual_only),
                |skill| skill.manual_only,
            ),
            path: host.path,
            name,
        }
    }
}
