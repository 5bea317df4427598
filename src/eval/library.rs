//! The skills that an evaluation runs on, in an engine that knows nothing of the person's settings and state.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::agents::agent::{Agent, Trust};
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::skills::{Catalog, Skill};
use crate::text::counted;

/// A skill's path is part of the skills section. With this one, requests and figures are the same on every machine.
const USUAL_ROOT: &str = "/home/user/.pi/agent/skills";

pub struct EvalLibrary {
    /// What the report calls the library.
    pub name: String,
    /// The skills at their real paths.
    pub catalog: Catalog,
    /// It shows the skills in the usual root, and keeps its files in `scratch`.
    pub engine: Engine,
    scratch: TempDir,
}

impl EvalLibrary {
    /// Reads the skills in some folders, each given by its path or by its name in `dataset`.
    pub fn of_folders(agent: &'static dyn Agent, dataset: &Path, folders: &[PathBuf]) -> Result<Self> {
        let paths: Vec<PathBuf> = folders.iter().map(|path| locate(dataset, path)).collect::<Result<_>>()?;
        let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
        let library = Self::new(agent, names.join(" + "), Catalog::of_paths(&paths), scratch_folder()?);
        if library.usable().next().is_none() {
            let cause = format!("{} holds no skill that a model may use", library.name);
            return Err(Error::new(cause).next("A library is a folder of folders, each with a SKILL.md."));
        }
        Ok(library)
    }

    /// Reads the skills that the person has installed for every project.
    pub fn installed(agent: &'static dyn Agent, places: &Places) -> Result<Self> {
        let scratch = scratch_folder()?;
        let catalog = discover(agent, places, (scratch.path(), Trust::Untrusted), &scratch);
        Ok(Self::new(agent, format!("your {} library", agent.name()), catalog, scratch))
    }

    /// Adds these skills from the projects that they are installed in, as if they were installed for every project.
    pub fn with_skills_from(self, places: &Places, wanted: &[(&Path, &BTreeSet<String>)]) -> Self {
        let mut skills = self.catalog.skills.clone();
        for (project, names) in wanted {
            let there = discover(self.engine.agent, places, (project, Trust::Trusted), &self.scratch).skills;
            // Only these skills would have a pack from the lock file, which would give them away.
            skills.extend(there.into_iter().filter(|it| names.contains(&it.name)).map(|it| Skill { pack: None, ..it }));
        }
        let name = format!("{} and the projects", self.name);
        Self::new(self.engine.agent, name, self.catalog.with_skills(skills), self.scratch)
    }

    fn new(agent: &'static dyn Agent, name: String, catalog: Catalog, scratch: TempDir) -> Self {
        let folder = || scratch.path().to_owned();
        let places = Places {
            cwd: folder(),
            home: folder(),
            profile: folder(),
            settings_dir: folder(),
            state_dir: folder(),
            cache_dir: folder(),
            data_dir: folder(),
            skill_paths: Vec::new(),
        };
        let engine = Engine::without_skills(agent, places, folder(), Trust::Trusted);
        Self { name, engine: engine.with_catalog(catalog.as_if_installed_in(USUAL_ROOT)), catalog, scratch }
    }

    /// The skills as the engine shows them. One with `disable-model-invocation` counts as absent.
    pub fn usable(&self) -> impl Iterator<Item = &Skill> {
        self.engine.catalog.skills.iter().filter(|skill| !skill.manual_only)
    }

    pub fn has(&self, name: &str) -> bool {
        self.catalog.get(name).is_some_and(|skill| !skill.manual_only)
    }

    /// Whether the library has any of these skills.
    pub fn has_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// The name of the skill in this folder.
    fn name_in(&self, folder: &str) -> Option<&str> {
        let file = Path::new(folder).join("SKILL.md");
        self.catalog.skills.iter().find(|skill| skill.path.ends_with(&file)).map(|skill| skill.name.as_str())
    }

    /// Warns of skills that did not load, and of labels that give a folder's name. Both would skew the scores.
    pub fn warnings<'a>(&self, labels: impl Iterator<Item = &'a String>) -> Vec<String> {
        let unknown: BTreeSet<_> = labels.filter(|label| self.catalog.get(label).is_none()).collect();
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

/// The names of a dataset's libraries, the smallest first.
pub fn names_in(dataset: &Path) -> Vec<String> {
    let entries = dataset.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut found: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    found.retain(|name| name.starts_with("library"));
    found.sort_by_key(|name| (name.len(), name.clone()));
    found
}

fn locate(dataset: &Path, path: &Path) -> Result<PathBuf> {
    [path.to_owned(), dataset.join(path)].iter().find_map(|path| dunce::canonicalize(path).ok()).ok_or_else(|| {
        let found = names_in(dataset);
        Error::at(path, "no such library").next(if found.is_empty() {
            "Name a folder of skills with --library.".to_owned()
        } else {
            format!("Choose one with --library: {}.", found.join(", "))
        })
    })
}

fn scratch_folder() -> Result<TempDir> {
    tempfile::tempdir().map_err(|cause| Error::new(format!("Cannot make a temporary folder: {cause}")))
}

/// The skills that the agent has in a project. An untrusted project adds none of its own.
fn discover(agent: &'static dyn Agent, places: &Places, (project, trust): (&Path, Trust), cache: &TempDir) -> Catalog {
    let places = Places { cwd: project.to_owned(), cache_dir: cache.path().to_owned(), ..places.clone() };
    Engine::without_skills(agent, places, project.to_owned(), trust).discover()
}
