//! Keeps a live model's answers, so that an interrupted run resumes where it stopped.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use futures_util::future::BoxFuture;
use serde_json::json;

use super::batch::fingerprint;
use super::jsonl;
use crate::model::{Model, ModelError, Prompt, Reply};

pub struct AnswerCache {
    folder: PathBuf,
    /// One name can mean different models on different servers.
    server: String,
    reused: AtomicUsize,
    fault: OnceLock<io::Error>,
}

/// A model for one question, which answers from the cache where it can.
pub struct CachingModel<'a> {
    cache: &'a AnswerCache,
    model: &'a dyn Model,
    fresh: Mutex<Vec<(PathBuf, Reply)>>,
}

impl AnswerCache {
    pub fn new(folder: PathBuf, server: String) -> Self {
        Self { folder, server, reused: AtomicUsize::new(0), fault: OnceLock::new() }
    }

    pub fn around<'a>(&'a self, model: &'a dyn Model) -> CachingModel<'a> {
        CachingModel { cache: self, model, fresh: Mutex::default() }
    }

    /// Says how many answers were reused, and whether any could not be kept.
    pub fn notes(&self) -> Vec<String> {
        let folder = self.folder.display();
        let reused = Some(self.reused.load(Ordering::Relaxed)).filter(|&cases| cases > 0);
        let reused = reused.map(|cases| format!("Reused {} from {folder}.", crate::text::counted(cases, "answer")));
        let fault = self.fault.get().map(|cause| format!("Answers could not be cached in {folder}: {cause}."));
        reused.into_iter().chain(fault).collect()
    }
}

impl CachingModel<'_> {
    /// Saves the new replies. Call it only after a success, since a cached failure would fail in every later run.
    pub fn keep(self) {
        let fresh = self.fresh.into_inner().expect("no holder panics");
        self.cache.reused.fetch_add(usize::from(fresh.is_empty()), Ordering::Relaxed);
        for (file, reply) in fresh {
            let written =
                fs::create_dir_all(&self.cache.folder).and_then(|()| fs::write(file, json!(reply).to_string()));
            if let Err(cause) = written {
                let _ = self.cache.fault.set(cause);
            }
        }
    }
}

impl Model for CachingModel<'_> {
    fn name(&self) -> String {
        self.model.name()
    }

    fn window(&self) -> Option<usize> {
        self.model.window()
    }

    fn complete<'a>(&'a self, prompt: &'a Prompt) -> BoxFuture<'a, Result<Reply, ModelError>> {
        Box::pin(async move {
            let key =
                json!([self.cache.server, self.name(), prompt.messages(), prompt.max_reply_tokens, prompt.schema]);
            let file = self.cache.folder.join(format!("{}.json", fingerprint(&key)));
            // A file that was cut short does not parse, so its request is sent again.
            if let Some(reply) = jsonl::read_text(&file).ok().and_then(|text| serde_json::from_str(&text).ok()) {
                return Ok(reply);
            }
            let reply = self.model.complete(prompt).await?;
            self.fresh.lock().expect("no holder panics").push((file, reply.clone()));
            Ok(reply)
        })
    }
}
