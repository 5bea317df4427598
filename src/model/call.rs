//! One call to a model: what is sent, what comes back, and the trait that every back end implements.

use std::pin::Pin;

use serde_json::Value;

use super::error::ModelError;
use crate::error::Error;

pub const MAX_REPLY_BYTES: usize = 4 << 20;

/// A call in progress.
pub type Answer<'a> = Pin<Box<dyn Future<Output = Result<Reply, ModelError>> + Send + 'a>>;

pub trait Model: Send + Sync {
    /// For people.
    fn name(&self) -> String;

    /// The context window in tokens, where it is known.
    fn window(&self) -> Option<usize> {
        None
    }

    /// Dropping the future abandons the request.
    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a>;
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

/// The error for a reply of more than `MAX_REPLY_BYTES`.
pub fn oversized_reply() -> Error {
    Error::new(format!("the reply is larger than the limit of {} MiB", MAX_REPLY_BYTES >> 20))
}
