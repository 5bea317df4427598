//! Finds the skills that match a query or a user's prompt. `docs/search.md` says how.

mod body;
mod hints;
mod index;
mod preference;
mod query;
mod ranking;
mod specificity;
mod spelling;
#[cfg(test)]
mod stack_tests;
mod synonyms;
#[cfg(test)]
mod tests;

pub use body::SkillBodies;
use index::Index;
use preference::{StackPreference, displace_foreign_leader};
use query::WeightedQuery;
use ranking::{Match, by_body_alone, candidates, refine};

use super::stack::Stack;
use crate::skills::Skill;

/// How many of the best matches are compared with the project's stack.
const JUDGED: usize = 100;
/// How many of the best matches have their bodies read. A hint needs a clear match, which is near the top already.
const REFINED: usize = 40;
const REFINED_FOR_HINTS: usize = 20;
/// Where no name or description matches, every body is read, if that takes only a moment.
const MAX_BODIES_SCANNED: usize = 2_000;

/// Answers searches and prompts about one list of skills.
pub struct SearchIndex {
    index: Index,
}

impl SearchIndex {
    /// Indexes names and descriptions.
    pub fn new(skills: &[Skill]) -> Self {
        Self { index: Index::new(skills) }
    }

    /// Positions of the allowed skills that match, best first. An exact name leads, and ties go by name.
    ///
    /// Skills for the project's stack, and general ones, are preferred unless `text` names another stack.
    pub fn search(&self, text: &str, limit: usize, stack: &Stack, bodies: &dyn SkillBodies) -> Vec<usize> {
        let index = &self.index;
        let named = self.named(text.trim()).filter(|&position| bodies.allows(position));
        let query = WeightedQuery::lenient(index, text);
        let mut preference = StackPreference::new(stack, text);
        let mut weigh = |matches: &mut [Match]| preference.iter_mut().for_each(|it| it.weigh(index, matches));

        let mut rest =
            candidates(index, &query).filter(|found| Some(found.position) != named && bodies.allows(found.position));
        let mut best: Vec<Match> = rest.by_ref().take(JUDGED).collect();
        weigh(&mut best);
        let refined = best.len().min(REFINED);
        refine(index, &query, &mut best[..refined], bodies);
        // A body may show a stack that the description does not.
        weigh(&mut best[..refined]);
        displace_foreign_leader(&query, &mut best[..refined]);

        if named.is_none() && best.is_empty() && index.entries.len() <= MAX_BODIES_SCANNED {
            best = by_body_alone(index, &query, bodies);
            let judged = best.len().min(JUDGED);
            weigh(&mut best[..judged]);
        }
        named.into_iter().chain(best.into_iter().chain(rest).map(|found| found.position)).take(limit).collect()
    }

    /// At most two allowed skills that the prompt clearly calls for; usually none.
    ///
    /// Skills that are not allowed still compete: what one of them serves better earns no other skill a hint.
    pub fn hints(&self, prompt: &str, stack: &Stack, bodies: &dyn SkillBodies) -> Vec<usize> {
        let query = WeightedQuery::literal(&self.index, prompt);
        let mut best: Vec<Match> = candidates(&self.index, &query).take(REFINED_FOR_HINTS).collect();
        refine(&self.index, &query, &mut best, bodies);
        // Most prompts end here, which spares them the loading of the technologies.
        if !hints::any_is_clear(&query, &best, self.index.entries.len()) {
            return Vec::new();
        }
        if let Some(mut preference) = StackPreference::new(stack, prompt) {
            preference.weigh(&self.index, &mut best);
        }
        hints::choose(&query, &best, self.index.entries.len(), bodies)
    }

    /// The skill of this name, or else of this name in another case or with spaces for hyphens.
    fn named(&self, query: &str) -> Option<usize> {
        let fold = |byte: u8| if byte == b' ' || byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        let is_alike = |name: &str| name.len() == query.len() && name.bytes().map(fold).eq(query.bytes().map(fold));
        let names = || self.index.entries.iter().map(|entry| entry.name.as_str());
        names().position(|name| name == query).or_else(|| names().position(is_alike))
    }
}
