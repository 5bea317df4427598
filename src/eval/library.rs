//! The skills that an evaluation runs on, whatever the user has installed.

use std::path::{Path, PathBuf};

use crate::agents::agent::Trust;
use crate::agents::pi::Pi;
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::skills::{Catalog, Skill};
use crate::text::counted;

/// A skill's path is part of the skills section, and so of the token counts and the budget.
const USUAL_ROOT: &str = "/home/user/.pi/agent/skills";

pub struct Library {
    /// The folders' names, for people.
    pub name: String,
    pub catalog: Catalog,
}

impl Library {
    /// `chosen` are paths, or names in `dataset`. With none, the dataset's `library`.
    pub fn open(dataset: &Path, chosen: &[PathBuf]) -> Result<Self> {
        let default = [dataset.join("library")];
        let paths = if chosen.is_empty() { &default } else { chosen };
        let paths: Vec<PathBuf> = paths.iter().map(|path| locate(dataset, path)).collect::<Result<_>>()?;
        let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        let library = Self { name: names.join(" + "), catalog: Catalog::of_paths(&paths) };
        if library.usable().next().is_none() {
            let cause = format!("{} holds no skill that a model may use", library.name);
            return Err(Error::new(cause).next("A library is a folder of folders, each with a SKILL.md."));
        }
        Ok(library)
    }

    /// A skill with `disable-model-invocation` counts as absent.
    pub fn usable(&self) -> impl Iterator<Item = &Skill> {
        self.catalog.skills.iter().filter(|skill| !skill.manual_only)
    }

    pub fn has(&self, name: &str) -> bool {
        self.catalog.get(name).is_some_and(|skill| !skill.manual_only)
    }

    /// The skills as if installed in Pi's own folder, so that no figure depends on where the library lies.
    pub fn as_installed(&self) -> Vec<Skill> {
        let moved =
            |skill: &Skill| Skill { path: format!("{USUAL_ROOT}/{}/SKILL.md", skill.name).into(), ..skill.clone() };
        self.catalog.skills.iter().map(moved).collect()
    }

    /// An engine with those skills, which the user's own library and files have no part in.
    pub fn engine(&self, places: &Places) -> Engine {
        let engine = Engine::without_skills(&Pi, places.clone(), places.cwd.clone(), Trust::Trusted);
        engine.with_catalog(self.catalog.with_skills(self.as_installed()))
    }

    /// The name of the skill in this folder.
    fn name_in(&self, folder: &str) -> Option<&str> {
        let file = Path::new(folder).join("SKILL.md");
        self.usable().find(|skill| skill.path.ends_with(&file)).map(|skill| skill.name.as_str())
    }

    /// What would skew the scores unnoticed: skills that did not load, and labels that give a folder for a name.
    pub fn warnings<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Vec<String> {
        let unknown: std::collections::BTreeSet<_> = labels.filter(|label| self.catalog.get(label).is_none()).collect();
        let misnamed = unknown.into_iter().filter_map(|label| {
            let name = self.name_in(label)?;
            Some(format!("The label `{label}` is a folder's name and matches nothing: that skill is named `{name}`."))
        });
        let lost: Vec<_> = self.catalog.problems.iter().filter(|it| self.catalog.get(&it.name).is_none()).collect();
        let lost = lost.first().map(|first| {
            format!("{} of {} did not load, such as {}.", counted(lost.len(), "skill"), self.name, first.path.display())
        });
        misnamed.chain(lost).collect()
    }
}

fn locate(dataset: &Path, path: &Path) -> Result<PathBuf> {
    [path.to_owned(), dataset.join(path)].iter().find_map(|path| dunce::canonicalize(path).ok()).ok_or_else(|| {
        let entries = dataset.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let mut found: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        found.retain(|name| name.starts_with("library"));
        found.sort_by_key(|name| (name.len(), name.clone()));
        Error::at(path, "no such library").next(if found.is_empty() {
            "Name a folder of skills with --library.".to_owned()
        } else {
            format!("Choose one with --library: {}.", found.join(", "))
        })
    })
}
