//! The arguments of `skillsift eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::eval::own_labels::LabelSource;
use crate::eval::thresholds::Thresholds;

#[derive(Debug, clap::Args)]
pub struct EvalArgs {
    /// A dataset with cases.jsonl, or your own project, or a folder of them
    pub dir: PathBuf,
    /// A folder of skills, by its path or its name in DIR; may be repeated [default: a dataset's library, else yours]
    #[arg(long, value_name = "PATH")]
    pub library: Vec<PathBuf>,
    /// Where the labels of your own projects come from
    #[arg(long, value_name = "SOURCE", default_value = "selection")]
    pub labels: LabelSource,
    /// Also have the model play the agent for each task, with skillsift and with all skills listed
    #[arg(long, conflicts_with = "local")]
    pub reach: bool,
    /// The skills for search and hints [default: DIR/library-tasks if it exists, else the library]
    #[arg(long, value_name = "PATH")]
    pub search_library: Vec<PathBuf>,
    /// Prompts that should get no hint [default: DIR/prompts.jsonl]
    #[arg(long, value_name = "FILE")]
    pub ordinary_prompts: Option<PathBuf>,
    /// Also write the report as one HTML page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Give the model these instructions instead of the built-in ones
    #[arg(long, value_name = "FILE", conflicts_with = "local")]
    pub prompt: Option<PathBuf>,
    /// Write the requests that --answers lacks as an OpenAI batch for --model; send and score nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["html", "local", "Thresholds"])]
    pub export: Option<PathBuf>,
    /// Score that batch's output; may be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "local")]
    pub answers: Vec<PathBuf>,
    /// How many requests --model gets at once
    #[arg(long, value_name = "N", default_value = "4")]
    pub concurrency: NonZeroUsize,
    /// Where the answers of --model are kept [default: eval-answers in skillsift's state folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    #[command(flatten)]
    pub thresholds: Thresholds,
}
