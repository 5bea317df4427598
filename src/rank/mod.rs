//! Scores skills against a project or a query. Does no I/O.

mod search;
pub mod terms;

pub use search::{Library, SearchIndex};
