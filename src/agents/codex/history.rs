//! Reads Codex's transcripts: whose model a session uses, whether it has a list, and which skills it has used.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{config, list};
use crate::agents::agent::{PastSession, SkillReference};
use crate::agents::transcripts::{self, MAX_USES, children, holds};
use crate::clock;
use crate::places::Places;

const INVOCATION: &str = "<skill>\n<name>";

/// The files in `sessions/YEAR/MONTH/DAY`.
pub fn session_files(places: &Places) -> Vec<PathBuf> {
    transcripts::in_folders(children(config::home(places).join("sessions")).flat_map(children).flat_map(children))
}

/// The name of the session's model provider.
pub fn provider(path: &Path) -> Option<String> {
    Some(open(path)?.0["model_provider"].as_str()?.to_owned())
}

/// What has become of a conversation's list of skills.
#[derive(PartialEq)]
pub enum ListState {
    NeverGiven,
    Given,
    LostInCompaction,
}

pub fn list_state(path: Option<&Path>) -> ListState {
    let lines = path.and_then(open).into_iter().flat_map(|(_, lines)| lines);
    let states = lines.filter_map(|line| {
        let given = || holds(&line, &format!("\"text\":\"{}", list::OPEN)).then_some(ListState::Given);
        holds(&line, r#""type":"compacted""#).then_some(ListState::LostInCompaction).or_else(given)
    });
    states.last().unwrap_or(ListState::NeverGiven)
}

pub fn read(path: &Path) -> Option<PastSession> {
    let (header, lines) = open(path)?;
    // Hooks know a subagent by its parent's `session_id` too.
    let id = header["session_id"].as_str().or(header["id"].as_str())?.to_owned();
    let lines = lines.filter(|line| holds(line, "SKILL.md"));
    let uses = lines.filter_map(|line| serde_json::from_slice::<Value>(&line).ok()).flat_map(|entry| {
        let at = entry["timestamp"].as_str().and_then(clock::parse);
        references(&entry["payload"]).into_iter().filter_map(move |reference| Some((reference, at?)))
    });
    Some(PastSession { id, folder: header["cwd"].as_str()?.into(), uses: uses.take(MAX_USES).collect() })
}

/// The skills that a prompt may invoke, as `$name`.
pub fn invoked_in(prompt: &str) -> Vec<SkillReference> {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let names = prompt.split('$').skip(1).filter_map(|rest| rest.split(|c| !is_in_name(c)).next());
    names.filter(|name| !name.is_empty()).take(MAX_USES).map(|name| SkillReference::Name(name.to_owned())).collect()
}

/// The header, and the lines after it.
fn open(path: &Path) -> Option<(Value, impl Iterator<Item = Vec<u8>> + use<>)> {
    let mut lines = transcripts::lines(path)?;
    let mut first: Value = serde_json::from_slice(&lines.next()?).ok()?;
    Some((first.get_mut("payload")?.take(), lines))
}

fn references(payload: &Value) -> Vec<SkillReference> {
    let from_user = payload["content"][0]["text"].as_str().filter(|_| payload["role"] == "user");
    let invoked = from_user.and_then(|text| text.strip_prefix(INVOCATION)?.split('<').next());
    let command = payload["item"]["command"].as_array().and_then(|words| words.last()?.as_str());
    let read = SkillReference::in_command(command.unwrap_or_default());
    invoked.map(|name| SkillReference::Name(name.to_owned())).into_iter().chain(read).collect()
}
