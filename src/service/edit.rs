//! `add` and `remove`.

use super::{Snapshot, Workspace};
use crate::error::{Error, Result};
use crate::select::{Edit, NamePatterns};
use crate::store::{Method, Selection};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Add,
    Remove,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Project,
    Global,
}

impl Workspace {
    /// Returns the names affected. One wrong name stops the whole edit.
    pub fn edit(&self, change: Change, reach: Reach, patterns: &[String]) -> Result<Vec<String>> {
        let snapshot = self.snapshot()?;
        let (mut affected, mut edits) = (Vec::new(), Vec::new());
        for pattern in patterns {
            let names = self.names_matching(pattern, &snapshot, reach)?;
            match (reach, change) {
                (Reach::Project, Change::Add) => edits.extend(names.iter().cloned().map(Edit::Add)),
                (Reach::Project, Change::Remove) => edits.extend(names.iter().cloned().map(Edit::Remove)),
                // The user's lists keep a glob, so that it covers skills installed later.
                (Reach::Global, Change::Add) => edits.push(Edit::Pin(pattern.clone())),
                (Reach::Global, Change::Remove) => edits.push(Edit::Ban(pattern.clone())),
            }
            affected.extend(names);
        }
        self.apply(&edits)?;
        affected.sort();
        affected.dedup();
        Ok(affected)
    }

    pub(super) fn apply(&self, edits: &[Edit]) -> Result<()> {
        if edits.iter().any(Edit::is_for_project) {
            self.update_selection(|saved| {
                // A manual selection would stand, and never be filled if the choice under way came to nothing.
                let method = || if self.store.is_being_chosen() { Method::Failed } else { Method::Manual };
                let mut selection = saved.unwrap_or_else(|| Selection::empty(method()));
                edits.iter().for_each(|edit| edit.apply_to_project(&mut selection));
                Some(selection)
            })?;
        }
        if !edits.iter().all(Edit::is_for_project) {
            self.settings.update(|settings| edits.iter().for_each(|edit| edit.apply_to_user(settings)))?;
        }
        Ok(())
    }

    /// A name that the files hold can be edited even where it is not installed.
    fn names_matching(&self, pattern: &String, snapshot: &Snapshot, reach: Reach) -> Result<Vec<String>> {
        // A name may look like a glob, and then means only itself.
        if reach == Reach::Project && self.catalog.get(pattern).is_some() {
            return Ok(vec![pattern.clone()]);
        }
        let is_recorded = match reach {
            Reach::Project => {
                snapshot.wanted_names().contains(&**pattern) || snapshot.selection.removed.contains(pattern)
            }
            Reach::Global => snapshot.settings.always.contains(pattern) || snapshot.settings.never.contains(pattern),
        };
        let matcher = NamePatterns::new(std::slice::from_ref(pattern));
        let installed = self.catalog.skills.iter().map(|skill| &skill.name);
        let names: Vec<String> = installed.filter(|name| matcher.longest_match(name).is_some()).cloned().collect();
        match names.is_empty() {
            false => Ok(names),
            true if is_recorded => Ok(vec![pattern.clone()]),
            true if NamePatterns::is_glob(pattern) && reach == Reach::Global => Ok(names),
            true => Err(self.unknown_name(pattern)),
        }
    }

    fn unknown_name(&self, pattern: &str) -> Error {
        let program = self.program;
        if NamePatterns::is_glob(pattern) {
            return Error::new(format!("No skill matches \"{pattern}\""))
                .next(format!("`{program} list --all` shows every name."));
        }
        let error = Error::new(format!("No skill is named \"{}\"", text::clip(pattern, 80)));
        if self.catalog.problems_by_skill().iter().any(|problem| problem.name == pattern) {
            return error.next(format!("`{program} why {pattern}` says what keeps it from loading."));
        }
        let search = || format!("`{program} search WORDS` finds skills by what they do.");
        error.next(self.suggestion(pattern).unwrap_or_else(search))
    }

    pub(super) fn suggestion(&self, typed: &str) -> Option<String> {
        did_you_mean(typed, self.catalog.skills.iter().map(|skill| skill.name.as_str()))
    }
}

pub fn did_you_mean<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    const MAX_SUGGESTIONS: usize = 3;
    let typed = text::clip(typed, 100).to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let typos = (name.len().abs_diff(typed.len()) <= allowed).then(|| strsim::osa_distance(&typed, &name));
        typos.filter(|&typos| typos <= allowed).or((typed.len() > 2 && name.contains(&typed)).then_some(allowed + 1))
    };
    let mut near: Vec<_> = names.filter_map(|name| Some((distance(name)?, name.len(), name))).collect();
    near.sort_unstable();
    let near: Vec<&str> = near.into_iter().take(MAX_SUGGESTIONS).map(|(_, _, name)| name).collect();
    (!near.is_empty()).then(|| format!("Did you mean {}?", near.join(" or ")))
}
