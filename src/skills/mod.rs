//! Finds and reads skills. Knows nothing of projects' contents or of models.

mod skill;

pub use skill::{Scope, Skill, Source};
