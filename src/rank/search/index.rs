//! An inverted index of skills' names and descriptions.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::rank::terms::{for_each_word, is_stop_word, stem};
use crate::skills::Skill;

/// Twice what the Agent Skills format allows.
const MAX_DESCRIPTION_BYTES: usize = 2048;
/// A word in the name counts as this many in the description.
const NAME_WEIGHT: f32 = 3.0;
/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.5;
/// In words, without stop words.
const TYPICAL_DESCRIPTION: f32 = 35.0;

/// A stem's number in the index.
pub type TermId = u32;

pub struct Index {
    pub entries: Vec<Entry>,
    stems: FxHashMap<String, TermId>,
    postings: Vec<Vec<Posting>>,
}

pub struct Entry {
    pub name: String,
    pub name_terms: Vec<TermId>,
    pub description_terms: Vec<TermId>,
}

#[derive(Clone)]
pub struct Posting {
    pub position: u32,
    /// How much the skill is about the term, between 0 and 1.
    pub strength: f32,
}

impl Index {
    pub fn new(skills: &[Skill]) -> Self {
        let share = skills.len().div_ceil(rayon::current_num_threads()).max(1);
        let mut batches: Vec<Batch> = skills.par_chunks(share).map(Batch::split).collect();

        let mut words: Vec<&str> = batches.iter().flat_map(|batch| batch.words.iter().map(String::as_str)).collect();
        words.sort_unstable();
        words.dedup();
        let stemmed: Vec<_> = words.par_iter().map(|word| (!is_stop_word(word)).then(|| stem(word))).collect();
        let mut stems = FxHashMap::default();
        let mut terms = FxHashMap::default();
        for (word, stem) in words.iter().zip(stemmed) {
            if let Some(stem) = stem {
                let next = stems.len() as TermId;
                terms.insert(word.to_string(), *stems.entry(stem.into_owned()).or_insert(next));
            }
        }
        batches.par_iter_mut().for_each(|batch| batch.renumber(&terms));

        let entries: Vec<Entry> = batches.into_iter().flat_map(|batch| batch.entries).collect();
        Self { postings: invert(&entries, stems.len()), entries, stems }
    }

    pub fn term(&self, stem: &str) -> Option<TermId> {
        self.stems.get(stem).copied()
    }

    pub fn postings(&self, term: TermId) -> &[Posting] {
        &self.postings[term as usize]
    }
}

/// One thread's skills. Until they are renumbered, its entries hold positions in `words`.
struct Batch {
    words: Vec<String>,
    entries: Vec<Entry>,
}

impl Batch {
    fn split(skills: &[Skill]) -> Self {
        let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
        let mut words = Vec::new();
        let mut number_words = |text: &str| {
            let text = &text[..text.floor_char_boundary(MAX_DESCRIPTION_BYTES)];
            let mut numbered = Vec::with_capacity(text.len() / 6);
            for_each_word(text, |word| {
                numbered.push(numbers.get(word).copied().unwrap_or_else(|| {
                    let number = words.len() as u32;
                    numbers.insert(word.to_owned(), number);
                    words.push(word.to_owned());
                    number
                }));
            });
            numbered
        };
        let entries = skills
            .iter()
            .map(|skill| Entry {
                name: skill.name.clone(),
                name_terms: number_words(&skill.name),
                description_terms: number_words(&skill.description),
            })
            .collect();
        Self { words, entries }
    }

    /// Replaces each word by its term, and drops those that have none.
    fn renumber(&mut self, terms: &FxHashMap<String, TermId>) {
        let terms: Vec<Option<TermId>> = self.words.iter().map(|word| terms.get(word).copied()).collect();
        for entry in &mut self.entries {
            for field in [&mut entry.name_terms, &mut entry.description_terms] {
                field.retain_mut(|number| terms[*number as usize].map(|term| *number = term).is_some());
            }
        }
    }
}

fn invert(entries: &[Entry], term_count: usize) -> Vec<Vec<Posting>> {
    let mut postings = vec![Vec::new(); term_count];
    let mut counts = vec![0.0; term_count];
    for (position, entry) in entries.iter().enumerate() {
        let length = entry.description_terms.len() as f32 / TYPICAL_DESCRIPTION;
        let description_weight = 1.0 / (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        entry.name_terms.iter().for_each(|&term| counts[term as usize] += NAME_WEIGHT);
        entry.description_terms.iter().for_each(|&term| counts[term as usize] += description_weight);
        for &term in entry.name_terms.iter().chain(&entry.description_terms) {
            let count = std::mem::take(&mut counts[term as usize]);
            if count > 0.0 {
                let strength = count / (count + SATURATION);
                postings[term as usize].push(Posting { position: position as u32, strength });
            }
        }
    }
    postings
}
