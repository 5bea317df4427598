//! Chooses the agent skills that fit a project, and lists only those.
//!
//! The stable interface is the `skillsift` command, with its `--json` output and its files. This library is for a
//! program that wants the same answers without starting a process.
//!
//! ```
//! use skillsift::{Change, EditScope, Engine, Level};
//! # let home = tempfile::tempdir()?;
//! # let (project, skill) = (home.path().join("app"), home.path().join("agent/skills/pdf"));
//! # std::fs::create_dir_all(project.join(".git"))?;
//! # std::fs::create_dir_all(&skill)?;
//! # std::fs::write(skill.join("SKILL.md"), "---\nname: pdf\ndescription: Fill in PDF forms.\n---\n")?;
//! # // SAFETY: the example has no other thread yet.
//! # unsafe {
//! #     ["CLAUDE_CONFIG_DIR", "PI_SKILL_PATHS", "SKILLSIFT_OFF", "XDG_STATE_HOME"].map(|it| std::env::remove_var(it));
//! #     std::env::set_var("HOME", home.path());
//! #     std::env::set_var("PI_CODING_AGENT_DIR", home.path().join("agent"));
//! # }
//!
//! let engine = Engine::open("pi", &project)?;
//! assert_eq!(engine.levels()?[0].1, Level::Named);
//!
//! engine.edit(Change::Add, EditScope::Private, &["pdf".into()])?;
//! assert!(engine.section()?.contains("Fill in PDF forms."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/architecture.md` says what each module does and may not do.

mod agents;
mod api;
mod cache;
mod choose;
mod cli;
mod clock;
mod commands;
mod engine;
mod error;
mod eval;
mod files;
mod model;
mod places;
mod policy;
mod present;
mod project;
mod rank;
mod redact;
mod skills;
mod store;
mod text;
mod tokens;

pub use cli::main as run_command_line;
pub use engine::context::Engine;
pub use error::{Error, Result};
pub use model::{Answer, Model, ModelError, Prompt, Reply};
pub use policy::edits::{Change, EditScope};
pub use policy::verdict::Level;
pub use skills::Skill;

// The tests of private modules live with the other tests.
#[cfg(test)]
#[path = "../tests/internal/mod.rs"]
mod tests;
