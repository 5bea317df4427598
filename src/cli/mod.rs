//! The command line: results to stdout, everything else to stderr. Holds no selection logic.

mod args;
mod eval;
mod interrupt;
mod models;
mod picker;
mod prompt;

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
use crate::commands::{self, Context, Output};
use crate::error::{Error, Result};
use crate::places::Places;
use crate::service::{Chooser, Occasion, Workspace};
use crate::skills::Trust;
use crate::store::{Method, Selector};
use crate::{rpc, text};

/// Wide enough that a piped table keeps whole reasons.
const PIPED_WIDTH: usize = 240;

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
        Command::Serve => rpc::serve(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "skillsift", &mut script);
            Ok(Output { result: String::from_utf8_lossy(&script).into_owned(), ..Output::default() })
        }
        Command::Select { dry_run: true } => in_project(cli, commands::preview),
        Command::Select { dry_run: false } => in_project(cli, |context| {
            if cli.project.is_none() && context.workspace.snapshot()?.unfiltered {
                let cause = "is your home folder, or has no repository, manifest or README";
                return Err(Error::at(&context.workspace.root, cause).next("`skillsift reset` chooses for it anyway."));
            }
            with_chooser(cli, context, |chooser| commands::choose(context, Occasion::Select, chooser))
        }),
        Command::Shared(reset @ commands::Command::Reset { .. }) => {
            in_project(cli, |context| with_chooser(cli, context, |chooser| reset.run(context, chooser)))
        }
        Command::Shared(command) => in_project(cli, |context| command.run(context, Chooser::Local)),
        Command::Eval(args) => eval::run(cli, args),
        Command::Edit => in_project(cli, picker::run),
        Command::Prompt { rewrite } => in_project(cli, |context| prompt::run(context, rewrite.as_deref())),
    }
}

fn in_project(cli: &Cli, command: impl FnOnce(Context) -> Result<Output>) -> Result<Output> {
    let places = Places::from_env(cli.project.as_deref().unwrap_or(Path::new(".")))?;
    let is_fixed =
        cli.project.is_some() || matches!(cli.command, Command::Shared(commands::Command::Reset { here: true, .. }));
    let root = if is_fixed { places.cwd.clone() } else { Workspace::find_root(&places) };
    let trust = if cli.approve { Trust::Trusted } else { Trust::decide(&places, None) };
    // Freeing a large catalog just before exit would only take time.
    let workspace = std::mem::ManuallyDrop::new(Workspace::open(places, root, trust));
    let spinner = OnceCell::new();
    let progress = |step: &str| spinner.get_or_init(start_spinner).set_message(format!("{}…", text::one_line(step)));
    let width = Term::stdout().size_checked().map_or(PIPED_WIDTH, |(_, columns)| columns.into());
    command(Context { workspace: &workspace, json: cli.json, width, progress: &progress })
}

/// Draws nothing unless stderr is a terminal.
fn start_spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

fn with_chooser(cli: &Cli, context: Context, command: impl FnOnce(Chooser) -> Result<Output>) -> Result<Output> {
    let workspace = context.workspace;
    let before = workspace.snapshot()?;
    let model = cli.model.resolve(&workspace.places)?;
    let mut output = command(model.as_deref().map_or(Chooser::Local, Chooser::Model))?;
    let stood = before.stands() && matches!(cli.command, Command::Select { .. });
    let note = match (before.settings.selector, &model) {
        _ if stood || workspace.snapshot()?.method() != Some(Method::Local) => None,
        (Selector::Local, _) => Some("Chosen by the local ranker, as your `selector` setting says."),
        (_, None) if cli.model.local => {
            Some("Chosen by the local ranker. Pi's next session asks its model and replaces this.")
        }
        (_, None) => Some(
            "No model is set up, so the local ranker chose. Pi's next session asks its model; --model ID asks one now.",
        ),
        _ => None,
    };
    output.warnings.extend(note.map(String::from));
    Ok(output)
}
