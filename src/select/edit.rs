//! A person's corrections, as changes that apply to whatever the files hold by then.

use crate::store::{Selection, Settings};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    Add(String),
    Remove(String),
    /// A name or glob, for every project.
    Pin(String),
    Unpin(String),
    Ban(String),
    ShowWidget(bool),
}

impl Edit {
    pub fn is_for_project(&self) -> bool {
        matches!(self, Self::Add(_) | Self::Remove(_))
    }

    pub fn apply_to_project(&self, selection: &mut Selection) {
        let (name, into, from) = match self {
            Self::Add(name) => (name, &mut selection.added, &mut selection.removed),
            Self::Remove(name) => (name, &mut selection.removed, &mut selection.added),
            _ => return,
        };
        from.remove(name);
        into.insert(name.clone());
    }

    pub fn apply_to_user(&self, settings: &mut Settings) {
        let (pattern, into, from) = match self {
            Self::Pin(pattern) => (pattern, Some(&mut settings.always), &mut settings.never),
            Self::Ban(pattern) => (pattern, Some(&mut settings.never), &mut settings.always),
            Self::Unpin(pattern) => (pattern, None, &mut settings.always),
            Self::ShowWidget(shown) => return settings.widget = *shown,
            Self::Add(_) | Self::Remove(_) => return,
        };
        from.retain(|other| other != pattern);
        if let Some(into) = into.filter(|into| !into.contains(pattern)) {
            into.push(pattern.clone());
        }
    }
}
