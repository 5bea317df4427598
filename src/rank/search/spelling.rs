//! Guesses which of the library's words a typed word stands for.

use super::index::Index;
use super::specificity::is_common;
use super::synonyms::{Phrase, phrase};
use crate::rank::terms::{is_stop_word, stem};

const MIN_PREFIX: usize = 3;
const MAX_COMPLETIONS: usize = 8;
const MIN_FOR_ONE_TYPO: usize = 4;
const MIN_FOR_TWO_TYPOS: usize = 9;
const MAX_WORD_BYTES: usize = 32;

/// The nearest word of the library, if `word` looks like a slip for it. Among equals, the one most skills have.
pub fn correction<'a>(index: &'a Index, word: &str) -> Option<&'a str> {
    let root = stem(word);
    let is_known = index.term(&root).is_some() || is_common(&root);
    if is_known || !word.is_ascii() || !(MIN_FOR_ONE_TYPO..=MAX_WORD_BYTES).contains(&word.len()) {
        return None;
    }
    let max_edits = if word.len() < MIN_FOR_TWO_TYPOS { 1 } else { 2 };
    let own_letters = letters(word);
    index
        .words
        .iter()
        .filter(|other| other.len().abs_diff(word.len()) <= max_edits && other.len() >= MIN_FOR_ONE_TYPO)
        .filter(|other| (letters(other) ^ own_letters).count_ones() as usize <= 2 * max_edits)
        .map(|other| (strsim::osa_distance(word, other), other))
        .filter(|&(edits, _)| edits <= max_edits)
        .min_by_key(|&(edits, other)| (edits, std::cmp::Reverse(index.postings(&phrase(other)).len())))
        .map(|(_, other)| other.as_str())
}

/// A set of the word's bytes: one edit changes at most two members, which rules out most words cheaply.
fn letters(word: &str) -> u32 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte % 32))
}

/// The shortest longer words that start with `word` and occur in a name.
pub fn completions(index: &Index, word: &str) -> Vec<Phrase> {
    if word.len() < MIN_PREFIX {
        return Vec::new();
    }
    let after = &index.words[index.words.partition_point(|other| other.as_str() <= word)..];
    let mut longer: Vec<&String> = after.iter().take_while(|other| other.starts_with(word)).collect();
    longer.sort_by_key(|other| other.len());
    let is_in_a_name = |phrase: &Phrase| index.postings(phrase).iter().any(|posting| posting.name_share > 0.0);
    longer.into_iter().map(|other| phrase(other)).filter(is_in_a_name).take(MAX_COMPLETIONS).collect()
}

/// The ways to read an unusual word as two that the library writes apart: `cashflow` as `cash flow`.
pub fn splits(index: &Index, word: &str) -> Vec<Phrase> {
    if !word.is_ascii() || word.len() > MAX_WORD_BYTES || is_common(&stem(word)) {
        return Vec::new();
    }
    (2..word.len().saturating_sub(1))
        .map(|middle| word.split_at(middle))
        .filter(|(first, second)| !is_stop_word(first) && !is_stop_word(second))
        .map(|(first, second)| vec![stem(first).into_owned(), stem(second).into_owned()])
        .filter(|phrase| !index.postings(phrase).is_empty())
        .collect()
}
