//! What the tests of the real binary share: a private home and project, and a scripted model on loopback.

// Each test binary uses a different part.
#![allow(dead_code, unused_imports)]

mod git;
mod pi_client;
mod sandbox;
mod server;
mod waiting;

pub use sandbox::{BINARY, Run, Sandbox, names, with_slashes, write};
pub use server::{Request, Response, Server};
pub use waiting::{PATIENCE, eventually};

pub fn count_tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().count_ordinary(text)
}
