//! Reads and writes the selection file, the user's settings and personal state. Decides nothing.

mod conflict;
pub mod document;
pub mod git_view;
mod identity;
pub mod jsonc;
pub mod lock;
pub mod project;
pub mod selection;
pub mod selection_file;
pub mod sessions;
pub mod settings;
pub mod settings_file;
pub mod state;
pub mod usage;
mod version1;
