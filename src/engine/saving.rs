//! Writes the selection to where the policy sends it, and the two commands that concern Git: `share` and `resolve`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::context::Engine;
use super::saved::{SavedState, SelectionFile};
use crate::agents::agent::Trust;
use crate::error::{Error, Result};
use crate::policy::destination::{self, Creation, Destination};
use crate::policy::levels::Filtering;
use crate::policy::merge;
use crate::store::lock::Lock;
use crate::store::selection::Selection;
use crate::store::selection_file::{self, SELECTION_FILE};
use crate::store::state::{Personal, Private};
use crate::store::{document, git_view};

/// Why a selection is in the state folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeptBecause {
    LinkLeadsOut,
    Untrusted,
    /// The project could not be written to, or Git would have shown a file that nobody asked for.
    NoPlace,
}

/// What `share` did.
#[derive(Debug, Clone, PartialEq)]
pub enum Shared {
    NoSelection,
    /// `is_ignored` says that a rule of someone else's still keeps the file from Git.
    Visible {
        file: PathBuf,
        is_ignored: bool,
    },
}

/// Changes the selection as it is now, under the lock. `change` returns what to save, if anything.
pub(super) fn change_selection(
    engine: &Engine,
    creation: impl FnOnce(&SavedState) -> Creation,
    change: impl FnOnce(&SavedState) -> Option<Selection>,
) -> Result<SavedState> {
    let (held, state) = read_locked(engine)?;
    if let Some(file) = state.file.as_ref().filter(|file| file.is_in_conflict) {
        return Err(conflict_error(&file.path));
    }
    match change(&state) {
        Some(selection) => save(engine, &held, creation(&state), selection, state),
        None => Ok(state),
    }
}

pub(super) fn conflict_error(file: &Path) -> Error {
    Error::at(file, "has merge-conflict markers, and was left as it is")
        .next("The `resolve` command writes both sides.")
}

/// Writes the merge of a file that is in conflict. The result is `None` if there is no conflict.
pub fn resolve(engine: &Engine) -> Result<Option<SavedState>> {
    let (held, state) = read_locked(engine)?;
    let merged = merge::to_edit(Some(state.selection.clone()));
    state.is_in_conflict().then(|| save(engine, &held, Creation::Asked, merged, state)).transpose()
}

/// Lets Git see the selection. It is written to this worktree if it was kept anywhere else.
pub fn share(engine: &Engine) -> Result<Shared> {
    let (held, state) = read_locked(engine)?;
    let Some(old) = &state.file else { return Ok(Shared::NoSelection) };
    let file = engine.root.join(SELECTION_FILE);
    let root =
        engine.store.own_root().ok_or_else(|| Error::at(&file, "is behind a link that leads out of the project"))?;
    let unsaved = |cause| document::unsaved(&file, cause);
    let is_personal = old.root.as_deref().is_none_or(git_view::is_hidden);
    if old.path != file {
        selection_file::write(&file, &merge::to_edit(Some(state.selection.clone()))).map_err(unsaved)?;
        // The main worktree keeps its copy until the commit reaches it.
        if is_personal && old.root.as_deref().is_none_or(|main| git_view::hide_in_this_worktree(main).is_err()) {
            fs::remove_file(&old.path).map_err(unsaved)?;
        }
    }
    git_view::show(root).map_err(unsaved)?;
    let backup = match engine.store.main_root() == Some(root) {
        true => None,
        false => is_personal.then(|| state.selection.edits.clone()).or(state.private.backup.clone()),
    };
    if backup != state.private.backup {
        engine.store.update(&held, |private: &mut Private| private.backup = backup)?;
    }
    Ok(Shared::Visible { is_ignored: git_view::is_ignored(root), file })
}

/// Whether the selection file stays out of Git's sight until `share`.
pub fn is_hidden_from_git(state: &SavedState) -> bool {
    state.root_of_file().is_some_and(git_view::is_hidden)
}

pub fn why_kept_outside(engine: &Engine, state: &SavedState) -> Option<KeptBecause> {
    let reason = match engine.store.own_root() {
        None => KeptBecause::LinkLeadsOut,
        Some(_) if engine.trust == Trust::Untrusted => KeptBecause::Untrusted,
        Some(_) => KeptBecause::NoPlace,
    };
    state.file.as_ref().filter(|file| file.root.is_none()).map(|_| reason)
}

fn read_locked(engine: &Engine) -> Result<(Lock, SavedState)> {
    // This rescues the edits of a file that Git has replaced, before a save drops their backup.
    SavedState::read(engine)?;
    let held = engine.store.lock()?;
    let state = SavedState::read_as_it_is(engine);
    state.faults.first().cloned().map_or(Ok((held, state)), Err)
}

fn save(engine: &Engine, held: &Lock, creation: Creation, selection: Selection, old: SavedState) -> Result<SavedState> {
    let store = &engine.store;
    let existing = store.root_with_file();
    let destination = destination::of(existing.is_some(), engine.trust != Trust::Untrusted, creation);
    let root = match destination {
        Destination::ExistingFile => existing,
        Destination::OrdinaryFile => store.own_root(),
        Destination::HiddenFile => store.main_root(),
        Destination::StateFolder => None,
    };
    let refusals = [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem, ErrorKind::AlreadyExists];
    let root = match root.map(|root| (root, write_in_project(root, destination, &selection))) {
        Some((_, Err(cause))) if existing.is_none() && refusals.contains(&cause.kind()) => None,
        Some((root, Err(cause))) => return Err(document::unsaved(&root.join(SELECTION_FILE), cause)),
        written => written.map(|(root, _)| root),
    };
    let kept = store.kept_selection_file();
    if root.is_none() {
        selection_file::write(&kept, &selection).map_err(|cause| document::unsaved(&kept, cause))?;
    } else if old.root_of_file().is_none() {
        // It has moved into the project. Left behind, it would return when that file is deleted.
        let _ = fs::remove_file(&kept);
    }

    let mut state = SavedState { selection, ..old };
    let backup = root.filter(|root| git_view::is_hidden(root)).map(|_| state.selection.edits.clone());
    if backup != state.private.backup && root == store.main_root() {
        state.private = store.update(held, |private: &mut Private| private.backup = backup).unwrap_or(state.private);
    }
    if state.file.is_none() && !store.read::<Personal>()?.updates.is_empty() {
        let _ = store.update(held, |personal: &mut Personal| personal.updates.clear());
    }
    if state.filtering == Filtering::NoProject {
        state.filtering = Filtering::On;
    }
    let path = root.map_or(kept, |root| root.join(SELECTION_FILE));
    state.file = Some(SelectionFile { path, root: root.map(Path::to_owned), is_in_conflict: false });
    Ok(state)
}

fn write_in_project(root: &Path, destination: Destination, selection: &Selection) -> io::Result<()> {
    match destination {
        Destination::HiddenFile => git_view::hide(root)?,
        // An earlier, hidden file may have left its rule behind.
        Destination::OrdinaryFile => git_view::show(root)?,
        Destination::ExistingFile | Destination::StateFolder => {}
    }
    selection_file::write(&root.join(SELECTION_FILE), selection)
}
