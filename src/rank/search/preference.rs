//! Prefers the skills for the project's stack, and general ones, unless the query names another stack.

use crate::rank::fit::analyzer::Analyzer;
use crate::rank::stack::{Stack, StackUsage};
use crate::rank::subject::{Kinship, Subject};
use crate::skills::Skill;

/// What a skill gains, as a share of its score, for being about a central part of the project.
const OWN_GAIN: f32 = 0.25;
/// What is left of the score of a skill for a product that the project does not use, and for another stack.
const UNUSED: f32 = 0.85;
const FOREIGN: f32 = 0.5;
/// In a text of at most this many words, "go" and "swift" are taken for technologies even without capitals.
const KEYWORDS: usize = 6;
const MAX_TEXT_BYTES: usize = 4096;

pub struct StackPreference {
    /// The project's technologies, and those that the query names.
    usage: StackUsage,
    own_gain: f32,
    analyzer: Analyzer,
}

impl StackPreference {
    /// There is none outside a project.
    pub fn new(stack: &Stack, text: &str) -> Option<Self> {
        if stack.is_empty() {
            return None;
        }
        let (mut usage, mut analyzer) = (stack.usage(), Analyzer::default());
        let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        let terms =
            if text.split_whitespace().count() <= KEYWORDS { analyzer.name(text) } else { analyzer.prose(text) };
        let named: Vec<_> = terms.into_iter().filter_map(|term| term.technology()).collect();
        let own_gain = if named.iter().any(|&id| usage.is_foreign(id)) { 0.0 } else { OWN_GAIN };
        named.into_iter().for_each(|id| usage.include(id));
        Some(Self { usage, own_gain, analyzer })
    }

    /// What the skill's score is to be multiplied by.
    pub fn factor(&mut self, skill: &Skill) -> f32 {
        match Subject::read(skill, &mut self.analyzer).kinship(&self.usage) {
            Kinship::Own(id) => 1.0 + self.own_gain * self.usage.weight(id),
            Kinship::General => 1.0,
            Kinship::Unused(_) => UNUSED,
            Kinship::Foreign(_) => FOREIGN,
        }
    }
}
