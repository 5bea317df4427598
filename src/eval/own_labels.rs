//! Takes labels from what a person has done in a project, and keeps them out of the project's summary.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::jsonl;
use crate::engine::context::Engine;
use crate::engine::saved;
use crate::error::{Error, Result};
use crate::project::Summary;
use crate::skills::{Catalog, mentions};
use crate::store::project::ProjectStore;
use crate::store::selection::Origin;
use crate::store::selection_file::SELECTION_FILE;
use crate::store::usage::UsageStore;

const LOCK_FILE: &str = "skills-lock.json";

/// Where a project's labels come from, if no dataset gives them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LabelSource {
    /// The skills that the project's selection file lists
    Selection,
    /// The skills that you have used in the project
    Usage,
    /// The skills in the project's skills-lock.json
    Lock,
}

/// The skills that a person wants in a project.
#[derive(Default)]
pub struct OwnLabels {
    pub wanted: BTreeSet<String>,
    pub removed: BTreeSet<String>,
    /// The local ranker chose them and no one has edited them, so they say little.
    pub are_unreviewed: bool,
}

#[derive(Deserialize)]
struct SkillsLock {
    skills: BTreeMap<String, IgnoredAny>,
}

impl LabelSource {
    /// What a project must have to be labelled in this way.
    pub fn requirement(self) -> &'static str {
        match self {
            Self::Selection => SELECTION_FILE,
            Self::Usage => "record of usage",
            Self::Lock => LOCK_FILE,
        }
    }

    /// Reads a project's labels, if it has any. `engine` has the person's own places, and the skills at their real paths.
    pub fn read(self, engine: &Engine, project: &Path) -> Result<Option<OwnLabels>> {
        let wanting = |wanted: BTreeSet<String>| OwnLabels { wanted, ..OwnLabels::default() };
        match self {
            Self::Selection => of_selection(engine, project),
            Self::Usage => {
                let store = ProjectStore::new(&engine.places, project);
                let here = UsageStore::new(&engine.places).read().into_iter().filter(|it| it.project == store.key());
                Ok(Some(wanting(here.map(|used| used.skill).collect())).filter(|labels| !labels.wanted.is_empty()))
            }
            Self::Lock if !project.join(LOCK_FILE).exists() => Ok(None),
            Self::Lock => {
                let file = project.join(LOCK_FILE);
                let lock: SkillsLock =
                    serde_json::from_str(&jsonl::read_text(&file)?).map_err(|cause| Error::at(&file, cause))?;
                Ok(Some(wanting(lock.skills.into_keys().collect())))
            }
        }
    }
}

fn of_selection(engine: &Engine, project: &Path) -> Result<Option<OwnLabels>> {
    let Some((selection, _)) = saved::read_file(engine, &project.join(SELECTION_FILE))? else { return Ok(None) };
    if selection.origin == Origin::Failed {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        let cause = format!("the selection of `{name}` failed, so it holds no labels");
        return Err(Error::new(cause).next("Choose its skills with `skillsift reset`, or give it `needs`."));
    }
    Ok(Some(OwnLabels {
        wanted: selection.wanted_names().into_iter().map(str::to_owned).collect(),
        are_unreviewed: selection.origin == Origin::Local && selection.edits == Default::default(),
        removed: selection.edits.removed,
    }))
}

/// Drops the lines that speak of skills or name a label, and the files of skills and their installers.
pub fn remove_traces(summary: &mut Summary, labels: &BTreeSet<&str>, catalog: &Catalog) {
    let is_trace = |line: &str| {
        let names_label = |at: &usize| labels.contains(&*catalog.skills[*at].name);
        line.to_lowercase().contains("skill") || mentions::in_text(catalog, line).iter().any(names_label)
    };
    for prose in [&mut summary.readme, &mut summary.agent_notes] {
        *prose = prose.split_inclusive('\n').filter(|line| !is_trace(line)).collect();
    }
    let skill_folders = summary.files.iter().filter_map(|path| path.strip_suffix("SKILL.md"));
    let skill_folders: Vec<String> = skill_folders.filter(|folder| !folder.is_empty()).map(str::to_owned).collect();
    let is_trace = |path: &str| {
        // A name of one word, such as `astro`, is the technology's name too.
        let has_label = path.split(['/', '.']).any(|part| part.contains('-') && labels.contains(part));
        has_label || path.ends_with(LOCK_FILE) || skill_folders.iter().any(|folder| path.starts_with(folder))
    };
    summary.files.retain(|path| !is_trace(path));
    summary.manifests.retain(|manifest| !is_trace(&manifest.path));
}
