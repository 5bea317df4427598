//! Serves the agents that start a process for each event. The session's memory is in a file between them.

pub mod adapter;
pub mod events;
mod replay;
pub mod serve;
mod wire;
