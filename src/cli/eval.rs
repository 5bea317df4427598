//! `skillsift eval`: the files that it reads and writes.

use std::fs;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};

use super::args::Cli;
use super::eval_args::EvalArgs;
use crate::agents::agent::{Agent, Trust};
use crate::choose::request::INSTRUCTIONS;
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::eval::answerer::Answerer;
use crate::eval::batch::{BatchRequest, RecordedAnswers};
use crate::eval::cache::AnswerCache;
use crate::eval::dataset::Dataset;
use crate::eval::library::{self, EvalLibrary};
use crate::eval::own_labels::LabelSource;
use crate::eval::reach::ReachReport;
use crate::eval::report::EvalReport;
use crate::eval::search::SearchReport;
use crate::eval::selection::{SelectionReport, unscored_by_cause};
use crate::eval::tasks::{self, TasksReport};
use crate::eval::trial::{SummarisedCase, Trial};
use crate::eval::view::{html, terminal};
use crate::places::Places;
use crate::present::output::Output;
use crate::text::counted;
use crate::{agents, files};

const MAX_PROMPT_BYTES: u64 = 64 << 10;
/// Where a dataset has this folder, its queries are about that library.
const SEARCH_LIBRARY: &str = "library-tasks";
const UNNAMED_MODEL: &str = "MODEL";

pub fn run(cli: &Cli, args: &EvalArgs) -> Result<Output> {
    let places = Places::from_env(&args.dir)?;
    if let Some(file) = args.export.as_ref().filter(|file| args.answers.iter().any(|it| is_same_file(it, file))) {
        return Err(Error::at(file, "holds answers, which --export would overwrite").next("Export to another file."));
    }
    let (dataset, library) = open(cli.agent, args, &places)?;
    let instructions = args.prompt.as_deref().map_or(Ok(INSTRUCTIONS.to_owned()), read_instructions)?;
    let acceptable = dataset.cases.iter().flat_map(|case| &case.acceptable);
    let mut warnings =
        [dataset.warnings.clone(), library.warnings(dataset.wanted_in_projects().chain(acceptable))].concat();
    let search = if args.export.is_some() { None } else { score_search(args, &dataset, &library, &mut warnings)? };
    check_that_labels_can_be_scored(args, &dataset, &library, search.as_ref())?;

    let live_model = if args.export.is_some() { None } else { cli.model.named()? };
    let cache_dir = args.cache.clone().unwrap_or_else(|| places.state_dir.join("eval-answers"));
    let cache = AnswerCache::new(cache_dir, cli.model.server());
    let answerer = match (&live_model, args.export.is_some() || !args.answers.is_empty()) {
        (Some(_), true) => return Err(Error::new("--answers cannot be used with --model, except for an --export")),
        (Some(model), false) => Answerer::Live { model: &**model, cache: &cache, concurrency: args.concurrency },
        (None, true) => Answerer::Recorded(RecordedAnswers::read(&args.answers)?),
        (None, false) if args.reach => {
            return Err(
                Error::new("--reach needs a model to play the agent").next("Add --model, --answers or --export.")
            );
        }
        (None, false) => {
            let note = "The local ranker reads no --prompt; it matters with --model, --export and --answers.";
            warnings.extend(args.prompt.as_ref().map(|_| note.to_owned()));
            Answerer::Local
        }
    };

    let reading = dataset.cases.iter().progress_with(progress_bar("Reading projects", dataset.cases.len()));
    let cases: Vec<SummarisedCase> = reading.map(|case| SummarisedCase::read(case, &library)).collect();
    let ranking = cases.iter().progress_with(progress_bar("Ranking", cases.len()));
    let trials: Vec<Trial> = ranking.map(|case| Trial::new(case, &instructions)).collect();
    if let Some(file) = args.prompt.as_ref().filter(|_| trials.iter().any(|it| it.request.candidates.is_empty())) {
        return Err(Error::at(file, "leaves no room for skills in the request").next("Shorten it."));
    }
    let attempts = {
        let choosing = progress_bar("Choosing", trials.len());
        answerer.run_all(trials.iter().map(|trial| answerer.select(trial)), &|| choosing.inc(1))
    };
    let sessions = tasks::start(&dataset, &library, &trials, &attempts);
    let reach = args.reach.then(|| {
        let playing = progress_bar("Playing tasks", sessions.len());
        ReachReport::new(&library, &answerer, &sessions, &|| playing.inc(1))
    });
    if let Some(file) = &args.export {
        let selections = attempts.iter().filter_map(|attempt| attempt.chosen.as_ref().err()?.request.as_deref());
        let requests: Vec<_> = selections.chain(reach.iter().flat_map(|it| it.unanswered.values())).collect();
        return export(cli, &requests, file, warnings);
    }

    warnings.extend(cache.notes());
    let selection =
        (!trials.is_empty()).then(|| SelectionReport::new(&dataset, &library, &answerer, &trials, &attempts));
    let unscored_cases = selection.iter().flat_map(|it| unscored_by_cause(&it.unscored, it.cases.len(), "case"));
    let unscored_tasks = reach.iter().flat_map(|it| unscored_by_cause(&it.unscored, it.tasks.len(), "task"));
    let report = EvalReport {
        dataset: places.cwd.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        failures: unscored_cases.chain(unscored_tasks).collect(),
        selection,
        tasks: (!dataset.tasks.is_empty()).then(|| TasksReport::new(&dataset, &library, &sessions)),
        reach,
        search,
    };
    Ok(conclude(cli, args, report, warnings))
}

