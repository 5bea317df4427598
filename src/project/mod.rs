//! Finds a project's root and summarises it. Knows nothing of skills.

mod summary;

pub use summary::{Language, Manifest, Summary};
