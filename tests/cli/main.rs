//! The real binary, run as people run it. One test binary, because each costs a link.

// Links, FIFOs, permissions and `ulimit` are used throughout.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod choosing;
mod concurrency;
mod editing;
mod explaining;
mod interface;
mod limits;
mod listing;
mod model_servers;
mod models;
mod pi_command;
mod privacy;
mod roots;
mod selection_file;
mod serve;
mod skill_files;
mod system;
mod version1;
