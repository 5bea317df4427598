//! `skillsift eval`, through the real binary.

mod answers;
mod datasets;
mod own_projects;
mod reach;
mod scores;
#[path = "../support/mod.rs"]
mod support;
mod tasks;
mod tiny;
