//! One project, with the user's catalog and files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::skill_paths::SkillPaths;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::rank::SearchIndex;
use crate::select::Rules;
use crate::skills::{Catalog, Skill, Trust};
use crate::store::{Method, Personal, ProjectStore, Selection, Selector, Settings, SettingsStore};
use crate::{project, section};

/// Cheap to clone.
#[derive(Clone)]
pub struct Workspace {
    pub places: Places,
    pub root: PathBuf,
    pub trust: Trust,
    pub catalog: Arc<Catalog>,
    /// How people call commands here: `skillsift` or `/skills`.
    pub program: &'static str,
    /// Once set, only these personal updates count, so that a running session's prompt stays the same.
    pub frozen_updates: Option<BTreeSet<String>>,
    /// Pi's `--no-context-files`: the model is not to see AGENTS.md or CLAUDE.md.
    pub no_context_files: bool,
    pub(super) store: ProjectStore,
    pub(super) settings: SettingsStore,
    derived: Arc<Derived>,
}

/// Worked out from the catalog, once.
#[derive(Default)]
struct Derived {
    index: OnceLock<SearchIndex>,
    cost_of_all: OnceLock<usize>,
    paths: OnceLock<SkillPaths>,
}

/// The files as they were at one moment.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    pub settings: Settings,
    /// Empty where none is saved.
    pub selection: Selection,
    /// Where the selection is saved.
    pub file: Option<PathBuf>,
    pub personal: Personal,
    /// Outside any project and with nothing saved, Pi's list stays as it is.
    pub unfiltered: bool,
}

impl Workspace {
    pub fn open(places: Places, root: PathBuf, trust: Trust) -> Self {
        let catalog = Arc::new(Catalog::discover(&places, &root, trust));
        Self { catalog, ..Self::without_skills(places, root, trust) }
    }

    pub fn without_skills(places: Places, root: PathBuf, trust: Trust) -> Self {
        Self {
            catalog: Arc::default(),
            program: "skillsift",
            frozen_updates: None,
            no_context_files: false,
            store: store_for(&places, &root, trust),
            settings: SettingsStore::new(&places),
            derived: Arc::default(),
            places,
            root,
            trust,
        }
    }

    /// The root for the working directory. A selection kept in the state folder marks a root too.
    pub fn find_root(places: &Places) -> PathBuf {
        project::find_root(&places.cwd, &real_home(places), |folder| ProjectStore::new(places, folder).has_selection())
    }

    pub fn with_catalog(&self, catalog: Catalog) -> Self {
        Self { catalog: Arc::new(catalog), derived: Arc::default(), ..self.clone() }
    }

    /// Built at first use.
    pub fn index(&self) -> &SearchIndex {
        self.derived.index.get_or_init(|| SearchIndex::new(&self.catalog.skills))
    }

    /// About how many tokens listing every skill would take.
    pub fn cost_of_all(&self) -> usize {
        let listable = self.catalog.skills.par_iter().filter(|skill| !skill.manual_only);
        *self.derived.cost_of_all.get_or_init(|| listable.map(section::cost).sum())
    }

    /// The same skills, with the working directory as a project of its own.
    pub fn rooted_here(&self) -> Self {
        let root = self.places.cwd.clone();
        Self { store: store_for(&self.places, &root, self.trust), root, ..self.clone() }
    }

    /// Sees every personal update.
    pub(super) fn thawed(&self) -> Self {
        Self { frozen_updates: None, ..self.clone() }
    }

    pub fn is_project(&self) -> bool {
        project::is_project(&self.root, &real_home(&self.places))
    }

    pub(super) fn summary(&self) -> project::Summary {
        let mut summary = project::summarise(&self.root);
        if self.no_context_files {
            summary.agent_notes.clear();
        }
        summary
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let (snapshot, faults) = self.snapshot_despite_faults();
        faults.into_iter().next().map_or(Ok(snapshot), Err)
    }

    /// A file that cannot be read counts as empty, and its fault is returned.
    pub fn snapshot_despite_faults(&self) -> (Snapshot, Vec<Error>) {
        let mut faults = Vec::new();
        let settings = self.settings.read().map_err(|fault| faults.push(fault)).unwrap_or_default();
        let saved = self.store.selection(&|path| self.name_at(path)).map_err(|fault| faults.push(fault));
        let unfiltered = matches!(saved, Ok(None)) && !self.is_project();
        let (selection, file) = saved.ok().flatten().map(|saved| (saved.selection, saved.file)).unzip();
        let mut personal = self.store.personal();
        personal.updates.retain(|update| {
            file.is_some() && self.frozen_updates.as_ref().is_none_or(|frozen| frozen.contains(&update.name))
        });
        (Snapshot { settings, selection: selection.unwrap_or_default(), file, personal, unfiltered }, faults)
    }

    pub fn listed(&self, snapshot: &Snapshot) -> Vec<&Skill> {
        self.rules(snapshot).listed(&self.catalog.skills)
    }

    pub fn rules<'a>(&self, snapshot: &'a Snapshot) -> Rules<'a> {
        let Snapshot { settings, selection, personal, .. } = snapshot;
        let rules = Rules::new(&self.catalog.skills, settings, selection, &personal.updates);
        if snapshot.unfiltered { rules.unfiltered() } else { rules }
    }

    /// Why the selection is in the state folder, if it is.
    pub fn why_kept_personal(&self, snapshot: &Snapshot) -> Option<&'static str> {
        let reason = match self.store.project_file() {
            None => "its .pi leads out of it",
            Some(_) if self.trust == Trust::Untrusted => "Pi does not trust it",
            Some(_) => "it was untrusted or could not be written to at the last save",
        };
        (snapshot.file == Some(self.store.personal_selection_file())).then_some(reason)
    }

    pub(super) fn update_selection(&self, change: impl FnOnce(Option<Selection>) -> Option<Selection>) -> Result<()> {
        let mut is_first = false;
        self.store.update_selection(&|path| self.name_at(path), |saved| {
            is_first = saved.is_none();
            change(saved)
        })?;
        // They belonged to a selection that has been deleted.
        if is_first && !self.store.personal().updates.is_empty() {
            let _ = self.store.update_personal(|personal| personal.updates.clear());
        }
        Ok(())
    }

    fn name_at(&self, location: &str) -> Option<String> {
        self.derived.paths.get_or_init(|| SkillPaths::new(&self.catalog)).name_at(Path::new(location))
    }
}

impl Snapshot {
    /// Whether only a command may replace the selection.
    pub fn stands(&self) -> bool {
        self.file.is_some()
            && !self.selection.inherited
            && match self.selection.method {
                Method::Llm | Method::Manual => true,
                Method::Local => self.settings.selector == Selector::Local,
                Method::Failed => false,
            }
    }

    pub fn method(&self) -> Option<Method> {
        self.file.as_ref().map(|_| self.selection.method)
    }

    /// Every name that the selection lists, installed here or not.
    pub fn wanted_names(&self) -> BTreeSet<&str> {
        let names = self.selection.skills.iter().map(|choice| &choice.name).chain(&self.selection.added);
        names.filter(|name| !self.selection.removed.contains(*name)).map(String::as_str).collect()
    }
}

fn store_for(places: &Places, root: &Path, trust: Trust) -> ProjectStore {
    let store = ProjectStore::new(places, root);
    if trust == Trust::Untrusted { store.untrusted() } else { store }
}

fn real_home(places: &Places) -> PathBuf {
    dunce::canonicalize(&places.home).unwrap_or_else(|_| places.home.clone())
}
