//! `setup`, and the part of `doctor` that checks what it installed.

use std::path::Path;

use crate::agents;
use crate::agents::agent::Agent;
use crate::agents::setup::{SetupContext, SetupStep};
use crate::engine::doctor::Finding;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::present::output::Output;
use crate::present::setup::{self, AgentSetup, SetupMode};

/// A failure in one agent stops only that agent's steps.
pub fn run(named: &[&'static dyn Agent], mode: SetupMode, json: bool) -> Result<Output> {
    let context = SetupContext::new(Places::from_env(Path::new("."))?)?;
    let is_wanted = |agent: &&dyn Agent| match mode.removes {
        true => agent.installer().is_set_up(&context.places),
        false => agent.installer().is_found(&context.places),
    };
    let agents: Vec<_> =
        if named.is_empty() { agents::ALL.into_iter().filter(is_wanted).collect() } else { named.to_vec() };
    if agents.is_empty() && !mode.removes {
        let known = agents::ALL.map(Agent::id).join(", ");
        return Err(Error::new("No coding agent was found").next(format!("Install one, or name it: {known}.")));
    }
    let results: Vec<AgentSetup> = agents.into_iter().map(|agent| set_up(agent, &context, mode)).collect();
    Ok(setup::report(&results, mode, json))
}

/// How each agent that is here is wired.
pub fn findings(places: &Places) -> Result<Vec<Finding<'static>>> {
    let context = SetupContext::new(places.clone())?;
    let mut findings = Vec::new();
    for agent in agents::ALL {
        let installer = agent.installer();
        if installer.is_set_up(places) {
            let steps = installer.steps_to_install(&context);
            findings.push(Finding::Wiring {
                agent,
                missing: steps.map(|all| all.into_iter().map(|it| it.description).collect()),
            });
            findings.extend(
                installer.obstacles(&context).into_iter().map(|cause| Finding::Wiring { agent, missing: Err(cause) }),
            );
        } else if installer.is_found(places) {
            findings.push(Finding::NotSetUp(agent));
        }
    }
    Ok(findings)
}

fn set_up(agent: &'static dyn Agent, context: &SetupContext, mode: SetupMode) -> AgentSetup {
    let installer = agent.installer();
    let steps = if mode.removes { installer.steps_to_remove(context) } else { installer.steps_to_install(context) };
    let mut changes = Vec::new();
    let carry_out = |SetupStep { description, action }| {
        if !mode.is_dry_run {
            action()?;
        }
        changes.push(description);
        Ok(())
    };
    let error = steps.and_then(|steps| steps.into_iter().try_for_each(carry_out)).err();
    let obstacles = if mode.removes { Vec::new() } else { installer.obstacles(context) };
    AgentSetup { agent, changes, error, obstacles, is_set_up: installer.is_set_up(&context.places) }
}
