//! The extension's back end: line-delimited JSON-RPC on stdin and stdout. Holds no selection logic.

mod background;
mod completion;
mod for_model;
mod messages;
mod peer;
mod picker;
mod session;
mod slash;
mod turn;

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::peer::{Fault, Peer};
use self::session::Session;

/// Room for the names and descriptions of 100,000 skills.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

/// Serves until stdin closes, which it does however Pi ends.
pub fn serve() -> ! {
    // The extension restarts a server that has died, but would wait for ever on a handler that has.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101)
    }));
    let mut server = Server { peer: Arc::default(), session: None };
    let mut input = io::BufReader::with_capacity(1 << 16, io::stdin());
    loop {
        let mut line = Vec::new();
        match input.by_ref().take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => break,
            Ok(length) if length as u64 == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") => {
                drop(line);
                let _ = input.skip_until(b'\n');
                let cause = format!("the message is larger than the limit of {} MiB", MAX_MESSAGE_BYTES >> 20);
                server.peer.respond(&Value::Null, Err(Fault::InvalidRequest(cause)));
            }
            Ok(_) if line.trim_ascii().is_empty() => {}
            Ok(_) => server.receive(&line),
        }
    }
    std::process::exit(0)
}

struct Server {
    peer: Arc<Peer>,
    session: Option<Arc<Session>>,
}

impl Server {
    /// State changes in the order of arrival. The rest runs on a thread, so that reading never stops for a model.
    fn receive(&mut self, line: &[u8]) {
        let mut message: Value = match serde_json::from_slice(line) {
            Ok(message @ Value::Object(_)) => message,
            Ok(_) => return self.peer.respond(&Value::Null, Err(Fault::InvalidRequest("not an object".into()))),
            Err(cause) => return self.peer.respond(&Value::Null, Err(Fault::Parse(cause.to_string()))),
        };
        let (id, params) = (message.get("id").cloned(), message["params"].take());
        let Some(method) = message["method"].as_str().map(str::to_owned) else {
            if message.get("result").is_none() && message.get("error").is_none() {
                self.peer.respond(&id.unwrap_or_default(), Err(Fault::InvalidRequest("no method".into())));
            }
            return self.peer.settle(message);
        };
        let peer = self.peer.clone();
        let respond = move |result| {
            if let Some(id) = id {
                peer.respond(&id, result);
            }
        };
        match (method.as_str(), self.session.clone()) {
            ("ping", _) => respond(Ok(json!({ "version": env!("CARGO_PKG_VERSION") }))),
            ("open", _) => respond(self.open(params)),
            ("host", Some(session)) => respond(parse(params).map(|facts| session.learn(facts)).map(|()| Value::Null)),
            (_, None) => respond(Err(Fault::UnknownMethod(format!("{method}, before `open`")))),
            (_, Some(session)) => drop(std::thread::spawn(move || respond(dispatch(&session, &method, params)))),
        }
    }

    fn open(&mut self, params: Value) -> Result<Value, Fault> {
        session::check_version(&params["version"])?;
        self.session = Some(Arc::new(Session::open(self.peer.clone(), parse(params)?)?));
        Ok(json!({ "searchTool": for_model::SEARCH_TOOL.trim() }))
    }
}

fn dispatch(session: &Arc<Session>, method: &str, mut params: Value) -> Result<Value, Fault> {
    let mut text = || parse::<String>(params.get_mut("text").map(Value::take).unwrap_or_default());
    Ok(match method {
        "start" => json!(session.start()),
        "expand" => json!(session.expand(&text()?)),
        "search" => json!(session.search(&text()?)),
        "complete" => json!(completion::complete(&session.workspace(), &text()?)),
        "prompt" => json!(session.prepare_turn(parse(params)?)),
        "command" => json!(session.run_command(parse(params)?)),
        "pick" => json!(session.pick(parse(params)?)),
        _ => return Err(Fault::UnknownMethod(method.to_owned())),
    })
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Fault> {
    serde_json::from_value(params).map_err(|cause| Fault::InvalidParams(cause.to_string()))
}
