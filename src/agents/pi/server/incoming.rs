//! Reads the extension's messages, one a line. A bad one costs only itself.

use std::io::{BufRead, Read};

use serde_json::Value;

use super::peer::RpcError;

/// Room for the names and descriptions of 100,000 skills.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

pub enum Incoming {
    Request(RpcRequest),
    Response(Value),
    Invalid { id: Value, error: RpcError },
}

pub struct RpcRequest {
    /// A notification has none.
    pub id: Option<Value>,
    pub method: String,
    pub params: Value,
}

/// `None` once the input has closed.
pub fn next(input: &mut impl BufRead) -> Option<Incoming> {
    loop {
        let mut line = Vec::new();
        let length = input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        if length as u64 == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
            let cause = format!("the message is larger than the limit of {} MiB", MAX_MESSAGE_BYTES >> 20);
            return Some(invalid(RpcError::InvalidRequest(cause)));
        } else if !line.trim_ascii().is_empty() {
            return Some(parse(&line));
        }
    }
}

fn parse(line: &[u8]) -> Incoming {
    let mut message = match serde_json::from_slice(line) {
        Ok(message @ Value::Object(_)) => message,
        Ok(_) => return invalid(RpcError::InvalidRequest("not an object".into())),
        Err(cause) => return invalid(RpcError::Parse(cause.to_string())),
    };
    let id = message.get("id").cloned();
    match message["method"].as_str().map(str::to_owned) {
        Some(method) => Incoming::Request(RpcRequest { id, method, params: message["params"].take() }),
        None if message.get("result").or(message.get("error")).is_some() => Incoming::Response(message),
        None => Incoming::Invalid { id: id.unwrap_or_default(), error: RpcError::InvalidRequest("no method".into()) },
    }
}

fn invalid(error: RpcError) -> Incoming {
    Incoming::Invalid { id: Value::Null, error }
}
