//! Where one project's files are, and locked changes to them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{Considered, Lock, Personal, Selection, document};
use crate::error::Result;
use crate::places::Places;

pub const SELECTION_FILE: &str = ".pi/skills-selection.json";
const PERSONAL_VERSION: u64 = 1;

#[derive(Debug, Clone)]
pub struct ProjectStore {
    root: PathBuf,
    state_dir: PathBuf,
    /// Whether a first selection may be put into the project.
    may_create: bool,
}

#[derive(Debug, Clone)]
pub struct Saved {
    pub selection: Selection,
    pub file: PathBuf,
}

type NameAt<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Saved {
    fn read(file: PathBuf, name_at: NameAt) -> Result<Option<Self>> {
        Ok(Selection::read(&file, name_at)?.map(|selection| Self { selection, file }))
    }
}

impl ProjectStore {
    /// `root` has its links resolved.
    pub fn new(places: &Places, root: &Path) -> Self {
        let digest = Sha256::digest(root.as_os_str().as_encoded_bytes());
        let id = crate::text::hex(&digest[..12]);
        Self { root: root.to_owned(), state_dir: places.state_dir.join("projects").join(id), may_create: true }
    }

    pub fn untrusted(self) -> Self {
        Self { may_create: false, ..self }
    }

    /// The project's file, unless it or `.pi` is a link that leads out of the project or nowhere.
    pub fn project_file(&self) -> Option<PathBuf> {
        let file = self.root.join(SELECTION_FILE);
        let nearest = file.ancestors().find(|path| path.symlink_metadata().is_ok())?;
        dunce::canonicalize(nearest).is_ok_and(|real| real.starts_with(&self.root)).then_some(file)
    }

    pub fn personal_selection_file(&self) -> PathBuf {
        self.state_dir.join("skills-selection.json")
    }

    /// Whether either place holds a file, even one that cannot be used.
    pub fn has_selection(&self) -> bool {
        self.root.join(SELECTION_FILE).symlink_metadata().is_ok() || self.personal_selection_file().exists()
    }

    /// `name_at` gives the installed skill that a version 1 path means.
    pub fn selection(&self, name_at: NameAt) -> Result<Option<Saved>> {
        Ok(match (self.shared_selection(name_at)?, Saved::read(self.personal_selection_file(), name_at)?) {
            // Edits made before the project had a file still count, and move into it with the next save.
            (Some(mut shared), Some(personal)) => {
                shared.selection.take_edits(personal.selection);
                Some(shared)
            }
            (shared, personal) => shared.or(personal),
        })
    }

    /// What the project's own file holds.
    pub fn shared_selection(&self, name_at: NameAt) -> Result<Option<Saved>> {
        self.project_file().map_or(Ok(None), |file| Saved::read(file, name_at))
    }

    /// `change` sees the file as it is now, under the lock, and returns what to save, if anything.
    pub fn update_selection(
        &self,
        name_at: NameAt,
        change: impl FnOnce(Option<Selection>) -> Option<Selection>,
    ) -> Result<()> {
        let _held = self.write_lock()?;
        let (old, old_file) = self.selection(name_at)?.map(|saved| (saved.selection, saved.file)).unzip();
        let Some(fields) = change(old).map(|selection| selection.to_fields()) else { return Ok(()) };
        let holds_it = |file: &PathBuf| old_file.as_ref() == Some(file);
        if let Some(file) = self.project_file().filter(|file| self.may_create || holds_it(file) || file.exists()) {
            let refusals = [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem, ErrorKind::AlreadyExists];
            match document::write(&file, &fields) {
                Err(cause) if refusals.contains(&cause.kind()) && !holds_it(&file) => {}
                Err(cause) => return Err(document::unsaved(&file, cause)),
                Ok(()) => {
                    // It has moved into the project. Left behind, it would return when that file is deleted.
                    let _ = fs::remove_file(self.personal_selection_file());
                    return Ok(());
                }
            }
        }
        let file = self.personal_selection_file();
        document::write(&file, &fields).map_err(|cause| document::unsaved(&file, cause))
    }

    pub fn personal(&self) -> Personal {
        self.read_state("personal.json")
    }

    pub fn update_personal(&self, change: impl FnOnce(&mut Personal)) -> Result<()> {
        self.update_state("personal.json", change)
    }

    pub fn considered(&self) -> Considered {
        self.read_state("considered.json")
    }

    pub fn update_considered(&self, change: impl FnOnce(&mut Considered)) -> Result<()> {
        self.update_state("considered.json", change)
    }

    /// Held while a model is asked. Edits do not need it, so they never wait for a model.
    pub fn choosing_lock(&self) -> Result<Lock> {
        Lock::open(self.state_dir.join("choosing.lock"), None)
    }

    pub fn is_being_chosen(&self) -> bool {
        matches!(self.choosing_lock().and_then(|lock| lock.try_take()), Ok(false))
    }

    fn write_lock(&self) -> Result<Lock> {
        Lock::open(self.state_dir.join("write.lock"), Some(&self.root))?.take()
    }

    fn read_state<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        let file = self.state_dir.join(name);
        let fields = document::read(&file, PERSONAL_VERSION).ok().flatten();
        fields.and_then(|fields| document::interpret(&file, fields).ok()).unwrap_or_default()
    }

    fn update_state<T>(&self, name: &str, change: impl FnOnce(&mut T)) -> Result<()>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let _held = self.write_lock()?;
        let mut state = self.read_state(name);
        change(&mut state);
        let file = self.state_dir.join(name);
        document::write(&file, &state).map_err(|cause| document::unsaved(&file, cause))
    }
}
