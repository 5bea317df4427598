//! The ways a model call fails, told apart by what can be done about them.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::error::Error;
use crate::{redact, text};

const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub enum ModelError {
    /// Worth another try.
    Busy {
        message: String,
        retry_after: Option<Duration>,
    },
    /// Worth a smaller request.
    TooLong {
        message: String,
        window: Option<usize>,
    },
    /// The key or login is not accepted: status 401 or 403, with which the message starts.
    Refused {
        message: String,
    },
    TimedOut(Duration),
    Final(Error),
}

static OVERFLOW: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = r"(?i-u)context[ _](length|size|window)|(prompt|input) is too long|too many (input )?tokens|input token count|`inputs` tokens";
    Regex::new(phrases).expect("a valid pattern")
});

static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = r#"(?i-u)(?:n_ctx"?: ?|context (?:length|size|window) (?:is |of )?(?:only )?\(?|tokens > |allowed \()(\d{3,8})"#;
    Regex::new(phrases).expect("a valid pattern")
});

/// The status opens the text, or stands in brackets or in a JSON body, by provider.
static STATUS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)(?:^\s*|error \(|"code\\?": ?)([45]\d\d)\b"#).expect("a valid pattern"));

impl ModelError {
    /// `said` is the server's own text, which may be anything.
    pub fn from_server(status: Option<u16>, said: &str, retry_after: Option<Duration>) -> Self {
        let detail = readable(said);
        let message = match status {
            Some(status) if !detail.starts_with(&status.to_string()) => format!("{status} {detail}").trim().to_owned(),
            _ => detail,
        };
        match status {
            _ if status == Some(413) || (status != Some(429) && OVERFLOW.is_match(said)) => {
                Self::TooLong { message, window: WINDOW.captures(said).and_then(|found| found[1].parse().ok()) }
            }
            // These two say that the server will never handle such a request.
            Some(501 | 505) => Self::Final(Error::new(message)),
            Some(408 | 429 | 500..) if !said.contains("insufficient_quota") => Self::Busy { message, retry_after },
            Some(401 | 403) => Self::Refused { message },
            Some(300..=399) => {
                Self::Final(Error::new(message).next("Redirects are not followed; give the final address."))
            }
            Some(404) => Self::Final(Error::new(message).next("Check the model's name and address.")),
            _ => Self::Final(Error::new(message)),
        }
    }

    /// For an agent that reports a provider's error as text.
    pub fn from_text(said: &str) -> Self {
        Self::from_server(STATUS.captures(said).and_then(|found| found[1].parse().ok()), said, None)
    }

    /// For a back end that does not know the key, and so cannot take it out of a refusal that repeats it.
    pub fn without_refusal_text(self) -> Self {
        match self {
            Self::Refused { message } => {
                let status: String = message.chars().take_while(char::is_ascii_digit).take(3).collect();
                Self::Refused { message: format!("{status} access was refused").trim_start().to_owned() }
            }
            other => other,
        }
    }

    /// For a back end that has done its own retrying.
    pub fn without_retry(self) -> Self {
        if matches!(self, Self::Busy { .. }) { Self::Final(self.into()) } else { self }
    }
}

impl From<ModelError> for Error {
    fn from(failure: ModelError) -> Self {
        match failure {
            ModelError::Busy { message, retry_after: Some(wait) } if wait.as_secs() > 0 => {
                Error::new(message).next(format!("The server asks to wait {} s.", wait.as_secs()))
            }
            ModelError::Busy { message, .. } => Error::new(message).next("Try again later."),
            ModelError::TooLong { message, .. } => {
                Error::new(message).next("Use a model with a larger context window.")
            }
            ModelError::Refused { message } => Error::new(message).next("Check the model's key or login."),
            ModelError::TimedOut(limit) => Error::new(format!("timed out after {} s", limit.as_secs_f64()))
                .next("Raise timeoutSeconds in skillsift.json, or use a faster model."),
            ModelError::Final(error) => error,
        }
    }
}

/// The message inside a JSON error, else the text itself: short, inert and without secrets.
fn readable(said: &str) -> String {
    let (prefix, json) = said.split_at(said.find('{').unwrap_or(said.len()));
    let body: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
    let inner = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
    let message =
        inner.iter().find_map(|field| field.as_str()).map_or(said.to_owned(), |inner| format!("{prefix}{inner}"));
    text::clip(&text::one_line(&redact::redact(&message)), MAX_MESSAGE_CHARS).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_is_read_from_each_providers_text() {
        for said in ["429 slow down", "Acme API error (429): slow down", r#"{"error":{"code":429,"message":"slow"}}"#] {
            assert!(matches!(ModelError::from_text(said), ModelError::Busy { .. }), "{said}");
        }
        assert!(matches!(ModelError::from_text("5000 credits are needed"), ModelError::Final(_)));
    }

    #[test]
    fn the_window_is_read_from_each_kind_of_server() {
        for said in [
            r#"{"error":{"code":400,"type":"exceed_context_size_error","n_prompt_tokens":5000,"n_ctx":4096}}"#,
            "This model's maximum context length is 4096 tokens. However, you requested 6300 tokens",
            "prompt is too long: 5000 tokens > 4096 maximum",
            "request (5000 tokens) exceeds the available context size (4096 tokens)",
        ] {
            let failure = ModelError::from_server(Some(400), said, None);
            assert!(matches!(failure, ModelError::TooLong { window: Some(4096), .. }), "{failure:?}");
        }
    }
}
