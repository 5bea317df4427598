//! Scores skills against a project or a query. Does no I/O.

mod fit;
mod relevance;
mod search;
mod stack;
mod subject;
pub mod terms;

pub use fit::spellings::is_technology;
pub use fit::{ProjectRanking, RankedSkill, is_workflow};
pub use relevance::{Relevance, relevance};
pub use search::{SearchIndex, SkillBodies};
pub use stack::Stack;
