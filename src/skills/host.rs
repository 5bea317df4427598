//! Inside Pi, Pi's own list is the truth for its roots.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use sha2::{Digest, Sha256};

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
    /// The skills that Pi loads too, and those that only skillsift reads.
    pub fn split_by_reader(&self) -> (Vec<&Skill>, Vec<&Skill>) {
        let rescued = self.problems.iter().filter(|problem| matches!(problem.trouble, Trouble::Rescued(_)));
        let rescued: FxHashSet<&PathBuf> = rescued.map(|problem| &problem.path).collect();
        self.skills.iter().partition(|skill| !skill.source.is_extra() && !rescued.contains(&skill.path))
    }

    /// A digest of the list that Pi should have. If Pi's has the same, the extension need not send it.
    pub fn host_digest(&self) -> String {
        let mut digest = Sha256::new();
        for Skill { name, description, path, scope, .. } in self.split_by_reader().0 {
            digest.update(format!("{name}\0{description}\0{}\0{}\0", path.display(), scope.label()));
        }
        text::hex(&digest.finalize())
    }

    /// Pi's list, then what only skillsift reads. `flag_paths` were given with `--skill`.
    pub fn under_host(&self, host: Vec<HostSkill>, flag_paths: &[PathBuf]) -> Self {
        let flagged = Self::of_paths(flag_paths);
        let (_, only_here) = self.split_by_reader();
        let mut merged = self.without_skills();
        for mut skill in host.into_iter().map(|skill| self.adopt(skill)).chain(only_here.into_iter().cloned()) {
            if flagged.get(&skill.name).is_some() {
                skill.source = Source::Flag;
            }
            merged.push_new(skill);
        }
        merged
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
            pack: None,
            path: host.path,
            name,
        }
    }
}
