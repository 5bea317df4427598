//! The commands that work both as `skillsift X` and as `/skills X`: their arguments, and their results as text or JSON.

mod choose;
mod doctor;
mod edit;
mod list;
mod search;
pub mod status;
mod table;
mod why;

use clap::Subcommand;
use serde::Serialize;

pub use choose::{choose, preview};
pub use edit::after_picker;

use crate::error::Result;
use crate::service::{Change, Chooser, Occasion, Progress, Reach, Workspace};

#[derive(Debug, Clone, Subcommand)]
pub enum Command {
    /// Choose again from the skills and the project as they are now, keeping your edits
    Reset {
        /// Start from nothing: drop edits and names that are not installed here
        #[arg(long)]
        all: bool,
        /// Give the working directory a selection of its own
        #[arg(long)]
        here: bool,
    },
    /// Show the listed skills, with reasons and token costs
    List {
        /// Show hidden skills too
        #[arg(long, short)]
        all: bool,
    },
    /// List skills in this project
    Add(Names),
    /// Hide skills in this project
    Remove(Names),
    /// Say why a skill is listed, hidden or missing
    Why {
        /// A skill's name
        name: String,
    },
    /// Search the whole library, best first
    Search {
        /// Keywords, or a task in your own words
        #[arg(required = true)]
        query: Vec<String>,
        /// The most results to show
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
    },
    /// Check roots, skills and settings; fails if a skill cannot load
    Doctor,
}

#[derive(Debug, Clone, clap::Args)]
pub struct Names {
    /// Names, or globs such as 'aws-*'
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// In every project, through your settings
    #[arg(long, short)]
    global: bool,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub json: bool,
    /// The columns that a table may fill.
    pub width: usize,
    pub progress: Progress<'a>,
}

#[derive(Debug, Default)]
pub struct Output {
    pub result: String,
    pub warnings: Vec<String>,
    pub failed: bool,
}

impl Command {
    /// `chooser` matters only to `reset`.
    pub fn run(&self, context: Context, chooser: Chooser) -> Result<Output> {
        match self {
            &Self::Reset { all, here } => choose(context, Occasion::Reset { all, here }, chooser),
            Self::List { all: true } => list::everything(context),
            Self::List { all: false } => list::compact(context),
            Self::Add(names) => edit::run(context, Change::Add, names.reach(), &names.names),
            Self::Remove(names) => edit::run(context, Change::Remove, names.reach(), &names.names),
            Self::Why { name } => why::run(context, name),
            Self::Search { query, limit } => search::run(context, &query.join(" "), *limit),
            Self::Doctor => Ok(doctor::run(context)),
        }
    }
}

impl Names {
    fn reach(&self) -> Reach {
        if self.global { Reach::Global } else { Reach::Project }
    }
}

impl Context<'_> {
    /// Builds only the form that was asked for.
    fn output<T: Serialize>(&self, json: impl FnOnce() -> T, lines: impl FnOnce() -> Vec<String>) -> Output {
        let result = if self.json {
            serde_json::to_string_pretty(&json()).expect("results hold only text and numbers")
        } else {
            crate::text::inert(&lines().join("\n")).into_owned()
        };
        Output { result, ..Output::default() }
    }
}
