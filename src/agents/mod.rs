//! The coding agents that skillsift serves. Each has a folder here and a line in `ALL`.

pub mod agent;
pub mod bridge;
pub mod claude;
pub mod codex;
pub mod mcp;
pub mod opencode;
pub mod pi;
pub mod pocket;
pub mod setup;
mod transcripts;
pub mod xml_list;

use agent::Agent;

use crate::places::Places;

pub static ALL: [&dyn Agent; 5] = [&pi::Pi, &claude::ClaudeCode, &codex::Codex, &opencode::OpenCode, &pocket::Pocket];

pub fn named(id: &str) -> Option<&'static dyn Agent> {
    ALL.into_iter().find(|agent| agent.id() == id)
}

/// The first agent that skillsift is set up in, else Pi.
pub fn default(places: &Places) -> &'static dyn Agent {
    let set_up = |agent: &&dyn Agent| agent.installer().is_set_up(places);
    // Pi is the answer either way unless another is set up, and asking about Pi takes the longest.
    ALL[1..].iter().copied().find(set_up).filter(|_| !set_up(&ALL[0])).unwrap_or(ALL[0])
}
