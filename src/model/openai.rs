//! Any server that speaks OpenAI's chat completions.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use http::header::{AUTHORIZATION, HeaderValue, RETRY_AFTER};
use serde_json::{Value, json};

use super::call::{Answer, MAX_REPLY_BYTES, Model, Prompt, Reply, oversized_reply};
use super::error::ModelError;
use super::key;
use crate::error::{Error, Result};

/// Parameters that some servers refuse, each with the words of such a refusal.
const OPTIONAL: [(&str, &[&str]); 4] = [
    ("max_tokens", &["max_tokens"]),
    ("max_completion_tokens", &["max_completion_tokens"]),
    ("temperature", &["temperature"]),
    ("response_format", &["response_format", "schema", "grammar", "structured output", "json mode"]),
];

pub struct OpenAi {
    client: Client<OpenAIConfig>,
    model: String,
    key: String,
    /// The server's scheme, host and port: all of its address that is safe to show.
    origin: String,
    refused: Mutex<BTreeSet<&'static str>>,
}

/// A reply as it came. The library's own errors would lose the status of bodies that it cannot parse.
#[derive(Debug)]
struct Refusal {
    status: u16,
    body: String,
    retry_after: Option<Duration>,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "status {}", self.status)
    }
}

impl std::error::Error for Refusal {}

