//! Any server that speaks OpenAI's chat completions.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::traits::RequestOptionsBuilder;
use reqwest::Url;
use reqwest::header::HeaderValue;
use serde_json::Value;

use super::call::{Answer, Model, Prompt, Reply};
use super::completion::{embedded_refusal, parse_completion};
use super::error::ModelError;
use super::key;
use super::parameters::Parameters;
use super::transport::{self, HttpRefusal};
use crate::error::Error;

pub struct OpenAi {
    client: Client<OpenAIConfig>,
    model: String,
    key: String,
    /// The server's scheme, host and port: all of its address that is safe to show.
    origin: String,
    /// The base URL's query, which goes after the path of each request.
    query: Vec<(String, String)>,
    /// The parameters with which the server last answered.
    parameters: Mutex<Parameters>,
    /// Whether the last call ended in `ModelError::Busy`.
    was_busy: AtomicBool,
}

impl OpenAi {
    /// An empty `key` sends no authorisation.
    pub fn new(base_url: &str, key: &str, model: &str) -> Result<Self, Error> {
        let url = Url::parse(base_url.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let mut url = url.ok_or_else(|| {
            Error::new("The base URL is not an HTTP address").next("Write it like http://localhost:8080/v1.")
        })?;
        let query = url.query_pairs().into_owned().collect();
        url.set_query(None);
        url.set_fragment(None);
        let base = url.as_str().trim_end_matches('/').trim_end_matches("/chat/completions");
        let key = header_text("OPENAI_API_KEY", key)?;
        // The library would read these two by itself, and panic on a pasted line break.
        let from_env = |name| header_text(name, &std::env::var(name).unwrap_or_default());
        let config = OpenAIConfig::new().with_api_base(base).with_api_key(&key);
        let config = config.with_org_id(from_env("OPENAI_ORG_ID")?).with_project_id(from_env("OPENAI_PROJECT_ID")?);
        Ok(Self {
            client: transport::client(&url, config)?,
            model: model.to_owned(),
            key,
            origin: url.origin().ascii_serialization(),
            query,
            parameters: Mutex::default(),
            was_busy: AtomicBool::new(false),
        })
    }

    /// Asks again with fewer parameters while that may help.
    async fn ask(&self, prompt: &Prompt, was_busy: bool) -> Result<Reply, ModelError> {
        let mut parameters = self.parameters.lock().expect("no holder panics").clone();
        let reply = loop {
            let refusal = match self.send(&parameters, prompt).await {
                Ok(completion) => match embedded_refusal(&completion) {
                    Some(refusal) => refusal,
                    None => break parse_completion(&completion)?,
                },
                Err(OpenAIError::Boxed(error)) if error.is::<HttpRefusal>() => *error.downcast().expect("just checked"),
                Err(error) => return Err(self.unanswered(&error, was_busy)),
            };
            // Writing JSON afresh undoes escapes that would hide the key.
            let said = serde_json::from_str(&refusal.body).map_or(refusal.body, |body: Value| body.to_string());
            let said = key::mask_refusal(&said, &self.key);
            let error = ModelError::from_server(Some(refusal.status), &said, refusal.retry_after);
            let may_be_a_parameter =
                matches!(refusal.status, 400 | 422 | 500 | 501) && !matches!(error, ModelError::TooLong { .. });
            // One 500 is more likely a passing fault than a server that the schema breaks.
            if !(may_be_a_parameter && parameters.yield_to(&said, refusal.status != 500 || was_busy)) {
                return Err(error);
            }
        };
        // A schema can keep a model from closing its thinking, and the server then files the answer as reasoning.
        if reply.text.trim().is_empty() && !reply.cut_off {
            parameters.leave_out_schema();
        }
        *self.parameters.lock().expect("no holder panics") = parameters;
        Ok(Reply { text: key::mask_reply(&reply.text, &self.key), ..reply })
    }

    async fn send(&self, parameters: &Parameters, prompt: &Prompt) -> Result<Value, OpenAIError> {
        self.client.chat().query(&self.query)?.create_byot(parameters.request(&self.model, prompt)).await
    }

    /// A server that cannot be reached has a wrong address, unless it was there a moment ago and may be restarting.
    fn unanswered(&self, error: &OpenAIError, was_busy: bool) -> ModelError {
        let (is_passing, what) = match error {
            OpenAIError::JSONDeserialize(cause, _) if cause.is_eof() => (true, "ended its reply early".to_owned()),
            OpenAIError::JSONDeserialize(..) => (false, "did not answer with JSON".to_owned()),
            OpenAIError::Reqwest(cause) if transport::was_dropped(cause) => {
                (true, format!("dropped the connection: {}", transport::root_cause(cause)))
            }
            OpenAIError::Reqwest(cause) => {
                (was_busy, format!("could not be reached: {}", transport::root_cause(cause)))
            }
            other => (false, format!("failed: {other}")),
        };
        let message = format!("{} {what}", self.origin);
        if is_passing {
            return ModelError::Busy { message, retry_after: None };
        }
        ModelError::Final(Error::new(message).next("Check the base URL, and that the server is running."))
    }
}

impl Model for OpenAi {
    fn name(&self) -> String {
        self.model.clone()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        Box::pin(async {
            let answer = self.ask(prompt, self.was_busy.load(Ordering::Relaxed)).await;
            self.was_busy.store(matches!(answer, Err(ModelError::Busy { .. })), Ordering::Relaxed);
            answer
        })
    }
}

fn header_text(variable: &str, value: &str) -> Result<String, Error> {
    let fault = |_| Error::new(format!("{variable} holds a control character")).next("Set it again, on one line.");
    HeaderValue::from_str(value.trim()).map(|_| value.trim().to_owned()).map_err(fault)
}
