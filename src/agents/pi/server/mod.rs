//! The back end of Pi's extension: line-delimited JSON-RPC on stdin and stdout.

mod completion;
mod incoming;
mod messages;
mod model;
mod peer;
mod picker;
mod slash;
mod start;
mod state;
mod turn;
mod wire;

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::{io, thread};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::incoming::{Incoming, RpcRequest};
use self::peer::{Peer, RpcError};
use self::slash::OpenPicker;
use self::state::PiSession;
use self::wire::Call;
use crate::agents::agent::{Agent, Trust};
use crate::engine::context::Engine;
use crate::error::Error;
use crate::places::Places;

/// Serves until stdin closes, which it does however Pi ends.
pub fn serve(agent: &'static dyn Agent) -> ! {
    // The extension restarts a server that has died, but would wait for ever on a handler that has.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101)
    }));
    let peer = Arc::<Peer>::default();
    let mut server = Server { agent, peer: peer.clone(), prepared: None, session: None, picker: Arc::default() };
    let (queue, requests) = mpsc::channel();
    let worker = thread::spawn(move || requests.into_iter().for_each(|request| server.handle(request)));
    // This thread only reads, so a ping is answered however long a large library takes to open.
    let mut input = io::BufReader::with_capacity(1 << 16, io::stdin());
    while let Some(message) = incoming::next(&mut input) {
        match message {
            Incoming::Invalid { id, error } => peer.respond(&id, Err(error)),
            Incoming::Response(response) => peer.settle(response),
            Incoming::Request(RpcRequest { id: Some(id), method, .. }) if method == "ping" => {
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
    agent: &'static dyn Agent,
    peer: Arc<Peer>,
    prepared: Option<JoinHandle<Option<(Trust, Engine)>>>,
    session: Option<Arc<PiSession>>,
    picker: Arc<OpenPicker>,
}

impl Server {
    /// State changes in the order of arrival. The rest runs on a thread, so that nothing queues behind a model.
    fn handle(&mut self, RpcRequest { id, method, params }: RpcRequest) {
        let (agent, peer) = (self.agent, self.peer.clone());
        let respond = move |result| {
            if let Some(id) = id {
                peer.respond(&id, result);
            }
        };
        let session = match (method.as_str(), self.session.clone()) {
            ("prepare", None) => {
                self.prepared.get_or_insert_with(|| thread::spawn(move || prepare(agent)));
                return respond(Ok(Value::Null));
            }
            ("open", _) => return respond(self.open(params)),
            (_, None) => return respond(Err(RpcError::UnknownMethod(format!("{method}, before `open`")))),
            (_, Some(session)) => session,
        };
        let message = [("method".to_owned(), Value::from(method)), ("params".to_owned(), params)];
        match parse(Value::Object(message.into_iter().collect())) {
            Err(error) => respond(Err(error)),
            Ok(call @ (Call::Host { .. } | Call::StopWaiting {})) => {
                respond(Ok(dispatch(&session, &self.picker, call)))
            }
            Ok(call) => {
                if matches!(call, Call::Prompt(_)) {
                    // A stop that came too late for the last prompt is not meant for this one.
                    session.activity().is_interrupted = false;
                }
                let picker = self.picker.clone();
                thread::spawn(move || respond(Ok(dispatch(&session, &picker, call))));
            }
        }
    }

    fn open(&mut self, params: Value) -> Result<Value, RpcError> {
        let (extension, binary) = (params["version"].as_str().unwrap_or("unknown"), env!("CARGO_PKG_VERSION"));
        if extension != binary {
            let path = std::env::current_exe().unwrap_or_default();
            return Err(Error::new(format!(
                "The extension is version {extension}, but {} is version {binary}",
                path.display()
            ))
            .into());
        }
        let prepared = self.prepared.take().and_then(|reading| reading.join().ok()?);
        self.session = Some(Arc::new(PiSession::open(self.agent, self.peer.clone(), parse(params)?, prepared)?));
        Ok(Value::Null)
    }
}

/// Reads the library as the coming session will probably see it, while Pi is still loading its own.
fn prepare(agent: &'static dyn Agent) -> Option<(Trust, Engine)> {
    let places = Places::from_env(Path::new(".")).ok()?;
    let (root, trust) = (Engine::find_root(&places), agent.trust(&places));
    let engine = Engine::at(agent, places, root, trust);
    let indexed = engine.clone();
    thread::spawn(move || {
        indexed.index();
    });
    Some((trust, engine))
}

fn dispatch(session: &Arc<PiSession>, picker: &OpenPicker, call: Call) -> Value {
    match call {
        Call::Host { skills, model } => json!(session.set_host_facts(skills, model)),
        Call::Start {} => json!(start::start(session)),
        Call::Prompt(params) => json!(turn::plan(session, params)),
        Call::StopWaiting {} => json!(turn::stop_waiting(session)),
        Call::ToolRan { tool, input } => json!(turn::tool_ran(session, &tool, &input)),
        Call::Expand { text } => json!(turn::expand(session, &text)),
        Call::Search { text } => json!(turn::search(session, &text)),
        Call::Complete { text } => json!(completion::complete(session, &text)),
        Call::Command { text, width } => json!(slash::run(session, picker, &text, width)),
        Call::Pick { rows, action } => json!(slash::pick(session, picker, action, rows)),
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, RpcError> {
    serde_json::from_value(params).map_err(|cause| RpcError::InvalidParams(cause.to_string()))
}
