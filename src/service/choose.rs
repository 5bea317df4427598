//! Chooses a project's skills and saves the choice.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use super::{Progress, Snapshot, Workspace};
use crate::choose::request::SelectionRequest;
use crate::error::{Error, Result};
use crate::model::{Model, ModelError, Prompt};
use crate::select::{Budget, Chosen, Pool, Task};
use crate::store::{Considered, Lock, Method, Personal, Selection, Selector};
use crate::text::counted;

/// After a time-out, sessions leave the model alone for this long, or each would start with the same wait.
const REST_AFTER_TIMEOUT: Duration = Duration::from_secs(3_600);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// Pi has started.
    Session,
    Select,
    /// `all` drops a person's edits too, and `here` says that the root is a new one.
    Reset {
        all: bool,
        here: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Chooser<'a> {
    Model(&'a dyn Model),
    /// A model is wanted, but Pi has none.
    Missing,
    Local,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Stood,
    NothingToChoose,
    /// `fell_back_after` is the model's failure, where the local ranker stood in.
    Chosen {
        over_budget: Vec<String>,
        fell_back_after: Option<Error>,
    },
}

impl Workspace {
    pub async fn choose(&self, occasion: Occasion, chooser: Chooser<'_>, progress: Progress<'_>) -> Result<Outcome> {
        let is_settled = |snapshot: &Snapshot| snapshot.stands() && !matches!(occasion, Occasion::Reset { .. });
        let before = self.snapshot()?;
        if is_settled(&before) {
            return Ok(Outcome::Stood);
        }
        if self.catalog.skills.is_empty() {
            return Ok(Outcome::NothingToChoose);
        }
        let started = Instant::now();
        let _turn = self.wait_for_turn(before.settings.time_limit(), progress).await?;
        let before = self.snapshot()?;
        let basis = basis(&before, occasion);
        let pool = self.pool(&basis);
        if is_settled(&before) {
            return Ok(Outcome::Stood);
        } else if pool.offered.is_empty() || before.settings.max_skills == 0 {
            // A reset still drops what it is asked to drop, and still marks a new root.
            if matches!(occasion, Occasion::Reset { here, .. } if here || before.file.is_some()) {
                let stays = before.stands() && !matches!(occasion, Occasion::Reset { all: true, .. });
                let method = if stays { before.selection.method } else { Method::Local };
                self.save(occasion, &before, method, &Chosen::default())?;
                let _ = self.store.update_personal(|personal| personal.updates.clear());
            }
            return Ok(Outcome::NothingToChoose);
        }

        progress("Reading the project");
        let summary = self.summary();
        let offered = pool.offered.len();
        let task = Task::new(&summary, pool, Budget::new(&before.settings));
        let answered = match chooser.under(before.settings.selector) {
            Chooser::Local => None,
            Chooser::Missing => {
                Some(Err(Error::new("Pi has no model to choose skills").next("Set one up with /login or /model.")))
            }
            Chooser::Model(_) if occasion == Occasion::Session && is_resting(&before.personal) => {
                let cause = Error::new("The model timed out within the last hour, so it was not asked again");
                Some(Err(cause.next(format!("`{} reset` asks it now.", self.program))))
            }
            Chooser::Model(model) => {
                progress(&format!("Asking {} to choose among {}", model.name(), counted(offered, "skill")));
                Some(self.ask(&task, model, before.settings.time_limit(), started).await)
            }
        };
        let may_fall_back = before.settings.selector == Selector::ModelOrLocal && !before.stands();
        let (method, chosen, fell_back_after) = match answered {
            Some(Ok(chosen)) => (Method::Llm, chosen, None),
            Some(Err(cause)) if !may_fall_back => return Err(self.record_failure(occasion, cause)),
            unanswered => (Method::Local, task.choose_locally(), unanswered.and_then(Result::err)),
        };
        if !self.save(occasion, &before, method, &chosen)? {
            return Ok(Outcome::Stood);
        }
        self.start_personal_state_afresh(&task, &chosen, &basis);
        let over_budget = chosen.over_budget.into_iter().map(|choice| choice.name).collect();
        Ok(Outcome::Chosen { over_budget, fell_back_after })
    }

    /// What a selection would send now.
    pub fn preview(&self) -> Result<(SelectionRequest, Prompt)> {
        let snapshot = basis(&self.snapshot()?, Occasion::Select);
        let summary = self.summary();
        Ok(Task::new(&summary, self.pool(&snapshot), Budget::new(&snapshot.settings)).first_request(None))
    }

    /// The time limit runs from `started`, so it covers the wait for other processes.
    pub(super) async fn ask(
        &self,
        task: &Task<'_>,
        model: &dyn Model,
        limit: Duration,
        started: Instant,
    ) -> Result<Chosen> {
        let answered = task.ask(model, limit.saturating_sub(started.elapsed())).await;
        let timed_out = matches!(answered, Err(ModelError::TimedOut(_)));
        let _ = self.store.update_personal(|personal| personal.timed_out_at = timed_out.then(|| now().as_secs()));
        answered.map_err(|failure| {
            let error = Error::from(if timed_out { ModelError::TimedOut(limit) } else { failure });
            Error { cause: format!("{} could not choose skills: {}", model.name(), error.cause), ..error }
        })
    }

    /// Without a usable state folder there is no lock, and at worst a second request.
    async fn wait_for_turn(&self, limit: Duration, progress: Progress<'_>) -> Result<Option<Lock>> {
        let Ok(lock) = self.store.choosing_lock() else { return Ok(None) };
        let deadline = Instant::now() + limit;
        if !lock.try_take()? {
            progress("Waiting for another process that is choosing this project's skills");
        }
        while !lock.try_take()? {
            if Instant::now() > deadline {
                return Err(
                    Error::new("Another process is still choosing this project's skills").next("Try again later.")
                );
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
        Ok(Some(lock))
    }

    fn pool(&self, snapshot: &Snapshot) -> Pool<'_> {
        Pool::afresh(&self.catalog.skills, &self.rules(snapshot))
    }

    fn record_failure(&self, occasion: Occasion, cause: Error) -> Error {
        // An empty file in a new root would hide the selection of the project around it.
        if !matches!(occasion, Occasion::Reset { here: true, .. }) {
            let failed = Selection::empty(Method::Failed);
            let _ = self.update_selection(|saved| saved.is_none().then_some(failed));
        }
        cause
    }

    /// Merges into the file as it is now, since edits may have landed while the model was answering.
    /// `false` if a teammate's choice has arrived instead, and stands.
    fn save(&self, occasion: Occasion, before: &Snapshot, method: Method, chosen: &Chosen) -> Result<bool> {
        let rules = self.rules(before);
        let was_not_ours_to_judge =
            |name: &str| self.catalog.get(name).is_none_or(|skill| rules.verdict(skill).is_personal());
        let mut is_saved = false;
        self.update_selection(|saved| {
            let mut selection = saved.unwrap_or_default();
            match occasion {
                Occasion::Reset { all: true, .. } => {
                    selection.skills.clear();
                    selection.added.retain(|name| !before.selection.added.contains(name));
                    selection.removed.retain(|name| !before.selection.removed.contains(name));
                }
                Occasion::Session | Occasion::Select if holds_a_choice(&selection) => return None,
                _ => {}
            }
            let previous = std::mem::replace(&mut selection.skills, chosen.skills.clone());
            for old in previous {
                match selection.skills[..chosen.skills.len()].iter_mut().find(|new| new.name == old.name) {
                    Some(new) => new.unknown_fields = old.unknown_fields,
                    None if was_not_ours_to_judge(&old.name) => selection.skills.push(old),
                    None => {}
                }
            }
            selection.method = method;
            selection.inherited = false;
            is_saved = true;
            Some(selection)
        })?;
        Ok(is_saved)
    }

    /// The selection is saved by now, and holds without any of this.
    fn start_personal_state_afresh(&self, task: &Task, chosen: &Chosen, basis: &Snapshot) {
        let _ = self.store.update_personal(|personal| {
            *personal = Personal {
                over_budget: chosen.over_budget.clone(),
                timed_out_at: personal.timed_out_at,
                ..Personal::default()
            };
        });
        let _ = self.store.update_considered(|considered| {
            *considered = Considered { skills: self.judged_names(basis), technologies: task.fit.stack() };
        });
    }

    /// A skill that a rule lists or hides has not been judged, and is news once that rule is gone.
    pub(super) fn judged_names(&self, snapshot: &Snapshot) -> BTreeSet<String> {
        self.pool(snapshot).offered.iter().map(|skill| skill.name.clone()).collect()
    }
}

impl Chooser<'_> {
    pub(super) fn under(self, selector: Selector) -> Self {
        if selector == Selector::Local { Self::Local } else { self }
    }
}

/// A manual selection without `skills` holds only edits, which a choice keeps.
fn holds_a_choice(selection: &Selection) -> bool {
    let is_manual = selection.method == Method::Manual && !selection.skills.is_empty();
    !selection.inherited && (selection.method == Method::Llm || is_manual)
}

/// What a choice starts from.
fn basis(snapshot: &Snapshot, occasion: Occasion) -> Snapshot {
    let mut basis = Snapshot { unfiltered: false, ..snapshot.clone() };
    if matches!(occasion, Occasion::Reset { all: true, .. }) {
        basis.selection = Selection::default();
    }
    basis
}

pub(super) fn is_resting(personal: &Personal) -> bool {
    personal.timed_out_at.is_some_and(|then| now().as_secs().abs_diff(then) < REST_AFTER_TIMEOUT.as_secs())
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
