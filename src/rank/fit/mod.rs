//! Ranks skills against a project. `docs/ranking.md` describes the method.

pub(super) mod analyzed;
pub(super) mod analyzer;
mod evidence;
mod folders;
pub(super) mod packages;
mod patterns;
pub(super) mod profile;
pub(super) mod scorer;
pub(super) mod spellings;
pub(super) mod technologies;
#[cfg(test)]
mod tests;
mod weights;
pub(super) mod workflow;

use std::collections::{BTreeMap, BTreeSet};

use self::analyzed::{AnalyzedSkill, AnalyzedSkills};
use self::analyzer::{Analyzer, SKILL_WORDS};
use self::profile::Profile;
use self::scorer::Scorer;
use self::technologies::{TechnologyId, builds_on, is_abstract, is_domain};
use self::workflow::Workflow;
pub use self::workflow::is_workflow;
use crate::project::Summary;
use crate::skills::{Scope, Skill};
use crate::text::{clip, one_line};

const WHY_CHARS: usize = 80;

/// How a library fits one project.
pub struct ProjectRanking<'a> {
    profile: Profile,
    analyzer: Analyzer,
    library: AnalyzedSkills<'a>,
    has_code: bool,
    /// What the skills that are listed anyway already cover.
    covered_topics: BTreeSet<TechnologyId>,
    covered_activities: BTreeSet<usize>,
    /// The packs of the workflow skills that are listed anyway.
    listed_packs: BTreeSet<String>,
    /// Sorted by name.
    skills: Vec<ScoredSkill<'a>>,
    /// Sorted by score, best first.
    matches: Vec<TopicMatch>,
}

/// A skill that fits the project.
pub struct RankedSkill<'a> {
    pub skill: &'a Skill,
    /// A short reason for people, such as "Depends on axum".
    pub why: String,
    /// The members of [`ProjectRanking::stack`] that the pick rests on, if any.
    pub technologies: Vec<String>,
}

struct ScoredSkill<'a> {
    skill: &'a Skill,
    /// How much of its vocabulary the project shares.
    overlap: f32,
    is_one_off: bool,
    workflow: Option<Workflow>,
}

/// One skill as a candidate for one of the project's technologies.
struct TopicMatch {
    /// A position in [`ProjectRanking::skills`].
    skill: usize,
    topic: TechnologyId,
    affinity: f32,
    is_named: bool,
    score: f32,
}

impl TopicMatch {
    fn is_solid(&self) -> bool {
        self.affinity >= weights::SOLID_AFFINITY && self.score >= weights::SOLID_SCORE
    }
}

