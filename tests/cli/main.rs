//! The real binary, run as people run it. One test binary, because each costs a link.

#[path = "../support/mod.rs"]
mod support;

mod choosing;
