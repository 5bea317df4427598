//! The rules, as pure functions. Nothing here does I/O, knows an agent or writes a sentence.

pub mod budget;
pub mod destination;
pub mod edits;
pub mod habits;
pub mod levels;
pub mod merge;
pub mod names;
pub mod opt_outs;
pub mod patterns;
pub mod pool;
pub mod search_and_hints;
pub mod section;
pub mod verdict;
pub mod when_to_choose;
