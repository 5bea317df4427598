//! The model of the Pi session that started this process. Pi makes the call, so no key leaves it.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{MAX_REPLY_BYTES, Model, ModelError, Prompt, Reply};
use crate::error::Error;

/// Pi keeps this many tokens of the window back, and cuts the reply's limit to what is left, down to one token.
const PI_MARGIN: usize = 4_096;
/// What providers call the limit on a reply.
const LIMIT_NAMES: [&str; 4] = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"];

/// Carries one call to Pi, and brings back Pi's assistant message or the text of an exception.
pub trait Channel: Send + Sync {
    fn call_model(self: Arc<Self>, params: Value) -> BoxFuture<'static, Result<Value, String>>;
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActiveModel {
    pub id: String,
    pub context_window: Option<f64>,
    pub max_tokens: Option<f64>,
}

pub struct Host {
    pub active: ActiveModel,
    pub channel: Arc<dyn Channel>,
}

impl Model for Host {
    fn name(&self) -> String {
        self.active.id.clone()
    }

    fn window(&self) -> Option<usize> {
        // Where the margin leaves too little for any request, Pi cannot use the model for its own work either.
        known(self.active.context_window).map(|all| if all >= PI_MARGIN * 3 / 2 { all - PI_MARGIN } else { all })
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> BoxFuture<'a, Result<Reply, ModelError>> {
        let max_tokens = prompt.max_reply_tokens.min(known(self.active.max_tokens).unwrap_or(usize::MAX));
        Box::pin(async move {
            match self.call(prompt, Some(max_tokens)).await {
                // Pi's own limit is the one that its agent runs with, so the provider takes it.
                Err(ModelError::Final(error)) if LIMIT_NAMES.iter().any(|name| error.cause.contains(name)) => {
                    self.call(prompt, None).await
                }
                settled => settled,
            }
        })
    }
}

impl Host {
    async fn call(&self, prompt: &Prompt, max_tokens: Option<usize>) -> Result<Reply, ModelError> {
        let params = json!({ "system": prompt.system, "user": prompt.user, "maxTokens": max_tokens });
        let message = self.channel.clone().call_model(params).await;
        parse_assistant_message(&message.map_err(|said| ModelError::from_text(&said))?)
    }
}

fn known(tokens: Option<f64>) -> Option<usize> {
    tokens.filter(|tokens| *tokens >= 1.0).map(|tokens| tokens as usize)
}

/// Pi's failed calls are messages too.
pub(super) fn parse_assistant_message(message: &Value) -> Result<Reply, ModelError> {
    if message["stopReason"] == "error" || message["stopReason"] == "aborted" {
        return Err(ModelError::from_text(message["errorMessage"].as_str().unwrap_or("the call was aborted")));
    }
    let parts = message["content"].as_array().into_iter().flatten();
    let text: String = parts.filter_map(|part| part["text"].as_str()).collect();
    if text.len() > MAX_REPLY_BYTES {
        return Err(ModelError::Final(super::oversized_reply()));
    }
    if message["stopReason"].is_null() {
        return Err(ModelError::Final(Error::new("Pi's reply holds no message")));
    }
    let used = |kinds: &[&str]| known(Some(kinds.iter().filter_map(|kind| message["usage"][kind].as_f64()).sum()));
    let (prompt_tokens, reply_tokens) = (used(&["input", "cacheRead", "cacheWrite"]), used(&["output"]));
    Ok(Reply { text, cut_off: message["stopReason"] == "length", prompt_tokens, reply_tokens })
}
