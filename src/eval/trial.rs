//! One case, taken through the product's pipeline up to the moment of choosing.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::dataset::Case;
use crate::choose::job::SelectionJob;
use crate::choose::request::SelectionRequest;
use crate::engine::choose;
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::model::Prompt;
use crate::project::{self, Summary};
use crate::rank::terms;

/// A case's summary, which a [`Trial`] borrows.
pub struct Project<'a> {
    case: &'a Case,
    summary: Summary,
    took: Duration,
}

pub struct Trial<'a> {
    pub case: &'a Case,
    pub summary: &'a Summary,
    pub task: SelectionJob<'a>,
    pub request: SelectionRequest,
    pub prompt: Prompt,
    /// Summarising and ranking.
    pub took: Duration,
}

impl<'a> Project<'a> {
    pub fn read(case: &'a Case) -> Self {
        let started = Instant::now();
        Self { case, summary: project::summarise(&case.project), took: started.elapsed() }
    }
}

impl<'a> Trial<'a> {
    /// As a first selection with default settings: no saved selection has a part in it.
    pub fn new(project: &'a Project, engine: &'a Engine, instructions: &'a str) -> Self {
        let started = Instant::now();
        let mut task = choose::team_job(engine, &SavedState::default(), &project.summary);
        task.instructions = instructions;
        let took = project.took + started.elapsed();
        let (request, prompt) = task.first_request(None);
        Self { case: project.case, summary: &project.summary, task, request, prompt, took }
    }

    /// What a model is told about the project.
    pub fn project_as_sent(&self) -> &str {
        let user = self.request.user.trim_start_matches("<project>");
        user.split("</project>").next().unwrap_or(user).trim()
    }

    /// Whether the request's account of the project has any word of `subject`.
    pub fn request_mentions(&self, subject: &str) -> bool {
        !stems(self.project_as_sent()).is_disjoint(&stems(subject))
    }

    /// The same for the uncut summary and the technologies found in it, which is what the ranker works from.
    pub fn summary_mentions(&self, subject: &str) -> bool {
        let known =
            [self.summary.render_locally(usize::MAX)].into_iter().chain(self.task.ranking.stack()).collect::<Vec<_>>();
        !stems(&known.join("\n")).is_disjoint(&stems(subject))
    }
}

fn stems(text: &str) -> BTreeSet<String> {
    let words: BTreeSet<String> = terms::words(text).into_iter().filter(|word| !terms::is_stop_word(word)).collect();
    words.iter().map(|word| terms::stem(word).into_owned()).collect()
}
