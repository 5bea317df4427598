//! Starts a session for each task, and scores what it offers before any model answers: names, hints and search.

use serde::Serialize;

use super::answerer::SelectionAttempt;
use super::bm25::Bm25;
use super::dataset::{Dataset, LabelledTask};
use super::library::EvalLibrary;
use super::search::{RESULTS, SearchOutcome, names};
use super::statistics::{Figure, Half, Halves, share};
use super::trial::Trial;
use crate::engine::saved::SavedState;
use crate::engine::search;
use crate::engine::session::{Session, Turn, UserPrompt};
use crate::skills::Skill;

/// A task as the first turn of a session in its project.
pub struct TaskSession<'a> {
    pub task: &'a LabelledTask,
    /// The half that the project is in.
    pub half: Half,
    pub trial: &'a Trial<'a>,
    pub state: SavedState,
    pub turn: Turn<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TasksReport {
    pub figures: Halves<TaskFigures>,
    /// Only the figures of search are measured for this baseline.
    pub bm25: Halves<TaskFigures>,
    pub tasks: Vec<TaskReport>,
    /// The tasks for which the library has no right skill. No figure includes them.
    pub unservable: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskFigures {
    pub listed: Figure,
    /// The share of tasks whose skill is listed or named.
    pub in_view: Figure,
    pub keywords_hit1: Figure,
    pub keywords_hit5: Figure,
    pub other_stack_first: Figure,
    /// The share of tasks with a right hint, among those whose skill is not listed.
    pub right_hints: Figure,
    /// The share of tasks that need a skill, and get hints for other skills only.
    pub wrong_hints: Figure,
    /// The share of ordinary tasks that get any hint.
    pub needless_hints: Figure,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskReport {
    pub id: String,
    pub half: Half,
    pub skills: Vec<String>,
    pub wrong_stack: Vec<String>,
    pub is_listed: bool,
    pub is_in_view: bool,
    pub keywords: Option<SearchOutcome>,
    pub hints: Vec<String>,
    #[serde(skip)]
    bm25: Option<SearchOutcome>,
}

/// Starts the tasks that the library can serve, in the projects that have a selection.
pub fn start<'a>(
    dataset: &'a Dataset,
    library: &EvalLibrary,
    trials: &'a [Trial<'a>],
    attempts: &[SelectionAttempt],
) -> Vec<TaskSession<'a>> {
    let start = |(number, task): (usize, &'a LabelledTask)| {
        let position = trials.iter().position(|trial| trial.case.id == task.project)?;
        let trial = &trials[position];
        let state = trial.state_after(attempts[position].chosen.as_ref().ok()?);
        let prompt = UserPrompt { text: &task.task, invokes_a_skill: false, can_open_skills: true };
        let turn = Session::open(trial.engine, &number.to_string()).turn(trial.engine, &state, &prompt)?;
        Some(TaskSession { task, half: Half::at(position), trial, state, turn })
    };
    dataset.tasks.iter().filter(|task| can_serve(library, task)).enumerate().filter_map(start).collect()
}

fn can_serve(library: &EvalLibrary, task: &LabelledTask) -> bool {
    task.skills.is_empty() || library.has_any(&task.skills)
}

impl TasksReport {
    pub fn new(dataset: &Dataset, library: &EvalLibrary, sessions: &[TaskSession]) -> Self {
        let bm25 = Bm25::new(library.usable());
        let tasks: Vec<TaskReport> = sessions.iter().map(|session| TaskReport::new(session, &bm25)).collect();
        Self {
            figures: Halves::of(&tasks, |task| task.half, TaskFigures::of),
            bm25: Halves::of(&tasks, |task| task.half, |tasks| TaskFigures::of_search(tasks, |task| &task.bm25)),
            tasks,
            unservable: dataset.tasks.iter().filter(|it| !can_serve(library, it)).map(|it| it.id.clone()).collect(),
        }
    }
}

impl TaskReport {
    fn new(TaskSession { task, half, trial, state, turn }: &TaskSession, bm25: &Bm25) -> Self {
        let serves = |skills: &[&Skill]| skills.iter().any(|skill| task.skills.contains(&skill.name));
        let keywords = task.keywords.as_deref().filter(|_| !task.skills.is_empty());
        Self {
            id: task.id.clone(),
            half: *half,
            skills: task.skills.clone(),
            wrong_stack: task.wrong_stack.clone(),
            is_listed: serves(&turn.section.listed),
            is_in_view: serves(&turn.section.listed) || serves(&turn.section.named),
            keywords: keywords.map(|it| SearchOutcome::new(&search::for_model(trial.engine, state, it), &task.skills)),
            hints: names(&turn.hints),
            bm25: keywords.map(|it| SearchOutcome::new(&bm25.search(it, RESULTS), &task.skills)),
        }
    }

    fn has_right_hint(&self) -> bool {
        self.hints.iter().any(|hint| self.skills.contains(hint))
    }
}

impl TaskFigures {
    fn of(tasks: &[&TaskReport]) -> Self {
        let needing = || tasks.iter().filter(|task| !task.skills.is_empty());
        Self {
            listed: share(needing().map(|task| task.is_listed)),
            in_view: share(needing().map(|task| task.is_in_view)),
            right_hints: share(needing().filter(|task| !task.is_listed).map(|task| task.has_right_hint())),
            wrong_hints: share(needing().map(|task| !task.hints.is_empty() && !task.has_right_hint())),
            needless_hints: share(tasks.iter().filter(|it| it.skills.is_empty()).map(|it| !it.hints.is_empty())),
            ..Self::of_search(tasks, |task| &task.keywords)
        }
    }

    fn of_search(tasks: &[&TaskReport], outcome: fn(&TaskReport) -> &Option<SearchOutcome>) -> Self {
        let searched = || tasks.iter().filter_map(|task| Some((task, outcome(task).as_ref()?)));
        Self {
            keywords_hit1: share(searched().map(|(_, found)| found.is_within(1))),
            keywords_hit5: share(searched().map(|(_, found)| found.is_within(RESULTS))),
            other_stack_first: share(
                searched().map(|(task, found)| found.results.first().is_some_and(|it| task.wrong_stack.contains(it))),
            ),
            ..Self::default()
        }
    }
}
