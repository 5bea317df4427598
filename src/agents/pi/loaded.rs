//! Inside Pi, the list that Pi has loaded is the truth for its own roots.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::sources;
use crate::skills::{Catalog, Scope, Skill, frontmatter};
use crate::text;

/// A skill that Pi has loaded.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoadedSkill {
    pub name: String,
    pub description: String,
    pub path: PathBuf,
    /// Pi's `sourceInfo.scope`.
    pub scope: String,
}

/// Pi's list, then what only skillsift reads. `given` are the paths of `--skill`.
pub fn merge(on_disk: &Catalog, loaded: Vec<LoadedSkill>, given: &[PathBuf]) -> Catalog {
    let given = Catalog::of_paths(given);
    let loaded = loaded.into_iter().map(|skill| adopt(on_disk, &given, skill));
    on_disk.with_skills(loaded.chain(on_disk.skills.iter().filter(|skill| skill.is_extra).cloned()))
}

/// Whether Pi was told to load fewer skills than its roots hold, or may have been.
pub fn is_narrowed(on_disk: &Catalog, loaded: &[LoadedSkill]) -> bool {
    let names: FxHashSet<String> = loaded.iter().map(|skill| text::one_line(&skill.name)).collect();
    loaded.is_empty() || on_disk.skills.iter().any(|skill| !skill.is_extra && !names.contains(&skill.name))
}

/// A session's catalog, brought up to date by what differs on disk between two discoveries.
pub fn caught_up(session: &Catalog, then: &Catalog, now: &Catalog) -> Catalog {
    let holds = |catalog: &Catalog, skill: &Skill| catalog.get(&skill.name).is_some_and(|own| own.path == skill.path);
    let only_from_pi = session.skills.iter().filter(|skill| !holds(then, skill));
    let on_disk = now.skills.iter().filter(|skill| holds(session, skill) || !holds(then, skill));
    let is_given = |skill: &Skill| session.get(&skill.name).is_some_and(|known| known.is_given);
    now.with_skills(only_from_pi.chain(on_disk).map(|skill| Skill { is_given: is_given(skill), ..skill.clone() }))
}

fn adopt(on_disk: &Catalog, given: &Catalog, loaded: LoadedSkill) -> Skill {
    let name = text::one_line(&loaded.name);
    let known = on_disk.get(&name).filter(|skill| skill.path.as_os_str() == loaded.path.as_os_str());
    let is_given = given.get(&name).is_some();
    // Pi's list of commands lacks this flag.
    let is_manual_only = || frontmatter::read(&loaded.path).is_ok_and(|fields| fields.manual_only);
    Skill {
        description: text::inert(&loaded.description).into_owned(),
        pack: known.and_then(|skill| skill.pack.clone()),
        source: known.map_or(if is_given { &sources::FLAG } else { &sources::EXTENSION }, |skill| skill.source),
        scope: if loaded.scope == "project" { Scope::Project } else { Scope::User },
        manual_only: known.map_or_else(is_manual_only, |skill| skill.manual_only),
        alias: None,
        is_extra: false,
        is_given,
        path: loaded.path,
        name,
    }
}
