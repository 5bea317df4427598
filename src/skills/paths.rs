//! Finds the skill that a path means, even a path from another home folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::catalog::Catalog;

/// The paths and names of skill files, by the paths' ends.
pub struct SkillPaths(FxHashMap<PathBuf, Vec<(PathBuf, String)>>);

impl SkillPaths {
    pub fn new(catalog: &Catalog) -> Self {
        let skills = catalog.skills.iter().map(|skill| (&skill.path, &skill.name));
        let shadowed = catalog.problems.iter().map(|problem| (&problem.path, &problem.name));
        let mut by_end = FxHashMap::<_, Vec<_>>::default();
        for (path, name) in skills.chain(shadowed) {
            by_end.entry(path_end(path)).or_default().push((path.clone(), name.clone()));
        }
        Self(by_end)
    }

    /// The name of the skill whose path shares the longest end with this one.
    pub fn name_at(&self, location: &Path) -> Option<&str> {
        let shared = |path: &Path| path.iter().rev().zip(location.iter().rev()).take_while(|(a, b)| a == b).count();
        let (_, name) = self.0.get(&path_end(location))?.iter().rev().max_by_key(|(path, _)| shared(path))?;
        Some(name)
    }
}

/// As much of a skill's path as tells it from its neighbours.
fn path_end(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(Path::file_name).filter(|_| path.ends_with("SKILL.md"));
    folder.into_iter().chain(path.file_name()).collect()
}
