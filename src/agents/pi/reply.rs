//! Reads an assistant message of Pi's, which is also how Pi reports a failed call.

use serde_json::Value;

use crate::error::Error;
use crate::model::{MAX_REPLY_BYTES, ModelError, Reply, oversized_reply};

pub fn parse(message: &Value) -> Result<Reply, ModelError> {
    if message["stopReason"] == "error" || message["stopReason"] == "aborted" {
        return Err(failure(message));
    }
    let parts = message["content"].as_array().into_iter().flatten();
    let text: String = parts.filter_map(|part| part["text"].as_str()).collect();
    if text.len() > MAX_REPLY_BYTES {
        return Err(ModelError::Final(oversized_reply()));
    }
    if message["stopReason"].is_null() {
        return Err(ModelError::Final(Error::new("Pi's reply holds no message")));
    }
    let used = |kinds: &[&str]| known(Some(kinds.iter().filter_map(|kind| message["usage"][kind].as_f64()).sum()));
    let (prompt_tokens, reply_tokens) = (used(&["input", "cacheRead", "cacheWrite"]), used(&["output"]));
    Ok(Reply { text, cut_off: message["stopReason"] == "length", prompt_tokens, reply_tokens })
}

/// A count of tokens, unless it is a placeholder.
pub fn known(tokens: Option<f64>) -> Option<usize> {
    tokens.filter(|tokens| *tokens >= 1.0).map(|tokens| tokens as usize)
}

/// The extension adds Pi's own view of the error, which knows every provider's wording and so decides.
fn failure(message: &Value) -> ModelError {
    let error = ModelError::from_text(message["errorMessage"].as_str().unwrap_or("the call was aborted"));
    let cause = || Error::from(error.clone()).cause;
    match (&error, message["isOverflow"].as_bool(), message["isRetryable"].as_bool()) {
        (ModelError::TooLong { .. }, ..) => error,
        (_, Some(true), _) => ModelError::TooLong { message: cause(), window: None },
        (ModelError::Final(_), _, Some(true)) => ModelError::Busy { message: cause(), retry_after: None },
        (_, _, Some(false)) => error.without_retry(),
        _ => error,
    }
}
