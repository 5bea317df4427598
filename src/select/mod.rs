//! Builds the request, reads the answer, and applies the rules and the budget. Touches no file.

mod budget;
mod edit;
mod rules;
mod task;

pub use budget::{Budget, Chosen};
pub use edit::Edit;
pub use rules::{NamePatterns, Rules, Verdict};
pub use task::{Pool, Task};
