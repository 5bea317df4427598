//! What OpenAI-compatible servers and their models really reply.

use serde_json::{Value, json};

use crate::support::{Request, Response, Run, Sandbox, Server, count_tokens};

pub const PDF: &str = r#"{"skills":[{"name":"pdf","why":"Forms {and} more"}]}"#;
const SLIDES: &str = r#"{"skills":[{"name":"slides"}]}"#;

pub fn completion(message: Value, finish_reason: &str) -> Response {
    Response::status(200, json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] }))
}

pub fn select(sandbox: &Sandbox, server: &Server) -> Run {
    sandbox.run_with(server, &["select", "--json"])
}

#[track_caller]
pub fn assert_chooses_pdf(server: Server, requests: usize) -> Vec<Request> {
    assert_eq!(select(&Sandbox::with_library(), &server).selected(), ["pdf"]);
    assert_eq!(server.requests().len(), requests);
    server.requests()
}

#[track_caller]
pub fn assert_fails(response: Response, requests: usize, words: &[&str]) -> Vec<Request> {
    let (sandbox, server) = (Sandbox::with_library(), Server::scripted([response]));
    select(&sandbox, &server).fails(words);
    assert_eq!(sandbox.selection()["selectionMethod"], "failed");
    assert_eq!(server.requests().len(), requests);
    server.requests()
}

