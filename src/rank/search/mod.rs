//! Finds the skills that match a query or a user's prompt.

mod index;

use index::{Index, TermId};

use super::terms::{is_stop_word, stem, words};
use crate::skills::Skill;

const MAX_QUERY_BYTES: usize = 8192;
const MAX_HINTS: usize = 2;

/// What a search needs from its caller, by position in the skills that the index was built from.
pub trait Library: Sync {
    /// Whether the skill may be a result.
    fn allows(&self, position: usize) -> bool;
    /// The first 16 KB or so of the skill's file; empty if it cannot be read.
    fn body(&self, position: usize) -> String;
}

pub struct SearchIndex {
    index: Index,
}

impl SearchIndex {
    /// Indexes names and descriptions.
    pub fn new(skills: &[Skill]) -> Self {
        Self { index: Index::new(skills) }
    }

    /// Positions of the allowed skills that match, best first. An exact name leads, and ties go by name.
    pub fn search(&self, query: &str, limit: usize, library: &dyn Library) -> Vec<usize> {
        let mut ranked = self.rank(&self.terms(query));
        ranked.sort_by_key(|&position| !self.index.entries[position].name.eq_ignore_ascii_case(query.trim()));
        ranked.into_iter().filter(|&position| library.allows(position)).take(limit).collect()
    }

    /// At most two allowed skills that the prompt clearly calls for; usually none.
    pub fn hints(&self, prompt: &str, library: &dyn Library) -> Vec<usize> {
        let terms = self.terms(prompt);
        let is_named =
            |position: usize| self.index.entries[position].name_terms.iter().all(|term| terms.contains(term));
        let best = self.rank(&terms).into_iter().take(MAX_HINTS);
        best.take_while(|&position| is_named(position) && library.allows(position)).collect()
    }

    fn terms(&self, text: &str) -> Vec<TermId> {
        let words = words(&text[..text.floor_char_boundary(MAX_QUERY_BYTES)]);
        let subjects = words.iter().filter(|word| !is_stop_word(word));
        let mut terms: Vec<TermId> = subjects.filter_map(|word| self.index.term(&stem(word))).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    fn rank(&self, terms: &[TermId]) -> Vec<usize> {
        let entries = &self.index.entries;
        let mut scores = vec![0.0; entries.len()];
        for &term in terms {
            let postings = self.index.postings(term);
            let rarity = (1.0 + entries.len() as f32 / postings.len() as f32).ln();
            postings.iter().for_each(|posting| scores[posting.position as usize] += rarity * posting.strength);
        }
        let mut ranked: Vec<usize> = (0..entries.len()).filter(|&position| scores[position] > 0.0).collect();
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]).then_with(|| entries[a].name.cmp(&entries[b].name)));
        ranked
    }
}
