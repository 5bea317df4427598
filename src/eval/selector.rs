//! Who chooses in an evaluation.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};

use super::{Answers, Cache, Trial};
use crate::error::Result;
use crate::model::{self, Model};
use crate::policy::budget::Chosen;
use crate::store::settings::Settings;

pub enum Selector<'a> {
    Local,
    Live { model: &'a dyn Model, cache: &'a Cache, concurrency: NonZeroUsize },
    Recorded(Answers),
}

pub struct Attempt {
    pub chosen: Result<Chosen>,
    pub took: Duration,
}

impl Selector<'_> {
    pub fn name(&self) -> String {
        match self {
            Self::Local => "local ranker".to_owned(),
            Self::Live { model, .. } => model.name(),
            Self::Recorded(_) => "recorded answers".to_owned(),
        }
    }

    /// One attempt a trial, in their order. `finished` hears of each.
    pub fn run(&self, trials: &[Trial], finished: &dyn Fn()) -> Vec<Attempt> {
        let at_once = if let Self::Live { concurrency, .. } = self { concurrency.get() } else { 1 };
        let attempts = stream::iter(trials.iter().enumerate()).map(|(position, trial)| async move {
            let started = Instant::now();
            let chosen = self.choose(trial).await;
            finished();
            (position, Attempt { chosen, took: trial.took + started.elapsed() })
        });
        let mut attempts: Vec<_> = model::block_on(attempts.buffer_unordered(at_once).collect());
        attempts.sort_by_key(|(position, _)| *position);
        attempts.into_iter().map(|(_, attempt)| attempt).collect()
    }

    async fn choose(&self, trial: &Trial<'_>) -> Result<Chosen> {
        match self {
            Self::Local => Ok(trial.task.choose_locally()),
            Self::Recorded(answers) => answers.choose(trial),
            Self::Live { model, cache, .. } => {
                let caching = cache.around(*model);
                let chosen = trial.task.ask(&caching, Settings::default().time_limit()).await?;
                caching.keep();
                Ok(chosen)
            }
        }
    }
}
