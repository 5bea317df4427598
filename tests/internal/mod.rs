//! Tests of the crate's private modules. `src/lib.rs` includes them.

#[path = "../support/mod.rs"]
mod support;

mod engine;
mod pending_edits;
mod policy;
mod project;
mod properties;
