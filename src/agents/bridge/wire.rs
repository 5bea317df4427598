//! The one request and the one response of a process. `adapters/protocol.d.ts` has the same for the adapters.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::present::notices::Notice;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BridgeRequest {
    /// The version of skillsift that installed the adapter.
    pub version: String,
    pub cwd: PathBuf,
    pub session: String,
    /// The session's model, if it has one.
    pub model: Option<String>,
    /// What that model has answered to this event's `ask`s so far.
    #[serde(default)]
    pub replies: Vec<AdapterReply>,
    /// The session's permissions, in the agent's own form.
    #[serde(default)]
    pub permissions: Value,
    #[serde(flatten)]
    pub event: BridgeEvent,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum BridgeEvent {
    /// The agent is about to send `original`, its own list or the prompt that holds it.
    List {
        original: String,
    },
    CatchUp,
    /// The agent is starting, and has no session yet.
    Start,
    /// The model has given the agent's skill tool a name that the tool does not know.
    Unknown {
        name: String,
    },
    Prompt {
        text: String,
    },
    Search {
        query: String,
    },
    /// A skill was loaded by its name, or a tool has read a file or run a command.
    Used {
        name: Option<String>,
        path: Option<PathBuf>,
        command: Option<String>,
    },
    /// The agent is about to ask whether the model may read a file. The result is the skill that it belongs to, if any.
    MayRead {
        path: PathBuf,
    },
    Command {
        text: String,
    },
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AdapterReply {
    Text(String),
    Error(String),
    TimedOut(serde::de::IgnoredAny),
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BridgeResponse {
    /// The adapter is to ask the model this, and then send the request again with the reply.
    pub ask: Option<Ask>,
    /// The event's result. `None` means that there is nothing to add or to change.
    pub text: Option<String>,
    /// At the start: the folders of the skills that only skillsift has found, which the model must be allowed to read.
    pub folders: Vec<String>,
    /// The search tool, with a list that has hidden skills.
    pub search_tool: Option<Value>,
    /// The list that the model was given is out of date. It is for an agent that stores its list.
    pub is_list_stale: bool,
    pub notices: Vec<Notice>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ask {
    pub system: String,
    pub user: String,
    pub max_tokens: usize,
    pub timeout_ms: u64,
}
