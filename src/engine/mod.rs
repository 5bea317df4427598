//! The use cases and a live session, as typed results. Nothing here prints or knows an agent.

pub mod choose;
pub mod context;
pub mod doctor;
pub mod edit;
pub mod explain;
pub mod listing;
pub mod new_skills;
pub mod pending_edits;
pub mod reading;
pub mod saved;
pub mod saving;
pub mod search;
pub mod session;
pub mod update;
pub mod usage;
