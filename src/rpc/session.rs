//! What the server knows about one Pi session.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use serde::Deserialize;
use serde_json::Value;

use super::peer::Peer;
use super::picker::Picker;
use crate::error::{Error, Result};
use crate::model::host::{ActiveModel, Host};
use crate::places::{self, Places};
use crate::service::{Chooser, Workspace};
use crate::skills::{Catalog, HostSkill, Trust};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    cwd: PathBuf,
    /// The TUI or RPC mode.
    interactive: bool,
    trusted: bool,
    approved: bool,
    no_skills: bool,
    no_context_files: bool,
    /// Given with `--skill`.
    flag_paths: Vec<String>,
    /// These two outlive a resumed session or a restarted server.
    hinted: BTreeSet<String>,
    prompted: bool,
}

/// What can change in Pi while it runs. `skills` is left out while it has not.
#[derive(Debug, Deserialize)]
pub struct HostFacts {
    skills: Option<Vec<HostSkill>>,
    model: Option<ActiveModel>,
}

pub struct Session {
    pub peer: Arc<Peer>,
    pub interactive: bool,
    /// With `--no-skills`, skillsift stays out of the way.
    pub dormant: bool,
    /// Signalled when a selection ends, or the wait for it is interrupted.
    pub settled: Condvar,
    /// Held while a status is worked out, so that an older one cannot follow a newer.
    pub shown_status: Mutex<Value>,
    flag_paths: Vec<PathBuf>,
    state: Mutex<State>,
}

pub struct State {
    pub workspace: Workspace,
    /// The catalog as the CLI would find it.
    discovered: Arc<Catalog>,
    pub model: Option<ActiveModel>,
    /// The names that Pi has loaded itself.
    pub host_names: BTreeSet<String>,
    /// Whether the catalog has been looked at since it last changed.
    pub started: bool,
    /// What a running selection is doing.
    pub choosing: Option<String>,
    pub failure: Option<Error>,
    pub prompted: bool,
    /// The user has interrupted the first prompt's wait.
    pub interrupted: bool,
    pub hinted: BTreeSet<String>,
    /// The faults of files, as last reported.
    pub faults: Vec<Error>,
    pub picker: Option<Picker>,
}

pub fn check_version(extension: &Value) -> Result<()> {
    let binary = env!("CARGO_PKG_VERSION");
    if extension == binary {
        return Ok(());
    }
    let path = std::env::current_exe().unwrap_or_default();
    let extension = extension.as_str().unwrap_or("unknown");
    Err(Error::new(format!("The extension is version {extension}, but {} is version {binary}", path.display())))
}

/// Reads the library as the coming session will probably see it, while Pi is still loading its own.
pub fn prepare() -> Option<Workspace> {
    let places = Places::from_env(Path::new(".")).ok()?;
    let (root, trust) = (Workspace::find_root(&places), Trust::decide(&places, None));
    let workspace = Workspace::open(places, root, trust);
    let indexed = workspace.clone();
    thread::spawn(move || {
        indexed.index();
    });
    Some(workspace)
}

impl Session {
    pub fn open(peer: Arc<Peer>, opening: Opening, prepared: Option<Workspace>) -> Result<Self> {
        let places = Places::from_env(&opening.cwd)?;
        let flag_paths =
            opening.flag_paths.iter().map(|path| places::resolve(path, &places.cwd, &places.home)).collect();
        let trust = if opening.approved && opening.trusted {
            Trust::Trusted
        } else {
            Trust::decide(&places, Some(opening.trusted))
        };
        let root = Workspace::find_root(&places);
        let mut workspace = match prepared {
            _ if opening.no_skills => Workspace::without_skills(places, root, trust),
            Some(guess) if (&guess.places.cwd, &guess.root, guess.trust) == (&places.cwd, &root, trust) => guess,
            _ => Workspace::open(places, root, trust),
        };
        workspace.program = "/skills";
        workspace.no_context_files = opening.no_context_files;
        let state = State {
            discovered: workspace.catalog.clone(),
            host_names: workspace.catalog.split_by_reader().0.iter().map(|skill| skill.name.clone()).collect(),
            workspace,
            model: None,
            started: false,
            choosing: None,
            failure: None,
            prompted: opening.prompted,
            interrupted: false,
            hinted: opening.hinted,
            faults: Vec::new(),
            picker: None,
        };
        Ok(Self {
            peer,
            interactive: opening.interactive,
            dormant: opening.no_skills,
            settled: Condvar::new(),
            shown_status: Mutex::default(),
            flag_paths,
            state: Mutex::new(state),
        })
    }

    /// `None` where Pi's list is needed in any case.
    pub fn expected_digest(&self) -> Option<String> {
        self.flag_paths.is_empty().then(|| self.state().discovered.host_digest())
    }

    pub fn learn(&self, facts: HostFacts) {
        let mut state = self.state();
        state.model = facts.model;
        if let Some(skills) = facts.skills {
            state.host_names = skills.iter().map(|skill| skill.name.clone()).collect();
            state.workspace = state.workspace.with_catalog(state.discovered.under_host(skills, &self.flag_paths));
            state.started = false;
        }
    }

    /// Takes in the skills that were installed, changed or deleted since Pi loaded its own.
    pub fn rediscover(&self) {
        let Workspace { places, root, trust, .. } = self.workspace();
        let now = Catalog::discover(&places, &root, trust);
        let mut state = self.state();
        if now.skills != state.discovered.skills || now.problems != state.discovered.problems {
            let catalog = state.workspace.catalog.caught_up(&state.discovered, &now);
            state.workspace = state.workspace.with_catalog(catalog);
            state.discovered = Arc::new(now);
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a panic ends the server")
    }

    pub fn workspace(&self) -> Workspace {
        self.state().workspace.clone()
    }

    pub fn with_chooser<T>(&self, use_it: impl FnOnce(Chooser) -> T) -> T {
        let active = self.state().model.clone();
        let host = active.map(|active| Host { active, channel: self.peer.clone() });
        use_it(host.as_ref().map_or(Chooser::Missing, |host| Chooser::Model(host)))
    }
}
