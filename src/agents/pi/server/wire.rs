//! The messages that the extension and the server exchange. `extension/protocol.ts` has the same in TypeScript.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agents::pi::loaded::LoadedSkill;
use crate::agents::pi::section::FileReader;
use crate::present::notices::Notice;
use crate::skills::Scope;

/// A request of the extension's, after `prepare` and `ping`.
#[derive(Debug, Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[serde(deny_unknown_fields)]
pub enum Call {
    /// What has changed in Pi. `skills` is left out while they have not.
    Host {
        skills: Option<Vec<LoadedSkill>>,
        model: Option<ActiveModel>,
    },
    Start {},
    Prompt(PromptParams),
    StopWaiting {},
    /// A tool of Pi's has run.
    ToolRan {
        tool: String,
        input: Value,
    },
    Expand {
        text: String,
    },
    Search {
        text: String,
    },
    Complete {
        text: String,
    },
    Command {
        text: String,
        width: usize,
    },
    Pick {
        rows: usize,
        action: PickerAction,
    },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OpenParams {
    #[serde(rename = "version")]
    _version: String,
    pub session_id: String,
    /// The file of the session that this one was forked from.
    pub parent_file: Option<PathBuf>,
    pub cwd: PathBuf,
    pub mode: Mode,
    /// A program has made this session through Pi's SDK, so the command line says nothing about it.
    pub embedded: bool,
    pub trusted: bool,
    pub approved: bool,
    pub no_skills: bool,
    pub no_context_files: bool,
    /// The paths given with `--skill`.
    pub flag_paths: Vec<String>,
    /// The skills that hints in this session's history have named.
    pub hinted: Vec<String>,
    /// A server that has since crashed has seen the first prompt.
    pub prompted: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ActiveModel {
    pub id: String,
    pub context_window: Option<f64>,
    pub max_tokens: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Tui,
    Rpc,
    /// Print and JSON modes.
    Headless,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PromptParams {
    /// The user's prompt, if a user started the run.
    pub text: String,
    /// Set where an earlier extension has replaced the system prompt.
    pub forced_prompt: Option<String>,
    /// The tool that opens files. Without one, skills are of no use.
    pub reader: Option<FileReader>,
    /// Whether Pi shows its model any AGENTS.md or CLAUDE.md.
    pub has_context_files: bool,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// `None` leaves Pi's list as it is.
    pub skills: Option<Vec<ListedSkill>>,
    /// The text of the skills section, where it holds more than Pi would write for `skills`.
    pub section: Option<String>,
    pub forced_prompt: Option<String>,
    /// The search tool, if it is to be offered.
    pub search_tool: Option<Value>,
    pub hint: Option<Hint>,
}

#[derive(Debug, Serialize)]
pub struct ListedSkill {
    pub name: String,
    pub description: String,
    pub path: String,
    pub scope: Scope,
}

#[derive(Debug, Serialize)]
pub struct Hint {
    pub content: String,
    /// What the user sees instead.
    pub label: String,
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Status {
    pub text: String,
    pub widget: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelCall<'a> {
    pub system: &'a str,
    pub user: &'a str,
    /// `None` leaves the limit to Pi.
    pub max_tokens: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Question {
    pub title: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum CommandResponse {
    Message(Notice),
    /// The picker is open, and takes `pick` requests.
    Picker,
    View(PickerView),
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
pub enum PickerAction {
    Filter {
        query: String,
    },
    Move {
        by: isize,
    },
    /// Scrolls by whole views.
    Page {
        by: isize,
    },
    Toggle,
    TogglePrivately,
    Pin,
    Widget,
    Save,
    Cancel,
}

#[derive(Debug, Serialize)]
pub struct PickerView {
    pub totals: String,
    pub rows: Vec<PickerRow>,
    /// The position within `rows`.
    pub cursor: usize,
    /// Such as `3/1,200`.
    pub place: String,
    pub before: usize,
    pub after: usize,
    pub details: Vec<String>,
    /// Why the last action changed nothing.
    pub notice: Option<String>,
    pub widget: bool,
}

#[derive(Debug, Serialize)]
pub struct PickerRow {
    pub name: String,
    pub listed: bool,
    pub pinned: bool,
    pub note: String,
}

#[derive(Debug, Serialize)]
pub struct Completion {
    /// Replaces all that was typed.
    pub value: String,
    pub label: String,
    pub description: String,
}

#[cfg(test)]
#[path = "../../../../tests/pi/wire/samples.rs"]
mod tests;
