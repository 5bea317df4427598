//! What the server knows about one Pi session.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::model::SessionModel;
use super::peer::Peer;
use super::wire::{ActiveModel, Mode, OpenParams, Status};
use crate::agents::agent::{Agent, Trust};
use crate::agents::pi::loaded::{self, LoadedSkill};
use crate::agents::pi::{history, trust};
use crate::engine::choose::Chooser;
use crate::engine::context::Engine;
use crate::engine::session::Session;
use crate::error::{Error, Result};
use crate::places::{self, Places};
use crate::present::notices::Notice;
use crate::present::output::Audience;
use crate::skills::Catalog;

/// The columns of a table where Pi gives no width.
const DEFAULT_WIDTH: usize = 120;

pub struct PiSession {
    pub peer: Arc<Peer>,
    pub mode: Mode,
    pub is_embedded: bool,
    /// Signalled when a selection ends, or the wait for it is interrupted.
    pub settled: Condvar,
    /// Held while a status is worked out, so that an older one cannot follow a newer.
    pub shown_status: Mutex<Status>,
    /// Held during a start, so that a prompt cannot overtake the question of trust.
    pub starting: Mutex<()>,
    flag_paths: Vec<PathBuf>,
    memory: Mutex<Session>,
    library: Mutex<PiLibrary>,
    activity: Mutex<SessionActivity>,
}

/// The skills and the model, as Pi last reported them.
pub struct PiLibrary {
    pub engine: Engine,
    /// The names that Pi has loaded itself.
    pub loaded_names: BTreeSet<String>,
    /// Pi was told to load no skills, or only some, so skillsift stays out of the way.
    pub is_dormant: bool,
    on_disk: Arc<Catalog>,
    model: Option<ActiveModel>,
}

/// What the session is doing, and what it has said.
#[derive(Default)]
pub struct SessionActivity {
    /// The work of a start has been done for the library as it is.
    pub has_started: bool,
    /// What a running selection is doing.
    pub choosing: Option<String>,
    /// How many checks for a personal update are running. No prompt waits for them.
    pub checks: usize,
    /// Why this session's selection failed.
    pub failure: Option<Error>,
    pub has_prompted: bool,
    /// The user has interrupted the first prompt's wait.
    pub is_interrupted: bool,
    /// What was last reported about the files.
    pub reported: Vec<Notice>,
}

impl PiSession {
    /// `prepared` is an engine that was opened early, on a guess at the folder and its trust.
    pub fn open(
        agent: &'static dyn Agent,
        peer: Arc<Peer>,
        params: OpenParams,
        prepared: Option<(Trust, Engine)>,
    ) -> Result<Self> {
        let places = Places::from_env(&params.cwd)?;
        let flag_paths =
            params.flag_paths.iter().map(|path| places::resolve(path, &places.cwd, &places.profile)).collect();
        let trust = if params.approved && params.trusted {
            Trust::Trusted
        } else {
            trust::decide(&places, Some(params.trusted))
        };
        let root = Engine::find_root(&places);
        let mut engine = match prepared {
            _ if params.no_skills => Engine::without_skills(agent, places, root, trust),
            Some((guess, engine)) if (guess, &engine.places.cwd, &engine.root) == (trust, &places.cwd, &root) => engine,
            _ => Engine::at(agent, places, root, trust),
        };
        engine.reads_agent_notes = !params.no_context_files;
        let mut memory = Session::open(&engine, &params.session_id);
        if let Some(parent) = params.parent_file.as_deref().and_then(history::session_id) {
            memory.inherit_list(&engine, &parent);
        }
        memory.inherit_hints(params.hinted);
        let (on_disk, is_dormant) = (engine.catalog.clone(), params.no_skills);
        Ok(Self {
            peer,
            mode: params.mode,
            is_embedded: params.embedded,
            settled: Condvar::new(),
            shown_status: Mutex::default(),
            starting: Mutex::default(),
            flag_paths,
            memory: Mutex::new(memory),
            library: Mutex::new(PiLibrary { engine, loaded_names: BTreeSet::new(), is_dormant, on_disk, model: None }),
            activity: Mutex::new(SessionActivity { has_prompted: params.prompted, ..SessionActivity::default() }),
        })
    }

    /// Takes in what Pi has loaded, and its model.
    pub fn set_host_facts(&self, skills: Option<Vec<LoadedSkill>>, model: Option<ActiveModel>) {
        let mut library = self.library();
        library.model = model;
        let Some(skills) = skills else { return };
        library.is_dormant |= self.is_embedded && loaded::is_narrowed(&library.on_disk, &skills);
        library.loaded_names = skills.iter().map(|skill| skill.name.clone()).collect();
        let old = library.engine.catalog.clone();
        library.engine = library.engine.with_catalog(loaded::merge(&library.on_disk, skills, &self.flag_paths));
        if library.engine.catalog.skills != old.skills {
            self.activity().has_started = false;
        }
    }

    /// Takes in the skills that were installed, changed, deleted or trusted since Pi loaded its own.
    pub fn rediscover(&self) {
        let now = self.engine().discover();
        let mut library = self.library();
        if now.skills != library.on_disk.skills || now.problems != library.on_disk.problems {
            library.engine =
                library.engine.with_catalog(loaded::caught_up(&library.engine.catalog, &library.on_disk, &now));
            library.on_disk = Arc::new(now);
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.mode != Mode::Headless
    }

    pub fn is_dormant(&self) -> bool {
        self.library().is_dormant
    }

    pub fn engine(&self) -> Engine {
        self.library().engine.clone()
    }

    pub fn with_chooser<T>(&self, use_it: impl FnOnce(Chooser) -> T) -> T {
        let active = self.library().model.clone();
        let model = active.map(|active| SessionModel { active, peer: self.peer.clone() });
        use_it(model.as_ref().map_or(Chooser::Missing, |model| Chooser::Model(model)))
    }

    pub fn library(&self) -> MutexGuard<'_, PiLibrary> {
        self.library.lock().expect("a panic ends the server")
    }

    pub fn activity(&self) -> MutexGuard<'_, SessionActivity> {
        self.activity.lock().expect("a panic ends the server")
    }

    pub fn memory(&self) -> MutexGuard<'_, Session> {
        self.memory.lock().expect("a panic ends the server")
    }
}

pub fn audience(engine: &Engine) -> Audience<'_> {
    Audience { engine, program: "/skills", json: false, width: DEFAULT_WIDTH }
}
