//! Scores search and hints, outside any project, with every skill hidden.

use serde::Serialize;

use super::bm25::Bm25;
use super::dataset::{Dataset, LabelledQuery};
use super::library::EvalLibrary;
use super::statistics::{Figure, Half, Halves, share};
use crate::engine::saved::SavedState;
use crate::engine::search::{self, FilesOnDisk};
use crate::rank::{SkillBodies as _, Stack};
use crate::skills::{Skill, frontmatter};

pub const RESULTS: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchReport {
    pub library: String,
    pub skills: usize,
    pub figures: Halves<SearchFigures>,
    pub bm25: Halves<SearchFigures>,
    pub bm25_with_bodies: Halves<SearchFigures>,
    /// The share of `task` texts that get a right hint.
    pub right_hints: Halves<Figure>,
    /// The share of ordinary prompts that get any hint.
    pub needless_hints: Halves<Figure>,
    pub queries: Vec<QueryReport>,
    /// Queries for which the library has no right skill. No figure includes them.
    pub unservable: Vec<String>,
    pub ordinary_prompts: usize,
    pub hinted_prompts: Vec<PromptReport>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchFigures {
    pub keywords_hit1: Figure,
    pub keywords_hit5: Figure,
    pub task_hit1: Figure,
    pub task_hit5: Figure,
}

#[derive(Serialize)]
pub struct QueryReport {
    pub id: String,
    pub half: Half,
    pub skills: Vec<String>,
    pub keywords: Option<SearchOutcome>,
    pub task: Option<SearchOutcome>,
    /// The hints for the `task` text.
    pub hints: Vec<String>,
}

#[derive(Serialize)]
pub struct SearchOutcome {
    pub results: Vec<String>,
    /// The place of the first right result, from 1.
    pub place: Option<usize>,
}

#[derive(Serialize)]
pub struct PromptReport {
    pub prompt: String,
    pub half: Half,
    pub hints: Vec<String>,
}

impl SearchReport {
    pub fn new(dataset: &Dataset, library: &EvalLibrary) -> Self {
        let (engine, mut state) = (&library.engine, SavedState::default());
        state.personal.stack = Some(Stack::default());
        let bodies = FilesOnDisk { catalog: &engine.catalog, allows: &|_| true };
        let hints = |text: &str| names(&search::hints(engine, &state, &[], text));

        let (servable, unservable): (Vec<_>, Vec<_>) =
            dataset.queries.iter().enumerate().partition(|(_, query)| library.has_any(&query.skills));
        let mut queries = run(&servable, |text| search::for_model(engine, &state, text));
        for (report, (_, query)) in queries.iter_mut().zip(&servable) {
            report.hints = query.task.as_deref().map(hints).unwrap_or_default();
        }
        let texts = servable.iter().flat_map(|(_, query)| query.keywords.iter().chain(&query.task));
        let all_queries = texts.map(String::as_str).collect::<Vec<_>>().join("\n");
        let baseline = |more: &dyn Fn(&Skill) -> String| {
            let bm25 = Bm25::for_queries(library.usable(), more, &all_queries);
            hits(&run(&servable, |text| bm25.search(text, RESULTS)))
        };
        let prompts: Vec<PromptReport> = (dataset.ordinary_prompts.iter().enumerate())
            .map(|(at, prompt)| PromptReport { prompt: prompt.clone(), half: Half::at(at), hints: hints(prompt) })
            .collect();
        let right_hints = |queries: &[&QueryReport]| {
            let tasks = queries.iter().filter(|query| query.task.is_some());
            share(tasks.map(|query| query.hints.iter().any(|hint| query.skills.contains(hint))))
        };
        let needless_hints = |prompts: &[&PromptReport]| share(prompts.iter().map(|it| !it.hints.is_empty()));
        Self {
            library: library.name.clone(),
            skills: library.usable().count(),
            figures: hits(&queries),
            bm25: baseline(&|_| String::new()),
            bm25_with_bodies: baseline(&|skill| {
                library
                    .catalog
                    .position(&skill.name)
                    .map(|at| frontmatter::body(&bodies.body(at)).to_owned())
                    .unwrap_or_default()
            }),
            right_hints: Halves::of(&queries, |query| query.half, right_hints),
            needless_hints: Halves::of(&prompts, |prompt| prompt.half, needless_hints),
            queries,
            unservable: unservable.into_iter().map(|(_, query)| query.id.clone()).collect(),
            ordinary_prompts: prompts.len(),
            hinted_prompts: prompts.into_iter().filter(|prompt| !prompt.hints.is_empty()).collect(),
        }
    }
}

impl SearchOutcome {
    pub fn new(found: &[&Skill], right: &[String]) -> Self {
        Self { results: names(found), place: found.iter().position(|it| right.contains(&it.name)).map(|at| at + 1) }
    }

    pub fn is_within(&self, places: usize) -> bool {
        self.place.is_some_and(|place| place <= places)
    }
}

pub fn names(skills: &[&Skill]) -> Vec<String> {
    skills.iter().map(|skill| skill.name.clone()).collect()
}

fn run<'a>(queries: &[(usize, &LabelledQuery)], search: impl Fn(&str) -> Vec<&'a Skill>) -> Vec<QueryReport> {
    let report = |&(position, query): &(usize, &LabelledQuery)| {
        let find = |text: &str| SearchOutcome::new(&search(text), &query.skills);
        QueryReport {
            id: query.id.clone(),
            half: Half::at(position),
            skills: query.skills.clone(),
            keywords: query.keywords.as_deref().map(find),
            task: query.task.as_deref().map(find),
            hints: Vec::new(),
        }
    };
    queries.iter().map(report).collect()
}

fn hits(queries: &[QueryReport]) -> Halves<SearchFigures> {
    let measure = |queries: &[&QueryReport]| {
        let within = |places: usize, form: fn(&QueryReport) -> &Option<SearchOutcome>| {
            let asked = queries.iter().filter_map(|query| form(query).as_ref());
            share(asked.map(|found| found.is_within(places)))
        };
        SearchFigures {
            keywords_hit1: within(1, |query| &query.keywords),
            keywords_hit5: within(RESULTS, |query| &query.keywords),
            task_hit1: within(1, |query| &query.task),
            task_hit5: within(RESULTS, |query| &query.task),
        }
    };
    Halves::of(queries, |query| query.half, measure)
}
