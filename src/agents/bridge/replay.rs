//! A model that only the adapter can reach, for a process that cannot wait for the adapter.
//!
//! A choice asks the same questions whenever it gets the same answers. So each process repeats the choice with the
//! replies that have come so far, and ends at the first question that has none.

use std::future;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::Notify;

use super::wire::{AdapterReply, Ask};
use crate::model::{self, Answer, Model, ModelError, Prompt, Reply};

pub struct ReplayedModel {
    name: String,
    replies: Vec<AdapterReply>,
    time_limit: Duration,
    asked: AtomicUsize,
    unanswered: Mutex<Option<Ask>>,
    has_unanswered: Notify,
}

impl ReplayedModel {
    pub fn new(name: String, replies: Vec<AdapterReply>, time_limit: Duration) -> Self {
        let (asked, unanswered, has_unanswered) = Default::default();
        Self { name, replies, time_limit, asked, unanswered, has_unanswered }
    }

    /// Runs `work` to its end, or to the first question that the adapter has yet to ask.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> Result<T, Ask> {
        model::block_on(async {
            tokio::select! {
                done = work => Ok(done),
                () = self.has_unanswered.notified() => {
                    Err(self.unanswered.lock().expect("no holder panics").take().expect("it was just set"))
                }
            }
        })
    }
}

impl Model for ReplayedModel {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> Answer<'a> {
        let answer = match self.replies.get(self.asked.fetch_add(1, Ordering::Relaxed)).cloned() {
            Some(AdapterReply::Text(text)) => Ok(Reply { text, ..Reply::default() }),
            // The agent has tried again by itself, and only it knows the key that a refusal may repeat.
            Some(AdapterReply::Error(said)) => Err(ModelError::from_text(&said).without_retry().without_refusal_text()),
            Some(AdapterReply::TimedOut(_)) => Err(ModelError::TimedOut(self.time_limit)),
            None => {
                let Prompt { system, user, max_reply_tokens: max_tokens, .. } = prompt.clone();
                let ask = Ask { system, user, max_tokens, timeout_ms: self.time_limit.as_millis() as u64 };
                *self.unanswered.lock().expect("no holder panics") = Some(ask);
                self.has_unanswered.notify_one();
                return Box::pin(future::pending());
            }
        };
        Box::pin(future::ready(answer))
    }
}
