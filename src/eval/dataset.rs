//! The labels: a dataset's files, or the selections that people curated in their projects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Library, jsonl};
use crate::agents::agent::Trust;
use crate::agents::pi::Pi;
use crate::engine::context::Engine;
use crate::engine::saved;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::present::output::did_you_mean;
use crate::store::selection::Origin;
use crate::store::selection_file::SELECTION_FILE;

const OPTIONAL_FIELDS: [&str; 4] = ["project", "needs", "acceptable", "maintainerPicks"];

pub struct Dataset {
    pub cases: Vec<Case>,
    /// Neither right nor wrong for any project.
    pub neutral: BTreeSet<String>,
    pub queries: Vec<Query>,
    /// Prompts that call for no hidden skill.
    pub ordinary_prompts: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Case {
    pub id: String,
    pub project: PathBuf,
    pub needs: Vec<Need>,
    pub acceptable: BTreeSet<String>,
    pub maintainer_picks: BTreeSet<String>,
    /// Taken out by a person, so wrong even where neutral.
    pub removed: BTreeSet<String>,
}

#[derive(Deserialize)]
pub struct Need {
    pub need: String,
    /// Any one of them serves it.
    pub skills: Vec<String>,
}

#[derive(Deserialize)]
pub struct Query {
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
    needs: Option<Vec<Need>>,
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
    /// `ordinary_prompts` replaces the dataset's `prompts.jsonl`.
    pub fn read(dir: &Path, ordinary_prompts: Option<&Path>, library: &Library, places: &Places) -> Result<Self> {
        let prompts: Vec<(usize, PromptLine)> = match ordinary_prompts {
            Some(file) => jsonl::read(file)?,
            None => lines_if_present(&dir.join("prompts.jsonl"))?,
        };
        let mut dataset = Self {
            cases: Vec::new(),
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
                let added = dataset.add_case(dir, line, library, places);
                added.map_err(|it| Error { next_step: it.next_step, ..jsonl::fault(&cases_file, number, it.cause) })?;
            }
        } else {
            for project in curated_projects(dir)? {
                let id = project.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let line = CaseLine { id, project: Some(project), ..CaseLine::default() };
                // No one listed these projects, so one that cannot serve as a case stops nothing.
                if let Err(error) = dataset.add_case(dir, line, library, places) {
                    dataset.warnings.push(format!("Left out: {}", error.cause));
                }
            }
        }
        if dataset.cases.is_empty() && dataset.queries.is_empty() && dataset.ordinary_prompts.is_empty() {
            let step = format!("Add cases to cases.jsonl, or name a folder of projects that have a {SELECTION_FILE}.");
            return Err(Error::at(dir, "holds nothing to evaluate").next(step));
        }
        Ok(dataset)
    }

    /// Every skill that the cases name.
    pub fn case_labels(&self) -> impl Iterator<Item = &String> {
        self.cases.iter().flat_map(|case| {
            case.needs.iter().flat_map(|need| &need.skills).chain(&case.acceptable).chain(&case.maintainer_picks)
        })
    }

    fn add_case(&mut self, dir: &Path, line: CaseLine, library: &Library, places: &Places) -> Result<()> {
        let project = dir.join(line.project.unwrap_or_else(|| Path::new("projects").join(&line.id)));
        let real = dunce::canonicalize(&project).ok().filter(|real| real.is_dir());
        let mut case = Case {
            project: real.ok_or_else(|| Error::new(format!("the project {} is not a folder", project.display())))?,
            id: line.id,
            acceptable: line.acceptable.unwrap_or_default(),
            maintainer_picks: line.maintainer_picks.unwrap_or_default(),
            ..Case::default()
        };
        match line.needs {
            Some(needs) => case.needs = needs,
            None => self.label_from_selection(&mut case, library, places)?,
        }
        self.cases.push(case);
        Ok(())
    }

    /// Each skill that the project's file lists is a need of its own.
    fn label_from_selection(&mut self, case: &mut Case, library: &Library, places: &Places) -> Result<()> {
        let engine = Engine::without_skills(&Pi, places.clone(), case.project.clone(), Trust::Trusted);
        let saved =
            saved::read_file(&engine.with_catalog(library.catalog.clone()), &case.project.join(SELECTION_FILE))?;
        let Some((selection, _)) = saved else {
            let cause = format!("`{}` has no `needs`, and its project has no {SELECTION_FILE}", case.id);
            return Err(Error::new(cause).next("Add one; `\"needs\": []` says that the project needs nothing."));
        };
        if selection.origin == Origin::Failed {
            let cause = format!("the selection of `{}` failed, so it holds no labels", case.id);
            return Err(Error::new(cause).next("Choose its skills with `skillsift reset`, or give it `needs`."));
        }
        let is_unedited = selection.edits.added.is_empty() && selection.edits.removed.is_empty();
        if is_unedited && selection.origin == Origin::Local {
            self.warnings
                .push(format!("No person or model chose the selection of {}, so it is a poor label.", case.id));
        }
        case.removed = selection.edits.removed.clone();
        let need = |name: &str| Need { need: name.to_owned(), skills: vec![name.to_owned()] };
        case.needs = selection.wanted_names().into_iter().map(need).collect();
        Ok(())
    }
}

/// `dir` and its subfolders, where they have a selection file.
fn curated_projects(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = dir.read_dir().map_err(|cause| Error::at(dir, cause))?;
    let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).chain([dir.to_owned()]).collect();
    folders.retain(|folder| folder.join(SELECTION_FILE).exists());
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

fn read_queries(file: &Path) -> Result<Vec<Query>> {
    let check = |(number, query): (usize, Query)| match (&query.keywords, &query.task) {
        (None, None) => Err(jsonl::fault(file, number, "a query needs `keywords`, `task` or both")),
        _ => Ok(query),
    };
    lines_if_present(file)?.into_iter().map(check).collect()
}

fn lines_if_present<T: DeserializeOwned>(file: &Path) -> Result<Vec<(usize, T)>> {
    if file.exists() { jsonl::read(file) } else { Ok(Vec::new()) }
}
