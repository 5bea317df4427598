//! The extension's server, given what no extension would send.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::system::{capped, feed};

/// The responses to `lines`, after which the server must still answer and then end cleanly.
fn responses(sandbox: &Sandbox, lines: &[&[u8]]) -> Vec<Value> {
    let mut input = lines.join(&b'\n');
    input.extend(b"\n{\"id\": \"last\", \"method\": \"ping\"}\n");
    let run = feed(&mut capped(sandbox, &["serve"]), &input).ok();
    let mut responses: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let last = responses.iter().position(|response| response["id"] == "last").expect("the ping is answered");
    assert_eq!(responses.remove(last)["result"]["version"], env!("CARGO_PKG_VERSION"));
    responses
}

fn codes(responses: &[Value]) -> Vec<i64> {
    responses.iter().map(|response| response["error"]["code"].as_i64().unwrap()).collect()
}

#[test]
fn malformed_messages_each_get_an_error() {
    let deep = "[".repeat(100_000);
    let open = json!({ "id": 3, "method": "open", "params": { "version": env!("CARGO_PKG_VERSION"), "cwd": 7 } });
    let open = open.to_string();
    let cases: [(&[u8], i64); 9] = [
        (b"{\"id\": 1, \"meth", -32700),
        (b"\xff\xfe\0", -32700),
        (deep.as_bytes(), -32700),
        (b"[1, 2]", -32600),
        (b"null", -32600),
        (br#"{"id": 1, "method": 7}"#, -32600),
        (br#"{"id": 2, "method": "search"}"#, -32601),
        (open.as_bytes(), -32602),
        (br#"{"id": 4, "method": "open", "params": []}"#, 1),
    ];
    assert_eq!(codes(&responses(&Sandbox::new(), &cases.map(|(line, _)| line))), cases.map(|(_, code)| code));
}

#[test]
fn blank_lines_notifications_and_stray_responses_get_no_reply() {
    let lines: [&[u8]; 4] = [b"", b" \r", br#"{"method": "unknown"}"#, br#"{"id": 9, "result": 1}"#];
    assert_eq!(responses(&Sandbox::new(), &lines), [Value::Null; 0]);
}

#[test]
fn an_oversized_message_is_refused_and_skipped() {
    let responses = responses(&Sandbox::new(), &[&vec![b'x'; 129 << 20]]);
    assert_eq!(codes(&responses), [-32600]);
    assert!(responses[0]["error"]["message"].as_str().unwrap().contains("larger than the limit"));
}
