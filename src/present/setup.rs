//! The result of `setup`.

use serde_json::json;

use super::output::Output;
use crate::agents::agent::Agent;
use crate::error::Error;

#[derive(Debug, Clone, Copy)]
pub struct SetupMode {
    pub removes: bool,
    pub is_dry_run: bool,
}

/// What was done in one agent, or would be.
pub struct AgentSetup {
    pub agent: &'static dyn Agent,
    pub changes: Vec<String>,
    pub error: Option<Error>,
    pub obstacles: Vec<Error>,
    pub is_set_up: bool,
}

pub fn report(results: &[AgentSetup], mode: SetupMode, json: bool) -> Output {
    let as_json = |it: &AgentSetup| {
        let error = it.error.as_ref().map(ToString::to_string);
        json!({ "agent": it.agent.id(), "name": it.agent.name(), "setUp": it.is_set_up, "changes": it.changes, "error": error })
    };
    let result = match results {
        _ if json => format!(
            "{:#}",
            json!({ "dryRun": mode.is_dry_run, "agents": results.iter().map(as_json).collect::<Vec<_>>() })
        ),
        [] => "skillsift is set up in no agent.".to_owned(),
        _ => results.iter().flat_map(|result| lines(result, mode)).collect::<Vec<_>>().join("\n"),
    };
    let warnings = results.iter().flat_map(|it| {
        let causes =
            it.error.iter().map(|error| ("error", error)).chain(it.obstacles.iter().map(|cause| ("warning", cause)));
        causes.map(|(level, cause)| format!("{level}: {}: {cause}", it.agent.name()))
    });
    Output { result, warnings: warnings.collect(), failed: results.iter().any(|it| it.error.is_some()) }
}

fn lines(result: &AgentSetup, mode: SetupMode) -> Vec<String> {
    let is_unchanged = result.changes.is_empty();
    let state = match (mode.removes, is_unchanged) {
        _ if result.error.is_some() => "not finished",
        (true, true) if result.is_set_up => "installed by the agent's own command, which also removes it",
        (true, true) => "nothing to remove",
        (false, true) => "already set up",
        _ if mode.is_dry_run => "would",
        (true, false) => "removed",
        (false, false) => "set up",
    };
    let advice = result.agent.installer().advice().filter(|_| !mode.removes && !is_unchanged && result.error.is_none());
    let details = result.changes.iter().map(|change| format!("  - {change}")).chain(advice.map(|it| format!("  {it}")));
    [format!("{}: {state}", result.agent.name())].into_iter().chain(details).collect()
}