impl<'a> ProjectRanking<'a> {
    pub fn new(summary: &Summary, skills: &[&'a Skill]) -> Self {
        let mut analyzer = Analyzer::default();
        let profile = Profile::new(summary, &mut analyzer);
        let library = AnalyzedSkills::read(skills, &mut analyzer);
        let scorer = Scorer { profile: &profile, library: &library, analyzer: &analyzer };
        let mut skills = Vec::with_capacity(library.entries.len());
        let mut matches = Vec::new();
        for (skill, entry) in library.entries.iter().enumerate() {
            let overlap = scorer.overlap(entry);
            matches.extend(scorer.topic_scores(entry).into_iter().map(|it| TopicMatch {
                skill,
                topic: it.topic,
                affinity: it.affinity,
                is_named: it.is_named,
                score: profile.weight(it.topic) * it.affinity * (1.0 + weights::OVERLAP_BONUS * overlap),
            }));
            skills.push(ScoredSkill {
                skill: entry.skill,
                overlap,
                is_one_off: scorer.is_one_off(entry),
                workflow: workflow::recognise(entry, &analyzer),
            });
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let has_code = !summary.languages.is_empty();
        let (covered_topics, covered_activities, listed_packs) = Default::default();
        Self { profile, analyzer, library, has_code, covered_topics, covered_activities, listed_packs, skills, matches }
    }

    /// Makes [`Self::local`] skip the topics and activities that these skills cover.
    pub fn beside(mut self, already_listed: &[&Skill]) -> Self {
        for skill in already_listed {
            let entry = AnalyzedSkill::read(skill, &mut self.analyzer);
            if let Some(workflow) = workflow::recognise(&entry, &self.analyzer) {
                self.covered_activities.insert(workflow.activity);
                self.listed_packs.extend(skill.pack.clone());
                continue;
            }
            let scorer = Scorer { profile: &self.profile, library: &self.library, analyzer: &self.analyzer };
            let broad = scorer.topic_scores(&entry).into_iter().filter(|it| it.affinity >= weights::COVERING_AFFINITY);
            self.covered_topics.extend(broad.map(|it| it.topic));
        }
        self
    }

    /// The candidates for a model, best first. Every prefix spans the project's technologies and holds workflow skills.
    pub fn shortlist(&self, limit: usize) -> Vec<&'a Skill> {
        let priority = self.priorities();
        let mut order: Vec<usize> = (0..self.skills.len()).collect();
        order.sort_by(|&a, &b| priority[b].total_cmp(&priority[a]));

        let is_own = |index: &usize| self.skills[*index].skill.scope == Scope::Project;
        let workflows: Vec<usize> =
            self.workflows().filter(|index| !is_own(index)).take(weights::WORKFLOW_PLACES).collect();
        let (own, mut others): (Vec<usize>, Vec<usize>) = order.into_iter().partition(is_own);
        others.retain(|index| !workflows.contains(index));
        for (turn, index) in workflows.into_iter().enumerate() {
            others.insert(((turn + 1) * weights::WORKFLOW_EVERY - 1).min(others.len()), index);
        }
        let (first_own, more_own) = own.split_at(own.len().min(weights::FIRST_PLACES));
        let (first_others, more_others) = others.split_at(others.len().min(weights::FIRST_PLACES));
        let line = [first_own, first_others, more_own, more_others].into_iter().flatten();
        line.take(limit).map(|&index| self.skills[index].skill).collect()
    }

    /// The selection without a model: the best skill for each central technology, then a few workflow skills.
    pub fn local(&self, max_skills: usize) -> Vec<RankedSkill<'a>> {
        let mut taken = BTreeSet::new();
        let mut covered = self.covered_topics.clone();
        let mut picks = Vec::new();
        for found in self.supported().filter(|found| found.is_solid() || self.is_best_there_is(found)) {
            // A skill for Django makes one for back ends in general needless.
            let is_covered = is_domain(found.topic) && covered.iter().any(|&topic| builds_on(topic, found.topic));
            if !is_covered && covered.insert(found.topic) && taken.insert(found.skill) {
                picks.push(self.pick(found));
            }
        }
        let room = if self.has_code { weights::SHORT_SELECTION.saturating_sub(picks.len()) } else { 0 };

        let mut activities = self.covered_activities.clone();
        let workflows = self.workflows().filter(|index| !taken.contains(index)).filter_map(|index| {
            let ScoredSkill { skill, workflow, .. } = self.skills[index];
            let Workflow { activity, .. } = workflow.filter(|it| it.is_plain() && activities.insert(it.activity))?;
            Some(RankedSkill { skill, why: SKILL_WORDS.activities[activity].reason.clone(), technologies: Vec::new() })
        });
        picks.extend(workflows.take(room.min(weights::WORKFLOW_PICKS)));
        picks.truncate(max_skills);
        picks
    }

