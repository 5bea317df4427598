//! Reads the labels from a dataset's files, or from a person's own projects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::jsonl;
use super::own_labels::LabelSource;
use crate::engine::context::Engine;
use crate::error::{Error, Result};
use crate::present::output::did_you_mean;

/// A folder with one of these files is a dataset. Any other holds a person's own projects.
const LABEL_FILES: [&str; 3] = ["cases.jsonl", "queries.jsonl", "prompts.jsonl"];
const OPTIONAL_FIELDS: [&str; 4] = ["project", "needs", "acceptable", "maintainerPicks"];

pub struct Dataset {
    pub cases: Vec<LabelledCase>,
    pub tasks: Vec<LabelledTask>,
    /// The skills that are neither right nor wrong for any project.
    pub neutral: BTreeSet<String>,
    pub queries: Vec<LabelledQuery>,
    /// Prompts that call for no hidden skill.
    pub ordinary_prompts: Vec<String>,
    pub warnings: Vec<String>,
}

/// A project with the skills that suit it.
pub struct LabelledCase {
    pub id: String,
    pub project: PathBuf,
    pub needs: Vec<LabelledNeed>,
    pub acceptable: BTreeSet<String>,
    pub maintainer_picks: BTreeSet<String>,
    /// The skills that a person took out, which are wrong even if they are neutral.
    pub removed: BTreeSet<String>,
    /// The labels come from the project itself, which may therefore give them away.
    pub has_own_labels: bool,
}

/// A person's first message in one of the projects.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LabelledTask {
    pub id: String,
    /// The id of a case.
    pub project: String,
    pub task: String,
    /// What an agent might search for.
    pub keywords: Option<String>,
    /// Any one of these serves the task. An ordinary task has none.
    pub skills: Vec<String>,
    /// Skills that look right, but are for another stack.
    #[serde(default)]
    pub wrong_stack: Vec<String>,
}

#[derive(Deserialize)]
pub struct LabelledNeed {
    pub need: String,
    /// Any one of these serves the need.
    pub skills: Vec<String>,
}

