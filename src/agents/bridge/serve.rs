//! Answers one request of a JavaScript adapter: JSON on stdin, JSON on stdout.

use std::io::{self, Read, Write};

use clap::{ColorChoice, Parser};

use super::events::HookSession;
use super::replay::ReplayedModel;
use super::wire::{Ask, BridgeEvent, BridgeRequest, BridgeResponse};
use crate::agents::agent::{Agent, SkillReference};
use crate::commands::{self, SharedCommand};
use crate::engine::choose::{self, Chooser};
use crate::error::{Error, Result};
use crate::policy::section::Section;
use crate::policy::when_to_choose::Trigger;
use crate::present::notices::Urgency;
use crate::present::output::Output;
use crate::present::{self, for_model};

const MAX_REQUEST_BYTES: u64 = 128 << 20;

/// Puts a section in the place of the agent's own list. It returns `None` for a text that is to stay as it is.
pub type Rewrite = fn(session: &HookSession, original: &str, section: &Section) -> Option<String>;

#[derive(Parser)]
#[command(name = "skillsift", no_binary_name = true, color = ColorChoice::Never)]
struct TypedCommand {
    #[command(subcommand)]
    command: SharedCommand,
}

pub fn serve(agent: &'static dyn Agent, rewrite: Rewrite) -> Result<()> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::new(format!("The adapter's request cannot be read: {cause}")).next("Run `skillsift setup` again.")
    };
    let mut bytes = Vec::new();
    io::stdin().take(MAX_REQUEST_BYTES).read_to_end(&mut bytes).map_err(|cause| unusable(&cause))?;
    let request: BridgeRequest = serde_json::from_slice(&bytes).map_err(|cause| unusable(&cause))?;
    // Freeing a large catalog just before exit would only take time.
    let mut session = std::mem::ManuallyDrop::new(HookSession::open(agent, &request.cwd, &request.session)?);
    let response = respond(&mut session, request, rewrite);
    let response = response.unwrap_or_else(|ask| BridgeResponse { ask: Some(ask), ..BridgeResponse::default() });
    writeln!(io::stdout(), "{}", serde_json::json!(response))
        .map_err(|cause| Error::new(format!("Cannot print: {cause}")))
}

fn respond(
    session: &mut HookSession,
    request: BridgeRequest,
    rewrite: Rewrite,
) -> std::result::Result<BridgeResponse, Ask> {
    let has_model = request.model.is_some();
    let model =
        ReplayedModel::new(request.model.unwrap_or_default(), request.replies, session.state.settings.time_limit());
    let chooser = if has_model { Chooser::Model(&model) } else { Chooser::Missing };
    let only_text = |text| BridgeResponse { text, ..BridgeResponse::default() };
    let opening = session.engine.agent.opening();
    let search_tool = || for_model::search_tool(opening);
    // A choice is for the whole project, so it is made before one session's permissions narrow the library.
    if !matches!(request.event, BridgeEvent::List { .. } | BridgeEvent::CatchUp) {
        session.deny(&request.permissions);
    }
    Ok(match request.event {
        BridgeEvent::Start => BridgeResponse { folders: session.further_folders(), ..only_text(None) },
        BridgeEvent::Unknown { name } => only_text(Some(session.search_for_files(&name))),
        BridgeEvent::List { original } => {
            session.heed(&original);
            let mut notices = model.run(session.start(chooser))?;
            let outdated = format!("The adapter is from skillsift {}. Run `skillsift setup` again.", request.version);
            notices.extend((request.version != env!("CARGO_PKG_VERSION")).then(|| Urgency::Warning.of(outdated)));
            // The whole session has begun now, though an agent that is denied some skills gets a list of its own.
            if !session.has_begun() {
                session.section();
            }
            session.deny(&request.permissions);
            let section = session.section();
            let search_tool = section.as_ref().is_some_and(|it| it.hidden() > 0).then(search_tool);
            BridgeResponse {
                search_tool,
                notices,
                ..only_text(section.and_then(|it| rewrite(session, &original, &it)))
            }
        }
        BridgeEvent::CatchUp => BridgeResponse { notices: model.run(session.catch_up(chooser))?, ..only_text(None) },
        BridgeEvent::Prompt { text } => BridgeResponse {
            // A resumed session may have its list already, and so not ask for one.
            search_tool: session.has_hidden_skills().then(search_tool),
            is_list_stale: session.is_list_stale(),
            ..only_text(session.hint(&text))
        },
        BridgeEvent::MayRead { path } => only_text(session.further_skill_holding(&path).map(|it| it.name.clone())),
        BridgeEvent::Search { query } => only_text(Some(session.search(&query))),
        BridgeEvent::Used { name, path, command } => {
            let mut references = SkillReference::in_command(&command.unwrap_or_default());
            references.extend(name.map(SkillReference::Name).into_iter().chain(path.map(SkillReference::File)));
            only_text(session.used(&references))
        }
        BridgeEvent::Command { text } => only_text(Some(match model.run(run_command(session, &text, chooser))? {
            Ok(output) => [output.result].into_iter().chain(output.warnings).collect::<Vec<_>>().join("\n"),
            Err(error) => crate::text::inert(&error.to_string()).into_owned(),
        })),
    })
}

async fn run_command(session: &HookSession, typed: &str, chooser: Chooser<'_>) -> Result<Output> {
    let words = Some(commands::words(typed)).filter(|words| !words.is_empty()).unwrap_or_else(|| vec!["list".into()]);
    match TypedCommand::try_parse_from(words).map_err(|usage| Error::new(usage.to_string().trim_end()))?.command {
        SharedCommand::Reset { all, here } => {
            let engine = if here { session.engine.rooted_here() } else { session.engine.clone() };
            let report = choose::choose(&engine, Trigger::Reset { all, here }, chooser, &drop).await?;
            present::choice::command(present::output::Audience { engine: &engine, ..session.audience() }, &report)
        }
        command => command.run(session.audience(), Chooser::Local, &drop),
    }
}
