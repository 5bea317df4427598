//! Finds and reads skills. Knows nothing of projects' contents or of models.

mod cache;
mod catalog;
pub mod frontmatter;
mod host;
mod ignore_rules;
pub mod lint;
mod packages;
mod patterns;
mod pi_settings;
mod problem;
mod roots;
mod skill;
mod walk;

pub use catalog::Catalog;
pub use host::HostSkill;
pub use pi_settings::{PiSettings, Trust};
pub use problem::{Problem, Trouble};
pub use roots::Root;
pub use skill::{Scope, Skill, Source};
