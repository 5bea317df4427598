//! What the tests of the real binary share: a private home and project, and a scripted model on loopback.

// Each test binary uses a different part.
#![allow(dead_code, unused_imports)]

mod sandbox;
mod server;

pub use sandbox::{BINARY, Run, Sandbox, names, write};
pub use server::{Request, Response, Server};

pub fn count_tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().count_ordinary(text)
}
