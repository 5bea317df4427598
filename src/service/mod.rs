//! The use cases, shared by the CLI and the extension's server. Prints nothing.

mod choose;
mod doctor;
mod draft;
mod edit;
mod explain;
mod search;
mod skill_paths;
mod update;
mod workspace;

pub use choose::{Chooser, Occasion, Outcome};
pub use doctor::{Checkup, Finding, Severity};
pub use draft::{Draft, Row};
pub use edit::{Change, Reach, did_you_mean};
pub use explain::{Explanation, Standing};
pub use search::Bodies;
pub use skill_paths::SkillPaths;
pub use update::Update;
pub use workspace::{Snapshot, Workspace};

/// Hears what a slow use case is doing.
pub type Progress<'a> = &'a dyn Fn(&str);
