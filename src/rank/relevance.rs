//! How likely each skill is to be wanted in a project, some day.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::fit::analyzer::Analyzer;
use super::stack::Stack;
use super::subject::Subject;
use crate::skills::Skill;

/// How much a hidden skill deserves to be named in the prompt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Relevance {
    /// Higher is better. Only the order has a meaning.
    pub score: f32,
    /// The skill is for a language or framework that the project does not use.
    pub is_other_stack: bool,
}

/// The relevance of each skill, by position.
pub fn relevance(skills: &[Skill], stack: &Stack) -> Vec<Relevance> {
    let usage = stack.usage();
    let judge = |analyzer: &mut Analyzer, skill| {
        let subject = Subject::read(skill, analyzer);
        let is_other_stack = !stack.is_empty() && subject.is_other_stack(&usage);
        let weakest = subject.named.iter().map(|&id| usage.weight(id)).reduce(f32::min);
        Relevance { score: if is_other_stack { 0.0 } else { 0.1 + weakest.unwrap_or(0.4) }, is_other_stack }
    };
    skills.par_iter().map_init(Analyzer::default, judge).collect()
}
