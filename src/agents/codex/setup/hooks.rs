//! Our hooks among the person's own, in `hooks.json` or in `config.toml`.

use std::path::Path;

use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};
use toml_edit::{ArrayOfTables, Item};

use super::toml_tables;
use crate::agents::codex::hook::PATIENCE;
use crate::store::jsonc;

/// Where the script is in Codex's folder. A hook that runs it is ours.
pub const SCRIPT: &str = "skillsift/hook.sh";

/// Each event, and its name in the keys under which Codex keeps its trust.
pub const EVENTS: [(&str, &str); 4] = [
    ("SessionStart", "session_start"),
    ("SubagentStart", "subagent_start"),
    ("UserPromptSubmit", "user_prompt_submit"),
    ("PostToolUse", "post_tool_use"),
];

/// Codex runs this with the person's own shell.
pub fn command(script: &Path, event: &str) -> String {
    format!("sh {} {event}", shlex::try_quote(&script.to_string_lossy()).unwrap_or_default())
}

/// The position of our group among an event's groups.
pub fn position(settings: &Value, event: &str) -> Option<usize> {
    let is_ours = |handler: &Value| handler["command"].as_str().is_some_and(|command| command.contains(SCRIPT));
    let has_only_ours =
        |group: &Value| matches!(group["hooks"].as_array().map(Vec::as_slice), Some([it]) if is_ours(it));
    settings["hooks"][event].as_array()?.iter().position(has_only_ours)
}

pub fn has_ours(settings: &Value) -> bool {
    EVENTS.iter().any(|(event, _)| position(settings, event).is_some())
}

pub fn has_any(settings: &Value) -> bool {
    settings["hooks"].as_object().into_iter().flatten().any(|(_, groups)| groups.is_array())
}

/// Makes the hooks run `script`, or removes them where that is `None`. The text is empty if nothing else is left.
pub fn in_json(text: &str, script: Option<&Path>) -> Result<String, String> {
    let text = if text.trim().is_empty() { "{\n}\n" } else { text };
    let settings = Value::Object(jsonc::parse(text)?);
    let root = CstRootNode::parse(text, &Default::default()).map_err(|cause| cause.to_string())?;
    let top = root.object_value_or_set();
    let mut has_removed = false;
    for (event, at, wanted) in changes(&settings, script) {
        let events = top.object_value_or_create("hooks").ok_or("`hooks` is not an object")?;
        let groups = events.array_value_or_create(event).ok_or_else(|| format!("`{event}` is not a list"))?;
        let end = groups.elements().len();
        at.into_iter().for_each(|at| groups.elements().swap_remove(at).remove());
        has_removed |= wanted.is_none();
        match wanted {
            Some(group) => drop(groups.insert(at.unwrap_or(end), jsonc::input(&group))),
            None => events.get(event).filter(|_| end == 1).into_iter().for_each(|it| it.remove()),
        }
    }
    if has_removed && top.object_value("hooks").is_some_and(|events| events.properties().is_empty()) {
        top.get("hooks").into_iter().for_each(|it| it.remove());
    }
    Ok(if top.properties().is_empty() { String::new() } else { root.to_string() })
}

/// The same in `config.toml`.
pub fn in_toml(text: &str, script: Option<&Path>) -> Result<String, String> {
    let settings = toml_tables::parse(text)?;
    toml_tables::edit(text, |document| {
        for (event, at, wanted) in changes(&settings, script) {
            let events = toml_tables::table(document, &["hooks"])?;
            if !events.contains_key(event) {
                events.insert(event, Item::ArrayOfTables(ArrayOfTables::new()));
            }
            let is_empty = match events.get_mut(event) {
                Some(Item::ArrayOfTables(groups)) => {
                    let at = at.inspect(|&at| drop(groups.remove(at))).unwrap_or(groups.len());
                    wanted.iter().for_each(|group| groups.insert(at, toml_tables::with_header(group)));
                    groups.is_empty()
                }
                Some(Item::Value(toml_edit::Value::Array(groups))) => {
                    let at = at.inspect(|&at| drop(groups.remove(at))).unwrap_or(groups.len());
                    wanted.iter().for_each(|group| groups.insert(at, toml_tables::value(group)));
                    groups.is_empty()
                }
                _ => return Err(format!("`hooks.{event}` is not a list")),
            };
            if is_empty {
                events.remove(event);
            }
        }
        Ok(())
    })
}

/// The events whose group is not as it should be, each with where that is and what belongs there.
fn changes(settings: &Value, script: Option<&Path>) -> Vec<(&'static str, Option<usize>, Option<Value>)> {
    let change = |(event, _): (&'static str, _)| {
        let (at, wanted) = (position(settings, event), script.map(|script| group(script, event)));
        (at.map(|at| &settings["hooks"][event][at]) != wanted.as_ref()).then_some((event, at, wanted))
    };
    EVENTS.into_iter().filter_map(change).collect()
}

fn group(script: &Path, event: &str) -> Value {
    // Without a limit of 0, Codex would cut a long list short.
    let handler = |seconds: u64| json!([{ "type": "command", "command": command(script, event), "timeout": seconds, "additionalContextLimit": 0 }]);
    match event {
        // A session that is resumed or forked has its list already.
        "SessionStart" => json!({ "matcher": "startup|clear|compact", "hooks": handler(PATIENCE.as_secs() + 5) }),
        "SubagentStart" => json!({ "hooks": handler(15) }),
        "PostToolUse" => json!({ "matcher": "Bash", "hooks": handler(3) }),
        _ => json!({ "hooks": handler(3) }),
    }
}