#[test]
fn the_answer_is_found_among_prose_fences_and_braces() {
    for reply in [
        format!("Sure {{here}}:\n```json\n{PDF}\n```\nOr {SLIDES}, or }}{{."),
        format!(r#"You want {{"skills":[{{"name":"…"}}]}}, not {{"skills":[]}}. {} So: {PDF}"#, "{x} ".repeat(300)),
        format!(r#"{{"answer": {PDF}}}"#),
        format!("Draft: {SLIDES} No, slides do not fit. Final answer: {PDF}"),
        format!("{PDF}\nI left out:\n```json\n{SLIDES}\n```"),
        r#"{"skills":[{"name":"pdf","why":"strips </think> tags"}]}"#.to_owned(),
        r#"{"skills":[" PDF ", "pdf", "invented", 7, null]}"#.to_owned(),
    ] {
        assert_chooses_pdf(Server::scripted([Response::says(&reply)]), 1);
    }
}

#[test]
fn an_empty_answer_may_follow_a_quotation_of_the_format() {
    let (sandbox, reply) = (Sandbox::with_library(), r#"As {"skills": [...]} allows, nothing fits: {"skills":[]}"#);
    sandbox.run_with(&Server::scripted([Response::says(reply)]), &["select"]).ok();
    assert_eq!((&sandbox.selection()["selectionMethod"], sandbox.listed().len()), (&json!("llm"), 0));
}

#[test]
fn thinking_is_not_the_answer() {
    let parts = json!([{ "type": "thinking", "thinking": SLIDES }, { "type": "text", "text": PDF }]);
    for message in [
        json!({ "content": format!("<think>{SLIDES}</think>\n{PDF}") }),
        json!({ "content": format!("{SLIDES}</think>{PDF}") }),
        json!({ "content": format!("{PDF}<think>{SLIDES}</think>") }),
        json!({ "content": format!("<seed:think>```\n{SLIDES}\n```</seed:think>{PDF}") }),
        json!({ "content": format!("◁think▷```\n{SLIDES}\n```◁/think▷{PDF}") }),
        json!({ "content": format!("<|START_THINKING|>```\n{SLIDES}\n```<|END_THINKING|>{PDF}") }),
        json!({ "content": format!("[THINK]{SLIDES}[/THINK]{PDF}") }),
        json!({ "content": format!("<|channel|>analysis<|message|>{SLIDES}<|channel|>final<|message|>{PDF}") }),
        json!({ "content": parts, "reasoning_content": SLIDES }),
    ] {
        assert_chooses_pdf(Server::scripted([completion(message, "stop")]), 1);
    }
}

#[test]
fn a_reply_that_is_no_answer_is_asked_for_again_with_more_room_and_then_fails() {
    for (response, cause) in [
        (completion(json!({ "content": "", "reasoning": PDF }), "length"), "cut off"),
        (completion(json!({ "content": null, "reasoning": PDF }), "stop"), "empty"),
        (Response::says(&PDF[..PDF.len() - 2]), "not the JSON"),
        (Response::says(&format!("<think>{PDF}")), "not the JSON"),
        (Response::says(&format!("Well.\n<think>maybe {PDF}")), "not the JSON"),
        (Response::says(&format!(r#"Not {{"skills":[]}}, but {}"#, &PDF[..PDF.len() - 2])), "not the JSON"),
        (Response::chooses(&["invented"]), "no installed skill"),
        (Response::says(r#"{"skills":["invented"]}, or {"skills":[]} if none"#), "no installed skill"),
    ] {
        let requests = assert_fails(response, 2, &[cause]);
        assert!(requests[1].body["max_tokens"].as_u64() > requests[0].body["max_tokens"].as_u64());
    }
    assert_chooses_pdf(Server::scripted([Response::says("Let me see."), Response::says(PDF)]), 2);
}

#[test]
fn a_refused_parameter_is_left_out() {
    for (refused, status) in [
        (&["max_tokens"][..], 400),
        (&["temperature"], 422),
        (&["response_format"], 500),
        (&["max_tokens", "max_completion_tokens", "temperature", "response_format"], 400),
    ] {
        let server = Server::new(move |request| match refused.iter().find(|name| request.body.get(name).is_some()) {
            Some(name) => Response::error(status, &format!("Unsupported parameter: '{name}'")),
            None => Response::says(PDF),
        });
        assert_chooses_pdf(server, refused.len() + 1);
    }
    assert_fails(Response::error(400, "temperature is wrong"), 2, &["400 temperature is wrong"]);
}

#[test]
fn a_placeholder_key_does_not_garble_a_refusal() {
    let mut sandbox = Sandbox::with_library();
    sandbox.set_env("OPENAI_API_KEY", "x");
    let server = Server::scripted([Response::error(400, "max_tokens is not supported"), Response::says(PDF)]);
    assert_eq!(select(&sandbox, &server).selected(), ["pdf"]);
}

#[test]
fn an_error_inside_a_200_is_treated_as_its_status() {
    let inside = |code: Value| Response::status(200, json!({ "error": { "code": code, "message": "busy" } }));
    assert_chooses_pdf(Server::scripted([inside(json!(429)), Response::says(PDF)]), 2);
    assert_fails(inside(json!("401")), 1, &["401 busy", "key"]);
}

#[test]
fn odd_fields_beside_the_answer_do_no_harm() {
    for (key, value) in [
        ("usage", json!({ "prompt_tokens": u64::MAX })),
        ("usage", json!({ "prompt_tokens": 0 })),
        ("error", json!({})),
    ] {
        let body = json!({ "choices": [{ "message": { "content": PDF } }], key: value });
        assert_chooses_pdf(Server::scripted([Response::status(200, body)]), 1);
    }
}

#[test]
fn a_busy_server_gets_a_few_tries_unless_it_asks_for_a_long_wait() {
    let (sandbox, down) = (Sandbox::with_library(), Response::status(503, "Down\u{1b}[2J").header("Retry-After", "0"));
    // The waits are 0.5 s and 1.5 s, and the next one would pass the time limit.
    sandbox.settings(json!({ "timeoutSeconds": 6 }));
    let server = Server::scripted([down]);
    select(&sandbox, &server).fails(&["503 Down[2J"]);
    assert_eq!((&sandbox.selection()["selectionMethod"], server.requests().len()), (&json!("failed"), 3));
    assert_fails(Response::error(429, "slow down").header("Retry-After", "3600"), 1, &["429 slow down", "3600 s"]);
    assert_fails(Response::error(429, "insufficient_quota"), 1, &["429"]);
}

#[test]
fn a_wait_beyond_the_time_limit_does_not_hide_the_cause() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "timeoutSeconds": 15 }));
    let server = Server::scripted([Response::error(429, "slow down").header("Retry-After", "19")]);
    select(&sandbox, &server).fails(&["429 slow down"]);
}

#[test]
fn a_reply_that_never_comes_fails_at_the_time_limit() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "timeoutSeconds": 1 }));
    select(&sandbox, &Server::scripted([Response::Never])).fails(&["timed out after 1 s", "timeoutSeconds"]);
    assert_eq!(sandbox.selection()["selectionMethod"], "failed");
    sandbox.settings(json!({}));
    assert_eq!(select(&sandbox, &Server::choosing(&["pdf"])).selected(), ["pdf"], "a command does not wait an hour");
}

