//! The coding agents that skillsift serves. Each has a folder here and a line in `ALL`.

pub mod agent;
pub mod pi;

use agent::Agent;

pub static ALL: [&dyn Agent; 1] = [&pi::Pi];

pub fn named(id: &str) -> Option<&'static dyn Agent> {
    ALL.into_iter().find(|agent| agent.id() == id)
}
