//! Reads everything that is saved for a project, as it is at one moment.

use std::path::{Path, PathBuf};

use super::context::Engine;
use crate::error::{Error, Result};
use crate::policy::levels::{Filtering, Rules};
use crate::policy::{merge, opt_outs, when_to_choose};
use crate::store::git_view;
use crate::store::selection::{Choice, Edits, Origin, Selection};
use crate::store::selection_file::{self, SELECTION_FILE};
use crate::store::settings::Settings;
use crate::store::settings_file::{SettingsFile, Slip};
use crate::store::state::{Personal, Private};

/// The saved files. One that cannot be read counts as empty, and has a fault here.
#[derive(Debug, Clone, Default)]
pub struct SavedState {
    pub settings: Settings,
    /// The settings' keys that could not be used as they were typed.
    pub slips: Vec<Slip>,
    /// Empty where none is saved.
    pub selection: Selection,
    pub file: Option<SelectionFile>,
    pub private: Private,
    pub personal: Personal,
    pub filtering: Filtering,
    pub faults: Vec<Error>,
}

/// The file that holds the selection.
#[derive(Debug, Clone, PartialEq)]
pub struct SelectionFile {
    pub path: PathBuf,
    /// The root that the file is in. A file in the state folder has none.
    pub root: Option<PathBuf>,
    /// Git has left it in conflict, and it is read as both sides.
    pub is_in_conflict: bool,
}

impl SavedState {
    /// Reads the files, and fails if one cannot be read.
    pub fn read(engine: &Engine) -> Result<Self> {
        let state = Self::read_despite_faults(engine);
        state.faults.first().cloned().map_or(Ok(state), Err)
    }

    pub fn read_despite_faults(engine: &Engine) -> Self {
        let state = Self::read_as_it_is(engine);
        if state.has_edits_at_risk(engine) && rescue_edits(engine).is_ok() {
            Self::read_as_it_is(engine)
        } else {
            state
        }
    }

    /// Writes nothing, so it can run under the project's lock.
    pub(super) fn read_as_it_is(engine: &Engine) -> Self {
        let mut faults = Vec::new();
        let (settings, slips) =
            SettingsFile::new(&engine.places).read().map_err(|it| faults.push(it)).unwrap_or_default();
        let mut settings = opt_outs::apply(settings, &slips);
        // The file may hold a refusal.
        settings.learn &= faults.is_empty();
        let saved = read_selection(engine).map_err(|fault| faults.push(fault));
        let private: Private = engine.store.read().map_err(|fault| faults.push(fault)).unwrap_or_default();
        let filtering = match saved {
            _ if private.off || is_off_for_this_run() => Filtering::Off,
            Ok(None) if !engine.is_project() => Filtering::NoProject,
            _ => Filtering::On,
        };
        let (selection, file) = saved.ok().flatten().unzip();
        let mut personal: Personal = engine.store.read().unwrap_or_default();
        // Updates belong to a selection, and go when it is deleted.
        personal.updates.retain(|_| file.is_some());
        Self { settings, slips, selection: selection.unwrap_or_default(), file, private, personal, filtering, faults }
    }

    pub fn saved_selection(&self) -> Option<&Selection> {
        self.file.as_ref().map(|_| &self.selection)
    }

    pub fn origin(&self) -> Option<Origin> {
        self.saved_selection().map(|selection| selection.origin)
    }

    pub fn has_final_selection(&self) -> bool {
        self.saved_selection().is_some_and(|saved| when_to_choose::is_final(saved, self.settings.selector))
    }

