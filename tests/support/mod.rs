//! What the tests of the real binary share: a private home and project, and a scripted model on loopback.

// Each test binary uses a different part.
#![allow(dead_code, unused_imports)]

mod sandbox;
mod server;

use std::time::{Duration, Instant};

pub use sandbox::{BINARY, Run, Sandbox, names, write};
pub use server::{Request, Response, Server};

pub fn count_tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().count_ordinary(text)
}

/// How long a test waits for something that must happen. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Tries until `attempt` gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
