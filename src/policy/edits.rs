//! A person's corrections, as values that apply to whatever the files hold by then.

use super::verdict::Verdict;
use crate::store::selection::Edits;
use crate::store::settings::Settings;

/// What a person does to a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// Lists it.
    Add,
    /// Switches it off.
    Remove,
    /// Undoes either.
    Forget,
}

/// Whom a change is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditScope {
    /// Everyone in this project, through the selection file.
    Team,
    /// This person, in this project.
    Private,
    /// This person in every project, through the settings.
    Global,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub change: Change,
    pub scope: EditScope,
    /// A name, or in the settings any pattern.
    pub name: String,
}

/// The edits that carry out a change to one skill. `verdict` is what an installed skill would have
/// without a private removal.
pub fn plan(change: Change, scope: EditScope, name: &str, verdict: Option<&Verdict>, private: &Edits) -> Vec<Edit> {
    let edit = |change, scope| Edit { change, scope, name: name.to_owned() };
    match (scope, change) {
        (EditScope::Private | EditScope::Global, _) => vec![edit(change, scope)],
        // What is personal is undone for the person alone, and the team's file stays as it is.
        (_, Change::Remove) if verdict.is_some_and(Verdict::is_listed_personally) => {
            vec![edit(change, EditScope::Private)]
        }
        // Removing it a second time concerns the team only if the team lists it.
        (_, Change::Remove) if private.removed.contains(name) && !verdict.is_some_and(Verdict::is_listed) => {
            vec![edit(change, EditScope::Private)]
        }
        (_, Change::Forget) if private.mention(name) => vec![edit(change, EditScope::Private)],
        (_, Change::Add) if private.mention(name) => {
            vec![edit(Change::Forget, EditScope::Private), edit(change, scope)]
        }
        _ => vec![edit(change, scope)],
    }
}

impl Edit {
    pub fn apply(&self, edits: &mut Edits) {
        edits.added.remove(&self.name);
        edits.removed.remove(&self.name);
        match self.change {
            Change::Add => edits.added.insert(self.name.clone()),
            Change::Remove => edits.removed.insert(self.name.clone()),
            Change::Forget => false,
        };
    }

    /// An entry that is there already keeps its place, and so its comment.
    pub fn apply_to_settings(&self, settings: &mut Settings) {
        let is_it = |pattern: &String| pattern.trim().eq_ignore_ascii_case(&self.name);
        for (list, change) in [(&mut settings.always, Change::Add), (&mut settings.never, Change::Remove)] {
            if change != self.change {
                list.retain(|pattern| !is_it(pattern));
            } else if !list.iter().any(is_it) {
                list.push(self.name.clone());
            }
        }
    }
}
