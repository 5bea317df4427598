//! The pure rules, as tables.

mod budget;
mod destination;
mod edits;
mod habits;
mod levels;
mod merge;
mod names;
mod opt_outs;
mod patterns;
mod values;
mod when_to_choose;
