//! The server's two tools.

use std::path::Path;

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::engine::{reading, search, usage};
use crate::error::{Error, Result};
use crate::present::{self, for_model};
use crate::text;

pub const SEARCH: &str = "skill_search";
pub const READ: &str = "skill_read";

const MAX_QUERY_CHARS: usize = 2_000;

#[derive(Deserialize)]
pub struct SearchArguments {
    query: String,
}

#[derive(Deserialize)]
pub struct ReadArguments {
    name: String,
    file: Option<String>,
}

pub fn definitions() -> Vec<Tool> {
    let tool = |name, description: &'static str, properties: Value, required: &str| {
        let schema = json!({ "type": "object", "properties": properties, "required": [required] });
        let only_reads = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(name, description.trim(), rmcp::model::object(schema)).annotate(only_reads)
    };
    let text = json!({ "type": "string" });
    vec![
        tool(SEARCH, include_str!("../../../prompts/mcp/search-tool.md"), json!({ "query": text }), "query"),
        tool(READ, include_str!("../../../prompts/mcp/read-tool.md"), json!({ "name": text, "file": text }), "name"),
    ]
}

pub fn search(engine: &Engine, state: &SavedState, SearchArguments { query }: SearchArguments) -> Result<String> {
    let found = search::for_model(engine, state, &text::clip(&query, MAX_QUERY_CHARS));
    Ok(for_model::results_for_read_tool(&found))
}

pub fn read(engine: &Engine, state: &SavedState, session: &str, arguments: ReadArguments) -> Result<String> {
    // Some models fill in every parameter, with an empty text for one that they do not need.
    let file = arguments.file.as_deref().filter(|file| !file.is_empty()).map(Path::new);
    let read = reading::read(engine, state, arguments.name.trim(), file);
    let read = read.map_err(|refusal| Error::new(present::reading::refusal(&refusal)))?;
    usage::record(engine, state, session, read.skill);
    Ok(if file.is_some() { present::reading::file(&read) } else { present::reading::instructions(&read) })
}
