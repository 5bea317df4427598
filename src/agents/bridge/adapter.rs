//! Makes one self-contained file of an adapter that is written against `adapters/bridge.ts`.

use serde_json::json;

use crate::agents::agent::Agent;
use crate::agents::setup::SetupContext;
use crate::present::for_model;

const BRIDGE: &str = include_str!("../../../adapters/bridge.ts");

/// The agents load every file of their folder as a module, so the shared code takes the place of its import.
pub fn bundle(source: &str, agent: &dyn Agent, setup: &SetupContext) -> String {
    let installed = json!({
        "binary": setup.binary.to_string_lossy(),
        "version": env!("CARGO_PKG_VERSION"),
        "agent": agent.id(),
        "searchTool": for_model::search_tool(agent.opening()),
    });
    let shared_line = |line: &str| match line.strip_prefix("export ").unwrap_or(line) {
        line if line.starts_with("declare const INSTALLED") => format!("const INSTALLED = {installed};"),
        line => line.to_owned(),
    };
    let expanded = |line: &str| match line.ends_with("from \"../bridge.ts\";") {
        true => BRIDGE.lines().map(shared_line).collect(),
        false => vec![line.to_owned()],
    };
    source.lines().flat_map(expanded).filter(|line| !line.starts_with("import type ")).map(|line| line + "\n").collect()
}
