//! How OpenAI-compatible servers are reached, and how they differ in the requests that they take.

use std::io::Read;
use std::net::TcpListener;
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::models::{PDF, assert_chooses_pdf, assert_fails, completion, large_library, select};
use crate::support::{Request, Response, Run, Sandbox, Server, count_tokens, write};

fn select_at(sandbox: &Sandbox, base_url: &str) -> Run {
    sandbox.run(&["select", "--json", "--model", "scripted", "--base-url", base_url])
}

fn has_schema(request: &Request) -> bool {
    request.body.get("response_format").is_some()
}

fn schemas_sent(requests: &[Request]) -> Vec<bool> {
    requests.iter().map(has_schema).collect()
}

#[test]
fn a_reply_that_breaks_off_is_asked_for_again() {
    let ok = "HTTP/1.1 200 OK\r\n";
    for text in [
        String::new(),
        format!("{ok}Content-Le"),
        format!("{ok}Content-Length: 500\r\n\r\n{{\"choices\":["),
        format!("{ok}Transfer-Encoding: chunked\r\n\r\nc\r\n{{\"choices\":[\r\n"),
        format!("{ok}Connection: close\r\n\r\n{{\"choices\":["),
        format!("{ok}Content-Length: 0\r\n\r\n"),
    ] {
        let requests = assert_chooses_pdf(Server::scripted([Response::Raw(text), Response::says(PDF)]), 2);
        assert_eq!(requests[0].body, requests[1].body);
    }
}

#[test]
fn a_connection_that_drops_in_the_tls_handshake_is_a_passing_fault() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/v1", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().flatten().for_each(|mut stream| drop(stream.read(&mut [0; 4096]))));
    let (mut sandbox, (_, certificate)) = (Sandbox::with_library(), Server::over_tls(Response::Never));
    sandbox.set_env("SSL_CERT_FILE", write(sandbox.base.join("trusted.pem"), certificate));
    sandbox.settings(json!({ "timeoutSeconds": 6 }));
    select_at(&sandbox, &url).fails(&["dropped the connection", "Try again later"]);
}

#[test]
fn a_rate_limit_of_four_seconds_is_waited_out() {
    let first_request = OnceLock::new();
    let server = Server::new(move |_| {
        let is_limited = first_request.get_or_init(Instant::now).elapsed() < Duration::from_secs(4);
        if is_limited { Response::error(429, "slow down") } else { Response::says(PDF) }
    });
    assert_eq!(select(&Sandbox::with_library(), &server).selected(), ["pdf"]);
}

#[test]
fn a_refused_connection_is_blamed_on_the_address() {
    // The local end of a connection holds its port, but takes no connections.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}/v1", holder.local_addr().unwrap());
    select_at(&Sandbox::with_library(), &url).fails(&["could not be reached", "Check the base URL"]);
}

#[test]
fn a_request_that_is_too_large_is_made_smaller() {
    let server = Server::scripted([Response::status(413, "<html>Entity Too Large</html>"), Response::says(PDF)]);
    assert_eq!(select(&large_library(), &server).selected(), ["pdf"]);
    let sizes: Vec<usize> = server.requests().iter().map(|request| count_tokens(&request.text())).collect();
    assert!(matches!(sizes[..], [first, second] if second < first * 3 / 4), "{sizes:?}");
}

#[test]
fn a_server_that_streams_by_default_is_told_not_to() {
    let server = Server::new(|request| match request.body["stream"].as_bool() {
        Some(false) => Response::says(PDF),
        _ => Response::status(200, "data: {\"choices\":[]}\n\ndata: [DONE]\n\n"),
    });
    assert_chooses_pdf(server, 1);
}

#[test]
fn a_server_that_a_schema_breaks_is_asked_without_one() {
    for (broken, expected) in [
        (Response::status(400, ""), &[true, false][..]),
        (Response::error(422, "Invalid request"), &[true, false]),
        (Response::status(500, ""), &[true, true, false]),
        (completion(json!({ "content": "", "reasoning_content": PDF }), "stop"), &[true, false]),
        (completion(json!({ "content": null, "reasoning": PDF }), "stop"), &[true, false]),
    ] {
        let server = Server::new(move |request| if has_schema(request) { broken.clone() } else { Response::says(PDF) });
        assert_eq!(schemas_sent(&assert_chooses_pdf(server, expected.len())), expected);
    }
    assert_fails(Response::error(400, "no such model"), 2, &["400 no such model"]);
    assert_fails(Response::status(501, "Unsupported method"), 2, &["501 Unsupported method"]);
}

#[test]
fn a_passing_fault_does_not_cost_the_schema() {
    let requests = assert_chooses_pdf(Server::scripted([Response::status(500, ""), Response::says(PDF)]), 2);
    assert_eq!(schemas_sent(&requests), [true, true]);
}

#[test]
fn the_schema_binds_and_keeps_the_rules_of_strict_mode() {
    let requests = assert_chooses_pdf(Server::choosing(&["pdf"]), 1);
    let format = &requests[0].body["response_format"]["json_schema"];
    assert_eq!(format["strict"], true);
    let (answer, entry) = (&format["schema"], &format["schema"]["properties"]["skills"]["items"]);
    for object in [answer, entry] {
        let properties: Value = object["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!((&object["required"], &object["additionalProperties"]), (&properties, &json!(false)));
    }
    assert!(entry["properties"]["name"]["enum"].as_array().unwrap().contains(&json!("pdf")));
}

#[test]
fn the_query_of_the_base_url_follows_the_path() {
    for ending in ["?api-version=1&to=a%2F", "/?api-version=1&to=a%2F#top", "/chat/completions?api-version=1&to=a/"] {
        let server = Server::choosing(&["pdf"]);
        assert_eq!(select_at(&Sandbox::with_library(), &format!("{}{ending}", server.url)).selected(), ["pdf"]);
        assert!(server.requests()[0].head.starts_with("POST /v1/chat/completions?api-version=1&to=a%2F "));
    }
}

#[test]
fn a_model_on_this_machine_is_not_reached_through_a_proxy() {
    let (server, proxy) = (Server::choosing(&["pdf"]), Server::choosing(&["slides"]));
    for url in [server.url.clone(), server.url.replace("127.0.0.1", "localhost")] {
        let mut sandbox = Sandbox::with_library();
        for variable in ["HTTP_PROXY", "ALL_PROXY"] {
            sandbox.set_env(variable, proxy.url.trim_end_matches("/v1"));
        }
        assert_eq!(select_at(&sandbox, &url).selected(), ["pdf"]);
    }
    assert_eq!((server.requests().len(), proxy.requests().len()), (2, 0));
}

/// Only on Linux can a variable name the system's certificates.
#[cfg(target_os = "linux")]
#[test]
fn https_trusts_the_systems_certificates_and_no_others() {
    let (trusted, certificate) = Server::over_tls(Response::says(PDF));
    let (stranger, _) = Server::over_tls(Response::says(PDF));
    let mut sandbox = Sandbox::with_library();
    sandbox.set_env("SSL_CERT_FILE", write(sandbox.base.join("trusted.pem"), certificate));
    select(&sandbox, &stranger).fails(&["could not be reached", "certificate"]);
    assert_eq!(select(&sandbox, &trusted).selected(), ["pdf"]);
    assert_eq!((trusted.requests().len(), stranger.requests().len()), (1, 0));
}
