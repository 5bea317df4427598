//! Reads a chat completion leniently, since the library's type needs fields that many servers leave out.

use serde_json::{Value, json};

use super::call::Reply;
use super::error::ModelError;
use super::transport::HttpRefusal;
use crate::error::Error;

/// Only `choices` has to be there.
pub fn parse_completion(completion: &Value) -> Result<Reply, ModelError> {
    let no_choices = || ModelError::Final(Error::new("the reply has no choices"));
    let choice = completion["choices"].get(0).ok_or_else(no_choices)?;
    let text = match &choice["message"]["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let used = |kind: &str| completion["usage"][kind].as_u64().map(|tokens| tokens as usize);
    let cut_off = choice["finish_reason"] == "length";
    Ok(Reply { text, cut_off, prompt_tokens: used("prompt_tokens"), reply_tokens: used("completion_tokens") })
}

/// Gateways answer 200 and put the real status in the body.
pub fn embedded_refusal(completion: &Value) -> Option<HttpRefusal> {
    let says_something = |error: &&Value| {
        error.as_object().is_some_and(|fields| !fields.is_empty())
            || error.as_str().is_some_and(|text| !text.is_empty())
    };
    let error = [&completion["error"], &completion["choices"][0]["error"]].into_iter().find(says_something)?;
    let status = error["code"].to_string().trim_matches('"').parse().unwrap_or(400);
    Some(HttpRefusal { status, body: json!({ "error": error }).to_string(), retry_after: None })
}
