//! Compares a skills section with a case's labels, and sums the counts into figures.

use std::collections::BTreeSet;

use serde::Serialize;

use super::dataset::{LabelledCase, LabelledNeed};
use super::library::EvalLibrary;
use super::statistics::{Figure, estimate, median, ratio};
use crate::policy::section::Section;
use crate::skills::Skill;
use crate::{rank, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Needed,
    Acceptable,
    Neutral,
    Wrong,
}

/// One selection's counts. What a selector does not have, such as a baseline's request, is `None`.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// The needs that the library can serve.
    pub needs: usize,
    pub needs_served: usize,
    pub needs_shortlisted: usize,
    /// A skill is in view if it is listed or named.
    pub needs_in_view: usize,
    pub right: usize,
    pub wrong: usize,
    pub maintainer_picks: usize,
    pub maintainer_picks_selected: usize,
    pub maintainer_picks_in_view: usize,
    pub selected: usize,
    pub named: usize,
    pub workflow_skills: usize,
    pub request_tokens: Option<usize>,
    pub section_tokens: usize,
    pub tokens_saved: usize,
    pub milliseconds: Option<usize>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SelectionFigures {
    pub cases: usize,
    pub recall: Figure,
    pub precision: Figure,
    pub f1: Figure,
    pub shortlist_recall: Figure,
    pub maintainer_recall: Figure,
    pub needs_in_view: Figure,
    pub picks_in_view: Figure,
    pub selected: Figure,
    pub named: Figure,
    pub workflow_skills: Figure,
    pub request_tokens: Figure,
    pub section_tokens: Figure,
    pub tokens_saved: Figure,
    pub milliseconds: Figure,
}

/// Grades skills by the labels, and counts.
pub struct Judge<'a> {
    library: &'a EvalLibrary,
    neutral: &'a BTreeSet<String>,
    workflows: BTreeSet<&'a str>,
    tokens_of_all: usize,
}

impl<'a> Judge<'a> {
    pub fn new(library: &'a EvalLibrary, usable: &[&'a Skill], neutral: &'a BTreeSet<String>) -> Self {
        let workflows = usable.iter().filter(|skill| rank::is_workflow(skill)).map(|skill| &*skill.name).collect();
        Self {
            library,
            neutral,
            workflows,
            tokens_of_all: tokens::count(&library.engine.agent.render(&Section::of_listed(usable))),
        }
    }

    pub fn servable<'c>(&self, case: &'c LabelledCase) -> Vec<&'c LabelledNeed> {
        case.needs.iter().filter(|need| self.library.has_any(&need.skills)).collect()
    }

    pub fn grade(&self, case: &LabelledCase, name: &String) -> Grade {
        match name {
            _ if case.needs.iter().any(|need| need.skills.contains(name)) => Grade::Needed,
            _ if case.acceptable.contains(name) => Grade::Acceptable,
            _ if self.neutral.contains(name) && !case.removed.contains(name) => Grade::Neutral,
            _ => Grade::Wrong,
        }
    }

    pub fn tally(&self, case: &LabelledCase, section: &Section, shortlist: &[&Skill]) -> Tally {
        let (selected, in_view) = (&section.listed, [&section.listed[..], &section.named].concat());
        let picks_among =
            |skills: &[&Skill]| skills.iter().filter(|it| case.maintainer_picks.contains(&it.name)).count();
        let needs = self.servable(case);
        let served_by = |skills: &[&Skill]| needs.iter().filter(|need| need.is_served_by(skills)).count();
        let grades: Vec<Grade> = selected.iter().map(|skill| self.grade(case, &skill.name)).collect();
        let section_tokens = if selected.len() == self.library.usable().count() {
            self.tokens_of_all
        } else {
            tokens::count(&self.library.engine.agent.render(section))
        };
        Tally {
            needs: needs.len(),
            needs_served: served_by(selected),
            needs_shortlisted: served_by(shortlist),
            right: grades.iter().filter(|grade| matches!(grade, Grade::Needed | Grade::Acceptable)).count(),
            wrong: grades.iter().filter(|&&grade| grade == Grade::Wrong).count(),
            maintainer_picks: case.maintainer_picks.iter().filter(|name| self.library.has(name)).count(),
            maintainer_picks_selected: picks_among(selected),
            maintainer_picks_in_view: picks_among(&in_view),
            needs_in_view: served_by(&in_view),
            named: section.named.len(),
            selected: selected.len(),
            workflow_skills: selected.iter().filter(|skill| self.workflows.contains(&*skill.name)).count(),
            section_tokens,
            tokens_saved: self.tokens_of_all.saturating_sub(section_tokens),
            ..Tally::default()
        }
    }
}

impl LabelledNeed {
    pub fn is_served_by(&self, skills: &[&Skill]) -> bool {
        skills.iter().any(|skill| self.skills.contains(&skill.name))
    }
}

impl Grade {
    pub fn label(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Acceptable => "acceptable",
            Self::Neutral => "neutral",
            Self::Wrong => "wrong",
        }
    }
}

impl SelectionFigures {
    pub fn of(tallies: &[&Tally]) -> Self {
        let summed = |counts: fn(&Tally) -> (usize, usize)| {
            estimate(tallies, |sample| ratio(sample.iter().map(|tally| counts(tally))))
        };
        let middle = |count: fn(&Tally) -> Option<usize>| median(tallies.iter().filter_map(|tally| count(tally)));
        Self {
            cases: tallies.len(),
            recall: estimate(tallies, recall),
            precision: estimate(tallies, precision),
            f1: estimate(tallies, f1),
            shortlist_recall: summed(|it| (it.needs_shortlisted, it.needs)),
            maintainer_recall: summed(|it| (it.maintainer_picks_selected, it.maintainer_picks)),
            needs_in_view: summed(|it| (it.needs_in_view, it.needs)),
            picks_in_view: summed(|it| (it.maintainer_picks_in_view, it.maintainer_picks)),
            named: summed(|it| (it.named, 1)),
            selected: summed(|it| (it.selected, 1)),
            workflow_skills: summed(|it| (it.workflow_skills, 1)),
            request_tokens: middle(|it| it.request_tokens),
            section_tokens: middle(|it| Some(it.section_tokens)),
            tokens_saved: middle(|it| Some(it.tokens_saved)),
            milliseconds: middle(|it| it.milliseconds),
        }
    }
}

fn recall(tallies: &[&Tally]) -> Option<f64> {
    ratio(tallies.iter().map(|it| (it.needs_served, it.needs)))
}

/// Without any need, as where maintainers' picks are the only labels, nothing says which skills are wrong.
fn precision(tallies: &[&Tally]) -> Option<f64> {
    recall(tallies)?;
    ratio(tallies.iter().map(|it| (it.right, it.right + it.wrong)))
}

fn f1(tallies: &[&Tally]) -> Option<f64> {
    match recall(tallies)? {
        0.0 => Some(0.0),
        recall => precision(tallies).map(|precision| 2.0 * precision * recall / (precision + recall)),
    }
}