#[derive(Deserialize)]
pub struct LabelledQuery {
    pub id: String,
    pub keywords: Option<String>,
    pub task: Option<String>,
    pub skills: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CaseLine {
    id: String,
    project: Option<PathBuf>,
    needs: Option<Vec<LabelledNeed>>,
    acceptable: Option<BTreeSet<String>>,
    maintainer_picks: Option<BTreeSet<String>>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct PromptLine {
    prompt: String,
}

impl Dataset {
    pub fn is_in(dir: &Path) -> bool {
        LABEL_FILES.iter().any(|file| dir.join(file).exists())
    }

    /// Reads the dataset in the engine's working directory. `ordinary_prompts` replaces its `prompts.jsonl`.
    pub fn read(engine: &Engine, source: LabelSource, ordinary_prompts: Option<&Path>) -> Result<Self> {
        let dir = &*engine.places.cwd;
        let prompts: Vec<(usize, PromptLine)> = match ordinary_prompts {
            Some(file) => jsonl::read(file)?,
            None => lines_if_present(&dir.join("prompts.jsonl"))?,
        };
        let mut dataset = Self {
            cases: Vec::new(),
            tasks: Vec::new(),
            neutral: read_neutral(&dir.join("neutral.json"))?,
            queries: read_queries(&dir.join("queries.jsonl"))?,
            ordinary_prompts: prompts.into_iter().map(|(_, line)| line.prompt).collect(),
            warnings: Vec::new(),
        };
        let cases_file = dir.join("cases.jsonl");
        if cases_file.exists() {
            let mut ids = BTreeSet::new();
            for (number, line) in jsonl::read::<CaseLine>(&cases_file)? {
                if !ids.insert(line.id.clone()) {
                    return Err(jsonl::fault(&cases_file, number, format!("the id `{}` is used twice", line.id)));
                }
                // A dataset may carry fields of its own, but a mistyped one would skew the scores.
                for key in line.others.keys() {
                    if let Some(advice) = did_you_mean(&crate::text::near_names(key, OPTIONAL_FIELDS.into_iter())) {
                        dataset
                            .warnings
                            .push(jsonl::fault(&cases_file, number, format!("`{key}` is not read. {advice}")).cause);
                    }
                }
                let id = line.id.clone();
                let added = dataset.add_case(line, engine, source).and_then(|is_labelled| {
                    let cause = format!("`{id}` has no `needs`, and its project has no {}", source.requirement());
                    let step = "Add one; `\"needs\": []` says that the project needs nothing.";
                    is_labelled.then_some(()).ok_or_else(|| Error::new(cause).next(step))
                });
                added.map_err(|it| Error { next_step: it.next_step, ..jsonl::fault(&cases_file, number, it.cause) })?;
            }
        } else {
            for project in folder_and_subfolders(dir)? {
                let id = project.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let line = CaseLine { id, project: Some(project), ..CaseLine::default() };
                // No one listed these projects, so one that cannot serve as a case stops nothing.
                if let Err(error) = dataset.add_case(line, engine, source) {
                    dataset.warnings.push(format!("Left out: {}", error.cause));
                }
            }
        }
        let tasks_file = dir.join("tasks.jsonl");
        for (number, task) in lines_if_present::<LabelledTask>(&tasks_file)? {
            if !dataset.cases.iter().any(|case| case.id == task.project) {
                return Err(jsonl::fault(&tasks_file, number, format!("no case has the id `{}`", task.project)));
            }
            dataset.tasks.push(task);
        }
        if dataset.cases.is_empty() && dataset.queries.is_empty() && dataset.ordinary_prompts.is_empty() {
            let cause = format!("holds nothing to evaluate: no case, and no project with a {}", source.requirement());
            let step = "Add cases to cases.jsonl, or take your projects' labels from another source with --labels.";
            let causes: Vec<String> = [cause].into_iter().chain(dataset.warnings).collect();
            return Err(Error::at(dir, causes.join(". ")).next(step));
        }
        Ok(dataset)
    }

    /// The skills that the cases and the tasks ask for.
    pub fn wanted_in_projects(&self) -> impl Iterator<Item = &String> {
        let needs = self.cases.iter().flat_map(|case| &case.needs).flat_map(|need| &need.skills);
        let picks = self.cases.iter().flat_map(|case| &case.maintainer_picks);
        needs.chain(picks).chain(self.tasks.iter().flat_map(|task| &task.skills))
    }

    /// Adds a case and returns true, unless neither the line nor its project has labels.
    fn add_case(&mut self, line: CaseLine, engine: &Engine, source: LabelSource) -> Result<bool> {
        let project = engine.places.cwd.join(line.project.unwrap_or_else(|| Path::new("projects").join(&line.id)));
        let real = dunce::canonicalize(&project).ok().filter(|real| real.is_dir());
        let mut case = LabelledCase {
            project: real.ok_or_else(|| Error::new(format!("the project {} is not a folder", project.display())))?,
            id: line.id,
            has_own_labels: line.needs.is_none(),
            needs: line.needs.unwrap_or_default(),
            acceptable: line.acceptable.unwrap_or_default(),
            maintainer_picks: line.maintainer_picks.unwrap_or_default(),
            removed: BTreeSet::new(),
        };
        if case.has_own_labels {
            let Some(labels) = source.read(engine, &case.project)? else { return Ok(false) };
            if labels.are_unreviewed {
                let warning = format!("No person or model chose the selection of {}, so it is a poor label.", case.id);
                self.warnings.push(warning);
            }
            let need = |name: &String| LabelledNeed { need: name.clone(), skills: vec![name.clone()] };
            case.needs = labels.wanted.iter().map(need).collect();
            case.removed = labels.removed;
            if source == LabelSource::Lock {
                case.maintainer_picks = labels.wanted;
            }
        }
        self.cases.push(case);
        Ok(true)
    }
}

fn folder_and_subfolders(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = dir.read_dir().map_err(|cause| Error::at(dir, cause))?;
    let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).chain([dir.to_owned()]).collect();
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    Ok(folders)
}

fn read_neutral(file: &Path) -> Result<BTreeSet<String>> {
    if !file.exists() {
        return Ok(BTreeSet::new());
    }
    let names = serde_json::from_str(&jsonl::read_text(file)?);
    names.map_err(|cause| jsonl::fault(file, cause.line(), format!("must be a JSON list of names ({cause})")))
}

fn read_queries(file: &Path) -> Result<Vec<LabelledQuery>> {
    let check = |(number, query): (usize, LabelledQuery)| match (&query.keywords, &query.task) {
        (None, None) => Err(jsonl::fault(file, number, "a query needs `keywords`, `task` or both")),
        _ => Ok(query),
    };
    lines_if_present(file)?.into_iter().map(check).collect()
}

fn lines_if_present<T: DeserializeOwned>(file: &Path) -> Result<Vec<(usize, T)>> {
    if file.exists() { jsonl::read(file) } else { Ok(Vec::new()) }
}