    pub fn is_in_conflict(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.is_in_conflict)
    }

    /// The root whose selection file is in use. A selection in the state folder has none.
    pub fn root_of_file(&self) -> Option<&Path> {
        self.file.as_ref()?.root.as_deref()
    }

    pub fn rules<'a>(&'a self, engine: &Engine) -> Rules<'a> {
        Rules::new(&engine.catalog, &self.settings, &self.private.edits, &self.selection, self.filtering)
    }

    fn has_edits_at_risk(&self, engine: &Engine) -> bool {
        let is_superseded = self.root_of_file().is_some() && engine.store.kept_selection_file().exists();
        self.faults.is_empty() && (is_superseded || self.outdated_backup(engine).is_some())
    }

    /// The backup of a hidden file's edits, if the file no longer has the same. Only the main worktree has such a file.
    fn outdated_backup(&self, engine: &Engine) -> Option<&Edits> {
        let is_about_it = self.root_of_file().is_none_or(|root| engine.store.main_root() == Some(root));
        self.private.backup.as_ref().filter(|backup| is_about_it && **backup != self.selection.edits)
    }
}

pub fn is_off_for_this_run() -> bool {
    std::env::var("SKILLSIFT_OFF").is_ok_and(|value| !["", "0", "false"].contains(&value.trim()))
}

/// Makes private edits of those that a teammate's file has displaced, or that Git has deleted.
fn rescue_edits(engine: &Engine) -> Result<()> {
    let held = engine.store.lock()?;
    let state = SavedState::read_as_it_is(engine);
    if !state.has_edits_at_risk(engine) {
        return Ok(());
    }
    let kept_file = engine.store.kept_selection_file();
    let superseded = state.root_of_file().map(|_| read_file(engine, &kept_file)).transpose()?.flatten();
    let now = &state.selection.edits;
    engine.store.update(&held, |private: &mut Private| {
        superseded.iter().for_each(|(kept, _)| merge::rescue(&mut private.edits, &kept.edits, now));
        match state.outdated_backup(engine) {
            // Git has not touched the file, so the person has edited it by hand.
            Some(_) if state.root_of_file().is_some_and(git_view::is_hidden) => private.backup = Some(now.clone()),
            Some(backup) => {
                merge::rescue(&mut private.edits, backup, now);
                private.backup = None;
            }
            None => {}
        }
    })?;
    if state.root_of_file().is_some() {
        let _ = std::fs::remove_file(kept_file);
    }
    Ok(())
}

/// The project's selection, else the one that is kept in the state folder.
fn read_selection(engine: &Engine) -> Result<Option<(Selection, SelectionFile)>> {
    let in_project = engine.store.root_with_file().map(|root| (root.join(SELECTION_FILE), Some(root.to_owned())));
    for (path, root) in in_project.into_iter().chain([(engine.store.kept_selection_file(), None)]) {
        if let Some((selection, is_in_conflict)) = read_file(engine, &path)? {
            return Ok(Some((selection, SelectionFile { path, root, is_in_conflict })));
        }
    }
    Ok(None)
}

/// A file's selection, and whether it is in conflict.
pub fn read_file(engine: &Engine, path: &Path) -> Result<Option<(Selection, bool)>> {
    let sides = selection_file::read(path)?;
    let is_in_conflict = sides.len() > 1;
    let merged = sides.into_iter().map(|side| with_names(engine, side)).reduce(merge::both_sides);
    Ok(merged.map(|selection| (selection, is_in_conflict)))
}

/// Turns the paths of a version 1 file into names. A skill that is not installed is named after its folder.
fn with_names(engine: &Engine, mut selection: Selection) -> Selection {
    let name = |path: &String| {
        let path = path.replace('\\', "/");
        let folder =
            path.trim_end_matches('/').trim_end_matches("/SKILL.md").trim_end_matches(".md").rsplit('/').next();
        engine.paths().name_at(Path::new(&path)).or(folder).filter(|name| !name.is_empty()).map(str::to_owned)
    };
    if selection.inherited {
        selection.skills =
            selection.skills.iter().filter_map(|it| Some(Choice::new(&name(&it.name)?, &it.why))).collect();
        selection.edits.added = selection.edits.added.iter().filter_map(name).collect();
    }
    selection
}
