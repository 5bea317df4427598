//! How much a word says about which skill is wanted, whatever the library.
//!
//! A library's own statistics cannot tell: "yesterday" is as rare in descriptions as "spectrogram", and among five
//! skills every word is rare.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rank::terms::{COMMON_STEMS, data_lines, for_each_word, frequency_rank, is_cjk, stem};

// The specificity of each kind of word. `data/word-kinds.txt` lists the everyday, stack and format words.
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

pub fn specificity(stem: &str) -> f32 {
    if let Some(&kind) = KINDS.get(stem) {
        kind
    } else if let Some(rank) = frequency_rank(stem) {
        (f32::from(rank) / COMMONEST_RANK).log(COMMON_STEMS as f32 / COMMONEST_RANK).max(EVERYDAY)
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
    frequency_rank(stem).is_some() || KINDS.contains_key(stem)
}

/// Japanese writes its grammar in hiragana.
fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_ordered_by_what_they_tell() {
        let scores = ["commit", "python", "harbor", "spectrogram", "pdf"].map(|word| specificity(&stem(word)));
        assert!(scores.is_sorted_by(|a, b| a < b), "{scores:?}");
    }
}
