//! The command line: results to stdout, everything else to stderr. Holds no selection logic.

mod args;
mod eval;
mod eval_args;
mod interrupt;
mod models;
mod picker;
mod prompt;
mod setup;

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use console::Term;
use indicatif::{ProgressBar, ProgressFinish};

use self::args::{Cli, Command};
use crate::agents::agent::Trust;
use crate::commands::{self, SharedCommand};
use crate::engine::choose::{self, Chooser, Step};
use crate::engine::context::Engine;
use crate::engine::doctor;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::policy::when_to_choose::Trigger;
use crate::present::output::{Audience, Output};
use crate::present::setup::SetupMode;
use crate::{agents, present, text};

/// Wide enough that a piped table keeps whole reasons.
const PIPED_WIDTH: usize = 240;

/// Runs the `skillsift` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // clap would miss this conflict where the two flags stand on different sides of the command.
    if cli.model.local && cli.model.model.is_some() {
        Cli::command().error(ErrorKind::ArgumentConflict, "'--local' cannot be used with '--model'").exit();
    }
    let finished = run(&cli).and_then(|mut output| {
        output.warnings.iter().for_each(|warning| warn(warning));
        let is_verbatim = matches!(cli.command, Command::Prompt { rewrite: Some(_) }) && !cli.json;
        if !is_verbatim && !output.result.is_empty() && !output.result.ends_with('\n') {
            output.result.push('\n');
        }
        match io::stdout().write_all(output.result.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("Cannot print: {cause}")))
            }
            _ => Ok(output.failed),
        }
    });
    let failed = finished.unwrap_or_else(|error| {
        warn(&format!("error: {}", error.cause));
        error.next_step.iter().for_each(|step| warn(&format!("  {step}")));
        true
    });
    ExitCode::from(u8::from(failed))
}

fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "{}", text::inert(message));
}

fn run(cli: &Cli) -> Result<Output> {
    match &cli.command {
        Command::Serve => cli.agent.unwrap_or(agents::ALL[0]).serve().map(|()| Output::default()),
        Command::Mcp => {
            // A mistyped `--project` is better reported now than at each call.
            cli.project.as_deref().map(Places::from_env).transpose()?;
            agents::mcp::server::serve(Box::new(engine_opener(cli))).map(|()| Output::default())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "skillsift", &mut script);
            Ok(Output { result: String::from_utf8_lossy(&script).into_owned(), ..Output::default() })
        }
        Command::Select { dry_run: true } => in_project(cli, preview),
        Command::Select { dry_run: false } => with_chooser(cli, |audience, chooser, progress| {
            commands::select(audience, Trigger::Select { is_named: cli.project.is_some() }, chooser, progress)
        }),
        Command::Shared(reset @ SharedCommand::Reset { .. }) => {
            with_chooser(cli, |audience, chooser, progress| reset.run(audience, chooser, progress))
        }
        Command::Shared(SharedCommand::Doctor) => in_project(cli, |audience| {
            let mut checkup = doctor::check(audience.engine);
            checkup.findings.extend(setup::findings(&audience.engine.places)?);
            Ok(present::doctor::checkup(audience, checkup))
        }),
        Command::Setup { agents, remove, dry_run } => {
            let named: Vec<_> = agents.iter().copied().chain(cli.agent).collect();
            setup::run(&named, SetupMode { removes: *remove, is_dry_run: *dry_run }, cli.json)
        }
        Command::Shared(command) => in_project(cli, |audience| command.run(audience, Chooser::Local, &drop)),
        Command::Eval(args) => eval::run(cli, args),
        Command::Edit => in_project(cli, picker::run),
        Command::Prompt { rewrite } => in_project(cli, |audience| prompt::run(audience, rewrite.as_deref())),
    }
}

/// Reads the project and the library that the common options mean, afresh at each call.
fn engine_opener(cli: &Cli) -> impl Fn() -> Result<Engine> + use<> {
    let (project, agent, approve) = (cli.project.clone(), cli.agent, cli.approve);
    let is_fixed = project.is_some() || matches!(cli.command, Command::Shared(SharedCommand::Reset { here: true, .. }));
    move || {
        let places = Places::from_env(project.as_deref().unwrap_or(Path::new(".")))?;
        let agent = agent.unwrap_or_else(|| agents::default(&places));
        let root = if is_fixed { places.cwd.clone() } else { Engine::find_root(&places) };
        let trust = if approve { Trust::Trusted } else { agent.trust(&places) };
        Ok(Engine::at(agent, places, root, trust))
    }
}

fn in_project(cli: &Cli, command: impl FnOnce(Audience) -> Result<Output>) -> Result<Output> {
    // Freeing a large catalog just before exit would only take time.
    let engine = std::mem::ManuallyDrop::new(engine_opener(cli)()?);
    let width = Term::stdout().size_checked().map_or(PIPED_WIDTH, |(_, columns)| columns.into());
    let program = cli.agent.map_or("skillsift".to_owned(), |agent| format!("skillsift --agent {}", agent.id()));
    command(Audience { engine: &engine, program: &program, json: cli.json, width })
}

fn with_chooser(cli: &Cli, command: impl FnOnce(Audience, Chooser, &dyn Fn(Step)) -> Result<Output>) -> Result<Output> {
    in_project(cli, |audience| {
        let model = cli.model.resolve(audience.engine)?;
        let spinner = OnceCell::new();
        let progress = |step| {
            spinner
                .get_or_init(start_spinner)
                .set_message(format!("{}…", text::one_line(&present::choice::step(&step))));
        };
        command(audience, model.as_deref().map_or(Chooser::Local, Chooser::Model), &progress)
    })
}

fn preview(audience: Audience) -> Result<Output> {
    commands::with_state(audience, |state| {
        let summary = audience.engine.summary();
        let (request, prompt) = choose::team_job(audience.engine, state, &summary).first_request(None);
        present::choice::preview(audience, &summary, &request, &prompt)
    })
}

/// Draws nothing unless stderr is a terminal.
fn start_spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}
