//! One project, taken through the engine up to the moment of choosing.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::dataset::LabelledCase;
use super::library::EvalLibrary;
use super::own_labels;
use crate::choose::job::SelectionJob;
use crate::choose::request::SelectionRequest;
use crate::engine::choose;
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::model::Prompt;
use crate::policy::budget::Chosen;
use crate::project::Summary;
use crate::rank::{Stack, terms};

/// A case with its engine and its summary, which a [`Trial`] borrows.
pub struct SummarisedCase<'a> {
    case: &'a LabelledCase,
    engine: Engine,
    summary: Summary,
    took: Duration,
}

/// A case whose selection request is ready.
pub struct Trial<'a> {
    pub case: &'a LabelledCase,
    pub engine: &'a Engine,
    pub summary: &'a Summary,
    pub job: SelectionJob<'a>,
    pub request: SelectionRequest,
    pub prompt: Prompt,
    /// How long summarising and ranking took.
    pub took: Duration,
}

impl<'a> SummarisedCase<'a> {
    pub fn read(case: &'a LabelledCase, library: &EvalLibrary) -> Self {
        let started = Instant::now();
        let mut engine = library.engine.rooted_at(case.project.clone());
        let mut summary = engine.summary();
        if case.has_own_labels {
            let labels = case.needs.iter().flat_map(|need| &need.skills).map(String::as_str).collect();
            own_labels::remove_traces(&mut summary, &labels, &engine.catalog);
            // A skill that AGENTS.md mentions would be named for that reason alone.
            engine.reads_agent_notes = false;
        }
        Self { case, engine, summary, took: started.elapsed() }
    }
}

impl<'a> Trial<'a> {
    /// Prepares a first selection with default settings.
    pub fn new(SummarisedCase { case, engine, summary, took }: &'a SummarisedCase, instructions: &'a str) -> Self {
        let started = Instant::now();
        let mut job = choose::team_job(engine, &SavedState::default(), summary);
        job.instructions = instructions;
        let took = *took + started.elapsed();
        let (request, prompt) = job.first_request(None);
        Self { case, engine, summary, job, request, prompt, took }
    }

    /// The state that a session would find once this choice is saved.
    pub fn state_after(&self, chosen: &Chosen) -> SavedState {
        let mut state = SavedState::default();
        state.selection.skills = chosen.skills.clone();
        state.personal.over_budget = chosen.over_budget.clone();
        state.personal.stack = Some(Stack::of_project(self.summary));
        state
    }

    /// Whether the request's account of the project has any word of `subject`.
    pub fn request_mentions(&self, subject: &str) -> bool {
        !stems(&self.request.project).is_disjoint(&stems(subject))
    }

    /// Whether the whole summary, or a technology that the ranker found in it, has any word of `subject`.
    pub fn summary_mentions(&self, subject: &str) -> bool {
        let known: Vec<_> =
            [self.summary.render_locally(usize::MAX)].into_iter().chain(self.job.ranking.stack()).collect();
        !stems(&known.join("\n")).is_disjoint(&stems(subject))
    }
}

fn stems(text: &str) -> BTreeSet<String> {
    let words: BTreeSet<String> = terms::words(text).into_iter().filter(|word| !terms::is_stop_word(word)).collect();
    words.iter().map(|word| terms::stem(word).into_owned()).collect()
}
