//! Where one project's files are, and locked changes to its personal state.

use std::fs;
use std::path::{Path, PathBuf};

use super::document;
use super::identity::Identity;
use super::lock::Lock;
use super::selection_file::SELECTION_FILE;
use super::state::StateFile;
use crate::error::Result;
use crate::places::Places;
use crate::{files, text};

const STATE_VERSION: u64 = 1;
const KEPT_SELECTION: &str = "skills-selection.json";

#[derive(Debug, Clone)]
pub struct ProjectStore {
    root: PathBuf,
    identity: Identity,
    state_dir: PathBuf,
}

impl ProjectStore {
    /// `root` has its links resolved.
    pub fn new(places: &Places, root: &Path) -> Self {
        let identity = Identity::of(root, &places.real_home());
        let projects = places.state_dir.join("projects");
        let by_identity = projects.join(&identity.key);
        // Version 0.1 named the folder after the root's path. The main worktree's moves, or else the first one opened.
        let of_path = |root: &Path| projects.join(text::digest(root.as_os_str().as_encoded_bytes()));
        if let Some(main_root) = identity.main_root.as_deref().filter(|main_root| *main_root != root) {
            let _ = fs::rename(of_path(main_root), &by_identity);
        }
        let by_path = of_path(root);
        let stays = by_path.exists()
            && fs::rename(&by_path, &by_identity).is_err()
            && (!by_identity.exists() || by_path.join(KEPT_SELECTION).exists());
        Self { root: root.to_owned(), identity, state_dir: if stays { by_path } else { by_identity } }
    }

    /// What identifies the project in the record of usage.
    pub fn key(&self) -> &str {
        &self.identity.key
    }

    /// The root itself, unless its selection file or `.pi` is a link that leads out of it or nowhere.
    pub fn own_root(&self) -> Option<&Path> {
        Some(&*self.root).filter(|root| is_confined(root))
    }

    /// The root in the main worktree, on the same condition.
    pub fn main_root(&self) -> Option<&Path> {
        self.identity.main_root.as_deref().filter(|root| is_confined(root))
    }

    /// The root whose selection file counts: this one, or the main worktree's where this one has no file.
    pub fn root_with_file(&self) -> Option<&Path> {
        [self.own_root(), self.main_root()].into_iter().flatten().find(|root| root.join(SELECTION_FILE).exists())
    }

    /// Where a selection is kept that cannot go into the project.
    pub fn kept_selection_file(&self) -> PathBuf {
        self.state_dir.join(KEPT_SELECTION)
    }

    /// Whether any place holds a selection, even one that cannot be used.
    pub fn has_selection(&self) -> bool {
        let is_there = |file: PathBuf| file.symlink_metadata().is_ok();
        is_there(self.root.join(SELECTION_FILE))
            || self.root_with_file().is_some()
            || is_there(self.kept_selection_file())
    }

    /// The one lock of everyone who writes the project's files.
    pub fn lock(&self) -> Result<Lock> {
        let lock = Lock::take_folder(self.identity.git_dir.as_ref().unwrap_or(&self.root))?;
        self.identity.keep();
        Ok(lock)
    }

    /// Held while a model is asked. Edits do not need it, so they never wait for a model.
    pub fn choosing_lock(&self) -> Result<Lock> {
        Lock::open(self.state_dir.join("choosing.lock"))
    }

    pub fn read<T: StateFile>(&self) -> Result<T> {
        let file = self.state_dir.join(T::NAME);
        if !T::IS_DERIVED {
            return document::interpret(&file, document::read(&file, STATE_VERSION)?);
        }
        let text = document::read_text(&file).ok().flatten();
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    /// Changes a state file as it is now, and returns what was saved.
    pub fn update<T: StateFile>(&self, _held: &Lock, change: impl FnOnce(&mut T)) -> Result<T> {
        let mut state = self.read()?;
        change(&mut state);
        let file = self.state_dir.join(T::NAME);
        let write_quickly = || files::replace(&file, &serde_json::to_vec(&state)?);
        let written = if T::IS_DERIVED { write_quickly() } else { document::write(&file, &state) };
        written.map_err(|cause| document::unsaved(&file, cause))?;
        Ok(state)
    }

    /// The same for state that can be worked out again, where a failure to save is no reason to stop.
    pub fn remember<T: StateFile>(&self, change: impl FnOnce(&mut T)) -> Option<T> {
        self.update(&self.lock().ok()?, change).ok()
    }
}

fn is_confined(root: &Path) -> bool {
    let file = root.join(SELECTION_FILE);
    let nearest = file.ancestors().find(|path| path.symlink_metadata().is_ok());
    nearest.and_then(|nearest| dunce::canonicalize(nearest).ok()).is_some_and(|real| real.starts_with(root))
}
