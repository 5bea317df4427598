//! What async-openai's own transport lacks: a bound on the reply's size, and the status of every refusal.

use std::net::IpAddr;
use std::time::Duration;
use std::{fmt, io, iter};

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, RETRY_AFTER};

use super::call::{MAX_REPLY_BYTES, oversized_reply};
use crate::error::Error;
use crate::files;

/// A reply that says no, as it came. The library's own errors lose the status of bodies that it cannot parse.
#[derive(Debug)]
pub struct HttpRefusal {
    pub status: u16,
    pub body: String,
    pub retry_after: Option<Duration>,
}

impl fmt::Display for HttpRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status {}", self.status)
    }
}

impl std::error::Error for HttpRefusal {}

/// A client for the server at `url`. It never tries again by itself, since the library would wait without a bound.
pub fn client(url: &Url, config: OpenAIConfig) -> Result<Client<OpenAIConfig>, Error> {
    // The only failure is that a provider is installed already.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc is a sixth of a cold build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would send the project's summary to a server that nobody named.
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    // Plain HTTP needs no certificates, and loading them fails on a machine that has none.
    let http = if url.scheme() == "http" { http.tls_certs_only([]) } else { http };
    let http = if is_this_machine(url) { http.no_proxy() } else { http };
    let http = http.build().map_err(|cause| Error::new(format!("HTTP is unavailable: {}", root_cause(&cause))))?;
    let client = Client::build(http.clone(), config);
    Ok(client.with_http_service(tower::service_fn(move |request| exchange(http.clone(), request))))
}

fn is_this_machine(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    match host.trim_matches(['[', ']']).parse().map(|address: IpAddr| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    }
}

async fn exchange(http: reqwest::Client, request: HttpRequestFactory) -> Result<reqwest::Response, OpenAIError> {
    let mut request = request.build().await?;
    // The library sends this header even without a key.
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
    let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let refusal = HttpRefusal { status: response.status().as_u16(), body: files::decode(&body), retry_after };
    Err(OpenAIError::Boxed(Box::new(refusal)))
}

/// Whether a connection was made and then lost, which may happen as early as the TLS handshake.
pub fn was_dropped(error: &reqwest::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let mut kinds = causes(error).filter_map(|cause| cause.downcast_ref().map(io::Error::kind));
    !(error.is_connect() || error.is_builder())
        || kinds.any(|kind| matches!(kind, BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof))
}

/// The innermost cause. The outer ones repeat the address, which may hold credentials.
pub fn root_cause(error: &reqwest::Error) -> String {
    causes(error).last().map_or("no reply".into(), ToString::to_string)
}

type Cause<'a> = &'a (dyn std::error::Error + 'static);

fn causes(error: Cause<'_>) -> impl Iterator<Item = Cause<'_>> {
    // The `source` of an I/O error skips the error that it wraps.
    iter::successors(error.source(), |&cause| match cause.downcast_ref().and_then(io::Error::get_ref) {
        Some(wrapped) => Some(wrapped as Cause),
        None => cause.source(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_this_machine_is_known() {
        let is_here = |host| is_this_machine(&Url::parse(&format!("http://{host}:8080/v1")).unwrap());
        for host in ["LocalHost", "llm.localhost.", "127.0.0.2", "127.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"] {
            assert!(is_here(host), "{host}");
        }
        for host in ["localhost.example", "notlocalhost", "127.0.0.1.example", "192.0.2.1"] {
            assert!(!is_here(host), "{host}");
        }
    }
}
