//! How two selections, or a selection and a new choice, become one.

use crate::store::selection::{Choice, Edits, Origin, Selection};

/// The two sides of a file that Git left in conflict, as one selection.
pub fn both_sides(mut ours: Selection, theirs: Selection) -> Selection {
    if progress(&theirs) > progress(&ours) {
        (ours.origin, ours.awaits_choice) = (theirs.origin, theirs.awaits_choice);
    }
    let new: Vec<Choice> = theirs.skills.into_iter().filter(|it| !has_choice(&ours.skills, &it.name)).collect();
    ours.skills.extend(new);
    ours.edits.added.extend(theirs.edits.added);
    ours.edits.removed.extend(theirs.edits.removed);
    // Where the sides disagree, the skill stays within reach of the person who wanted it.
    ours.edits.removed.retain(|name| !ours.edits.added.contains(name));
    for (key, value) in theirs.unknown_fields {
        ours.unknown_fields.entry(key).or_insert(value);
    }
    ours
}

/// A selection with a new choice in place of its old one. Names that are not installed here stay, for teammates.
pub fn with_choice(
    old: Selection,
    origin: Origin,
    chosen: &[Choice],
    is_installed: impl Fn(&str) -> bool,
) -> Selection {
    let mut skills = chosen.to_vec();
    for old in old.skills {
        match skills[..chosen.len()].iter_mut().find(|new| new.name == old.name) {
            Some(new) => new.unknown_fields = old.unknown_fields,
            None if !is_installed(&old.name) => skills.push(old),
            None => {}
        }
    }
    Selection { origin, skills, awaits_choice: false, inherited: false, ..old }
}

/// What `reset --all` leaves of a selection: only the edits that have landed since `before`.
pub fn emptied(mut selection: Selection, before: &Edits) -> Selection {
    selection.skills.clear();
    selection.edits.added.retain(|name| !before.added.contains(name));
    selection.edits.removed.retain(|name| !before.removed.contains(name));
    selection
}

/// The selection that an edit changes. Where there is none, the edit begins one that a choice will fill.
pub fn to_edit(saved: Option<Selection>) -> Selection {
    match saved {
        None => Selection { awaits_choice: true, ..Selection::default() },
        // An inherited choice is as provisional as the local ranker's, and version 2 has one word for that.
        Some(old) if old.inherited && old.origin == Origin::Llm => {
            Selection { origin: Origin::Local, inherited: false, ..old }
        }
        Some(saved) => Selection { inherited: false, ..saved },
    }
}

/// Keeps as private edits those of `lost` that the selection which replaced it lacks.
pub fn rescue(private: &mut Edits, lost: &Edits, replacement: &Edits) {
    let undecided = |name: &String| !private.mention(name);
    let added: Vec<String> = (&lost.added - &replacement.added).into_iter().filter(undecided).collect();
    let removed: Vec<String> = (&lost.removed - &replacement.removed).into_iter().filter(undecided).collect();
    private.added.extend(added);
    private.removed.extend(removed);
}

/// How far a selection has come towards a model's choice.
fn progress(selection: &Selection) -> u8 {
    match selection.origin {
        Origin::Manual if selection.awaits_choice => 0,
        Origin::Failed => 1,
        Origin::Local => 2,
        Origin::Manual => 3,
        Origin::Llm => 4,
    }
}

fn has_choice(skills: &[Choice], name: &str) -> bool {
    skills.iter().any(|choice| choice.name == name)
}
