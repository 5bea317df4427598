//! Reads and writes the selection file, the user's settings and personal state. Decides nothing.

mod document;
mod jsonc;
mod lock;
mod personal;
mod project;
mod selection;
mod settings;
mod version1;

pub use lock::Lock;
pub use personal::{Considered, Personal};
pub use project::{ProjectStore, SELECTION_FILE, Saved};
pub use selection::{Choice, Method, Selection};
pub use settings::{Selector, Settings, SettingsStore};
