//! Requests and recorded answers in the format of OpenAI's Batch API.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Trial, fingerprint, jsonl};
use crate::error::{Error, Result};
use crate::model::{self, ModelError, Reply};
use crate::policy::budget::Chosen;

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
pub struct Answers(BTreeMap<String, Vec<std::result::Result<Reply, ModelError>>>);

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
    pub fn read(file: &Path) -> Result<Self> {
        let mut answers = BTreeMap::<_, Vec<_>>::new();
        for (number, Line { custom_id, response, error }) in jsonl::read(file)? {
            let answer = match (response, error) {
                (_, Some(error)) => Err(ModelError::from_server(None, &json!({ "error": error }).to_string(), None)),
                (Some(Response { status_code: None | Some(200), body }), _) => model::parse_completion(&body),
                (Some(Response { status_code, body }), _) => {
                    Err(ModelError::from_server(status_code, &body.to_string(), None))
                }
                (None, None) => {
                    let fault = jsonl::fault(file, number, "has neither `response` nor `error`");
                    return Err(fault.next("--answers takes a batch's output, not its requests."));
                }
            };
            answers.entry(custom_id).or_default().push(answer);
        }
        Ok(Self(answers))
    }

    /// The last usable answer counts, so a second batch can be appended to the first.
    pub fn choose(&self, trial: &Trial) -> Result<Chosen> {
        let is_for_this_case = |id: &String| id.rsplit_once('-').is_some_and(|(case, _)| case == trial.case.id);
        let read =
            |answer: &std::result::Result<Reply, ModelError>| trial.task.accept(&answer.clone()?).map_err(Error::new);
        match self.0.get(&custom_id(trial)).into_iter().flatten().map(read).max_by_key(Result::is_ok) {
            Some(chosen) => chosen,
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
