//! Ranks skills against a project. `docs/ranking.md` describes the method.

pub(super) mod analyzed;
pub(super) mod analyzer;
pub(super) mod evidence;
mod patterns;
pub(super) mod profile;
pub(super) mod scorer;
pub(super) mod spellings;
pub(super) mod technologies;
#[cfg(test)]
mod tests;
pub(super) mod workflow;

use std::collections::{BTreeMap, BTreeSet};

use self::analyzed::{AnalyzedSkill, AnalyzedSkills};
use self::analyzer::{Analyzer, SKILL_WORDS};
use self::profile::Profile;
use self::scorer::Scorer;
use self::technologies::{TechnologyId, builds_on, is_abstract, is_domain};
pub use self::workflow::is_workflow;
use self::workflow::{PLAIN, Workflow};
use crate::project::Summary;
use crate::skills::{Scope, Skill};
use crate::text::{clip, one_line};

/// What each further skill for one topic is worth beside the one before it.
const REPEAT: f32 = 0.72;
/// What shared vocabulary is worth beside a technology.
const OVERLAP: f32 = 0.4;
/// One shortlist place in this many goes to a workflow skill, up to `WORKFLOW_PLACES`.
const WORKFLOW_EVERY: usize = 6;
const WORKFLOW_PLACES: usize = 12;
const WORKFLOW_PICKS: usize = 3;
/// A project's own skills come first, but hundreds of them must not keep the user's best ones out.
const FIRST_PLACES: usize = 50;

/// Without a model, a skill must be this much about its topic…
const SOLID_AFFINITY: f32 = 0.42;
/// …and the topic this central.
const SOLID_WEIGHT: f32 = 0.45;
/// A skill about one corner of a technology may still fit, which a model or a person can tell.
const NARROW_AFFINITY: f32 = 0.25;
/// Where a central technology has only a few skills, a narrow name is more often a manner of naming than a corner.
const FEW: usize = 2;
const CENTRAL_WEIGHT: f32 = 0.6;
const LOCAL_SCORE: f32 = 0.37;
const LOCAL_PICKS: usize = 11;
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
    /// By name.
    skills: Vec<ScoredSkill<'a>>,
    /// Best first.
    matches: Vec<TopicMatch>,
}

pub struct RankedSkill<'a> {
    pub skill: &'a Skill,
    /// Short, for people: "Depends on axum".
    pub why: String,
    /// The members of [`ProjectRanking::stack`] that the pick rests on. May be empty.
    pub technologies: Vec<String>,
}

struct ScoredSkill<'a> {
    skill: &'a Skill,
    overlap: f32,
    workflow: Option<Workflow>,
}

