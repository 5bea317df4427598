//! An inverted index of skills' names and descriptions.

use std::borrow::Cow;
use std::mem::{replace, take};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::specificity::specificity;
use crate::rank::terms::{for_each_word, is_stop_word, stem};
use crate::skills::Skill;

/// Twice what the Agent Skills format allows.
const MAX_DESCRIPTION_BYTES: usize = 2048;
/// A word in the name counts as this many in the description.
const NAME_WEIGHT: f32 = 2.0;
/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.5;
/// In words, without stop words.
const TYPICAL_DESCRIPTION: f32 = 35.0;

/// A stem's number in the index.
pub type TermId = u32;

/// The skills by position, and for each stem the skills that have it.
pub struct Index {
    pub entries: Vec<IndexedSkill>,
    /// Every distinct word but the stop words, sorted.
    pub words: Vec<String>,
    stems: FxHashMap<String, TermId>,
    postings: Vec<Vec<Posting>>,
}

pub struct IndexedSkill {
    pub name: String,
    pub description: String,
    pub name_terms: Vec<TermId>,
    pub description_terms: Vec<TermId>,
}

impl IndexedSkill {
    fn has_phrase(&self, phrase: &[TermId]) -> bool {
        self.phrases(phrase.len()).any(|window| window == phrase)
    }

    /// Each run of `length` terms in the name or the description.
    pub fn phrases(&self, length: usize) -> impl Iterator<Item = &[TermId]> {
        self.name_terms.windows(length).chain(self.description_terms.windows(length))
    }
}

/// One skill that has a term.
#[derive(Clone, Copy)]
pub struct Posting {
    pub position: u32,
    /// How much the skill is about the term, between 0 and 1.
    pub strength: f32,
    /// The term's part in the skill's name, between 0 and 1. Telling words have the larger parts.
    pub name_share: f32,
}

impl Index {
    pub fn new(skills: &[Skill]) -> Self {
        let share = skills.len().div_ceil(rayon::current_num_threads()).max(1);
        let mut batches: Vec<Batch> = skills.par_chunks(share).map(Batch::split).collect();

        let distinct: FxHashSet<&String> = batches.iter().flat_map(|batch| batch.words.keys()).collect();
        let mut words: Vec<String> = distinct.into_iter().filter(|word| !is_stop_word(word)).cloned().collect();
        words.par_sort_unstable();
        let stemmed: Vec<Cow<str>> = words.par_iter().map(|word| stem(word)).collect();
        let mut stems = FxHashMap::with_capacity_and_hasher(words.len(), FxBuildHasher);
        let mut terms = FxHashMap::with_capacity_and_hasher(words.len(), FxBuildHasher);
        let mut specificities = Vec::new();
        for (word, stem) in words.iter().zip(stemmed) {
            let term = *stems.entry(stem.into_owned()).or_insert_with_key(|stem| {
                specificities.push(specificity(stem));
                specificities.len() as TermId - 1
            });
            terms.insert(word.as_str(), term);
        }
        batches.par_iter_mut().for_each(|batch| batch.renumber(&terms));

        let entries: Vec<IndexedSkill> = batches.into_iter().flat_map(|batch| batch.entries).collect();
        Self { postings: invert(&entries, &specificities), entries, words, stems }
    }

    pub fn term(&self, stem: &str) -> Option<TermId> {
        self.stems.get(stem).copied()
    }

    /// The skills that have these stems in a row, by position.
    pub fn postings(&self, stems: &[String]) -> Vec<Posting> {
        let Some(phrase) = stems.iter().map(|stem| self.term(stem)).collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let mut lists: Vec<&[Posting]> = phrase.iter().map(|&term| &self.postings[term as usize][..]).collect();
        lists.sort_by_key(|list| list.len());
        let Some((rarest, others)) = lists.split_first() else { return Vec::new() };
        if others.is_empty() {
            return rarest.to_vec();
        }
        let with_others = |&first: &Posting| {
            others.iter().try_fold(first, |all, list| {
                let next = list[list.binary_search_by_key(&all.position, |posting| posting.position).ok()?];
                let name_share = (all.name_share + next.name_share).min(1.0);
                Some(Posting { strength: all.strength.min(next.strength), name_share, ..all })
            })
        };
        let in_a_row = |posting: &Posting| self.entries[posting.position as usize].has_phrase(&phrase);
        rarest.iter().filter_map(with_others).filter(in_a_row).collect()
    }
}

