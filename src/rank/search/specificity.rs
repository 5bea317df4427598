//! How much a word says about which skill is wanted, whatever the library.
//!
//! A library's own statistics cannot tell: "yesterday" is as rare in descriptions as "spectrogram", and among five
//! skills every word is rare.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rank::terms::{data_lines, for_each_word, is_cjk, stem};

pub const EVERYDAY: f32 = 0.15;
const STACK: f32 = 0.35;
/// Pairs overlap, so a word of three or four characters counts two or three times.
const CJK_PAIR: f32 = 0.4;
const RARE: f32 = 1.0;
pub const FORMAT: f32 = 1.6;
/// Specificity is 0 at this rank among the common words, and grows with the rank's logarithm.
const COMMONEST_RANK: f32 = 150.0;

static KINDS: LazyLock<FxHashMap<String, f32>> = LazyLock::new(|| {
    let mut kinds = FxHashMap::default();
    let mut kind = EVERYDAY;
    for line in data_lines(include_str!("../../../data/word-kinds.txt")) {
        match line {
            "[everyday]" => kind = EVERYDAY,
            "[stack]" => kind = STACK,
            "[format]" => kind = FORMAT,
            _ => for_each_word(line, |word| {
                kinds.insert(stem(word).into_owned(), kind);
            }),
        }
    }
    kinds
});

static RANKS: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| common_stems().into_iter().zip(1..).collect());

fn common_stems() -> Vec<&'static str> {
    data_lines(include_str!("../../../data/common-stems.txt")).flat_map(str::split_ascii_whitespace).collect()
}

pub fn specificity(stem: &str) -> f32 {
    if let Some(&kind) = KINDS.get(stem) {
        kind
    } else if let Some(&rank) = RANKS.get(stem) {
        (f32::from(rank) / COMMONEST_RANK).log(RANKS.len() as f32 / COMMONEST_RANK).max(EVERYDAY)
    } else if stem.len() == 1 || is_number(stem) || stem.contains(is_hiragana) {
        EVERYDAY
    } else if stem.starts_with(is_cjk) {
        CJK_PAIR
    } else {
        RARE
    }
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the stem is one of a well-known word, and so no typo.
pub fn is_common(stem: &str) -> bool {
    RANKS.contains_key(stem) || KINDS.contains_key(stem)
}

/// Japanese writes its grammar in hiragana.
fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}')
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn words_are_ordered_by_what_they_tell() {
        let scores = ["commit", "python", "harbor", "spectrogram", "pdf"].map(|word| specificity(&stem(word)));
        assert!(scores.is_sorted_by(|a, b| a < b), "{scores:?}");
    }

    /// Byte-pair encoding numbers its tokens from the most frequent down.
    #[test]
    fn common_stems_are_those_of_the_tokenizers_vocabulary() {
        let tokenizer = tiktoken_rs::cl100k_base_singleton();
        let mut seen = FxHashSet::default();
        let expected: Vec<String> = (0..100_000)
            .filter_map(|token| Some(tokenizer.decode(&[token]).ok()?.strip_prefix(' ')?.to_owned()))
            .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .map(|word| stem(&word.to_lowercase()).into_owned())
            .filter(|stem| seen.insert(stem.clone()))
            .take(10_000)
            .collect();
        let lines: Vec<String> = expected.chunks(12).map(|line| line.join(" ")).collect();
        assert!(common_stems() == expected, "data/common-stems.txt should hold:\n{}", lines.join("\n"));
    }
}
