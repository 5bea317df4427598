//! An evaluation's results, as `--json` prints them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bm25::Bm25;
use super::dataset::Need;
use super::score::{Figures, Grade, Judge, Tally};
use super::selector::Attempt;
use super::statistics::{Half, Halves};
use super::{Dataset, Library, SearchReport, Selector, Trial};
use crate::policy::budget::Chosen;
use crate::skills::Skill;
use crate::store::selection::Choice;
use crate::store::settings::Settings;
use crate::text::{clip, counted};

/// The BM25 baseline's query is the summary at about the size that a model gets.
const BM25_SUMMARY_TOKENS: usize = 1_000;
const BM25_SHORTLIST: usize = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub dataset: String,
    pub selection: Option<SelectionReport>,
    pub search: Option<SearchReport>,
    /// Why the run fails: cases without a score, and thresholds that were missed.
    pub failures: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SelectionReport {
    pub selector: String,
    pub library: String,
    pub skills: usize,
    pub figures: Halves<Figures>,
    pub bm25: Halves<Figures>,
    pub all_skills: Halves<Figures>,
    pub cases: Vec<CaseReport>,
    /// No figure includes them, not even a baseline's.
    pub unscored: Vec<Unscored>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseReport {
    pub id: String,
    pub half: Half,
    pub counts: Tally,
    pub selected: Vec<Selected>,
    pub misses: Vec<Miss>,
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
pub struct Selected {
    pub name: String,
    pub why: String,
    pub grade: Grade,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Miss {
    pub need: String,
    pub skills: Vec<String>,
    pub stage: Stage,
    /// Of the best placed of `skills`, from 1.
    pub shortlist_place: Option<usize>,
}

#[derive(Serialize)]
pub struct Unscored {
    pub id: String,
    pub cause: String,
}

/// Where a need was lost, in the pipeline's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Summary,
    Shortlist,
    Model,
    Ranker,
    Budget,
}

impl Stage {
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
    /// `attempts` are the selector's, one for each of `trials`.
    pub fn new(
        dataset: &Dataset,
        library: &Library,
        selector: &Selector,
        trials: &[Trial],
        attempts: Vec<Attempt>,
    ) -> Self {
        let installed = library.as_installed();
        let usable: Vec<&Skill> = installed.iter().filter(|skill| !skill.manual_only).collect();
        let scorer = Scorer {
            judge: Judge::new(library, &usable, &dataset.neutral),
            bm25: Bm25::new(usable.iter().copied()),
            by_name: usable.iter().map(|&skill| (&skill.name, skill)).collect(),
            chooser: if matches!(selector, Selector::Local) { Stage::Ranker } else { Stage::Model },
        };
        let (mut cases, mut unscored) = (Vec::new(), Vec::new());
        for (position, (trial, Attempt { chosen, took })) in trials.iter().zip(attempts).enumerate() {
            match chosen {
                Ok(chosen) => cases.push(scorer.case(trial, Half::at(position), &chosen, took.as_millis() as usize)),
                Err(cause) => unscored.push(Unscored { id: trial.case.id.clone(), cause: cause.to_string() }),
            }
        }
        let figures = |tally: fn(&CaseReport) -> &Tally| {
            let measure = |half: &[&CaseReport]| Figures::of(&half.iter().map(|case| tally(case)).collect::<Vec<_>>());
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

    /// One line for each cause that left cases unscored.
    pub fn failures(&self) -> Vec<String> {
        let mut by_cause = BTreeMap::<&str, Vec<&str>>::new();
        self.unscored.iter().for_each(|case| by_cause.entry(&case.cause).or_default().push(&case.id));
        let total = counted(self.cases.len() + self.unscored.len(), "case");
        let line = |(cause, ids): (&str, Vec<&str>)| {
            format!("{} of {total} not scored ({}): {cause}", ids.len(), clip(&ids.join(", "), 120))
        };
        by_cause.into_iter().map(line).collect()
    }
}

struct Scorer<'a> {
    judge: Judge<'a>,
    bm25: Bm25<'a>,
    by_name: BTreeMap<&'a String, &'a Skill>,
    chooser: Stage,
}

impl Scorer<'_> {
    fn case(&self, trial: &Trial, half: Half, chosen: &Chosen, milliseconds: usize) -> CaseReport {
        let Self { judge, by_name, .. } = self;
        let case = trial.case;
        let selected: Vec<&Skill> = chosen.skills.iter().map(|choice| by_name[&choice.name]).collect();
        let shortlist: Vec<&Skill> = trial.request.candidates.iter().map(|name| by_name[name]).collect();
        let everything: Vec<&Skill> = by_name.values().copied().collect();
        let matching = self.bm25.search(&trial.summary.render_locally(BM25_SUMMARY_TOKENS), BM25_SHORTLIST);
        let best_matching = &matching[..matching.len().min(Settings::default().max_skills)];
        let graded = |Choice { name, why, .. }: &Choice| Selected {
            name: name.clone(),
            why: why.clone(),
            grade: judge.grade(case, name),
        };
        let missed = judge.servable(case).into_iter().filter(|need| !need.is_served_by(&selected));
        CaseReport {
            id: case.id.clone(),
            half,
            counts: Tally {
                request_tokens: Some(trial.request.tokens),
                milliseconds: Some(milliseconds),
                ..judge.tally(case, &selected, &shortlist)
            },
            selected: chosen.skills.iter().map(graded).collect(),
            misses: missed.map(|need| self.miss(trial, need, chosen)).collect(),
            unservable: case
                .needs
                .iter()
                .filter(|it| !it.is_served_by(&everything))
                .map(|it| it.need.clone())
                .collect(),
            summary: trial.project_as_sent().to_owned(),
            bm25: judge.tally(case, best_matching, &matching),
            all_skills: judge.tally(case, &everything, &everything),
        }
    }

    fn miss(&self, trial: &Trial, Need { need, skills }: &Need, chosen: &Chosen) -> Miss {
        let position = trial.request.candidates.iter().position(|name| skills.contains(name));
        let stage = match (position, self.chooser) {
            _ if chosen.over_budget.iter().any(|choice| skills.contains(&choice.name)) => Stage::Budget,
            (Some(_), Stage::Model) if trial.request_mentions(need) => Stage::Model,
            (Some(_), Stage::Ranker) if trial.summary_mentions(need) => Stage::Ranker,
            (None, _) if trial.summary_mentions(need) => Stage::Shortlist,
            _ => Stage::Summary,
        };
        let skills = skills.iter().filter(|name| self.by_name.contains_key(name)).cloned().collect();
        Miss { need: need.clone(), skills, stage, shortlist_place: position.map(|position| position + 1) }
    }
}
