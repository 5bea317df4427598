//! Answers Pi's events during a run: the prompt, a search, a skill that was read, and `/skill:name`.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::messages::{self, notify, tagged};
use super::start;
use super::state::{PiSession, SessionActivity};
use super::wire::{Hint, ListedSkill, Plan, PromptParams};
use crate::agents::agent::SkillReference;
use crate::agents::pi::{history, section};
use crate::agents::xml_list;
use crate::engine::session::UserPrompt;
use crate::engine::{search, usage};
use crate::error::Error;
use crate::policy::names::Opening;
use crate::present::for_model;
use crate::present::notices::Urgency;
use crate::present::output::names;
use crate::skills::{Skill, frontmatter};
use crate::{files, text};

const SKILL_COMMAND: &str = include_str!("../../../../prompts/skill-command.md");
/// How long a person's first prompt waits for the selection.
const INTERACTIVE_WAIT: Duration = Duration::from_secs(15);

pub fn plan(session: &Arc<PiSession>, params: PromptParams) -> Plan {
    if session.is_dormant() {
        return Plan::default();
    }
    if session.is_embedded {
        session.library().engine.reads_agent_notes = params.has_context_files;
    }
    start::start(session);
    wait_for_selection(session);
    let (engine, state) = messages::read_and_report(session);
    let invoked = history::invoked_in(&params.text);
    let prompt =
        UserPrompt { text: &params.text, invokes_a_skill: invoked.is_some(), can_open_skills: params.reader.is_some() };
    let turn = session.memory().turn(&engine, &state, &prompt);
    let invoked = invoked.and_then(|reference| usage::skill_of(&engine, &reference));
    let mentioned = invoked.map(|skill| session.memory().use_skill(&engine, &state, skill)).unwrap_or_default();
    messages::show_status(session);
    let Some(turn) = turn else { return Plan::default() };

    // An extension that took Pi's section out meant to. If Pi had none to give, it could not have.
    let is_listable = |name: &String| engine.catalog.get(name).is_some_and(|skill| !skill.manual_only);
    let pi_listed_any = session.library().loaded_names.iter().any(is_listable);
    let forced = params.forced_prompt.filter(|it| params.reader.is_some() && (!pi_listed_any || section::is_in(it)));
    let hint = for_model::hint(&turn.hints, Opening::ByPath)
        .or_else(|| for_model::mentioned(&mentioned, Opening::ByPath))
        .map(|content| {
            let skills: Vec<String> = turn.hints.iter().chain(&mentioned).map(|skill| skill.name.clone()).collect();
            Hint { content, label: tagged(&format!("Pointed the model to: {}", names(&skills))), names: skills }
        });
    Plan {
        skills: Some(turn.section.listed.iter().copied().map(listed).collect()),
        section: params
            .reader
            .filter(|_| turn.section.hidden() > 0)
            .map(|reader| section::render(&turn.section, reader)),
        forced_prompt: forced.map(|prompt| section::rewrite(&prompt, &turn.section)),
        search_tool: turn.offers_search.then(|| for_model::search_tool(Opening::ByPath)),
        hint,
    }
}

pub fn stop_waiting(session: &PiSession) {
    session.activity().is_interrupted = true;
    session.settled.notify_all();
}

pub fn search(session: &PiSession, query: &str) -> String {
    let (engine, state) = messages::read_and_report(session);
    for_model::search_results(&search::for_model(&engine, &state, query), Opening::ByPath)
}

/// Records the skills that a tool has read, and returns the note on the hidden skills that they refer to.
pub fn tool_ran(session: &PiSession, tool: &str, input: &Value) -> Option<String> {
    let references: Vec<SkillReference> = history::read_by_tool(tool, input);
    let engine = session.engine();
    let read: Vec<&Skill> = references.iter().filter_map(|reference| usage::skill_of(&engine, reference)).collect();
    if read.is_empty() || session.is_dormant() {
        return None;
    }
    let (_, state) = messages::read_and_report(session);
    for_model::mentioned(
        &read.iter().flat_map(|skill| session.memory().use_skill(&engine, &state, skill)).collect::<Vec<_>>(),
        Opening::ByPath,
    )
}

/// `/skill:name …` as Pi would expand it, for a skill that Pi has not loaded or does not know by that name.
pub fn expand(session: &PiSession, input: &str) -> Option<String> {
    let command = input.strip_prefix("/skill:").filter(|_| !session.is_dormant())?;
    let (name, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let engine = session.engine();
    let skill = engine.catalog.find(name).filter(|_| !session.library().loaded_names.contains(name))?;
    let read = files::read_text(&skill.path, frontmatter::MAX_FILE_BYTES);
    let file = read.map_err(|cause| notify(session, [Urgency::Error.of(Error::at(&skill.path, cause))])).ok()?;
    let attribute = |value: &str| xml_list::escape(&text::one_line(value)).replace("&apos;", "'");
    let opening = SKILL_COMMAND
        .replace("{folder}", &text::inert(&skill.path.parent()?.to_string_lossy()))
        .replacen("{location}", &attribute(&skill.location()), 1)
        .replacen("{name}", &attribute(&skill.name), 1);
    let body = text::inert(frontmatter::body(&file));
    Some(format!("{opening}\n{body}\n</skill>\n\n{}", arguments.trim()).trim_end().to_owned())
}

/// Print and JSON modes wait until the selection ends, which it does by its time limit.
fn wait_for_selection(session: &PiSession) {
    let is_first = !std::mem::replace(&mut session.activity().has_prompted, true);
    if !session.is_interactive() {
        drop(session.settled.wait_while(session.activity(), |activity| activity.choosing.is_some()));
    } else if is_first && session.activity().choosing.is_some() {
        let waiting = format!("Waiting up to {} s for the skills to be chosen…", INTERACTIVE_WAIT.as_secs());
        notify(session, [Urgency::Info.of(waiting)]);
        let waits = |activity: &mut SessionActivity| activity.choosing.is_some() && !activity.is_interrupted;
        let waited = session.settled.wait_timeout_while(session.activity(), INTERACTIVE_WAIT, waits);
        let timed_out = waited.is_ok_and(|(_, wait)| wait.timed_out());
        if std::mem::take(&mut session.activity().is_interrupted) {
            // The prompt was aborted, so the next one is the first.
            session.activity().has_prompted = false;
        } else if timed_out {
            notify(
                session,
                [Urgency::Info.of("Going on without the model's choice; it will apply from the next prompt.")],
            );
        }
    }
}

fn listed(skill: &Skill) -> ListedSkill {
    let description = skill.listed_description().into_owned();
    ListedSkill { name: skill.name.clone(), description, path: skill.location(), scope: skill.scope }
}
