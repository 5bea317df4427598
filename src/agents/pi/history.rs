//! Finds the skills that Pi's earlier sessions used.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::settings::PiSettings;
use crate::agents::agent::{PastSession, SkillReference};
use crate::agents::transcripts::{self, MAX_USES, children, holds};
use crate::places::{self, Places};
use crate::{clock, files};

const MAX_HEADER_BYTES: u64 = 16 << 10;
const INVOCATION: &str = "<skill name=\"";

/// The files in Pi's folder of sessions, and in any other that the user has named.
pub fn session_files(places: &Places) -> Vec<PathBuf> {
    let setting = PiSettings::read(&places.settings_dir).text("sessionDir").map(str::to_owned);
    let named = std::env::var("PI_CODING_AGENT_SESSION_DIR").ok().into_iter().chain(setting);
    let named = named.map(|folder| places::resolve(&folder, &places.cwd, &places.profile));
    transcripts::in_folders(children(places.settings_dir.join("sessions")).chain(named))
}

/// The id of the session that a file holds.
pub fn session_id(path: &Path) -> Option<String> {
    let (head, _) = files::read_head(path, MAX_HEADER_BYTES).ok()?;
    Some(serde_json::from_str::<Value>(head.lines().next()?).ok()?["id"].as_str()?.to_owned())
}

pub fn read(path: &Path) -> Option<PastSession> {
    let modified = clock::of(path.metadata().ok()?.modified().ok()?);
    let mut lines = transcripts::lines(path)?;
    let header: Value = serde_json::from_slice(&lines.next()?).ok()?;
    let (id, folder) = (header["id"].as_str()?.to_owned(), PathBuf::from(header["cwd"].as_str()?));
    // A fork repeats the messages of its parent, which has counted them already.
    let begun = header["parentSession"].as_str().and(header["timestamp"].as_str()).and_then(clock::parse);
    let lines = lines.filter(|line| holds(line, "<skill name=") || (holds(line, "\"toolCall\"") && holds(line, ".md")));
    let uses = lines.filter_map(|line| serde_json::from_slice::<Value>(&line).ok()).flat_map(|entry| {
        let at = entry["timestamp"].as_str().and_then(clock::parse).unwrap_or(modified);
        references(&entry["message"]).into_iter().map(move |reference| (reference, at))
    });
    Some(PastSession { id, folder, uses: uses.filter(|(_, at)| Some(*at) >= begun).take(MAX_USES).collect() })
}

/// The skill that a user's message invokes, as Pi expands `/skill:name`.
pub fn invoked_in(text: &str) -> Option<SkillReference> {
    Some(SkillReference::Name(text.strip_prefix(INVOCATION)?.split('"').next()?.to_owned()))
}

/// The skills that a call of one of Pi's tools may read.
pub fn read_by_tool(tool: &str, arguments: &Value) -> Vec<SkillReference> {
    match (tool, arguments["path"].as_str(), arguments["command"].as_str()) {
        ("read", Some(path), _) if path.ends_with(".md") => vec![SkillReference::File(path.into())],
        ("bash", _, Some(command)) => SkillReference::in_command(command),
        _ => Vec::new(),
    }
}

fn references(message: &Value) -> Vec<SkillReference> {
    let parts = message["content"].as_array().map_or(std::slice::from_ref(&message["content"]), Vec::as_slice);
    let in_part = |part: &Value| match message["role"].as_str() {
        Some("user") => part.as_str().or(part["text"].as_str()).and_then(invoked_in).into_iter().collect(),
        Some("assistant") => read_by_tool(part["name"].as_str().unwrap_or_default(), &part["arguments"]),
        _ => Vec::new(),
    };
    parts.iter().flat_map(in_part).collect()
}
