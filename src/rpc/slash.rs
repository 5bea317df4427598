//! `/skills`.

use clap::{ColorChoice, Parser, Subcommand};
use serde::{Deserialize, Serialize};

use super::messages::{Level, tagged};
use super::picker::Picker;
use super::session::Session;
use crate::commands::{self, Context, Output};
use crate::error::{Error, Result};
use crate::service::Workspace;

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
    Shared(commands::Command),
}

#[derive(Debug, Deserialize)]
pub struct Typed {
    text: String,
    width: usize,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Response {
    Message {
        level: Level,
        text: String,
    },
    /// The picker is open, and takes `pick` requests.
    Picker,
}

impl Session {
    pub fn run_command(&self, typed: Typed) -> Response {
        let slash = match Slash::try_parse_from(words(&typed.text)) {
            Ok(slash) => slash,
            Err(usage) => {
                let level = if usage.use_stderr() { Level::Error } else { Level::Info };
                return Response::Message {
                    level,
                    text: tagged(usage.to_string().trim_start_matches("error: ").trim_end()),
                };
            }
        };
        if !self.dormant {
            self.rediscover();
        }
        let response = match &slash.command {
            _ if self.dormant => Err(Error::new("Pi was started with --no-skills").next("Start it without that flag.")),
            None | Some(SlashCommand::Edit) => self.open_picker(),
            Some(SlashCommand::Shared(command)) => {
                self.run_shared(command, slash.json, typed.width).map(|output| match output {
                    Output { result, .. } if slash.json => Response::Message { level: Level::Info, text: result },
                    output => output.into(),
                })
            }
        };
        // A broken file that stops the command is not reported a second time.
        self.state().faults.extend(response.as_ref().err().cloned());
        self.show_status();
        response.unwrap_or_else(Response::from)
    }

    fn open_picker(&self) -> Result<Response> {
        let workspace = self.workspace();
        if !self.interactive {
            let advice = "Use `/skills add NAME` and `/skills remove NAME`, or `skillsift edit` in a terminal.";
            return Err(Error::new("The picker needs Pi's interactive or RPC mode").next(advice));
        }
        let picker = Picker::open(&workspace)?;
        self.state().picker = Some(picker);
        Ok(Response::Picker)
    }

    fn run_shared(&self, command: &commands::Command, json: bool, width: usize) -> Result<Output> {
        let progress = |step: &str| self.show_progress(step);
        let run = |workspace: &Workspace| {
            self.with_chooser(|chooser| command.run(Context { workspace, json, width, progress: &progress }, chooser))
        };
        let &commands::Command::Reset { here, .. } = command else { return run(&self.workspace()) };
        let workspace = if here { self.workspace().rooted_here() } else { self.workspace() };
        let output = run(&workspace);
        if output.is_ok() {
            let mut state = self.state();
            state.failure = None;
            if here {
                state.workspace = state.workspace.rooted_here();
            }
        }
        self.finish_choosing();
        output
    }
}

/// As a shell splits them, except that `#` opens no comment, and a lone apostrophe in a search no quotation.
fn words(text: &str) -> Vec<String> {
    match shlex::split(&text.replace('#', "\0")) {
        Some(words) => words.iter().map(|word| word.replace('\0', "#")).collect(),
        None => text.split_whitespace().map(str::to_owned).collect(),
    }
}

impl From<Output> for Response {
    fn from(output: Output) -> Self {
        let lines: Vec<String> = [output.result].into_iter().chain(output.warnings).collect();
        let lead = if lines[0].starts_with(' ') { "\n" } else { "" };
        let level = if output.failed { Level::Warning } else { Level::Info };
        Self::Message { level, text: tagged(&format!("{lead}{}", lines.join("\n"))) }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        Self::Message { level: Level::Error, text: tagged(&error.to_string()) }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_keep_their_hashes_and_searches_their_apostrophes() {
        assert_eq!(super::words(r#"add 'c#-style' "C# Expert" #tags"#), ["add", "c#-style", "C# Expert", "#tags"]);
        assert_eq!(super::words("search what's new"), ["search", "what's", "new"]);
    }
}
