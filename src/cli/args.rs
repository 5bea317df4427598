//! The command line's grammar.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::agents::{self, agent::Agent};
use crate::commands::SharedCommand;

/// Chooses the agent skills that fit a project, so that your coding agent describes only those.
#[derive(Parser)]
#[command(name = "skillsift", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The project's root [default: found from the working directory]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Common options")]
    pub project: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Common options")]
    pub json: bool,
    /// Whose roots, trust, format and model to use [default: pi, unless only another agent is set up]
    #[arg(long, global = true, value_name = "AGENT", value_parser = agent_parser(), help_heading = "Common options")]
    pub agent: Option<&'static dyn Agent>,
    /// Trust the project's own skills for this run
    #[arg(long, global = true, help_heading = "Common options")]
    pub approve: bool,
    #[command(flatten)]
    pub model: ModelArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Choose the project's skills, unless a final selection is saved
    Select {
        /// Show the request; send and save nothing
        #[arg(long)]
        dry_run: bool,
    },
    #[command(flatten)]
    Shared(SharedCommand),
    /// Pick skills in the terminal
    Edit,
    /// Print the skills section of the agent's prompt
    Prompt {
        /// Print FILE instead (- for stdin), with only that section replaced
        #[arg(long, value_name = "FILE")]
        rewrite: Option<PathBuf>,
    },
    /// Install skillsift into your coding agents
    Setup {
        /// The agents to set up [default: those that are found]
        #[arg(value_name = "AGENT", value_parser = agent_parser())]
        agents: Vec<&'static dyn Agent>,
        /// Take skillsift out again
        #[arg(long)]
        remove: bool,
        /// Show the changes, and make none
        #[arg(long)]
        dry_run: bool,
    },
    /// Run an MCP server that searches and reads skills, on stdin and stdout
    Mcp,
    /// Score selection, search and hints against labelled cases
    Eval(Box<super::eval_args::EvalArgs>),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Run as the back end of an agent's adapter, on stdin and stdout
    Serve,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Who chooses, for select, reset and eval")]
pub struct ModelArgs {
    /// Use the local ranker, and no model
    #[arg(long, global = true)]
    pub local: bool,
    /// A model on an OpenAI-compatible server; its key is read from OPENAI_API_KEY [default: the agent's default model]
    #[arg(long, global = true, value_name = "ID")]
    pub model: Option<String>,
    /// That server's address [default: OPENAI_BASE_URL, else OpenAI's]
    #[arg(long, global = true, value_name = "URL", requires = "model")]
    pub base_url: Option<String>,
}

fn agent_parser() -> impl TypedValueParser<Value = &'static dyn Agent> {
    PossibleValuesParser::new(agents::ALL.map(Agent::id))
        .map(|id| agents::named(&id).expect("the parser took the name"))
}
