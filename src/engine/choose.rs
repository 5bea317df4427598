//! Makes a choice, for the team or as a personal update, and saves it.

use std::time::{Duration, Instant};

use super::context::Engine;
use super::saved::SavedState;
use super::{listing, new_skills, saving, update};
use crate::choose::job::SelectionJob;
use crate::clock;
use crate::error::{Error, Result};
use crate::model::{Model, ModelError};
use crate::policy::budget::{Budget, Chosen};
use crate::policy::destination::Creation;
use crate::policy::levels::Filtering;
use crate::policy::merge;
use crate::policy::pool::Pool;
use crate::policy::when_to_choose::{self as when, Action, Backend, ModelState, Situation, Skip, Target, Trigger};
use crate::project::Summary;
use crate::store::git_view;
use crate::store::lock::Lock;
use crate::store::selection::{Origin, Selection};
use crate::store::state::{Considered, Personal};

/// Who is to choose.
#[derive(Clone, Copy)]
pub enum Chooser<'a> {
    /// This model.
    Model(&'a dyn Model),
    /// A model is wanted, but the agent has none.
    Missing,
    /// The local ranker.
    Local,
}

/// What a slow choice is doing.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    WaitingForAnother,
    ReadingProject,
    Asking { model: String, skills: usize },
}

/// What came of a choice, with the files as they were before and after it.
pub struct ChoiceReport {
    pub before: SavedState,
    pub after: SavedState,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Skipped(Skip),
    /// Nothing was chosen, and any saved selection stays.
    Failed(Target, ChoiceFailure),
    /// `fell_back_after` is the model's failure, where the local ranker stood in.
    Chosen {
        origin: Origin,
        over_budget: Vec<String>,
        fell_back_after: Option<ChoiceFailure>,
    },
    Updated(update::Update),
}

#[derive(Debug, Clone, PartialEq)]
pub enum ChoiceFailure {
    NoModel,
    Resting,
    Model {
        name: String,
        error: ModelError,
    },
    /// The model chose nothing in place of a selection that has skills.
    EmptyAnswer,
    /// The project could not be read as it is, for these causes.
    BlindSummary(Vec<Error>),
}

/// One run of `choose`.
struct Run<'a> {
    engine: &'a Engine,
    trigger: Trigger,
    chooser: Chooser<'a>,
    progress: &'a dyn Fn(Step),
    started: Instant,
}

/// What `choose` would do now.
pub fn plan(engine: &Engine, state: &SavedState, trigger: Trigger, chooser: Chooser) -> Action {
    let situation = Situation {
        settings: &state.settings,
        saved: state.saved_selection(),
        model: model_state(trigger, chooser, state),
        has_skills: !engine.catalog.skills.is_empty(),
        is_project: engine.is_project(),
        is_off: state.filtering == Filtering::Off,
        has_faults: !state.faults.is_empty() || state.is_in_conflict(),
        is_tracked: &|| state.root_of_file().is_some_and(git_view::is_tracked),
    };
    when::decide(trigger, &situation)
}

pub async fn choose(
    engine: &Engine,
    trigger: Trigger,
    chooser: Chooser<'_>,
    progress: &dyn Fn(Step),
) -> Result<ChoiceReport> {
    let run = Run { engine, trigger, chooser, progress, started: Instant::now() };
    let unchanged = |state: SavedState, outcome| Ok(ChoiceReport { before: state.clone(), after: state, outcome });
    let state = SavedState::read(engine)?;
    let _turn = match (plan(engine, &state, trigger, chooser), &state.file) {
        (Action::Skip(Skip::Faults), Some(file)) => return Err(saving::conflict_error(&file.path)),
        (Action::Skip(reason), _) => return unchanged(state, Outcome::Skipped(reason)),
        (Action::Choose { .. }, _) => run.wait_for_turn(state.settings.time_limit()).await?,
    };
    // Another process may have chosen in the meantime.
    let before = SavedState::read(engine)?;
    let (after, outcome) = match plan(engine, &before, trigger, chooser) {
        Action::Skip(reason) => (None, Outcome::Skipped(reason)),
        Action::Choose { target: Target::Team, backend } => run.for_team(&before, backend).await?,
        Action::Choose { target: Target::Personal, backend } => run.for_person(&before, backend).await?,
    };
    Ok(ChoiceReport { after: after.unwrap_or_else(|| before.clone()), before, outcome })
}

/// The choice for the team's file, as it would be made from this state.
pub fn team_job<'a>(engine: &'a Engine, state: &SavedState, summary: &'a Summary) -> SelectionJob<'a> {
    SelectionJob::new(summary, team_pool(engine, state), Budget::new(&state.settings, engine.agent))
}

