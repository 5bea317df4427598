//! `/skills`.

use std::sync::Mutex;

use clap::{ColorChoice, Parser, Subcommand};

use super::messages::{self, tagged};
use super::picker::{Picker, PickerStep};
use super::state::{PiSession, audience};
use super::wire::{CommandResponse, PickerAction};
use crate::commands::{self, SharedCommand};
use crate::error::{Error, Result};
use crate::present::choice;
use crate::present::notices::Urgency;
use crate::present::output::{Audience, Output};

/// Shows and changes the skills that are listed in this project.
#[derive(Debug, Parser)]
#[command(name = "/skills", no_binary_name = true, color = ColorChoice::Never)]
pub struct Slash {
    #[command(subcommand)]
    command: Option<SlashCommand>,
    /// Show the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum SlashCommand {
    /// Pick skills from a list, as /skills alone does
    Edit,
    #[command(flatten)]
    Shared(SharedCommand),
}

/// The picker, while it is open.
pub type OpenPicker = Mutex<Option<Picker>>;

pub fn run(session: &PiSession, picker: &OpenPicker, typed: &str, width: usize) -> CommandResponse {
    let slash = match Slash::try_parse_from(commands::words(typed)) {
        Ok(slash) => slash,
        Err(usage) => {
            let level = if usage.use_stderr() { Urgency::Error } else { Urgency::Info };
            return CommandResponse::Message(
                level.of(tagged(usage.to_string().trim_start_matches("error: ").trim_end())),
            );
        }
    };
    if session.is_dormant() {
        return failure(
            Error::new("Pi was started with --no-skills, or with only some").next("Start it without that."),
        );
    }
    session.rediscover();
    let response = match &slash.command {
        None | Some(SlashCommand::Edit) => open_picker(session, picker),
        Some(SlashCommand::Shared(command)) => run_shared(session, command, slash.json, width).map(|output| {
            if slash.json { CommandResponse::Message(Urgency::Info.of(output.result)) } else { message(output) }
        }),
    };
    // A broken file that stops the command is not reported a second time.
    session.activity().reported.extend(response.as_ref().err().map(|error| Urgency::Error.of(error)));
    messages::show_status(session);
    response.unwrap_or_else(failure)
}

pub fn pick(session: &PiSession, picker: &OpenPicker, action: PickerAction, rows: usize) -> CommandResponse {
    let mut picker = picker.lock().expect("a panic ends the server");
    match picker.as_mut().map(|picker| picker.act(action, rows.max(1))) {
        None => failure(Error::new("The picker was interrupted, and nothing changed").next("Open it again.")),
        Some(PickerStep::Open(view)) => CommandResponse::View(view),
        Some(PickerStep::Closed(output)) => {
            *picker = None;
            messages::show_status(session);
            message(output)
        }
    }
}

fn open_picker(session: &PiSession, picker: &OpenPicker) -> Result<CommandResponse> {
    if !session.is_interactive() {
        let advice = "Use `/skills add NAME` and `/skills remove NAME`, or `skillsift edit` in a terminal.";
        return Err(Error::new("The picker needs Pi's interactive or RPC mode").next(advice));
    }
    *picker.lock().expect("a panic ends the server") = Some(Picker::open(&session.engine())?);
    Ok(CommandResponse::Picker)
}

fn run_shared(session: &PiSession, command: &SharedCommand, json: bool, width: usize) -> Result<Output> {
    let is_new_root = matches!(command, SharedCommand::Reset { here: true, .. });
    let engine = if is_new_root { session.engine().rooted_here() } else { session.engine() };
    let progress = |step| messages::set_choosing(session, Some(choice::step(&step)));
    let output =
        session.with_chooser(|chooser| command.run(Audience { json, width, ..audience(&engine) }, chooser, &progress));
    match command {
        SharedCommand::Reset { .. } => {
            if output.is_ok() {
                session.activity().failure = None;
                session.library().engine = engine;
            }
            messages::set_choosing(session, None);
        }
        // The next prompt makes the choice that the session's start left out, and waits for it as a first one does.
        SharedCommand::On => {
            let mut activity = session.activity();
            (activity.has_started, activity.has_prompted) = (false, false);
        }
        _ => {}
    }
    output
}

fn message(output: Output) -> CommandResponse {
    let lead = if output.result.starts_with(' ') { "\n" } else { "" };
    let lines: Vec<String> = [output.result].into_iter().chain(output.warnings).collect();
    let level = if output.failed { Urgency::Warning } else { Urgency::Info };
    CommandResponse::Message(level.of(tagged(&format!("{lead}{}", lines.join("\n")))))
}

fn failure(error: Error) -> CommandResponse {
    CommandResponse::Message(Urgency::Error.of(tagged(&error.to_string())))
}
