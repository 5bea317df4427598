//! Chooses the agent skills that fit a project, and lists only those.
//!
//! `docs/architecture.md` says what each module does and may not do.

pub mod choose;
pub mod cli;
pub mod commands;
pub mod error;
pub mod eval;
pub mod files;
pub mod model;
pub mod places;
pub mod project;
pub mod rank;
pub mod redact;
pub mod rpc;
pub mod section;
pub mod select;
pub mod service;
pub mod skills;
pub mod store;
pub mod text;
pub mod tokens;
