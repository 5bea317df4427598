//! `add`, `remove`, `forget`, `off` and `on`.

use super::context::Engine;
use super::saved::SavedState;
use super::{listing, saving};
use crate::error::{Error, Result};
use crate::policy::destination::Creation;
use crate::policy::edits::{self, Change, Edit, EditScope};
use crate::policy::levels::Filtering;
use crate::policy::merge;
use crate::policy::patterns::{self, NamePattern};
use crate::store::settings_file::SettingsFile;
use crate::store::state::Private;
use crate::text;

/// What an edit did, with the files as they were before and after it.
pub struct EditReport {
    pub before: SavedState,
    pub after: SavedState,
    pub edits: Vec<Edit>,
    /// The names that the edit concerns, sorted.
    pub affected: Vec<String>,
}

impl EditReport {
    /// Whether the edit is a `forget` of something that the files did not hold.
    pub fn had_nothing_to_undo(&self, Edit { change, scope, name }: &Edit) -> bool {
        let was_recorded = match scope {
            EditScope::Team => self.before.selection.edits.mention(name),
            EditScope::Private => self.before.private.edits.mention(name),
            EditScope::Global => is_in_settings(&self.before, name),
        };
        *change == Change::Forget && !was_recorded
    }
}

/// Why an edit was not made.
#[derive(Debug, Clone, PartialEq)]
pub enum EditError {
    NoMatch {
        pattern: String,
    },
    /// A file of that name exists, but does not load.
    NotLoaded {
        name: String,
    },
    UnknownName {
        name: String,
        near: Vec<String>,
    },
    Store(Error),
}

impl From<Error> for EditError {
    fn from(error: Error) -> Self {
        Self::Store(error)
    }
}

/// Makes a change to every skill that the patterns match. One wrong name stops the whole edit.
pub fn edit(
    engine: &Engine,
    change: Change,
    scope: EditScope,
    typed: &[String],
) -> std::result::Result<EditReport, EditError> {
    let before = SavedState::read(engine)?;
    let mut unremoved = before.clone();
    unremoved.private.edits.removed.clear();
    let verdicts = listing::verdicts(engine, &unremoved);
    let (mut affected, mut edits) = (Vec::new(), Vec::new());
    for typed in typed {
        let (pattern, names) = resolve(engine, &before, typed, scope)?;
        // The settings keep a pattern, so that it covers skills that are installed later.
        let is_as_pattern = scope == EditScope::Global
            && (change != Change::Forget || is_in_settings(&before, &pattern) || is_in_settings(&before, typed));
        for name in if is_as_pattern { std::slice::from_ref(&pattern) } else { &names } {
            let verdict = engine.catalog.position(name).map(|at| &verdicts[at]);
            edits.extend(edits::plan(change, scope, name, verdict, &before.private.edits));
        }
        // A bare pack's name in the settings means the same as its pattern.
        if scope == EditScope::Global && pattern != *typed {
            edits.push(Edit { change: Change::Forget, scope, name: typed.clone() });
        }
        affected.extend(names);
    }
    affected.sort();
    affected.dedup();
    Ok(EditReport { after: apply(engine, &before, &edits)?, before, edits, affected })
}