fn team_pool<'a>(engine: &'a Engine, state: &SavedState) -> Pool<'a> {
    Pool::for_team(&engine.catalog.skills, &listing::team_verdicts(engine, state))
}

fn model_state(trigger: Trigger, chooser: Chooser, state: &SavedState) -> ModelState {
    match chooser {
        Chooser::Model(model) if when::is_resting(trigger, &model.name(), &state.personal, clock::now()) => {
            ModelState::Resting
        }
        Chooser::Model(_) => ModelState::Ready,
        Chooser::Missing => ModelState::Missing,
        Chooser::Local => ModelState::NotWanted,
    }
}

/// A choice with its origin, and the failure of the model that the local ranker stood in for.
type Decision = std::result::Result<(Chosen, Origin, Option<ChoiceFailure>), ChoiceFailure>;

impl Run<'_> {
    async fn for_team(&self, before: &SavedState, backend: Backend) -> Result<(Option<SavedState>, Outcome)> {
        let engine = self.engine;
        let drops_all = matches!(self.trigger, Trigger::Reset { all: true, .. });
        let basis = SavedState {
            selection: if drops_all { Selection::default() } else { before.selection.clone() },
            ..before.clone()
        };
        let pool = team_pool(engine, &basis);
        if pool.offered.is_empty() || before.settings.max_skills == 0 {
            // A reset still drops what it is asked to drop, and still marks a new root.
            let saves = matches!(self.trigger, Trigger::Reset { here, .. } if here || before.file.is_some());
            let origin =
                if before.has_final_selection() && !drops_all { before.selection.origin } else { Origin::Local };
            let after = if saves { self.save(before, origin, &Chosen::default())? } else { None };
            return Ok((after, Outcome::Skipped(Skip::NothingOpen)));
        }

        (self.progress)(Step::ReadingProject);
        let summary = engine.summary();
        if let Some(outcome) = self.objection(&summary, Target::Team) {
            return Ok((None, outcome));
        }
        let job = std::thread::scope(|scope| {
            scope.spawn(|| {
                update::remember_project(engine, &summary);
                new_skills::take_stock(engine, before);
            });
            SelectionJob::new(&summary, pool, Budget::new(&before.settings, engine.agent))
        });
        let is_reset = matches!(self.trigger, Trigger::Reset { .. });
        let had_skills = basis.selection.skills.iter().any(|choice| engine.catalog.get(&choice.name).is_some());
        let (chosen, origin, fell_back_after) = match self.decide(&job, backend, before).await {
            Ok((chosen, Origin::Llm, _)) if chosen == Chosen::default() && had_skills && is_reset => {
                return Ok((None, Outcome::Failed(Target::Team, ChoiceFailure::EmptyAnswer)));
            }
            Ok(decision) => decision,
            Err(failure) => return Ok((self.save_failure(), Outcome::Failed(Target::Team, failure))),
        };
        let Some(after) = self.save(before, origin, &chosen)? else {
            return Ok((Some(SavedState::read(engine)?), Outcome::Skipped(Skip::Final)));
        };
        let skills = job.pool.offered.iter().map(|skill| skill.name.clone()).collect();
        engine.store.remember(|all: &mut Considered| *all = Considered { skills, technologies: job.ranking.stack() });
        update::mark_checked(engine, &after, backend);
        let over_budget = chosen.over_budget.into_iter().map(|choice| choice.name).collect();
        Ok((Some(after), Outcome::Chosen { origin, over_budget, fell_back_after }))
    }

    async fn for_person(&self, before: &SavedState, backend: Backend) -> Result<(Option<SavedState>, Outcome)> {
        let engine = self.engine;
        if update::is_up_to_date(engine, before, backend) {
            return Ok((None, Outcome::Skipped(Skip::Final)));
        }
        let summary = engine.summary();
        if let Some(outcome) = self.objection(&summary, Target::Personal) {
            return Ok((None, outcome));
        }
        update::remember_project(engine, &summary);
        let news = update::News::find(engine, before, &summary);
        let chosen = match news.job(&summary, backend) {
            None => None,
            Some(job) => match self.decide(&job, backend, before).await {
                Ok((chosen, ..)) => Some(chosen),
                Err(failure) => return Ok((None, Outcome::Failed(Target::Personal, failure))),
            },
        };
        let (personal, update) = news.conclude(before, chosen, backend)?;
        Ok((Some(SavedState { personal, ..before.clone() }), Outcome::Updated(update)))
    }

    fn objection(&self, summary: &Summary, target: Target) -> Option<Outcome> {
        when::objection(self.trigger, summary).map(|reason| match reason {
            Skip::BlindSummary => Outcome::Failed(target, ChoiceFailure::BlindSummary(summary.problems.clone())),
            reason => Outcome::Skipped(reason),
        })
    }

    async fn decide(&self, job: &SelectionJob<'_>, backend: Backend, state: &SavedState) -> Decision {
        let answer = match (backend, self.chooser) {
            (Backend::Local | Backend::Suggestion, _) | (_, Chooser::Local) => None,
            (_, Chooser::Missing) => Some(Err(ChoiceFailure::NoModel)),
            _ if model_state(self.trigger, self.chooser, state) == ModelState::Resting => {
                Some(Err(ChoiceFailure::Resting))
            }
            (_, Chooser::Model(model)) => Some(self.ask(job, model, state.settings.time_limit()).await),
        };
        match answer {
            Some(Ok(chosen)) => Ok((chosen, Origin::Llm, None)),
            Some(Err(failure)) if backend == Backend::Model => Err(failure),
            unanswered => Ok((job.choose_locally(), Origin::Local, unanswered.and_then(|answer| answer.err()))),
        }
    }

    /// The time limit runs from the start, so it covers the wait for other processes.
    async fn ask(
        &self,
        job: &SelectionJob<'_>,
        model: &dyn Model,
        limit: Duration,
    ) -> std::result::Result<Chosen, ChoiceFailure> {
        let name = model.name();
        (self.progress)(Step::Asking { model: name.clone(), skills: job.pool.offered.len() });
        let answer = job.ask(model, limit.saturating_sub(self.started.elapsed())).await;
        let timed_out = matches!(answer, Err(ModelError::TimedOut(_)));
        self.engine.store.remember(|personal: &mut Personal| {
            personal.timed_out_at = timed_out.then(|| clock::now() / 1_000);
            personal.timed_out_model = timed_out.then(|| name.clone());
        });
        answer.map_err(|error| ChoiceFailure::Model {
            name,
            error: if timed_out { ModelError::TimedOut(limit) } else { error },
        })
    }

    /// Without a usable state folder there is no lock, and at worst a second request.
    async fn wait_for_turn(&self, limit: Duration) -> Result<Option<Lock>> {
        let Ok(lock) = self.engine.store.choosing_lock() else { return Ok(None) };
        if !lock.try_take()? {
            (self.progress)(Step::WaitingForAnother);
        }
        while !lock.try_take()? {
            if self.started.elapsed() > limit {
                return Err(
                    Error::new("Another process is still choosing this project's skills").next("Try again later.")
                );
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
        Ok(Some(lock))
    }

    fn creation(&self) -> Creation {
        if matches!(self.trigger, Trigger::Session { .. }) { Creation::Unasked } else { Creation::Asked }
    }

    fn save_failure(&self) -> Option<SavedState> {
        // An empty file in a new root would hide the selection of the project around it.
        let is_new_root = matches!(self.trigger, Trigger::Reset { here: true, .. });
        let failed = Selection { origin: Origin::Failed, ..Selection::default() };
        let save = |now: &SavedState| (now.file.is_none() && !is_new_root).then_some(failed);
        saving::change_selection(self.engine, |_| self.creation(), save).ok()
    }

    /// Merges the choice into the file as it is now, since edits may have landed while the model was answering.
    /// The result is `None` if a teammate's final selection has arrived instead.
    fn save(&self, before: &SavedState, origin: Origin, chosen: &Chosen) -> Result<Option<SavedState>> {
        let mut is_saved = false;
        let merged = |now: &SavedState| {
            let old = match self.trigger {
                Trigger::Reset { all: true, .. } => merge::emptied(now.selection.clone(), &before.selection.edits),
                Trigger::Session { .. } | Trigger::Select { .. } if now.has_final_selection() => return None,
                _ => now.selection.clone(),
            };
            is_saved = true;
            Some(merge::with_choice(old, origin, &chosen.skills, |name| self.engine.catalog.get(name).is_some()))
        };
        let mut after = saving::change_selection(self.engine, |_| self.creation(), merged)?;
        if !is_saved {
            return Ok(None);
        }
        let start_afresh = |personal: &mut Personal| {
            personal.over_budget = chosen.over_budget.clone();
            personal.updates.clear();
            personal.suggested.clear();
            personal.checked.clear();
        };
        start_afresh(&mut after.personal);
        self.engine.store.remember(start_afresh);
        Ok(Some(after))
    }
}
