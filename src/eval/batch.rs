//! Requests and recorded answers, in the files of OpenAI's Batch API.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::jsonl;
use crate::error::Result;
use crate::model::{self, ModelError, Prompt, Reply};

/// A request that a batch can answer.
#[derive(Clone)]
pub struct BatchRequest {
    /// What the request is about, and a fingerprint of its messages.
    pub custom_id: String,
    messages: Value,
}

impl BatchRequest {
    pub fn new(subject: &str, prompt: &Prompt) -> Self {
        let messages = prompt.messages();
        Self { custom_id: format!("{subject}-{}", fingerprint(&messages)), messages }
    }

    /// A batch cannot ask again, so the line sets nothing that a model might refuse or run out of.
    pub fn line(&self, model: &str) -> String {
        let body = json!({ "model": model, "messages": self.messages });
        let line =
            json!({ "custom_id": self.custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body });
        format!("{line}\n")
    }
}

/// The output of batches, by `custom_id`.
pub struct RecordedAnswers(BTreeMap<String, Vec<std::result::Result<Reply, ModelError>>>);

#[derive(Deserialize)]
struct AnswerLine {
    custom_id: String,
    /// The short form of `response`, which is only the model's text.
    reply: Option<String>,
    response: Option<BatchResponse>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct BatchResponse {
    status_code: Option<u16>,
    body: Value,
}

impl RecordedAnswers {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut answers = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            for (number, line) in jsonl::read::<AnswerLine>(file)? {
                let answer = line.answer().ok_or_else(|| {
                    jsonl::fault(file, number, "has no `response`, `reply` or `error`")
                        .next("--answers takes a batch's output, not its requests.")
                })?;
                answers.entry(line.custom_id).or_default().push(answer);
            }
        }
        Ok(Self(answers))
    }

    /// The answers to a request, in the order in which they were recorded.
    pub fn to(&self, request: &BatchRequest) -> &[std::result::Result<Reply, ModelError>] {
        self.0.get(&request.custom_id).map_or(&[], Vec::as_slice)
    }

    /// Whether any request about this subject has an answer.
    pub fn has_any_about(&self, subject: &str) -> bool {
        self.0.keys().any(|id| id.rsplit_once('-').is_some_and(|(other, _)| other == subject))
    }
}

impl AnswerLine {
    fn answer(&self) -> Option<std::result::Result<Reply, ModelError>> {
        Some(match (&self.response, &self.error) {
            (_, Some(error)) => Err(ModelError::from_server(None, &json!({ "error": error }).to_string(), None)),
            (Some(BatchResponse { status_code: None | Some(200), body }), _) => model::parse_completion(body),
            (Some(BatchResponse { status_code, body }), _) => {
                Err(ModelError::from_server(*status_code, &body.to_string(), None))
            }
            (None, None) => Ok(Reply { text: self.reply.clone()?, ..Reply::default() }),
        })
    }
}

/// A digest that is short enough for a file name or a `custom_id`, and the same on every machine.
pub fn fingerprint(value: &Value) -> String {
    crate::text::hex(&Sha256::digest(value.to_string())[..10])
}
