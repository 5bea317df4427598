//! Walks the roots that it is given, and reads their skills. Knows no agent, project or model.

pub mod catalog;
pub mod discovery;
pub mod frontmatter;
mod frontmatter_cache;
mod ignore_rules;
pub mod lint;
pub mod mentions;
pub mod packs;
pub mod paths;
pub mod problem;
pub mod skill;
pub mod walk;

pub use catalog::Catalog;
pub use skill::{Scope, Skill};
