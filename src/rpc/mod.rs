//! The extension's back end: line-delimited JSON-RPC on stdin and stdout. Holds no selection logic.

mod background;
mod completion;
mod for_model;
mod incoming;
mod messages;
mod peer;
mod picker;
mod session;
mod slash;
mod turn;

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::{io, thread};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::incoming::{Incoming, Request};
use self::peer::{Fault, Peer};
use self::session::Session;
use crate::service::Workspace;

/// Serves until stdin closes, which it does however Pi ends.
pub fn serve() -> ! {
    // The extension restarts a server that has died, but would wait for ever on a handler that has.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101)
    }));
    let peer = Arc::<Peer>::default();
    let mut server = Server { peer: peer.clone(), prepared: None, session: None };
    let (queue, requests) = mpsc::channel();
    let worker = thread::spawn(move || requests.into_iter().for_each(|request| server.handle(request)));
    // This thread only reads, so a ping is answered however long a large library takes to open.
    let mut input = io::BufReader::with_capacity(1 << 16, io::stdin());
    while let Some(message) = incoming::next(&mut input) {
        match message {
            Incoming::Invalid { id, fault } => peer.respond(&id, Err(fault)),
            Incoming::Response(response) => peer.settle(response),
            Incoming::Request(Request { id: Some(id), method, .. }) if method == "ping" => {
                peer.respond(&id, Ok(json!({ "version": env!("CARGO_PKG_VERSION") })));
            }
            Incoming::Request(request) => drop(queue.send(request)),
        }
    }
    drop(queue);
    let _ = worker.join();
    std::process::exit(0)
}

struct Server {
    peer: Arc<Peer>,
    prepared: Option<JoinHandle<Option<Workspace>>>,
    session: Option<Arc<Session>>,
}

impl Server {
    /// State changes in the order of arrival. The rest runs on a thread, so that nothing queues behind a model.
    fn handle(&mut self, Request { id, method, params }: Request) {
        let peer = self.peer.clone();
        let respond = move |result| {
            if let Some(id) = id {
                peer.respond(&id, result);
            }
        };
        match (method.as_str(), self.session.clone()) {
            ("prepare", None) => {
                self.prepared.get_or_insert_with(|| thread::spawn(session::prepare));
                respond(Ok(Value::Null));
            }
            ("open", _) => respond(self.open(params)),
            ("host", Some(session)) => respond(parse(params).map(|facts| session.learn(facts)).map(|()| Value::Null)),
            (_, None) => respond(Err(Fault::UnknownMethod(format!("{method}, before `open`")))),
            ("stopWaiting", Some(session)) => {
                session.stop_waiting();
                respond(Ok(Value::Null));
            }
            (_, Some(session)) => {
                // A stop that came too late for the last prompt is not meant for this one.
                session.state().interrupted &= method != "prompt";
                thread::spawn(move || respond(dispatch(&session, &method, params)));
            }
        }
    }

    fn open(&mut self, params: Value) -> Result<Value, Fault> {
        session::check_version(&params["version"])?;
        let prepared = self.prepared.take().and_then(|reading| reading.join().ok()?);
        let session = self.session.insert(Arc::new(Session::open(self.peer.clone(), parse(params)?, prepared)?));
        Ok(json!({ "searchTool": for_model::SEARCH_TOOL.trim(), "skillsDigest": session.expected_digest() }))
    }
}

fn dispatch(session: &Arc<Session>, method: &str, mut params: Value) -> Result<Value, Fault> {
    let mut text = || parse::<String>(params.get_mut("text").map(Value::take).unwrap_or_default());
    Ok(match method {
        "start" => json!(session.start()),
        "expand" => json!(session.expand(&text()?)),
        "search" => json!(session.search(&text()?)),
        "complete" => json!(session.complete(&text()?)),
        "prompt" => json!(session.prepare_turn(parse(params)?)),
        "command" => json!(session.run_command(parse(params)?)),
        "pick" => json!(session.pick(parse(params)?)),
        _ => return Err(Fault::UnknownMethod(method.to_owned())),
    })
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Fault> {
    serde_json::from_value(params).map_err(|cause| Fault::InvalidParams(cause.to_string()))
}
