//! Our changes to `config.toml` besides hooks, and how each is undone.

use std::path::Path;

use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use super::app_server::KnownHook;
use super::toml_tables::{self, find, remove, table};

type Edited = Result<(), String>;

/// These enclose our part of the person's `developer_instructions`.
pub const OPEN: &str = "[skillsift]";
const CLOSE: &str = "[/skillsift]";
/// It is one line without quotes or backslashes, so it can stand in any kind of TOML string.
const STANDING_INSTRUCTION: &str = include_str!("../../../../prompts/codex/standing-instruction.md");

/// Codex passes few variables to a server unless it is told to.
const SERVER_VARIABLES: [&str; 6] =
    ["CODEX_HOME", "PI_CODING_AGENT_DIR", "PI_SKILL_PATHS", "SKILLSIFT_OFF", "XDG_CACHE_HOME", "XDG_STATE_HOME"];

/// Keys that the person has added to the server's table stay.
pub fn add_server(document: &mut DocumentMut, settings: &Value, binary: &Path) -> Edited {
    let server = table(document, &["mcp_servers", "skillsift"])?;
    let wanted = [
        ("command", json!(binary.to_string_lossy())),
        ("args", json!(["mcp", "--agent", "codex"])),
        ("env_vars", json!(SERVER_VARIABLES)),
    ];
    for (key, value) in wanted.iter().filter(|(key, value)| settings["mcp_servers"]["skillsift"][key] != *value) {
        server.insert(key, Item::Value(toml_tables::value(value)));
    }
    Ok(())
}

pub fn remove_server(document: &mut DocumentMut) {
    remove(document, &["mcp_servers"], "skillsift");
}

pub fn trust(document: &mut DocumentMut, hooks: &[KnownHook]) -> Edited {
    hooks.iter().try_for_each(|hook| {
        let state = table(document, &["hooks", "state", &hook.key])?;
        state.remove("enabled");
        state.insert("trusted_hash", toml_edit::value(&hook.current_hash));
        Ok(())
    })
}

/// Codex keeps trust under `FILE:EVENT:GROUP:HANDLER`, so that of the groups after ours moves up with them.
pub fn forget_trust(document: &mut DocumentMut, file: &Path, event: &str, removed_group: usize) {
    let Some(state) = find(document, &["hooks", "state"]).and_then(Item::as_table_like_mut) else { return };
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let affected = |key: &str| {
        let [handler, group, its_event, its_file] = key.rsplitn(4, ':').collect::<Vec<_>>()[..] else { return None };
        let group = group.parse::<usize>().ok().filter(|&group| group >= removed_group)?;
        let new_key = (group > removed_group).then(|| format!("{its_file}:{event}:{}:{handler}", group - 1));
        (its_event == event && real(Path::new(its_file)) == real(file)).then(|| (key.to_owned(), new_key))
    };
    let keys: Vec<_> = state.iter().filter_map(|(key, _)| affected(key)).collect();
    let moved: Vec<_> = keys.into_iter().filter_map(|(old, new)| state.remove(&old).zip(new)).collect();
    moved.into_iter().for_each(|(entry, key)| drop(state.insert(&key, entry)));
}

/// Switches Codex's list off, and adds the instruction that holds where no hook has given one.
pub fn switch_list_off(document: &mut DocumentMut) -> Edited {
    set_list(document, false)?;
    let ours = format!("{OPEN} {} {CLOSE}", STANDING_INSTRUCTION.trim());
    let instructions = document.entry("developer_instructions").or_insert(toml_edit::value(""));
    if instructions.as_str().is_some_and(|text| text.contains(&ours)) {
        return Ok(());
    }
    rewrite_string(instructions, |written| {
        let mut written = without_ours(written);
        let quotes = if written.starts_with("\"\"\"") || written.starts_with("'''") { 3 } else { 1 };
        written.insert_str(written.len() - quotes, &format!(" {ours}"));
        written
    })
}

/// `was_set` says that the person had the key before, rather than its default.
pub fn switch_list_on(document: &mut DocumentMut, was_set: bool) -> Edited {
    if was_set {
        set_list(document, true)?;
    } else {
        remove(document, &["skills"], "include_instructions");
    }
    let Some(instructions) = document.get_mut("developer_instructions") else { return Ok(()) };
    rewrite_string(instructions, without_ours)?;
    if instructions.as_str() == Some("") {
        document.remove("developer_instructions");
    }
    Ok(())
}

fn set_list(document: &mut DocumentMut, is_on: bool) -> Edited {
    let skills = table(document, &["skills"])?;
    match skills.get_mut("include_instructions").and_then(Item::as_value_mut) {
        Some(old) => replace(old, is_on.into()),
        None => drop(skills.insert("include_instructions", toml_edit::value(is_on))),
    }
    Ok(())
}

/// Changes a string as it is written, quotes included, so that the rest of it keeps its form.
fn rewrite_string(item: &mut Item, change: impl FnOnce(&str) -> String) -> Edited {
    let old = item.as_value_mut().filter(|it| it.is_str()).ok_or("`developer_instructions` is not text")?;
    let new = change(&old.clone().decorated("", "").to_string());
    replace(old, new.parse().map_err(|_| "`developer_instructions` cannot be edited")?);
    Ok(())
}

fn without_ours(written: &str) -> String {
    let around = written.split_once(OPEN).and_then(|(before, rest)| Some((before, rest.split_once(CLOSE)?.1)));
    around.map_or(written.to_owned(), |(before, after)| before.strip_suffix(' ').unwrap_or(before).to_owned() + after)
}

/// The old value's comment stays.
fn replace(old: &mut toml_edit::Value, mut new: toml_edit::Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}
