//! Every installed skill, one a name, with what went wrong on the way.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::frontmatter::Frontmatter;
use super::roots::{Candidate, Haul};
use super::walk::Walk;
use super::{Problem, Root, Scope, Skill, Source, Trouble, Trust, cache};
use crate::places::Places;
use crate::text;

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// In order of precedence.
    pub skills: Vec<Skill>,
    pub problems: Vec<Problem>,
    pub roots: Vec<Root>,
    positions: FxHashMap<String, usize>,
}

impl Catalog {
    /// What Pi would load in `places.cwd`, then the extra roots.
    pub fn discover(places: &Places, project: &Path, trust: Trust) -> Self {
        Self::read(Haul::everywhere(places, project, trust), Some(&places.cache_dir.join("frontmatter")))
    }

    /// The skills under these paths alone, whatever the user has installed.
    pub fn of_paths(paths: &[PathBuf]) -> Self {
        let mut haul = Haul::default();
        paths.iter().for_each(|path| haul.add_plain(path, Source::SkillPaths));
        Self::read(haul, None)
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.position(name).map(|position| &self.skills[position])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The problems, with each ignored folder opened to name the skills it hides.
    pub fn problems_by_skill(&self) -> Vec<Problem> {
        let open = |problem: &Problem| match problem.trouble {
            Trouble::Ignored { .. } => self
                .hidden_skills(&problem.path)
                .map(|skill| Problem { path: skill.path, name: skill.name, trouble: problem.trouble.clone() })
                .collect(),
            _ => vec![problem.clone()],
        };
        self.problems.iter().flat_map(open).collect()
    }

    /// Adds a skill, unless an earlier one has its name.
    pub fn push(&mut self, skill: Skill) {
        match self.positions.entry(skill.name.clone()) {
            Entry::Occupied(winner) => {
                let trouble = Trouble::ShadowedBy(self.skills[*winner.get()].path.clone());
                self.problems.push(Problem { path: skill.path, name: skill.name, trouble });
            }
            Entry::Vacant(place) => {
                place.insert(self.skills.len());
                self.skills.push(skill);
            }
        }
    }

    fn hidden_skills(&self, path: &Path) -> impl Iterator<Item = Skill> + use<> {
        let mut haul = Haul::default();
        let root = self.roots.iter().find(|root| path.starts_with(&root.path));
        let found = Walk { confined_to: root.and_then(Root::boundary), ..Walk::default() }.run(path);
        haul.add(Root { path: path.to_owned(), source: Source::SkillPaths, scope: Scope::User }, found);
        Self::read(haul, None).skills.into_iter()
    }

    fn read(Haul { roots, mut candidates, problems }: Haul, cache: Option<&Path>) -> Self {
        let mut files = FxHashSet::with_capacity_and_hasher(candidates.len(), Default::default());
        candidates.retain_mut(|candidate| files.insert(std::mem::take(&mut candidate.at.real).into_os_string()));
        let paths: Vec<&Path> = candidates.iter().map(|candidate| candidate.at.path.as_path()).collect();
        let parsed = cache::read_all(&paths, cache);
        let loaded: Vec<_> = candidates.into_par_iter().zip(parsed).with_min_len(32).map(load).collect();
        let mut catalog = Self { roots, problems, ..Self::default() };
        catalog.positions.reserve(loaded.len());
        for (skill, problem) in loaded {
            catalog.problems.extend(problem.map(|problem| *problem));
            skill.into_iter().for_each(|skill| catalog.push(skill));
        }
        catalog
    }
}

fn load((candidate, parsed): (Candidate, Result<Frontmatter, String>)) -> (Option<Skill>, Option<Box<Problem>>) {
    let Candidate { at, source, scope, exclusion } = candidate;
    let path = at.path;
    let problem = |name: Option<&str>, trouble| {
        let unnamed = Problem::new(&path, trouble);
        Some(Box::new(Problem { name: name.map_or(unnamed.name, text::one_line), ..unnamed }))
    };
    let (name, trouble) = match parsed {
        Ok(Frontmatter { name, description: Some(description), manual_only, pi_objection }) if exclusion.is_none() => {
            let folder = || path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            let name = text::one_line(&name.map_or_else(folder, Into::into));
            let rescued = pi_objection.and_then(|cause| problem(Some(&name), Trouble::Rescued(cause)));
            let description = text::inert(&description).into_owned();
            return (Some(Skill { name, description, path, source, scope, manual_only, pack: None }), rescued);
        }
        Ok(Frontmatter { name, .. }) => (name, Trouble::Broken("no description, or one that is not text".into())),
        Err(cause) => (None, Trouble::Broken(cause)),
    };
    match exclusion {
        Some(exclusion) => (None, problem(name.as_deref(), *exclusion)),
        // Other Markdown files are often just documents.
        None if !path.ends_with("SKILL.md") => (None, None),
        None => (None, problem(name.as_deref(), trouble)),
    }
}
