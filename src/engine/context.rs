//! What every use case works on: one agent, one project, the library and the stores.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::agents::agent::{Agent, Trust};
use crate::places::{self, Places};
use crate::project::{self, Summary};
use crate::rank::{SearchIndex, Stack};
use crate::skills::paths::SkillPaths;
use crate::skills::{Catalog, Scope, packs};
use crate::store::project::ProjectStore;
use crate::store::settings_file::SettingsFile;
use crate::store::state::Private;

/// One project with one agent's library of skills. It is cheap to clone.
#[derive(Clone)]
pub struct Engine {
    pub(crate) agent: &'static dyn Agent,
    pub(crate) places: Places,
    pub(crate) root: PathBuf,
    pub(crate) trust: Trust,
    pub(crate) catalog: Arc<Catalog>,
    /// Whether the agent may show the project's AGENTS.md to a model.
    pub(crate) reads_agent_notes: bool,
    pub(super) store: ProjectStore,
    derived: Arc<Derived>,
    stack: Arc<OnceLock<Stack>>,
}

/// What is worked out once for each catalog.
#[derive(Default)]
struct Derived {
    index: OnceLock<SearchIndex>,
    cost_of_all: OnceLock<usize>,
    digest: OnceLock<u64>,
    paths: OnceLock<SkillPaths>,
}

impl Engine {
    /// Reads the library for the project at `root`. `trust` is the agent's, to which the person's own answer is added.
    pub(crate) fn at(agent: &'static dyn Agent, places: Places, root: PathBuf, trust: Trust) -> Self {
        let mut engine = Self::without_skills(agent, places, root, trust);
        if trust == Trust::Unasked {
            let answer = engine.store.read::<Private>().ok().and_then(|private| private.trusts_skills);
            engine.trust = answer.map_or(trust, |yes| if yes { Trust::Trusted } else { Trust::Declined });
        }
        engine.with_catalog(engine.discover())
    }

    pub(crate) fn without_skills(agent: &'static dyn Agent, places: Places, root: PathBuf, trust: Trust) -> Self {
        let (store, catalog, derived) = (ProjectStore::new(&places, &root), Arc::default(), Arc::default());
        Self { agent, places, root, trust, catalog, reads_agent_notes: true, store, derived, stack: Arc::default() }
    }

    /// The project's root for the working directory.
    pub(crate) fn find_root(places: &Places) -> PathBuf {
        let has_selection = |folder: &Path| ProjectStore::new(places, folder).has_selection();
        project::find_root(&places.cwd, &places.real_home(), has_selection)
    }

    /// The library as it is on disk now.
    pub(crate) fn discover(&self) -> Catalog {
        let mut places = self.places.clone();
        let more_roots = SettingsFile::new(&places).read().map(|(settings, _)| settings.paths).unwrap_or_default();
        let more_roots = more_roots.iter().filter(|path| !path.trim().is_empty());
        places.skill_paths.extend(more_roots.map(|path| places::resolve(path, &places.settings_dir, &places.home)));
        let cache = places.cache_dir.join(format!("frontmatter-{}", self.agent.id()));
        let mut catalog = Catalog::read(self.agent.discover(&places, &self.root, self.trust), Some(&cache));
        // The `skills` installer keeps the user's lock file in either of two places.
        let lock_files = [
            (Scope::Project, self.root.join("skills-lock.json")),
            (Scope::User, places.state_dir.with_file_name("skills").join(".skill-lock.json")),
            (Scope::User, places.home.join(".agents/.skill-lock.json")),
        ];
        lock_files.iter().for_each(|(scope, file)| packs::apply_lock_file(&mut catalog.skills, *scope, file));
        catalog
    }

    /// The same project with another library. What was worked out is kept if the skills are the same.
    pub(crate) fn with_catalog(&self, catalog: Catalog) -> Self {
        let derived = if catalog.skills == self.catalog.skills { self.derived.clone() } else { Arc::default() };
        Self { catalog: Arc::new(catalog), derived, ..self.clone() }
    }

    /// The same library, with the working directory as a project of its own.
    pub(crate) fn rooted_here(&self) -> Self {
        self.rooted_at(self.places.cwd.clone())
    }

    /// The same library, for another project.
    pub(crate) fn rooted_at(&self, root: PathBuf) -> Self {
        Self { store: ProjectStore::new(&self.places, &root), root, stack: Arc::default(), ..self.clone() }
    }

    pub(crate) fn is_project(&self) -> bool {
        project::is_project(&self.root, &self.places.real_home())
    }

    /// Walks the project.
    pub(crate) fn summary(&self) -> Summary {
        let mut summary = project::summarise(&self.root);
        if !self.reads_agent_notes {
            summary.agent_notes.clear();
        }
        summary
    }

    /// The project's stack, from one walk of it.
    pub(super) fn walked_stack(&self) -> &Stack {
        let walk = || if self.is_project() { Stack::of_project(&self.summary()) } else { Stack::default() };
        self.stack.get_or_init(walk)
    }

    pub(crate) fn index(&self) -> &SearchIndex {
        self.derived.index.get_or_init(|| SearchIndex::new(&self.catalog.skills))
    }

    /// About how many tokens listing every skill would take.
    pub(crate) fn cost_of_all(&self) -> usize {
        let listable = self.catalog.skills.par_iter().filter(|skill| !skill.manual_only);
        *self.derived.cost_of_all.get_or_init(|| listable.map(|skill| self.agent.cost(skill)).sum())
    }

    /// A number that changes whenever any skill does.
    pub(super) fn catalog_digest(&self) -> u64 {
        let digests = self.catalog.skills.par_iter().with_min_len(1_024).map(|skill| FxBuildHasher.hash_one(skill));
        *self.derived.digest.get_or_init(|| FxBuildHasher.hash_one(digests.collect::<Vec<_>>()))
    }

    pub(crate) fn paths(&self) -> &SkillPaths {
        self.derived.paths.get_or_init(|| SkillPaths::new(&self.catalog))
    }
}
