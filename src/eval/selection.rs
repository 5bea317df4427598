//! Scores each project's selection and its skills section, beside two baselines.

use std::collections::BTreeMap;

use serde::Serialize;

use super::answerer::{Answerer, SelectionAttempt};
use super::bm25::Bm25;
use super::dataset::{Dataset, LabelledNeed};
use super::library::EvalLibrary;
use super::score::{Grade, Judge, SelectionFigures, Tally};
use super::statistics::{Half, Halves};
use super::trial::Trial;
use crate::engine::listing::Listing;
use crate::policy::budget::Chosen;
use crate::policy::section::Section;
use crate::skills::Skill;
use crate::store::selection::Choice;
use crate::store::settings::Settings;
use crate::text::{clip, counted};

/// The BM25 baseline's query is the summary at about the size that a model gets.
const BM25_SUMMARY_TOKENS: usize = 1_000;
const BM25_SHORTLIST: usize = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SelectionReport {
    pub selector: String,
    pub library: String,
    pub skills: usize,
    pub figures: Halves<SelectionFigures>,
    pub bm25: Halves<SelectionFigures>,
    pub all_skills: Halves<SelectionFigures>,
    pub cases: Vec<CaseReport>,
    /// The cases without a usable answer. No figure includes them, not even a baseline's.
    pub unscored: Vec<UnscoredCase>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseReport {
    pub id: String,
    pub half: Half,
    pub counts: Tally,
    pub selected: Vec<GradedChoice>,
    pub misses: Vec<MissedNeed>,
    /// Needs that no skill of this library serves.
    pub unservable: Vec<String>,
    /// What a model is told about the project.
    pub summary: String,
    #[serde(skip)]
    bm25: Tally,
    #[serde(skip)]
    all_skills: Tally,
}

#[derive(Serialize)]
pub struct GradedChoice {
    pub name: String,
    pub why: String,
    pub grade: Grade,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MissedNeed {
    pub need: String,
    pub skills: Vec<String>,
    pub stage: PipelineStage,
    /// The best place of any of `skills` in the shortlist, from 1.
    pub shortlist_place: Option<usize>,
}

#[derive(Serialize)]
pub struct UnscoredCase {
    pub id: String,
    pub cause: String,
}

/// Where a need was lost, in the pipeline's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PipelineStage {
    Summary,
    Shortlist,
    Model,
    Ranker,
    Budget,
}

impl PipelineStage {
    pub fn label(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Shortlist => "shortlist",
            Self::Model => "model",
            Self::Ranker => "ranker",
            Self::Budget => "budget",
        }
    }
}

impl SelectionReport {
    /// Scores one attempt for each trial.
    pub fn new(
        dataset: &Dataset,
        library: &EvalLibrary,
        selector: &Answerer,
        trials: &[Trial],
        attempts: &[SelectionAttempt],
    ) -> Self {
        let usable: Vec<&Skill> = library.usable().collect();
        let scorer = CaseScorer {
            judge: Judge::new(library, &usable, &dataset.neutral),
            bm25: Bm25::new(usable.iter().copied()),
            by_name: usable.iter().map(|&skill| (&skill.name, skill)).collect(),
            chooser: if matches!(selector, Answerer::Local) { PipelineStage::Ranker } else { PipelineStage::Model },
        };
        let (mut cases, mut unscored) = (Vec::new(), Vec::new());
        for (position, (trial, SelectionAttempt { chosen, took })) in trials.iter().zip(attempts).enumerate() {
            match chosen {
                Ok(chosen) => cases.push(scorer.case(trial, Half::at(position), chosen, took.as_millis() as usize)),
                Err(it) => unscored.push(UnscoredCase { id: trial.case.id.clone(), cause: it.cause.to_string() }),
            }
        }
        let figures = |tally: fn(&CaseReport) -> &Tally| {
            let measure =
                |half: &[&CaseReport]| SelectionFigures::of(&half.iter().map(|case| tally(case)).collect::<Vec<_>>());
            Halves::of(&cases, |case| case.half, measure)
        };
        Self {
            selector: selector.name(),
            library: library.name.clone(),
            skills: usable.len(),
            figures: figures(|case| &case.counts),
            bm25: figures(|case| &case.bm25),
            all_skills: figures(|case| &case.all_skills),
            cases,
            unscored,
        }
    }
}

