//! Measures whether a model reaches each task's skill, with skillsift and with all skills listed.

use std::collections::BTreeMap;

use serde::Serialize;

use super::answerer::{Answerer, Unanswered};
use super::batch::BatchRequest;
use super::conversation::{AgentBriefing, Breakdown, Conversation};
use super::library::EvalLibrary;
use super::selection::UnscoredCase;
use super::statistics::{Figure, Half, Halves, estimate, ratio, share};
use super::tasks::TaskSession;
use crate::policy::section::Section;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReachReport {
    pub model: String,
    pub figures: Halves<ReachFigures>,
    pub all_skills: Halves<ReachFigures>,
    pub tasks: Vec<ReachedTask>,
    /// The tasks that lack an answer on either side. No figure includes them.
    pub unscored: Vec<UnscoredCase>,
    /// The requests for the next batch, in an order that says nothing of their tasks.
    #[serde(skip)]
    pub unanswered: BTreeMap<String, BatchRequest>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReachFigures {
    /// The share of tasks for which a right skill was read, among those that need one.
    pub reached: Figure,
    /// The share of those tasks for which a skill of another stack was read.
    pub wrong_stack_reads: Figure,
    /// The share of those tasks with a search.
    pub searches: Figure,
    /// The share of ordinary tasks for which any skill was read.
    pub needless_reads: Figure,
    pub needless_searches: Figure,
    /// The mean tokens that a task sent, over all its turns.
    pub tokens: Figure,
    pub too_long: usize,
    pub unusable_replies: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReachedTask {
    pub id: String,
    pub half: Half,
    pub skills: Vec<String>,
    pub wrong_stack: Vec<String>,
    pub skillsift: Conversation,
    pub all_skills: Conversation,
}

impl ReachReport {
    /// Plays every task on both sides. `finished` is called after each task.
    pub fn new(library: &EvalLibrary, answerer: &Answerer, sessions: &[TaskSession], finished: &dyn Fn()) -> Self {
        let agent = library.engine.agent;
        let everything =
            &AgentBriefing::new("all", agent, &Section::of_listed(&library.usable().collect::<Vec<_>>()), false);
        let jobs = sessions.iter().map(|session| async move {
            let turn = &session.turn;
            let sifted = AgentBriefing::new("sift", agent, &turn.section, turn.offers_search);
            (sifted.converse(answerer, session, &turn.hints).await, everything.converse(answerer, session, &[]).await)
        });
        let (mut tasks, mut unscored, mut unanswered) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (TaskSession { task, half, .. }, sides) in sessions.iter().zip(answerer.run_all(jobs, finished)) {
            let (id, skills, wrong_stack) = (task.id.clone(), task.skills.clone(), task.wrong_stack.clone());
            match sides {
                (Ok(skillsift), Ok(all_skills)) => {
                    tasks.push(ReachedTask { id, half: *half, skills, wrong_stack, skillsift, all_skills });
                }
                (first, second) => {
                    let failures: Vec<Unanswered> = [first, second].into_iter().filter_map(Result::err).collect();
                    unscored.push(UnscoredCase { id, cause: failures[0].cause.to_string() });
                    let requests = failures.into_iter().filter_map(|failure| failure.request);
                    unanswered.extend(requests.map(|request| (request.custom_id.clone(), *request)));
                }
            }
        }
        let figures = |side| Halves::of(&tasks, |task| task.half, |tasks| ReachFigures::of(tasks, side));
        Self {
            model: answerer.name(),
            figures: figures(|task| &task.skillsift),
            all_skills: figures(|task| &task.all_skills),
            tasks,
            unscored,
            unanswered,
        }
    }
}

impl ReachFigures {
    fn of(tasks: &[&ReachedTask], side: fn(&ReachedTask) -> &Conversation) -> Self {
        let needing = || tasks.iter().filter(|task| !task.skills.is_empty());
        // A model that could not answer has shown no restraint.
        let ordinary =
            || tasks.iter().filter(|it| it.skills.is_empty()).map(|it| side(it)).filter(|it| it.breakdown.is_none());
        let reads_any = |task: &ReachedTask, names: &[String]| side(task).read.iter().any(|name| names.contains(name));
        let ended_by = |cause| tasks.iter().filter(|task| side(task).breakdown == Some(cause)).count();
        Self {
            reached: share(needing().map(|task| reads_any(task, &task.skills))),
            wrong_stack_reads: share(needing().map(|task| reads_any(task, &task.wrong_stack))),
            searches: share(needing().map(|task| !side(task).searches.is_empty())),
            needless_reads: share(ordinary().map(|it| !it.read.is_empty())),
            needless_searches: share(ordinary().map(|it| !it.searches.is_empty())),
            tokens: estimate(tasks, |sample| ratio(sample.iter().map(|task| (side(task).tokens, 1)))),
            too_long: ended_by(Breakdown::TooLong),
            unusable_replies: ended_by(Breakdown::UnusableReply),
        }
    }
}
