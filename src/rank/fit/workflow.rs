//! Recognises skills that serve any software project: reviews, debugging, commits, testing, planning.

use std::collections::{BTreeMap, BTreeSet};

use super::analyzed::AnalyzedSkill;
use super::analyzer::{Analyzer, Term};
use super::technologies::{Kind, TABLE};
use super::weights;
use crate::skills::Skill;

#[derive(Debug, Clone, Copy)]
pub struct Workflow {
    /// A position among the activities of `data/skill-words.toml`.
    pub activity: usize,
    /// From 0 to 1: how little else the skill is about.
    pub plainness: f32,
}

impl Workflow {
    pub fn is_plain(self) -> bool {
        self.plainness >= weights::PLAIN_WORKFLOW
    }
}

/// Whether the skill is about a way of working that suits any stack.
pub fn is_workflow(skill: &Skill) -> bool {
    let mut analyzer = Analyzer::default();
    recognise(&AnalyzedSkill::read(skill, &mut analyzer), &analyzer).is_some()
}

/// A workflow skill has an activity in its name, speaks of software, and names no technology.
pub fn recognise(entry: &AnalyzedSkill, analyzer: &Analyzer) -> Option<Workflow> {
    let name: Vec<_> = entry.name.iter().map(|term| Some(analyzer.role(term.word()?))).collect::<Option<_>>()?;
    let activity = name.iter().filter_map(|role| role.activity).min()?;
    let strange = name.iter().filter(|role| !(role.broad || role.workflow || role.activity.is_some())).count();

    let about_software = |term: &&Term| term.word().is_some_and(|word| analyzer.role(word).software);
    let software_words = entry.description.iter().chain(&entry.name).filter(about_software).count();
    let mut opening = entry
        .description
        .iter()
        .take(if strange == 0 { weights::PLAIN_OPENING_TERMS } else { weights::STRANGE_OPENING_TERMS })
        .filter_map(|term| term.technology());
    let is_for_one_stack = opening.any(|id| !matches!(TABLE.all[id].kind, Kind::Domain | Kind::Field | Kind::Service));
    if strange > 1 || software_words < 1 + strange || is_for_one_stack {
        return None;
    }
    let technologies = entry.description.iter().filter_map(|term| term.technology()).count();
    let plainness = weights::STRANGE_WORD.powi(strange as i32)
        * weights::WORKFLOW_DETAIL.powi((name.len() + technologies) as i32)
        * if software_words > 1 { 1.0 } else { weights::BARELY_SOFTWARE };
    Some(Workflow { activity, plainness })
}

/// The pack whose plain skills cover the most activities, if that is more than one. A pack in `listed` wins.
pub fn leading_pack<'s>(
    offered: impl Iterator<Item = (&'s Skill, Workflow)>,
    listed: &BTreeSet<String>,
) -> Option<&'s str> {
    let mut activities = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (skill, workflow) in offered.filter(|(_, workflow)| workflow.is_plain()) {
        if let Some(pack) = &skill.pack {
            activities.entry(pack).or_default().insert(workflow.activity);
        }
    }
    let merits = activities.into_iter().map(|(pack, activities)| ((listed.contains(pack), activities.len()), pack));
    merits
        .rev()
        .max_by_key(|(merit, _)| *merit)
        .filter(|&((is_listed, count), _)| is_listed || count > 1)
        .map(|it| it.1)
}