impl OpenAi {
    /// An empty `key` sends no authorisation.
    pub fn new(base_url: &str, key: &str, model: &str) -> Result<Self> {
        let base_url = base_url.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let url = reqwest::Url::parse(base_url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or_else(|| {
            Error::new("The base URL is not an HTTP address").next("Write it like http://localhost:8080/v1.")
        })?;
        let key = header_text("OPENAI_API_KEY", key)?;
        // The library would read these two by itself, and panic on a pasted line break.
        let from_env = |name| header_text(name, &std::env::var(name).unwrap_or_default());
        let config = OpenAIConfig::new().with_api_base(base_url).with_api_key(&key);
        let config = config.with_org_id(from_env("OPENAI_ORG_ID")?).with_project_id(from_env("OPENAI_PROJECT_ID")?);
        // A redirect would send the project's summary to a server that nobody named.
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        // Plain HTTP needs no certificates, and loading them fails on a machine that has none.
        let http = if url.scheme() == "http" { http.tls_certs_only([]) } else { http };
        let http = http.build().map_err(|cause| Error::new(format!("HTTP is unavailable: {}", root_cause(&cause))))?;
        let client = Client::build(http.clone(), config)
            .with_http_service(tower::service_fn(move |request| exchange(http.clone(), request)));
        let origin = url.origin().ascii_serialization();
        Ok(Self { client, model: model.to_owned(), key, origin, refused: Mutex::default() })
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let refused = self.refused.lock().expect("no holder panics");
        let limit = if refused.contains("max_tokens") { "max_completion_tokens" } else { "max_tokens" };
        let mut body = json!({ "model": self.model, "messages": prompt.messages() });
        let format = json!({ "type": "json_schema", "json_schema": { "name": "answer", "schema": prompt.schema } });
        let optional =
            [(limit, json!(prompt.max_reply_tokens)), ("temperature", json!(0)), ("response_format", format)];
        for (name, value) in optional.into_iter().filter(|(name, _)| !refused.contains(name)) {
            body[name] = value;
        }
        body
    }

    async fn ask(&self, prompt: &Prompt) -> std::result::Result<Reply, ModelError> {
        loop {
            let body = self.body(prompt);
            let refusal = match self.client.chat().create_byot::<_, Value>(&body).await {
                Ok(completion) => match embedded_refusal(&completion) {
                    Some(refusal) => refusal,
                    None => {
                        let mask = |reply: Reply| Reply { text: key::mask_reply(&reply.text, &self.key), ..reply };
                        return parse_completion(&completion).map(mask);
                    }
                },
                Err(OpenAIError::Boxed(error)) if error.is::<Refusal>() => *error.downcast().expect("just checked"),
                Err(error) => return Err(ModelError::Final(self.unreachable(&error))),
            };
            // Writing JSON afresh undoes escapes that would hide the key.
            let said = serde_json::from_str(&refusal.body).map_or(refusal.body, |body: Value| body.to_string());
            let said = key::mask_refusal(&said, &self.key);
            let failure = ModelError::from_server(Some(refusal.status), &said, refusal.retry_after);
            let blamed = OPTIONAL.iter().find(|(name, words)| {
                body.get(name).is_some() && words.iter().any(|word| said.to_lowercase().contains(word))
            });
            match (blamed, &failure) {
                (Some((name, _)), ModelError::Final(_) | ModelError::Busy { .. })
                    if matches!(refusal.status, 400 | 422 | 500 | 501) =>
                {
                    self.refused.lock().expect("no holder panics").insert(name);
                }
                _ => return Err(failure),
            }
        }
    }

    fn unreachable(&self, error: &OpenAIError) -> Error {
        let cause = match error {
            OpenAIError::JSONDeserialize(..) => format!("{} did not answer with JSON", self.origin),
            OpenAIError::Reqwest(error) => format!("{} could not be reached: {}", self.origin, root_cause(error)),
            other => format!("{}: {other}", self.origin),
        };
        Error::new(cause).next("Check the base URL, and that the server is running.")
    }
}

impl Model for OpenAi {
    fn name(&self) -> String {
        self.model.clone()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        Box::pin(self.ask(prompt))
    }
}

fn header_text(variable: &str, value: &str) -> Result<String> {
    let fault = |_| Error::new(format!("{variable} holds a control character")).next("Set it again, on one line.");
    HeaderValue::from_str(value.trim()).map(|_| value.trim().to_owned()).map_err(fault)
}

/// Reads a chat completion leniently: only `choices` has to be there.
pub fn parse_completion(completion: &Value) -> std::result::Result<Reply, ModelError> {
    let choice =
        completion["choices"].get(0).ok_or_else(|| ModelError::Final(Error::new("the reply has no choices")))?;
    let text = match &choice["message"]["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let used = |kind: &str| completion["usage"][kind].as_u64().map(|tokens| tokens as usize);
    let cut_off = choice["finish_reason"] == "length";
    Ok(Reply { text, cut_off, prompt_tokens: used("prompt_tokens"), reply_tokens: used("completion_tokens") })
}

/// Gateways answer 200 and put the real status in the body.
fn embedded_refusal(completion: &Value) -> Option<Refusal> {
    let says_something = |error: &&Value| {
        error.as_object().is_some_and(|fields| !fields.is_empty())
            || error.as_str().is_some_and(|text| !text.is_empty())
    };
    let error = [&completion["error"], &completion["choices"][0]["error"]].into_iter().find(says_something)?;
    let status = error["code"].to_string().trim_matches('"').parse().unwrap_or(400);
    Some(Refusal { status, body: json!({ "error": error }).to_string(), retry_after: None })
}

/// Replaces the library's transport, which retries without a bound and reads replies of any size.
async fn exchange(
    http: reqwest::Client,
    request: HttpRequestFactory,
) -> std::result::Result<reqwest::Response, OpenAIError> {
    let mut request = request.build().await?;
    if request.headers().get(AUTHORIZATION).is_some_and(|value| value.as_bytes().trim_ascii() == b"Bearer") {
        request.headers_mut().remove(AUTHORIZATION);
    }
    let mut response = http.execute(request).await?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(OpenAIError::Boxed(oversized_reply().into()));
        }
    }
    if response.status().is_success() {
        return Ok(http::Response::new(body).into());
    }
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let (status, body) = (response.status().as_u16(), crate::files::decode(&body));
    Err(OpenAIError::Boxed(Box::new(Refusal { status, body, retry_after: seconds.map(Duration::from_secs) })))
}

/// The outer errors repeat the address, which may hold credentials.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(error.source(), |error| error.source()).last().map_or("no reply".into(), ToString::to_string)
}
