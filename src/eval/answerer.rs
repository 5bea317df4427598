//! Who answers in an evaluation: the local ranker, a live model or a file of recorded answers.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};

use super::batch::{BatchRequest, RecordedAnswers};
use super::cache::AnswerCache;
use super::trial::Trial;
use crate::error::Error;
use crate::model::{self, Model, ModelError, Prompt, Reply};
use crate::policy::budget::Chosen;
use crate::store::settings::Settings;

/// A local model can take minutes to read a list of all skills.
const TURN_TIME_LIMIT: Duration = Duration::from_secs(600);

pub enum Answerer<'a> {
    Local,
    Live { model: &'a dyn Model, cache: &'a AnswerCache, concurrency: NonZeroUsize },
    Recorded(RecordedAnswers),
}

/// A question that got no usable answer.
pub struct Unanswered {
    pub cause: Error,
    /// The request for the next batch, where answers are recorded.
    pub request: Option<Box<BatchRequest>>,
}

pub struct SelectionAttempt {
    pub chosen: Result<Chosen, Unanswered>,
    pub took: Duration,
}

impl Answerer<'_> {
    pub fn name(&self) -> String {
        match self {
            Self::Local => "local ranker".to_owned(),
            Self::Live { model, .. } => model.name(),
            Self::Recorded(_) => "recorded answers".to_owned(),
        }
    }

    /// Runs the jobs, as many at once as the model may be asked, and returns their results in order.
    pub fn run_all<T>(&self, jobs: impl Iterator<Item: Future<Output = T>>, finished: &dyn Fn()) -> Vec<T> {
        let at_once = if let Self::Live { concurrency, .. } = self { concurrency.get() } else { 1 };
        let numbered = stream::iter(jobs.enumerate()).map(|(position, job)| async move {
            let result = job.await;
            finished();
            (position, result)
        });
        let mut results: Vec<_> = model::block_on(numbered.buffer_unordered(at_once).collect());
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Chooses a project's skills.
    pub async fn select(&self, trial: &Trial<'_>) -> SelectionAttempt {
        let started = Instant::now();
        let chosen = match self {
            Self::Local => Ok(trial.job.choose_locally()),
            Self::Recorded(answers) => recorded_selection(answers, trial),
            Self::Live { model, cache, .. } => {
                let caching = cache.around(*model);
                let chosen = trial.job.ask(&caching, Settings::default().time_limit()).await;
                chosen.inspect(|_| caching.keep()).map_err(|failure| Unanswered::new(failure.into(), None))
            }
        };
        SelectionAttempt { chosen, took: trial.took + started.elapsed() }
    }

    /// Answers one turn of an agent. The reply is `None` if the prompt is too long for the model.
    pub async fn reply(&self, subject: &str, prompt: &Prompt) -> Result<Option<Reply>, Unanswered> {
        let (answer, request) = match self {
            Self::Local => (Err(ModelError::Final(Error::new("the local ranker cannot play an agent"))), None),
            Self::Recorded(answers) => {
                let request = BatchRequest::new(subject, prompt);
                let answer = answers.to(&request).iter().max_by_key(|answer| answer.is_ok()).cloned();
                let missing = || Err(ModelError::Final(Error::new("the answer is missing or stale")));
                (answer.unwrap_or_else(missing), Some(request))
            }
            Self::Live { model, cache, .. } => {
                let caching = cache.around(*model);
                let asking = model::complete_patiently(&caching, prompt, Instant::now() + TURN_TIME_LIMIT);
                let answer = tokio::time::timeout(TURN_TIME_LIMIT, asking).await;
                (answer.unwrap_or(Err(ModelError::TimedOut(TURN_TIME_LIMIT))).inspect(|_| caching.keep()), None)
            }
        };
        match answer {
            Ok(reply) => Ok(Some(reply)),
            Err(ModelError::TooLong { .. }) => Ok(None),
            Err(failure) => Err(Unanswered::new(failure.into(), request)),
        }
    }
}

impl Unanswered {
    fn new(cause: Error, request: Option<BatchRequest>) -> Self {
        Self { cause, request: request.map(Box::new) }
    }
}

/// The last usable answer counts, so a second batch can be appended to the first.
fn recorded_selection(answers: &RecordedAnswers, trial: &Trial) -> Result<Chosen, Unanswered> {
    let request = BatchRequest::new(&trial.case.id, &trial.prompt);
    let read = |answer: &Result<Reply, ModelError>| trial.job.accept(&answer.clone()?).map_err(Error::new);
    let chosen = match answers.to(&request).iter().map(read).max_by_key(Result::is_ok) {
        Some(chosen) => chosen,
        None if answers.has_any_about(&trial.case.id) => {
            Err(Error::new("the answer is stale: the request has changed")
                .next("Use the library and prompt of the export, or export again."))
        }
        None => Err(Error::new("the answer is missing")),
    };
    chosen.map_err(|cause| Unanswered::new(cause, Some(request)))
}
