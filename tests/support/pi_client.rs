//! Stands in for Pi's extension, so that a test can run sessions against `skillsift serve`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use super::sandbox::{Sandbox, names};
use super::server::Response;
use super::waiting::PATIENCE;

/// A session that has not started. By default it is in print mode, and its model chooses `rust-style`.
pub struct PiLaunch {
    command: Command,
    open: Value,
    reply: Value,
    confirms: bool,
}

/// A running session, with all that it has heard so far.
pub struct PiClient {
    pub notices: Vec<String>,
    /// The text of each request to the model.
    pub requests: Vec<String>,
    pub questions: usize,
    /// The answer to the last prompt.
    pub plan: Value,
    launch: PiLaunch,
    server: Child,
    lines: Receiver<String>,
}

impl Sandbox {
    pub fn pi(&self) -> PiLaunch {
        static SESSIONS: AtomicUsize = AtomicUsize::new(0);
        let open = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "sessionId": format!("session-{}", SESSIONS.fetch_add(1, Ordering::Relaxed)),
            "cwd": self.project,
            "mode": "headless",
            "embedded": false,
            "trusted": true,
            "approved": false,
            "noSkills": false,
            "noContextFiles": false,
            "flagPaths": [],
            "hinted": [],
            "prompted": false,
        });
        PiLaunch { command: self.command(&["serve"]), open, reply: Value::Null, confirms: false }
            .choosing(&["rust-style"])
    }
}

impl PiLaunch {
    /// Sets a parameter of `open`.
    pub fn with(mut self, parameter: &str, value: impl Into<Value>) -> Self {
        self.open[parameter] = value.into();
        self
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self.with("cwd", folder.to_str().unwrap())
    }

    pub fn choosing(self, names: &[&str]) -> Self {
        let content = json!([{ "type": "text", "text": Response::answer(names) }]);
        Self { reply: json!({ "stopReason": "stop", "content": content }), ..self }
    }

    pub fn failing(self, message: &str) -> Self {
        Self { reply: json!({ "stopReason": "error", "errorMessage": message }), ..self }
    }

    /// A session in the terminal, where the person gives this answer to any question.
    pub fn answering(self, confirms: bool) -> Self {
        Self { confirms, ..self.with("mode", "tui") }
    }

    /// Starts the session and sends its first prompt, which waits for a first selection.
    pub fn start(mut self) -> PiClient {
        let mut server = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let (open, notices, requests) = (self.open.clone(), Vec::new(), Vec::new());
        let mut client = PiClient { notices, requests, questions: 0, plan: Value::Null, launch: self, server, lines };
        client.call("open", open);
        client.call("host", json!({ "model": { "id": "scripted" } }));
        client.call("start", json!({}));
        client.prompt("Hello");
        client
    }
}

impl PiClient {
    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.plan = self.call("prompt", json!({ "text": text, "reader": "read", "hasContextFiles": true }));
        self
    }

    /// Reports that the model has read a file, and returns the note that it gets with it.
    pub fn read(&mut self, file: &Path) -> Value {
        self.call("toolRan", json!({ "tool": "read", "input": { "path": file } }))
    }

    /// The names that the last prompt listed, sorted.
    #[track_caller]
    pub fn listed(&self) -> Vec<String> {
        let mut listed = names(&self.plan["skills"]);
        listed.sort();
        listed
    }

    #[track_caller]
    pub fn section(&self) -> &str {
        self.plan["section"].as_str().unwrap_or_else(|| panic!("no section in {}", self.plan))
    }

    /// How many notices so far hold this text.
    pub fn times_told(&self, text: &str) -> usize {
        self.notices.iter().filter(|notice| notice.contains(text)).count()
    }

    /// Waits for a notice that holds this text.
    #[track_caller]
    pub fn hears(&mut self, text: &str) -> &mut Self {
        while self.times_told(text) == 0 {
            self.receive();
        }
        self
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": method, "method": method, "params": params }));
        loop {
            let mut message = self.receive();
            if message["id"] == method {
                assert_eq!(message["error"], Value::Null);
                return message["result"].take();
            }
        }
    }

    fn send(&mut self, message: Value) {
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("silence after {:#?}", self.notices) };
        let message: Value = serde_json::from_str(&line).unwrap();
        let text = |field: &str| message["params"][field].as_str().unwrap().to_owned();
        match message["method"].as_str() {
            Some("notice") => self.notices.push(text("text")),
            Some("model") => {
                self.requests.push(text("user"));
                self.send(json!({ "id": message["id"], "result": self.launch.reply }));
            }
            Some("confirm") => {
                self.questions += 1;
                self.send(json!({ "id": message["id"], "result": self.launch.confirms }));
            }
            _ => {}
        }
        message
    }
}

impl Drop for PiClient {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
