//! The real binary, run as people run it. One test binary, because each costs a link.

#[path = "../support/mod.rs"]
mod support;

mod bridge;
mod cache;
mod choosing;
mod concurrency;
mod editing;
mod explaining;
mod git;
mod habits;
mod interface;
mod limits;
mod listing;
mod merging;
mod model_servers;
mod models;
mod names;
mod own_skills;
mod packs;
#[cfg(unix)]
mod pi_command;
mod privacy;
mod roots;
mod selection_file;
mod serve;
mod sessions;
mod settings;
mod setup;
mod skill_files;
mod snapshots;
mod system;
mod upgrade;
mod version1;
