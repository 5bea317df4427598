//! The commands that work both in a shell and inside an agent: their arguments, and the way from engine to text.

use clap::{Args, Subcommand};

use crate::engine::choose::{self, Chooser, Step};
use crate::engine::saved::SavedState;
use crate::engine::{doctor, edit, explain, saving, search, usage};
use crate::error::Result;
use crate::policy::edits::{Change, EditScope};
use crate::policy::levels::Filtering;
use crate::policy::when_to_choose::Trigger;
use crate::present::output::{Audience, Output};
use crate::{model, present};

#[derive(Debug, Clone, Subcommand)]
pub enum SharedCommand {
    /// Choose again from the skills and the project as they are now, keeping your edits
    Reset {
        /// Start from nothing: drop the team's edits, and names that are not installed here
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
    Add(EditArgs),
    /// Switch skills off in this project
    Remove(EditArgs),
    /// Undo an add, a remove, a pin or a ban
    Forget(EditArgs),
    /// Say why a skill is listed, hidden or missing
    Why {
        /// A skill's name, PACK:NAME, a pack or a glob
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
    /// Show which skills you use, where, and which you never use
    Usage {
        /// Delete the record of usage
        #[arg(long)]
        clear: bool,
    },
    /// Let Git see the selection file, so that you can commit it
    Share,
    /// Write the merge of a selection file that Git left in conflict
    Resolve,
    /// Leave the agent's own list alone in this project, for you
    Off,
    /// Undo `off`
    On,
    /// Check roots, skills, settings and set-up; fails if something cannot load
    Doctor,
}

#[derive(Debug, Clone, Args)]
pub struct EditArgs {
    /// Names, packs, or globs such as 'aws-*' and 'PACK/*'
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// In every project, through your settings
    #[arg(long, short)]
    global: bool,
    /// For you alone, in this project
    #[arg(long, short, conflicts_with = "global")]
    private: bool,
}

impl SharedCommand {
    /// `chooser` and `progress` matter only to `reset`.
    pub fn run(&self, audience: Audience, chooser: Chooser, progress: &dyn Fn(Step)) -> Result<Output> {
        let engine = audience.engine;
        match self {
            &Self::Reset { all, here } => select(audience, Trigger::Reset { all, here }, chooser, progress),
            Self::List { all: true } => with_state(audience, |state| present::list::everything(audience, state)),
            Self::List { all: false } => with_state(audience, |state| present::list::compact(audience, state)),
            Self::Add(args) => args.run(audience, Change::Add),
            Self::Remove(args) => args.run(audience, Change::Remove),
            Self::Forget(args) => args.run(audience, Change::Forget),
            Self::Why { name } => with_state(audience, |state| {
                present::why::explanation(audience, state, &explain::explain(engine, state, name))
            }),
            Self::Search { query, limit } => {
                // Search needs none of the files, so it works while one is being fixed.
                let state = SavedState::read_despite_faults(engine);
                let found = search::for_person(engine, &state, &query.join(" "), *limit);
                Ok(present::list::search_results(audience, &state, &found))
            }
            Self::Usage { clear: true } => usage::clear(engine).map(|()| present::usage::cleared(audience)),
            Self::Usage { clear: false } => {
                with_state(audience, |state| present::usage::report(audience, state, &usage::report(engine, state)))
            }
            Self::Share => present::sharing::share(audience, saving::share(engine)?),
            Self::Resolve => Ok(present::sharing::resolve(audience, saving::resolve(engine)?)),
            Self::Off => Ok(present::edit::switch(audience, &edit::switch(engine, Filtering::Off)?)),
            Self::On => Ok(present::edit::switch(audience, &edit::switch(engine, Filtering::On)?)),
            Self::Doctor => Ok(present::doctor::checkup(audience, doctor::check(engine))),
        }
    }
}

impl EditArgs {
    fn run(&self, audience: Audience, change: Change) -> Result<Output> {
        let scope = match (self.global, self.private) {
            (true, _) => EditScope::Global,
            (_, true) => EditScope::Private,
            _ => EditScope::Team,
        };
        let report =
            edit::edit(audience.engine, change, scope, &self.names).map_err(|it| present::edit::error(audience, it))?;
        Ok(present::edit::command(audience, change, &report).warning(file_warnings(audience, &report.after)))
    }
}

pub fn select(audience: Audience, trigger: Trigger, chooser: Chooser, progress: &dyn Fn(Step)) -> Result<Output> {
    let report = model::block_on(choose::choose(audience.engine, trigger, chooser, progress))?;
    Ok(present::choice::command(audience, &report)?.warning(file_warnings(audience, &report.after)))
}

/// Runs a command that only reads, and adds what is wrong with the files.
pub fn with_state(audience: Audience, command: impl FnOnce(&SavedState) -> Output) -> Result<Output> {
    let state = SavedState::read(audience.engine)?;
    Ok(command(&state).warning(file_warnings(audience, &state)))
}

fn file_warnings(audience: Audience, state: &SavedState) -> impl Iterator<Item = String> + use<> {
    present::notices::of_files(audience, state).into_iter().map(|notice| notice.text)
}

/// Splits typed text as a shell would, except that `#` opens no comment, and a lone apostrophe no quotation.
pub fn words(text: &str) -> Vec<String> {
    match shlex::split(&text.replace('#', "\0")) {
        Some(words) => words.iter().map(|word| word.replace('\0', "#")).collect(),
        None => text.split_whitespace().map(str::to_owned).collect(),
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