/// Applies edits to the files as they are now, so that what others have saved meanwhile survives.
pub(super) fn apply(engine: &Engine, before: &SavedState, edits: &[Edit]) -> Result<SavedState> {
    let of = |scope| edits.iter().filter(move |edit| edit.scope == scope);
    let mut after = before.clone();
    if of(EditScope::Team).any(|edit| edit.change != Change::Forget || before.selection.edits.mention(&edit.name)) {
        // An edit asks for a file of its own, but not for an automatic choice to come into Git's sight.
        let creation = |now: &SavedState| if now.file.is_none() { Creation::Asked } else { Creation::Unasked };
        after = saving::change_selection(engine, creation, |now| {
            let mut selection = merge::to_edit(now.saved_selection().cloned());
            of(EditScope::Team).for_each(|edit| edit.apply(&mut selection.edits));
            Some(selection)
        })?;
    }
    if of(EditScope::Private).next().is_some() {
        after.private =
            change_private(engine, |private| of(EditScope::Private).for_each(|it| it.apply(&mut private.edits)))?;
    }
    if of(EditScope::Global).next().is_some() {
        let file = SettingsFile::new(&engine.places);
        let saved = file.update(|settings| of(EditScope::Global).for_each(|edit| edit.apply_to_settings(settings)))?;
        (after.settings.always, after.settings.never) = (saved.always, saved.never);
    }
    Ok(after)
}

/// Switches skillsift off or on in this project, for this person.
pub fn switch(engine: &Engine, filtering: Filtering) -> Result<SavedState> {
    change_private(engine, |private| private.off = filtering == Filtering::Off)?;
    Ok(SavedState::read_despite_faults(engine))
}

/// Remembers the person's answer to whether the project's skills may be read.
pub fn answer_trust(engine: &Engine, is_trusted: bool) -> Result<()> {
    change_private(engine, |private| private.trusts_skills = Some(is_trusted)).map(drop)
}

fn change_private(engine: &Engine, change: impl FnOnce(&mut Private)) -> Result<Private> {
    engine.store.update(&engine.store.lock()?, change)
}

/// What was typed as a pattern for the settings, and the names that it stands for now.
fn resolve(
    engine: &Engine,
    state: &SavedState,
    typed: &str,
    scope: EditScope,
) -> std::result::Result<(String, Vec<String>), EditError> {
    let catalog = &engine.catalog;
    // A name may look like a glob, and then means only itself.
    if let Some(skill) = catalog.find(typed) {
        return Ok((skill.name.clone(), vec![skill.name.clone()]));
    }
    let names: Vec<String> = matching(engine, typed).into_iter().map(|at| catalog.skills[at].name.clone()).collect();
    let is_glob = patterns::is_glob(typed);
    // A name that the files hold can be edited even where it is not installed.
    let is_recorded = match scope {
        EditScope::Global => is_in_settings(state, typed),
        _ => {
            state.selection.wanted_names().contains(typed)
                || state.selection.edits.mention(typed)
                || state.private.edits.mention(typed)
        }
    };
    match names.is_empty() {
        false if !is_glob => Ok((format!("{}/*", typed.trim_end_matches(['/', ':'])), names)),
        true if is_recorded => Ok((typed.to_owned(), vec![typed.to_owned()])),
        true if is_glob && scope != EditScope::Global => Err(EditError::NoMatch { pattern: typed.to_owned() }),
        _ if is_glob => Ok((typed.to_owned(), names)),
        _ if catalog.problems_by_skill().iter().any(|problem| problem.name == typed) => {
            Err(EditError::NotLoaded { name: typed.to_owned() })
        }
        _ => Err(EditError::UnknownName { name: typed.to_owned(), near: near_names(engine, typed) }),
    }
}

/// The positions of the skills that a pack or a glob stands for.
pub(super) fn matching(engine: &Engine, typed: &str) -> Vec<usize> {
    let (skills, pattern) = (&engine.catalog.skills, NamePattern::new(typed, &engine.catalog));
    (0..skills.len()).filter(|&at| pattern.is_for_many() && pattern.matches(&skills[at])).collect()
}

fn is_in_settings(state: &SavedState, pattern: &str) -> bool {
    state.settings.always.iter().chain(&state.settings.never).any(|it| it.trim().eq_ignore_ascii_case(pattern))
}

pub(super) fn near_names(engine: &Engine, typed: &str) -> Vec<String> {
    let names = engine.catalog.skills.iter().map(|skill| skill.name.as_str());
    text::near_names(typed, names).into_iter().map(str::to_owned).collect()
}
