//! Recognises skills that serve any software project: reviews, debugging, commits, testing, planning.

use super::analyzed::AnalyzedSkill;
use super::analyzer::{Analyzer, Term};
use super::technologies::{Kind, TABLE};
use crate::skills::Skill;

/// From here on a skill is wholly about its activity, and safe to list without a model's judgement.
pub const PLAIN: f32 = 0.7;

#[derive(Debug, Clone, Copy)]
pub struct Workflow {
    /// A position among the activities of `data/skill-words.toml`.
    pub activity: usize,
    /// From 0 to 1: how little else the skill is about.
    pub plainness: f32,
}

/// Whether the skill is about a way of working that suits any stack.
pub fn is_workflow(skill: &Skill) -> bool {
    let mut analyzer = Analyzer::default();
    recognise(&AnalyzedSkill::read(skill, &mut analyzer), &analyzer).is_some()
}

pub fn recognise(entry: &AnalyzedSkill, analyzer: &Analyzer) -> Option<Workflow> {
    let name: Vec<_> = entry.name.iter().map(|term| Some(analyzer.role(term.word()?))).collect::<Option<_>>()?;
    let activity = name.iter().filter_map(|role| role.activity).min()?;
    let strange = name.iter().filter(|role| !(role.broad || role.workflow || role.activity.is_some())).count();

    let about_software = |term: &&Term| term.word().is_some_and(|word| analyzer.role(word).software);
    let software_words = entry.description.iter().chain(&entry.name).filter(about_software).count();
    let mut opening =
        entry.description.iter().take(if strange == 0 { 5 } else { 12 }).filter_map(|term| term.technology());
    let is_for_one_stack = opening.any(|id| !matches!(TABLE.all[id].kind, Kind::Domain | Kind::Field | Kind::Service));
    if strange > 1 || software_words < 1 + strange || is_for_one_stack {
        return None;
    }
    let technologies = entry.description.iter().filter_map(|term| term.technology()).count();
    let plainness = 0.5_f32.powi(strange as i32)
        * 0.97_f32.powi((name.len() + technologies) as i32)
        * if software_words > 1 { 1.0 } else { 0.8 };
    Some(Workflow { activity, plainness })
}
