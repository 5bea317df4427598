//! Everything that is written to the extension, and the requests that await its reply.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::error::Error;

type OpenRequests = HashMap<u64, oneshot::Sender<Result<Value, String>>>;

#[derive(Debug)]
pub enum RpcError {
    Parse(String),
    InvalidRequest(String),
    UnknownMethod(String),
    InvalidParams(String),
    /// In words meant for the user.
    Failed(Error),
}

impl From<Error> for RpcError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Default)]
pub struct Peer {
    next_id: AtomicU64,
    waiting: Mutex<OpenRequests>,
}

impl Peer {
    pub fn notify(&self, method: &str, params: Value) {
        send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn respond(&self, id: &Value, result: Result<Value, RpcError>) {
        let (code, message) = match result {
            Ok(result) => return send(&json!({ "jsonrpc": "2.0", "id": id, "result": result })),
            Err(RpcError::Parse(cause)) => (-32700, format!("invalid JSON: {cause}")),
            Err(RpcError::InvalidRequest(cause)) => (-32600, format!("invalid request: {cause}")),
            Err(RpcError::UnknownMethod(method)) => (-32601, format!("unknown method: {method}")),
            Err(RpcError::InvalidParams(cause)) => (-32602, format!("invalid parameters: {cause}")),
            Err(RpcError::Failed(error)) => (1, error.to_string()),
        };
        let message = crate::text::one_line(&crate::text::clip(&message, 1_000));
        send(&json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }));
    }

    /// Hands a response to the call that awaits it, if one still does.
    pub fn settle(&self, mut response: Value) {
        if let Some(caller) = response["id"].as_u64().and_then(|id| self.waiting().remove(&id)) {
            let failure = response["error"]["message"].as_str().map(str::to_owned);
            let _ = caller.send(failure.map_or_else(|| Ok(response["result"].take()), Err));
        }
    }

    fn waiting(&self) -> MutexGuard<'_, OpenRequests> {
        self.waiting.lock().expect("a panic ends the server")
    }

    /// Asks the extension. Dropping the future cancels the request.
    pub async fn call(self: Arc<Self>, method: &str, params: Value) -> Result<Value, String> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, reply) = oneshot::channel();
        self.waiting().insert(id, sender);
        send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        let _cancelled_on_drop = OpenCall { peer: self, id };
        reply.await.unwrap_or_else(|closed| Err(closed.to_string()))
    }
}

struct OpenCall {
    peer: Arc<Peer>,
    id: u64,
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        if self.peer.waiting().remove(&self.id).is_some() {
            self.peer.notify("cancel", json!({ "id": self.id }));
        }
    }
}

fn send(message: &Value) {
    // Without a reader, stdin is about to close too.
    let _ = std::io::stdout().write_all(format!("{message}\n").as_bytes());
}