    /// Every skill that may fit, best first, other than workflow skills.
    pub fn likely(&self) -> Vec<RankedSkill<'a>> {
        let mut taken = BTreeSet::new();
        let mut found: Vec<&TopicMatch> = self.supported().filter(|found| taken.insert(found.skill)).collect();
        let priority = self.priorities();
        found.sort_by(|a, b| priority[b.skill].total_cmp(&priority[a.skill]));
        found.into_iter().map(|found| self.pick(found)).collect()
    }

    /// The technologies that languages, manifests and files show. Prose has no part in it.
    pub fn stack(&self) -> BTreeSet<String> {
        (0..self.profile.evidence.len()).filter_map(|id| self.profile.stack_name(id)).map(str::to_owned).collect()
    }

    /// The stack's most central members first.
    pub fn central(&self) -> Vec<&'static str> {
        let mut ids: Vec<TechnologyId> = (0..self.profile.evidence.len()).collect();
        ids.retain(|&id| self.profile.weight(id) >= weights::SOLID_WEIGHT);
        ids.sort_by(|&a, &b| self.profile.weight(b).total_cmp(&self.profile.weight(a)));
        ids.into_iter().filter_map(|id| self.profile.stack_name(id)).collect()
    }

    /// Each skill's priority. A further skill for one topic is worth less, so that no topic crowds out the others.
    fn priorities(&self) -> Vec<f32> {
        let mut priority: Vec<f32> = self.skills.iter().map(|scored| scored.overlap * weights::OVERLAP).collect();
        let mut worth = vec![1.0; self.profile.evidence.len()];
        for found in &self.matches {
            priority[found.skill] = priority[found.skill].max(found.score * worth[found.topic]);
            worth[found.topic] = (worth[found.topic] * weights::REPEAT).max(weights::LEAST_REPEAT);
        }
        priority
    }

    /// If a main technology has very few skills, they are accepted even if their names look specialised.
    fn is_best_there_is(&self, found: &TopicMatch) -> bool {
        let rivals = self.matches.iter().filter(|other| other.is_named && other.topic == found.topic);
        found.is_named
            && !self.skills[found.skill].is_one_off
            && self.profile.stack_name(found.topic).is_some()
            && self.profile.weight(found.topic) >= weights::CENTRAL_WEIGHT
            && rivals.take(weights::FEW_SKILLS + 1).count() <= weights::FEW_SKILLS
    }

    /// The matches that may fit, best first.
    fn supported(&self) -> impl Iterator<Item = &TopicMatch> {
        self.matches.iter().filter(|found| {
            let names_product = found.is_named && !is_abstract(found.topic);
            found.affinity >= if names_product { weights::NARROW_AFFINITY } else { weights::SOLID_AFFINITY }
                && self.profile.weight(found.topic) >= weights::SOLID_WEIGHT
                && (found.is_named || !is_domain(found.topic))
                && self.skills[found.skill].workflow.is_none()
        })
    }

    fn pick(&self, found: &TopicMatch) -> RankedSkill<'a> {
        RankedSkill {
            skill: self.skills[found.skill].skill,
            why: clip(&one_line(&self.profile.evidence[found.topic].why), WHY_CHARS).into_owned(),
            technologies: self.profile.stack_name(found.topic).map(str::to_owned).into_iter().collect(),
        }
    }

    /// The workflow skills in rounds, with one for each activity in a round. Those of the leading pack come first.
    fn workflows(&self) -> impl Iterator<Item = usize> {
        let mut found: Vec<(usize, Workflow)> =
            self.skills.iter().enumerate().filter_map(|(index, scored)| Some((index, scored.workflow?))).collect();
        let offered = found.iter().map(|&(index, workflow)| (self.skills[index].skill, workflow));
        let pack = workflow::leading_pack(offered, &self.listed_packs);
        let is_outside_pack = |&(index, workflow): &(usize, Workflow)| {
            pack.is_none() || !workflow.is_plain() || self.skills[index].skill.pack.as_deref() != pack
        };
        found.sort_by(|a, b| is_outside_pack(a).cmp(&is_outside_pack(b)).then(b.1.plainness.total_cmp(&a.1.plainness)));
        let mut rounds = BTreeMap::<usize, usize>::new();
        let mut turns = BTreeMap::new();
        for candidate @ (index, Workflow { activity, .. }) in found {
            let round = rounds.entry(activity).or_default();
            turns.insert((*round, is_outside_pack(&candidate), activity), index);
            *round += 1;
        }
        turns.into_values()
    }
}
