//! Requests and recorded answers in the format of OpenAI's Batch API.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Trial, fingerprint, jsonl};
use crate::error::{Error, Result};
use crate::model::{self, Failure, Reply};
use crate::select::Chosen;

/// One request a line. A batch cannot ask again, so the requests set nothing that a model might refuse or run out of.
pub fn export(trials: &[Trial], model: &str) -> String {
    let line = |trial: &Trial| {
        let body = json!({ "model": model, "messages": trial.prompt.messages() });
        let request =
            json!({ "custom_id": custom_id(trial), "method": "POST", "url": "/v1/chat/completions", "body": body });
        format!("{request}\n")
    };
    trials.iter().map(line).collect()
}

/// A batch's output, by `custom_id`.
pub struct Answers(BTreeMap<String, std::result::Result<Reply, Failure>>);

#[derive(Deserialize)]
struct Line {
    custom_id: String,
    response: Option<Response>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Response {
    status_code: Option<u16>,
    body: Value,
}

impl Answers {
    /// The last answer to a request counts, so a second batch can be appended to the first.
    pub fn read(file: &Path) -> Result<Self> {
        let mut answers = BTreeMap::new();
        for (number, Line { custom_id, response, error }) in jsonl::read(file)? {
            let answer = match (response, error) {
                (_, Some(error)) => Err(Failure::from_server(None, &json!({ "error": error }).to_string(), None)),
                (Some(Response { status_code: None | Some(200), body }), _) => model::parse_completion(&body),
                (Some(Response { status_code, body }), _) => {
                    Err(Failure::from_server(status_code, &body.to_string(), None))
                }
                (None, None) => {
                    let fault = jsonl::fault(file, number, "has neither `response` nor `error`");
                    return Err(fault.next("--answers takes a batch's output, not its requests."));
                }
            };
            if answer.is_ok() || !answers.contains_key(&custom_id) {
                answers.insert(custom_id, answer);
            }
        }
        Ok(Self(answers))
    }

    pub fn choose(&self, trial: &Trial) -> Result<Chosen> {
        let is_for_this_case = |id: &String| id.rsplit_once('-').is_some_and(|(case, _)| case == trial.case.id);
        match self.0.get(&custom_id(trial)) {
            Some(Ok(reply)) => trial.task.accept(reply).map_err(Error::new),
            Some(Err(failure)) => Err(failure.clone().into()),
            None if self.0.keys().any(is_for_this_case) => {
                Err(Error::new("the answer is stale: the request has changed")
                    .next("Use the library and prompt of the export, or export again."))
            }
            None => Err(Error::new("the answer is missing")),
        }
    }
}

fn custom_id(trial: &Trial) -> String {
    format!("{}-{}", trial.case.id, fingerprint(&trial.prompt.messages()))
}