/// One line for each cause that left cases or tasks unscored. `noun` says which, and `scored` counts the others.
pub fn unscored_by_cause(unscored: &[UnscoredCase], scored: usize, noun: &str) -> Vec<String> {
    let mut by_cause = BTreeMap::<&str, Vec<&str>>::new();
    unscored.iter().for_each(|case| by_cause.entry(&case.cause).or_default().push(&case.id));
    let total = counted(scored + unscored.len(), noun);
    let line = |(cause, ids): (&str, Vec<&str>)| {
        format!("{} of {total} not scored ({}): {cause}", ids.len(), clip(&ids.join(", "), 120))
    };
    by_cause.into_iter().map(line).collect()
}

struct CaseScorer<'a> {
    judge: Judge<'a>,
    bm25: Bm25<'a>,
    by_name: BTreeMap<&'a String, &'a Skill>,
    chooser: PipelineStage,
}

impl CaseScorer<'_> {
    fn case(&self, trial: &Trial, half: Half, chosen: &Chosen, milliseconds: usize) -> CaseReport {
        let Self { judge, by_name, .. } = self;
        let case = trial.case;
        let section = Listing::new(trial.engine, &trial.state_after(chosen)).section();
        let shortlist: Vec<&Skill> = trial.request.candidates.iter().map(|name| by_name[name]).collect();
        let everything: Vec<&Skill> = by_name.values().copied().collect();
        let matching = self.bm25.search(&trial.summary.render_locally(BM25_SUMMARY_TOKENS), BM25_SHORTLIST);
        let best_matching = &matching[..matching.len().min(Settings::default().max_skills)];
        let graded = |Choice { name, why, .. }: &Choice| GradedChoice {
            name: name.clone(),
            why: why.clone(),
            grade: judge.grade(case, name),
        };
        let missed = judge.servable(case).into_iter().filter(|need| !need.is_served_by(&section.listed));
        CaseReport {
            id: case.id.clone(),
            half,
            counts: Tally {
                request_tokens: Some(trial.request.tokens),
                milliseconds: Some(milliseconds),
                ..judge.tally(case, &section, &shortlist)
            },
            selected: chosen.skills.iter().map(graded).collect(),
            misses: missed.map(|need| self.miss(trial, need, chosen)).collect(),
            unservable: case
                .needs
                .iter()
                .filter(|it| !it.is_served_by(&everything))
                .map(|it| it.need.clone())
                .collect(),
            summary: trial.request.project.clone(),
            bm25: judge.tally(case, &Section::of_listed(best_matching), &matching),
            all_skills: judge.tally(case, &Section::of_listed(&everything), &everything),
        }
    }

    fn miss(&self, trial: &Trial, LabelledNeed { need, skills }: &LabelledNeed, chosen: &Chosen) -> MissedNeed {
        let position = trial.request.candidates.iter().position(|name| skills.contains(name));
        let stage = match (position, self.chooser) {
            _ if chosen.over_budget.iter().any(|choice| skills.contains(&choice.name)) => PipelineStage::Budget,
            (Some(_), PipelineStage::Model) if trial.request_mentions(need) => PipelineStage::Model,
            (Some(_), PipelineStage::Ranker) if trial.summary_mentions(need) => PipelineStage::Ranker,
            (None, _) if trial.summary_mentions(need) => PipelineStage::Shortlist,
            _ => PipelineStage::Summary,
        };
        let skills = skills.iter().filter(|name| self.by_name.contains_key(name)).cloned().collect();
        MissedNeed { need: need.clone(), skills, stage, shortlist_place: position.map(|position| position + 1) }
    }
}
