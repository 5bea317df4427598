//! Answers one of Codex's hook events: JSON on stdin, JSON on stdout.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::command::CodexCommand;
use super::command_model::CodexModel;
use super::history::{self, ListState};
use super::{background, list};
use crate::agents::agent::{Agent, SkillReference};
use crate::agents::bridge::events::HookSession;
use crate::engine::choose::Chooser;
use crate::engine::listing::Listing;
use crate::engine::saved::SavedState;
use crate::engine::usage;
use crate::error::{Error, Result};
use crate::policy::levels::Filtering;
use crate::{model, text};

const MAX_EVENT_BYTES: u64 = 128 << 20;
/// How long the first request waits for a choice. The hook's own time limit is a little longer.
pub const PATIENCE: Duration = Duration::from_secs(25);

#[derive(Clone, Serialize, Deserialize)]
struct HookEvent {
    hook_event_name: HookName,
    cwd: PathBuf,
    session_id: String,
    /// Set in a subagent.
    agent_id: Option<String>,
    model: String,
    transcript_path: Option<PathBuf>,
    #[serde(default)]
    prompt: String,
    #[serde(default)]
    tool_input: Value,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum HookName {
    SessionStart,
    SubagentStart,
    UserPromptSubmit,
    PostToolUse,
    /// For the background process: make the choice that the session is waiting for, and then catch up.
    Choose,
    /// For the background process: do what no request waits for.
    CatchUp,
}

pub fn serve(agent: &'static dyn Agent) -> Result<()> {
    let event: HookEvent = serde_json::from_reader(io::stdin().lock().take(MAX_EVENT_BYTES))
        .map_err(|cause| Error::new(format!("Codex's hook event cannot be read: {cause}")))?;
    // Freeing a large catalog just before exit would only take time.
    let open = || HookSession::open(agent, &event.cwd, &event.session_id).map(ManuallyDrop::new);
    let list_state = || history::list_state(event.transcript_path.as_deref());
    let (context, notices) = match event.hook_event_name {
        HookName::SessionStart => start(&mut *open()?, &event),
        // A subagent that is forked from its parent has the parent's list.
        HookName::SubagentStart if list_state() == ListState::Given => (None, Vec::new()),
        HookName::SubagentStart => (Some(skills_section(&*open()?, &event)), Vec::new()),
        HookName::UserPromptSubmit => {
            let session = open()?;
            (note_for_prompt(&session, &event.prompt), background::take_notices(&session.engine))
        }
        HookName::PostToolUse => {
            let read = SkillReference::in_command(event.tool_input["command"].as_str().unwrap_or_default());
            (if read.is_empty() { None } else { open()?.used(&read) }, Vec::new())
        }
        HookName::Choose | HookName::CatchUp => {
            work_in_background(&mut *open()?, &event);
            return Ok(());
        }
    };
    // Codex runs no start hook after a subagent's compaction, so the subagent's next event brings the list back.
    let is_amid_subagent = event.agent_id.is_some() && !matches!(event.hook_event_name, HookName::SubagentStart);
    let has_lost_list = is_amid_subagent && list_state() == ListState::LostInCompaction;
    let list = if has_lost_list { Some(skills_section(&*open()?, &event)) } else { None };
    let mut answer = json!({});
    if let Some(context) = list.into_iter().chain(context).reduce(|list, note| format!("{list}\n{note}")) {
        answer["hookSpecificOutput"] = json!({ "hookEventName": event.hook_event_name, "additionalContext": context });
    }
    if !notices.is_empty() {
        answer["systemMessage"] = text::inert(&format!("skillsift: {}", notices.join("\n"))).into();
    }
    writeln!(io::stdout(), "{answer}").map_err(|cause| Error::new(format!("Cannot print: {cause}")))
}

fn start(session: &mut HookSession, event: &HookEvent) -> (Option<String>, Vec<String>) {
    let hand_over = |hook_event_name| background::start(&json!(HookEvent { hook_event_name, ..event.clone() }));
    let (is_first, model) = (!session.has_begun(), session_model(session, event));
    let is_due = session.is_choice_due(chooser(model.as_ref()));
    // Codex would end a hook that waited too long, and then have no list. So only the background process chooses.
    let is_late = is_due && !hand_over(HookName::Choose).is_ok_and(|it| background::has_reported(it, PATIENCE));
    let of_start = if is_due {
        session.state = SavedState::read_despite_faults(&session.engine);
        Vec::new()
    } else {
        model::block_on(session.start(chooser(model.as_ref())))
    };
    let section = skills_section(session, event);
    if is_first && !is_due && session.state.filtering == Filtering::On {
        // The next session tries again, and this one needs nothing of it.
        let _ = hand_over(HookName::CatchUp);
    }
    let mut notices = background::take_notices(&session.engine);
    notices.extend(of_start.into_iter().map(|notice| notice.text));
    let late = "The choice of skills is not ready, so this session goes ahead. The model can still open every skill.";
    notices.extend(is_late.then(|| late.to_owned()));
    (Some(section), notices)
}

/// Only the transcript tells the session's provider, and the project's summary must go to no other.
fn session_model(session: &HookSession, event: &HookEvent) -> Option<CodexModel> {
    let provider = history::provider(event.transcript_path.as_deref()?)?;
    let command = CodexCommand::find(&session.engine.places, Some(provider))?;
    Some(CodexModel { command, model: Some(event.model.clone()) })
}

fn chooser(model: Option<&CodexModel>) -> Chooser<'_> {
    model.map_or(Chooser::Missing, |model| Chooser::Model(model))
}

fn work_in_background(session: &mut HookSession, event: &HookEvent) {
    let model = session_model(session, event);
    let chooser = chooser(model.as_ref());
    if let HookName::Choose = event.hook_event_name {
        let notices = model::block_on(session.start(chooser));
        background::report(&session.engine, &notices);
    }
    let notices = model::block_on(session.catch_up(chooser));
    background::report(&session.engine, &notices);
}

/// Codex's own list is switched off, so there is always something to give.
fn skills_section(session: &HookSession, event: &HookEvent) -> String {
    let (places, section) = (&session.engine.places, session.section());
    let ask_codex = || model::block_on(CodexCommand::find(places, None)?.own_list(places, &event.model));
    section.is_none().then(ask_codex).flatten().unwrap_or_else(|| {
        let section = section.unwrap_or_else(|| Listing::new(&session.engine, &session.state).section());
        let is_filtered = session.state.filtering == Filtering::On;
        list::render(
            &list::built_in_entries(places),
            &if is_filtered { section } else { list::as_names(&section.listed) },
        )
    })
}

/// A prompt that invokes a skill needs no hint.
fn note_for_prompt(session: &HookSession, prompt: &str) -> Option<String> {
    let mut invoked = history::invoked_in(prompt);
    invoked.retain(|reference| usage::skill_of(&session.engine, reference).is_some());
    if invoked.is_empty() { session.hint(prompt) } else { session.used(&invoked) }
}
