//! `skillsift eval`: the files that it reads and writes.

use std::fs;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};

use super::args::{Cli, ModelArgs};
use super::eval_args::EvalArgs;
use crate::choose::request::INSTRUCTIONS;
use crate::error::{Error, Result};
use crate::eval::{self, Answers, Cache, Dataset, Library, Project, Report, SearchReport, SelectionReport};
use crate::eval::{Selector, Trial, view};
use crate::files;
use crate::places::Places;
use crate::present::output::Output;
use crate::text::counted;

const MAX_PROMPT_BYTES: u64 = 64 << 10;
/// Where a dataset has this folder, its queries are about that library.
const SEARCH_LIBRARY: &str = "library-tasks";
const UNNAMED_MODEL: &str = "MODEL";

pub fn run(cli: &Cli, args: &EvalArgs) -> Result<Output> {
    let places = Places::from_env(&args.dir)?;
    let library = Library::open(&args.dir, &args.library)?;
    let dataset = Dataset::read(&places.cwd, args.ordinary_prompts.as_deref(), &library, &places)?;
    let instructions = args.prompt.as_deref().map_or(Ok(INSTRUCTIONS.to_owned()), read_instructions)?;
    let mut warnings = [dataset.warnings.clone(), library.warnings(dataset.case_labels())].concat();

    let engine = library.engine(&places);
    let reading = progress_bar("Reading projects", dataset.cases.len());
    let projects: Vec<Project> = dataset.cases.iter().progress_with(reading).map(Project::read).collect();
    let ranking = projects.iter().progress_with(progress_bar("Ranking", projects.len()));
    let trials: Vec<Trial> = ranking.map(|project| Trial::new(project, &engine, &instructions)).collect();
    if let Some(file) = args.prompt.as_ref().filter(|_| trials.iter().any(|it| it.request.candidates.is_empty())) {
        return Err(Error::at(file, "leaves no room for skills in the request").next("Shorten it."));
    }
    if let Some(file) = &args.export {
        return export(cli, &trials, file, warnings);
    }

    let search = score_search(args, &dataset, &library, &mut warnings)?;
    let selection = with_selector(args, &cli.model, &places, &mut warnings, |selector| {
        let choosing = progress_bar("Choosing", trials.len());
        let attempts = selector.run(&trials, &|| choosing.inc(1));
        (!trials.is_empty()).then(|| SelectionReport::new(&dataset, &library, selector, &trials, attempts))
    })?;
    let mut report = Report {
        dataset: places.cwd.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        failures: selection.iter().flat_map(SelectionReport::failures).collect(),
        selection,
        search,
    };
    report.failures.extend(args.thresholds.missed_by(&report));
    // The figures may have cost many requests, so they are printed all the same.
    let unwritten = args.html.as_ref().and_then(|file| write(file, &view::page(&report)).err());
    report.failures.extend(unwritten.map(|error| error.to_string()));
    warnings.extend(report.failures.iter().map(|failure| format!("error: {failure}")));
    let result = if cli.json { format!("{:#}", serde_json::json!(report)) } else { view::text(&report) };
    Ok(Output { result, warnings, failed: !report.failures.is_empty() })
}

fn with_selector<T>(
    args: &EvalArgs,
    model: &ModelArgs,
    places: &Places,
    warnings: &mut Vec<String>,
    score: impl FnOnce(&Selector) -> T,
) -> Result<T> {
    if let Some(file) = &args.answers {
        return Ok(score(&Selector::Recorded(Answers::read(file)?)));
    }
    let Some(live) = model.named()? else {
        let note = "The local ranker reads no --prompt; it matters with --model, --export and --answers.";
        warnings.extend(args.prompt.as_ref().map(|_| note.to_owned()));
        return Ok(score(&Selector::Local));
    };
    let cache = Cache::new(args.cache.clone().unwrap_or_else(|| places.state_dir.join("eval-answers")), model.server());
    let scored = score(&Selector::Live { model: &*live, cache: &cache, concurrency: args.concurrency });
    warnings.extend(cache.notes());
    Ok(scored)
}

fn score_search(
    args: &EvalArgs,
    dataset: &Dataset,
    library: &Library,
    warnings: &mut Vec<String>,
) -> Result<Option<SearchReport>> {
    if dataset.queries.is_empty() && dataset.ordinary_prompts.is_empty() {
        return Ok(None);
    }
    let mut paths = args.search_library.clone();
    paths
        .extend(Some(args.dir.join(SEARCH_LIBRARY)).filter(|folder| args.search_library.is_empty() && folder.is_dir()));
    let separate = (!paths.is_empty()).then(|| Library::open(&args.dir, &paths)).transpose()?;
    let library = separate.as_ref().unwrap_or(library);
    for warning in library.warnings(dataset.queries.iter().flat_map(|query| &query.skills)) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(Some(SearchReport::new(dataset, library)))
}

fn export(cli: &Cli, trials: &[Trial], file: &Path, mut warnings: Vec<String>) -> Result<Output> {
    if trials.is_empty() {
        return Err(Error::new("The dataset has no cases, so there is no request to export"));
    }
    write(file, &eval::export(trials, cli.model.model.as_deref().unwrap_or(UNNAMED_MODEL)))?;
    if cli.model.model.is_none() {
        warnings.push(format!("The requests name the model {UNNAMED_MODEL}; --model ID fills in a real one."));
    }
    let result = if cli.json {
        format!("{:#}", serde_json::json!({ "file": file.to_string_lossy(), "requests": trials.len() }))
    } else {
        format!(
            "Wrote {} to {}. Score the batch's output with --answers.",
            counted(trials.len(), "request"),
            file.display()
        )
    };
    Ok(Output { result, warnings, failed: false })
}

/// Line ends are made uniform, since answers are keyed by the request's exact text.
fn read_instructions(file: &Path) -> Result<String> {
    let text = files::read_text(file, MAX_PROMPT_BYTES).map_err(|cause| Error::at(file, cause))?;
    if text.trim().is_empty() { Err(Error::at(file, "is empty")) } else { Ok(text.replace("\r\n", "\n")) }
}

fn write(file: &Path, text: &str) -> Result<()> {
    fs::write(file, text).map_err(|cause| Error::at(file, format!("could not be written: {cause}")))
}

/// Draws nothing unless stderr is a terminal.
fn progress_bar(step: &'static str, cases: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}, {eta} left").expect("a valid template");
    let bar = ProgressBar::new(cases as u64).with_style(style).with_message(step).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}