/// Inverse document frequency, kept above zero so that a library of one skill can be searched.
pub fn rarity(matching: usize, total: usize) -> f32 {
    (1.0 + (total + 1) as f32 / (matching + 1) as f32).ln()
}

/// One thread's skills. Until they are renumbered, its entries hold the numbers of its `words`.
struct Batch {
    words: FxHashMap<String, u32>,
    entries: Vec<IndexedSkill>,
}

impl Batch {
    fn split(skills: &[Skill]) -> Self {
        let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
        let mut number_words = |text: &str| {
            let text = &text[..text.floor_char_boundary(MAX_DESCRIPTION_BYTES)];
            let mut numbered = Vec::with_capacity(text.len() / 6);
            for_each_word(text, |word| {
                numbered.push(numbers.get(word).copied().unwrap_or_else(|| {
                    let number = numbers.len() as u32;
                    numbers.insert(word.to_owned(), number);
                    number
                }));
            });
            numbered
        };
        let entries = skills
            .iter()
            .map(|skill| IndexedSkill {
                name: skill.name.clone(),
                description: skill.description.clone(),
                name_terms: number_words(&skill.name),
                description_terms: number_words(&skill.description),
            })
            .collect();
        Self { words: numbers, entries }
    }

    /// Replaces each word by its term, and drops those that have none.
    fn renumber(&mut self, terms: &FxHashMap<&str, TermId>) {
        let mut by_number = vec![None; self.words.len()];
        for (word, number) in self.words.drain() {
            by_number[number as usize] = terms.get(word.as_str()).copied();
        }
        for entry in &mut self.entries {
            for field in [&mut entry.name_terms, &mut entry.description_terms] {
                field.retain_mut(|number| by_number[*number as usize].map(|term| *number = term).is_some());
            }
        }
    }
}

/// The postings of each term, in order of position.
fn invert(entries: &[IndexedSkill], specificities: &[f32]) -> Vec<Vec<Posting>> {
    let mut frequencies = vec![0; specificities.len()];
    let mut last_seen = vec![usize::MAX; specificities.len()];
    for (position, entry) in entries.iter().enumerate() {
        for &term in entry.name_terms.iter().chain(&entry.description_terms) {
            frequencies[term as usize] += usize::from(replace(&mut last_seen[term as usize], position) != position);
        }
    }
    let weights: Vec<f32> =
        frequencies.iter().zip(specificities).map(|(&count, weight)| weight * rarity(count, entries.len())).collect();

    let mut postings: Vec<Vec<Posting>> = frequencies.into_iter().map(Vec::with_capacity).collect();
    let mut tallies = vec![(0.0, 0.0); specificities.len()];
    for (position, entry) in entries.iter().enumerate() {
        let name_weight: f32 = entry.name_terms.iter().map(|&term| weights[term as usize]).sum();
        for &term in &entry.name_terms {
            let (count, name_share) = &mut tallies[term as usize];
            *count += NAME_WEIGHT;
            *name_share += weights[term as usize] / name_weight;
        }
        let length = entry.description_terms.len() as f32 / TYPICAL_DESCRIPTION;
        let description_weight = 1.0 / (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        entry.description_terms.iter().for_each(|&term| tallies[term as usize].0 += description_weight);
        for &term in entry.name_terms.iter().chain(&entry.description_terms) {
            let (count, name_share) = take(&mut tallies[term as usize]);
            if count > 0.0 {
                let strength = count / (count + SATURATION);
                postings[term as usize].push(Posting { position: position as u32, strength, name_share });
            }
        }
    }
    postings
}