/// Reads the labels, and the library that was named, else the dataset's own, else the person's.
fn open(agent: Option<&'static dyn Agent>, args: &EvalArgs, places: &Places) -> Result<(Dataset, EvalLibrary)> {
    let mut folders = args.library.clone();
    if folders.is_empty() && Dataset::is_in(&args.dir) && !library::names_in(&args.dir).is_empty() {
        folders.push(args.dir.join("library"));
    }
    // Figures on a given library must not depend on which agents the person has set up.
    let agent = agent.unwrap_or_else(|| if folders.is_empty() { agents::default(places) } else { agents::ALL[0] });
    let mut library = match &folders[..] {
        [] => EvalLibrary::installed(agent, places)?,
        folders => EvalLibrary::of_folders(agent, &args.dir, folders)?,
    };
    let personal = Engine::without_skills(agent, places.clone(), places.cwd.clone(), Trust::Untrusted);
    let personal = personal.with_catalog(library.catalog.clone());
    let dataset = Dataset::read(&personal, args.labels, args.ordinary_prompts.as_deref())?;
    if folders.is_empty() && args.labels == LabelSource::Lock {
        let locked: Vec<_> = dataset.cases.iter().map(|case| (&*case.project, &case.maintainer_picks)).collect();
        library = library.with_skills_from(places, &locked);
    }
    Ok((dataset, library))
}

fn check_that_labels_can_be_scored(
    args: &EvalArgs,
    dataset: &Dataset,
    library: &EvalLibrary,
    search: Option<&SearchReport>,
) -> Result<()> {
    if args.reach && dataset.tasks.is_empty() {
        return Err(Error::at(&args.dir, "has no tasks, so --reach has nothing to score").next("Add a tasks.jsonl."));
    }
    if args.export.is_some() && dataset.cases.is_empty() {
        return Err(Error::new("The dataset has no cases, so there is no request to export"));
    }
    let scores_search = search.is_some_and(|it| !it.queries.is_empty() || it.ordinary_prompts > 0);
    let has_ordinary_tasks = dataset.tasks.iter().any(|task| task.skills.is_empty());
    if scores_search || has_ordinary_tasks || dataset.wanted_in_projects().any(|name| library.has(name)) {
        return Ok(());
    }
    let skills = counted(library.usable().count(), "skill");
    Err(match dataset.wanted_in_projects().chain(dataset.queries.iter().flat_map(|query| &query.skills)).next() {
        None => {
            Error::new("There is nothing to score: no label names a skill").next("Try another source with --labels.")
        }
        Some(label) => Error::new(format!(
            "There is nothing to score: {} has {skills}, and none that the labels name, such as `{label}`",
            library.name
        ))
        .next("Name the folder that holds them with --library."),
    })
}

fn score_search(
    args: &EvalArgs,
    dataset: &Dataset,
    library: &EvalLibrary,
    warnings: &mut Vec<String>,
) -> Result<Option<SearchReport>> {
    if dataset.queries.is_empty() && dataset.ordinary_prompts.is_empty() {
        return Ok(None);
    }
    let mut paths = args.search_library.clone();
    paths
        .extend(Some(args.dir.join(SEARCH_LIBRARY)).filter(|folder| args.search_library.is_empty() && folder.is_dir()));
    let separate = (!paths.is_empty()).then(|| EvalLibrary::of_folders(library.engine.agent, &args.dir, &paths));
    let separate = separate.transpose()?;
    let library = separate.as_ref().unwrap_or(library);
    for warning in library.warnings(dataset.queries.iter().flat_map(|query| &query.skills)) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(Some(SearchReport::new(dataset, library)))
}

/// Applies the thresholds, writes the page, and makes the text to print.
fn conclude(cli: &Cli, args: &EvalArgs, mut report: EvalReport, mut warnings: Vec<String>) -> Output {
    report.failures.extend(args.thresholds.missed_by(&report));
    // The figures may have cost many requests, so they are printed all the same.
    let unwritten = args.html.as_ref().and_then(|file| write(file, &html::page(&report)).err());
    report.failures.extend(unwritten.map(|error| error.to_string()));
    warnings.extend(report.failures.iter().map(|failure| format!("error: {failure}")));
    let result = if cli.json { format!("{:#}", serde_json::json!(report)) } else { terminal::text(&report) };
    Output { result, warnings, failed: !report.failures.is_empty() }
}

fn export(cli: &Cli, requests: &[&BatchRequest], file: &Path, mut warnings: Vec<String>) -> Result<Output> {
    let model = cli.model.model.as_deref().unwrap_or(UNNAMED_MODEL);
    write(file, &requests.iter().map(|request| request.line(model)).collect::<String>())?;
    if cli.model.model.is_none() && !requests.is_empty() {
        warnings.push(format!("The requests name the model {UNNAMED_MODEL}; --model ID fills in a real one."));
    }
    let result = if cli.json {
        format!("{:#}", serde_json::json!({ "file": file.to_string_lossy(), "requests": requests.len() }))
    } else if requests.is_empty() {
        "Every request has an answer. Leave out --export to score them.".to_owned()
    } else {
        let requests = counted(requests.len(), "request");
        format!("Wrote {requests} to {}. Give the batch's output with --answers.", file.display())
    };
    Ok(Output { result, warnings, failed: false })
}

/// Line ends are made uniform, since answers are keyed by the request's exact text.
fn read_instructions(file: &Path) -> Result<String> {
    let text = files::read_text(file, MAX_PROMPT_BYTES).map_err(|cause| Error::at(file, cause))?;
    if text.trim().is_empty() { Err(Error::at(file, "is empty")) } else { Ok(text.replace("\r\n", "\n")) }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    dunce::canonicalize(first).is_ok_and(|first| dunce::canonicalize(second).is_ok_and(|second| first == second))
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
