//! Tests of the crate's private modules. `src/lib.rs` includes them.

#[path = "../support/mod.rs"]
mod support;

mod project;
mod properties;