/// One skill as a candidate for one of the project's technologies.
struct TopicMatch {
    skill: usize,
    topic: TechnologyId,
    affinity: f32,
    is_named: bool,
    score: f32,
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
            matches.extend(scorer.topic_scores(entry).into_iter().map(|offer| TopicMatch {
                skill,
                topic: offer.topic,
                affinity: offer.affinity,
                is_named: offer.is_named,
                score: profile.weight(offer.topic) * offer.affinity * (1.0 + 0.1 * overlap),
            }));
            skills.push(ScoredSkill { skill: entry.skill, overlap, workflow: workflow::recognise(entry, &analyzer) });
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let has_code = !summary.languages.is_empty();
        let (covered_topics, covered_activities) = Default::default();
        Self { profile, analyzer, library, has_code, covered_topics, covered_activities, skills, matches }
    }

    /// Makes [`Self::local`] skip the topics and activities that these skills cover.
    pub fn beside(mut self, already_listed: &[&Skill]) -> Self {
        for skill in already_listed {
            let entry = AnalyzedSkill::read(skill, &mut self.analyzer);
            if let Some(workflow) = workflow::recognise(&entry, &self.analyzer) {
                self.covered_activities.insert(workflow.activity);
                continue;
            }
            let scorer = Scorer { profile: &self.profile, library: &self.library, analyzer: &self.analyzer };
            let solid = scorer.topic_scores(&entry).into_iter().filter(|it| it.affinity >= SOLID_AFFINITY);
            self.covered_topics.extend(solid.map(|it| it.topic));
        }
        self
    }

    /// The candidates for a model, best first. Every prefix spans the project's technologies and holds workflow skills.
    pub fn shortlist(&self, limit: usize) -> Vec<&'a Skill> {
        let priority = self.priorities();
        let mut order: Vec<usize> = (0..self.skills.len()).collect();
        order.sort_by(|&a, &b| priority[b].total_cmp(&priority[a]));

        let is_own = |index: &usize| self.skills[*index].skill.scope == Scope::Project;
        let workflows: Vec<usize> = self.workflows().filter(|index| !is_own(index)).take(WORKFLOW_PLACES).collect();
        let (own, mut others): (Vec<usize>, Vec<usize>) = order.into_iter().partition(is_own);
        others.retain(|index| !workflows.contains(index));
        for (turn, index) in workflows.into_iter().enumerate() {
            others.insert(((turn + 1) * WORKFLOW_EVERY - 1).min(others.len()), index);
        }
        let (first_own, more_own) = own.split_at(own.len().min(FIRST_PLACES));
        let (first_others, more_others) = others.split_at(others.len().min(FIRST_PLACES));
        let line = [first_own, first_others, more_own, more_others].into_iter().flatten();
        line.take(limit).map(|&index| self.skills[index].skill).collect()
    }

    /// The selection without a model: the best skill for each central technology, then a few workflow skills.
    pub fn local(&self, max_skills: usize) -> Vec<RankedSkill<'a>> {
        let mut taken = BTreeSet::new();
        let mut covered = self.covered_topics.clone();
        let mut picks = Vec::new();
        let mut named_after = vec![0; self.profile.evidence.len()];
        self.matches.iter().for_each(|found| named_after[found.topic] += usize::from(found.is_named));
        let is_best_there_is = |found: &TopicMatch| {
            found.is_named
                && self.profile.stack_name(found.topic).is_some()
                && named_after[found.topic] <= FEW
                && self.profile.weight(found.topic) >= CENTRAL_WEIGHT
        };
        let is_solid = |found: &TopicMatch| found.affinity >= SOLID_AFFINITY && found.score >= LOCAL_SCORE;
        for found in self.supported().filter(|found| is_solid(found) || is_best_there_is(found)) {
            let is_covered = is_domain(found.topic) && covered.iter().any(|&topic| builds_on(topic, found.topic));
            if !is_covered && covered.insert(found.topic) && taken.insert(found.skill) {
                picks.push(self.pick(found));
            }
        }
        picks.truncate(LOCAL_PICKS);
        let workflow_picks = if self.has_code { WORKFLOW_PICKS.min(LOCAL_PICKS - picks.len()) } else { 0 };

        let mut activities = self.covered_activities.clone();
        let workflows = self.workflows().filter(|index| !taken.contains(index)).filter_map(|index| {
            let ScoredSkill { skill, workflow, .. } = self.skills[index];
            let Workflow { activity, .. } =
                workflow.filter(|it| it.plainness >= PLAIN && activities.insert(it.activity))?;
            Some(RankedSkill { skill, why: SKILL_WORDS.activities[activity].reason.clone(), technologies: Vec::new() })
        });
        picks.extend(workflows.take(workflow_picks));
        picks.truncate(max_skills);
        picks
    }

    /// Every skill that may fit, best first. No workflow skills.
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
        ids.retain(|&id| self.profile.weight(id) >= SOLID_WEIGHT);
        ids.sort_by(|&a, &b| self.profile.weight(b).total_cmp(&self.profile.weight(a)));
        ids.into_iter().filter_map(|id| self.profile.stack_name(id)).collect()
    }

    /// By skill. Each further skill for one topic is worth less, so that no topic crowds out the others.
    fn priorities(&self) -> Vec<f32> {
        let mut priority: Vec<f32> = self.skills.iter().map(|scored| scored.overlap * OVERLAP).collect();
        let mut worth = vec![1.0; self.profile.evidence.len()];
        for found in &self.matches {
            priority[found.skill] = priority[found.skill].max(found.score * worth[found.topic]);
            worth[found.topic] = (worth[found.topic] * REPEAT).max(0.15);
        }
        priority
    }

    fn supported(&self) -> impl Iterator<Item = &TopicMatch> {
        self.matches.iter().filter(|found| {
            found.affinity >= if found.is_named && !is_abstract(found.topic) { NARROW_AFFINITY } else { SOLID_AFFINITY }
                && self.profile.weight(found.topic) >= SOLID_WEIGHT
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

    /// The plainest skill of each activity, then the second plainest of each, and so on.
    fn workflows(&self) -> impl Iterator<Item = usize> {
        let mut found: Vec<(usize, Workflow)> =
            self.skills.iter().enumerate().filter_map(|(index, scored)| Some((index, scored.workflow?))).collect();
        found.sort_by(|(_, a), (_, b)| b.plainness.total_cmp(&a.plainness));
        let mut rounds = BTreeMap::<usize, usize>::new();
        let mut turns = BTreeMap::new();
        for (index, Workflow { activity, .. }) in found {
            let round = rounds.entry(activity).or_default();
            turns.insert((*round, activity), index);
            *round += 1;
        }
        turns.into_values()
    }
}
