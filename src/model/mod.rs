//! Asks a language model for text. Knows nothing of skills.

mod failure;
pub mod host;
mod key;
mod openai;
mod pi_command;

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use serde_json::Value;

pub use failure::Failure;
pub use openai::{OpenAi, parse_completion};
pub use pi_command::PiCommand;

pub const MAX_REPLY_BYTES: usize = 4 << 20;
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(1_200)];
/// Someone is waiting, so a server that asks for more patience than this has failed.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(20);

pub trait Model: Send + Sync {
    /// For people.
    fn name(&self) -> String;

    /// The context window in tokens, where it is known.
    fn window(&self) -> Option<usize> {
        None
    }

    /// Dropping the future abandons the request.
    fn complete<'a>(&'a self, prompt: &'a Prompt) -> BoxFuture<'a, Result<Reply, Failure>>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    pub max_reply_tokens: usize,
    /// A JSON schema for the reply, for back ends that can enforce one.
    pub schema: Value,
}

impl Prompt {
    pub fn messages(&self) -> Value {
        serde_json::json!([{ "role": "system", "content": self.system }, { "role": "user", "content": self.user }])
    }
}

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Reply {
    /// Without any separate reasoning.
    pub text: String,
    /// The model ran out of room.
    pub cut_off: bool,
    /// How much of the prompt the server says it read.
    pub prompt_tokens: Option<usize>,
    /// How much the server says it wrote, reasoning included.
    pub reply_tokens: Option<usize>,
}

/// Tries again, briefly, while the server says that it is busy. A wait past `deadline` would only hide that cause.
pub async fn complete_patiently(model: &dyn Model, prompt: &Prompt, deadline: Instant) -> Result<Reply, Failure> {
    let patience = || MAX_RETRY_DELAY.min(deadline.saturating_duration_since(Instant::now()));
    for delay in RETRY_DELAYS {
        match model.complete(prompt).await {
            Err(Failure::Busy { retry_after, .. }) if retry_after.unwrap_or(delay) <= patience() => {
                tokio::time::sleep(retry_after.unwrap_or(delay)).await;
            }
            settled => return settled,
        }
    }
    model.complete(prompt).await
}

/// Runs `future` on this thread. Each caller of a model has a thread of its own, so slow steps block no one else.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime starts");
    let result = runtime.block_on(future);
    // An abandoned name lookup must not outlast the time limit.
    runtime.shutdown_background();
    result
}

fn oversized_reply() -> crate::error::Error {
    crate::error::Error::new(format!("the reply is larger than the limit of {} MiB", MAX_REPLY_BYTES >> 20))
}
