//! Which file a selection is saved to, and whether Git sees it.
//!
//! In a project the file is `.pi/skills-selection.json`, and in the state folder `projects/ID/skills-selection.json`.

/// Where a selection goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// The project has a selection file, which stays as visible to Git as it is.
    ExistingFile,
    /// A new file in the project, like any other.
    OrdinaryFile,
    /// A new file in the project that Git ignores until `share`. All worktrees use the main worktree's.
    HiddenFile,
    /// The user's state folder. It also takes a new file that the project cannot.
    StateFolder,
}

/// Whether a person's command asks for a new selection file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Creation {
    Asked,
    Unasked,
}

pub fn of(project_has_file: bool, is_trusted: bool, creation: Creation) -> Destination {
    match creation {
        _ if project_has_file => Destination::ExistingFile,
        _ if !is_trusted => Destination::StateFolder,
        Creation::Asked => Destination::OrdinaryFile,
        Creation::Unasked => Destination::HiddenFile,
    }
}