#[test]
fn a_wrong_server_or_address_is_named_as_such() {
    assert_fails(Response::status(200, "<html>Welcome</html>"), 1, &["did not answer with JSON", "base URL"]);
    assert_fails(Response::status(200, "{}"), 1, &["no choices"]);
    assert_fails(Response::status(404, ""), 1, &["404", "name and address"]);
    let sandbox = Sandbox::with_library();
    sandbox.run(&["select", "--model", "m", "--base-url", "localhost/v1"]).fails(&["not an HTTP address"]);
}

#[test]
fn the_address_and_key_come_from_the_environment() {
    let (mut sandbox, server) = (Sandbox::with_library(), Server::choosing(&["pdf"]));
    sandbox.set_env("OPENAI_BASE_URL", format!("{}/", server.url));
    sandbox.run(&["reset", "--model", "small"]).ok();
    sandbox.set_env("OPENAI_API_KEY", "pasted-key\r\n");
    sandbox.set_env("OPENAI_ORG_ID", "pasted-org\r\n");
    sandbox.run(&["reset", "--model", "small"]).ok();
    let requests = server.requests();
    assert!(requests[0].head.starts_with("POST /v1/chat/completions ") && requests[0].body["model"] == "small");
    assert_eq!(
        requests.iter().map(|it| it.header("authorization")).collect::<Vec<_>>(),
        [None, Some("Bearer pasted-key")]
    );
}

pub fn large_library() -> Sandbox {
    let sandbox = Sandbox::with_library();
    for number in 0..200 {
        sandbox.skill(&format!("rust-topic-{number}"), &"Tune Rust services that are built on Tokio. ".repeat(8));
    }
    sandbox
}

#[test]
fn the_request_is_made_to_fit_a_small_window() {
    for refusal in ["This model's maximum context length is 4096 tokens", "context_length_exceeded"] {
        let server = Server::new(move |request| {
            let needed = count_tokens(&request.text()) + request.body["max_tokens"].as_u64().unwrap() as usize;
            if needed > 4_096 { Response::error(400, refusal) } else { Response::says(PDF) }
        });
        let sandbox = large_library();
        // The room for so long an answer makes the first request overflow.
        sandbox.settings(json!({ "maxSkills": 60 }));
        assert_eq!(select(&sandbox, &server).selected(), ["pdf"]);
        assert_eq!(server.requests().len(), 2);
    }
    let too_small = Server::scripted([Response::error(400, "maximum context length is 512 tokens")]);
    select(&large_library(), &too_small).fails(&["512", "larger context window"]);
}

#[test]
fn an_answer_to_a_prompt_that_the_server_cut_is_asked_for_again() {
    let server = Server::new(|request| {
        let sent = count_tokens(&request.text());
        let message = json!({ "content": if sent > 2_048 { SLIDES } else { PDF } });
        Response::status(
            200,
            json!({ "choices": [{ "message": message }], "usage": { "prompt_tokens": sent.min(2_048) } }),
        )
    });
    assert_eq!(select(&large_library(), &server).selected(), ["pdf"]);
    assert_eq!(server.requests().len(), 2);
}
