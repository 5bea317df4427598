//! Asks Codex which hooks it has found, and whether it trusts them.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::error::{Error, Result};
use crate::model;

const MAX_TIME: Duration = Duration::from_secs(30);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KnownHook {
    pub key: String,
    pub current_hash: String,
    pub command: Option<String>,
    enabled: bool,
    trust_status: String,
}

impl KnownHook {
    pub fn will_run(&self) -> bool {
        self.enabled && ["trusted", "managed"].contains(&&*self.trust_status)
    }
}

/// The hooks that hold in Codex's own folder, where no project has a say.
pub fn hooks(program: &Path, codex_home: &Path) -> Result<Vec<KnownHook>> {
    let asked = model::block_on(async { tokio::time::timeout(MAX_TIME, ask(program, codex_home)).await? });
    asked.map_err(|cause| {
        Error::new(format!("`codex app-server` did not list its hooks: {cause}")).next("Check that `codex` starts.")
    })
}

async fn ask(program: &Path, codex_home: &Path) -> io::Result<Vec<KnownHook>> {
    let mut command = Command::new(program);
    // With plugins on, the server would fetch their marketplace.
    command.args(["app-server", "-c", "features.plugins=false"]).env("CODEX_HOME", codex_home).current_dir(codex_home);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn()?;
    let mut input = server.stdin.take().expect("piped");
    let mut lines = BufReader::new(server.stdout.take().expect("piped").take(MAX_OUTPUT_BYTES)).lines();
    let client = json!({ "clientInfo": { "name": "skillsift", "version": env!("CARGO_PKG_VERSION") } });
    let messages = [
        json!({ "id": 1, "method": "initialize", "params": client }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "hooks/list", "params": {} }),
    ];
    input.write_all(messages.map(|message| format!("{message}\n")).concat().as_bytes()).await?;
    while let Some(line) = lines.next_line().await? {
        let reply: Value = serde_json::from_str(&line).unwrap_or_default();
        if let Some(said) = reply["error"]["message"].as_str() {
            return Err(io::Error::other(said));
        } else if reply["id"] == 2 {
            // The server ends with its input.
            drop(input);
            server.wait().await?;
            return Ok(Vec::deserialize(&reply["result"]["data"][0]["hooks"])?);
        }
    }
    Err(io::Error::other("it ended without an answer"))
}
