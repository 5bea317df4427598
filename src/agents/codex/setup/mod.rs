//! Installs skillsift into Codex's settings, and takes it out again.

mod app_server;
mod config_edits;
mod hooks;
pub mod installer;
mod toml_tables;
