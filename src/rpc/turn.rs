//! Prepares one run of the agent: its skills, its search tool and any hint.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::for_model::{self, Hint};
use super::messages::Level;
use super::session::{Session, State};
use crate::section;
use crate::select::Verdict;
use crate::skills::{Scope, Skill};

/// How long a person's first prompt waits for the selection.
const INTERACTIVE_WAIT: Duration = Duration::from_secs(15);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// The user's prompt, if a user started the run.
    text: String,
    /// Set where an earlier extension has replaced the system prompt.
    forced_prompt: Option<String>,
    /// Without a tool that opens files, skills are of no use.
    can_read: bool,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// `None` leaves Pi's list as it is.
    skills: Option<Vec<Listed>>,
    forced_prompt: Option<String>,
    search_tool: bool,
    hint: Option<Hint>,
}

#[derive(Debug, Serialize)]
struct Listed {
    name: String,
    description: String,
    path: String,
    scope: Scope,
}

impl Session {
    pub fn prepare_turn(self: &Arc<Self>, turn: Turn) -> Plan {
        if self.dormant {
            return Plan::default();
        }
        self.start();
        self.wait_for_selection();
        let (workspace, snapshot) = self.look();
        let updates = || snapshot.personal.updates.iter().map(|update| update.name.clone()).collect();
        self.state().workspace.frozen_updates.get_or_insert_with(updates);
        self.show_status();
        if snapshot.unfiltered {
            return Plan::default();
        }

        let (rules, skills) = (workspace.rules(&snapshot), &workspace.catalog.skills);
        let listed = rules.listed(skills);
        let search_tool = turn.can_read && skills.iter().any(|skill| rules.verdict(skill) == Verdict::NotChosen);
        let wants_hint = search_tool && snapshot.settings.hints && !turn.text.starts_with("<skill ");
        let hinted = self.state().hinted.clone();
        let hints = if wants_hint { workspace.hints(&snapshot, &turn.text, &hinted) } else { Vec::new() };
        let mut state = self.state();
        state.hinted.extend(hints.iter().map(|skill| skill.name.clone()));
        // An extension that took Pi's section out meant to. If Pi had none to give, it could not have.
        let host_listed_any =
            state.host_names.iter().any(|name| workspace.catalog.get(name).is_some_and(|skill| !skill.manual_only));
        let forced_prompt =
            turn.forced_prompt.filter(|prompt| turn.can_read && (!host_listed_any || section::is_in(prompt)));
        Plan {
            forced_prompt: forced_prompt.map(|prompt| section::rewrite(&prompt, &listed)),
            skills: Some(listed.into_iter().map(Listed::from).collect()),
            search_tool,
            hint: for_model::hint(&hints),
        }
    }

    pub fn stop_waiting(&self) {
        self.state().interrupted = true;
        self.settled.notify_all();
    }

    /// Print and JSON modes wait until the selection ends, which it does by its time limit.
    fn wait_for_selection(&self) {
        let is_first = !std::mem::replace(&mut self.state().prompted, true);
        if !self.interactive {
            drop(self.settled.wait_while(self.state(), |state| state.choosing.is_some()));
        } else if is_first && self.state().choosing.is_some() {
            self.tell(
                Level::Info,
                &format!("Waiting up to {} s for the skills to be chosen…", INTERACTIVE_WAIT.as_secs()),
            );
            let waits = |state: &mut State| state.choosing.is_some() && !state.interrupted;
            let waited = self.settled.wait_timeout_while(self.state(), INTERACTIVE_WAIT, waits);
            let timed_out = waited.is_ok_and(|(_, wait)| wait.timed_out());
            if std::mem::take(&mut self.state().interrupted) {
                // The prompt was aborted, so the next one is the first.
                self.state().prompted = false;
            } else if timed_out {
                self.tell(Level::Info, "Going on without the model's choice; it will apply from the next prompt.");
            }
        }
    }
}

impl From<&Skill> for Listed {
    fn from(skill: &Skill) -> Self {
        let Skill { name, description, scope, .. } = skill.clone();
        Self { name, description, path: section::location(skill), scope }
    }
}
