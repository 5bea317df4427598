//! Abbreviations and other names for one thing, from `data/synonyms.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rank::terms::{data_lines, is_stop_word, stem, words};

/// Stems in a row, without stop words.
pub type Phrase = Vec<String>;

pub struct Synonyms {
    pub phrase: Phrase,
    pub same: Vec<Phrase>,
    pub broader: Vec<Phrase>,
}

static BY_FIRST_STEM: LazyLock<FxHashMap<String, Vec<Synonyms>>> = LazyLock::new(|| {
    let mut table: FxHashMap<String, Vec<Synonyms>> = FxHashMap::default();
    for line in data_lines(include_str!("../../../data/synonyms.txt")) {
        let (same, broader) = line.split_once('>').unwrap_or((line, ""));
        let (same, broader) = (phrases(same), phrases(broader));
        for phrase in &same {
            let same = same.iter().filter(|&other| other != phrase).cloned().collect();
            let synonyms = Synonyms { phrase: phrase.clone(), same, broader: broader.clone() };
            table.entry(phrase[0].clone()).or_default().push(synonyms);
        }
    }
    table
});

fn phrases(list: &str) -> Vec<Phrase> {
    list.split(',').map(phrase).filter(|phrase| !phrase.is_empty()).collect()
}

pub fn phrase(text: &str) -> Phrase {
    words(text).iter().filter(|word| !is_stop_word(word)).map(|word| stem(word).into_owned()).collect()
}

/// The entries for the phrases that `stems` starts with.
pub fn at_start(stems: &[String]) -> impl Iterator<Item = &'static Synonyms> {
    let entries = stems.first().and_then(|first| BY_FIRST_STEM.get(first));
    entries.into_iter().flatten().filter(|entry| stems.starts_with(&entry.phrase))
}
