//! Scores skills against a project or a query. Does no I/O.

mod fit;
mod search;
pub mod terms;

pub use fit::{ProjectRanking, RankedSkill, is_workflow};
pub use search::{Library, SearchIndex};
