//! Prefers the skills for the project's stack, and general ones, unless the query names another stack.

use super::index::Index;
use super::query::{Concept, WeightedQuery};
use super::ranking::{Match, sort};
use crate::rank::fit::analyzer::Analyzer;
use crate::rank::fit::technologies::{TABLE, TechnologyId};
use crate::rank::stack::{Stack, StackUsage, is_tied_to_stack};
use crate::rank::subject::{Kinship, SkillSubject};

/// What a skill gains, as a share of its score, for being about a central part of the project.
const OWN_GAIN: f32 = 0.45;
/// What is left of the score of a skill for a product that the project does not use, and for another stack.
const UNUSED: f32 = 0.85;
const FOREIGN: f32 = 0.5;
/// In a text of at most this many words, "go" and "swift" are taken for technologies even without capitals.
const KEYWORDS: usize = 6;
const MAX_TEXT_BYTES: usize = 4096;
/// General skills give their examples in these languages, so such examples show no stack.
const EXAMPLE_LANGUAGES: [&str; 3] = ["JavaScript", "Python", "TypeScript"];

/// How one query in one project weighs skills.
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

    /// Weighs each match by how its skill stands to the project, in place of any earlier weight, and sorts again.
    pub fn weigh(&mut self, index: &Index, matches: &mut [Match]) {
        for found in matches.iter_mut() {
            let entry = &index.entries[found.position];
            let kinship = SkillSubject::read(&entry.name, &entry.description, &mut self.analyzer).kinship(&self.usage);
            found.preference = match kinship {
                Kinship::Own(id) => 1.0 + self.own_gain * self.usage.weight(id).powi(2),
                Kinship::Foreign(_) => FOREIGN,
                _ if self.has_foreign_examples(found) => FOREIGN,
                Kinship::Unused(_) => UNUSED,
                Kinship::General => 1.0,
            };
        }
        sort(index, matches);
    }

    /// Whether the body's examples are all in one language, which the project lacks.
    fn has_foreign_examples(&mut self, found: &Match) -> bool {
        let terms = found.example_languages.iter().flat_map(|language| self.analyzer.name(language));
        let mut languages = terms.filter_map(|term| term.technology()).filter(|&id| is_tied_to_stack(id));
        let is_telling = |id: TechnologyId| !EXAMPLE_LANGUAGES.contains(&TABLE.all[id].name.as_str());
        let first = languages.next().filter(|&id| is_telling(id) && self.usage.is_foreign(id));
        first.is_some_and(|first| languages.all(|other| other == first))
    }
}

/// Lets a skill for another stack lead only if every other skill lacks some word of the query that it has.
///
/// Such a word, as "goroutine" is, names the stack as well as its name would.
pub fn displace_foreign_leader(query: &WeightedQuery, refined: &mut [Match]) {
    let is_foreign = |found: &Match| found.preference == FOREIGN;
    let Some(leader) = refined.first().filter(|leader| is_foreign(leader)) else { return };
    let needed = |(_, concept): &(usize, &Concept)| concept.posting(leader.position).is_some();
    let serves = |found: &Match| {
        let has = |(at, concept): (usize, &Concept)| {
            concept.posting(found.position).is_some() || found.body_strengths[at] > 0.0
        };
        !is_foreign(found) && query.concepts.iter().enumerate().filter(needed).all(has)
    };
    if let Some(place) = refined.iter().position(serves) {
        refined[..=place].rotate_right(1);
    }
}
