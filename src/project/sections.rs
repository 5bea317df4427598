//! Labelled lists and prose that share a token budget by their weights.

use std::collections::BTreeSet;

use super::tree::FolderLine;
use crate::{text, tokens};

pub const MAX_ITEMS_IN_A_SECTION: usize = 400;
/// Prose is cut between words, or after this many characters where a script has no spaces.
const PROSE_PIECE_CHARS: usize = 24;

/// As much of each section as fits in `max_tokens`, with no angle bracket.
pub fn compose(sections: &[SummarySection], max_tokens: usize) -> String {
    let order = order_of_admission(sections);
    let compose = |admitted: usize| {
        let mut counts = vec![0; sections.len()];
        order[..admitted].iter().for_each(|&section| counts[section] += 1);
        let lines: Vec<_> = sections.iter().zip(counts).filter_map(|(section, count)| section.first(count)).collect();
        text::inert(&lines.join("\n")).replace('<', "‹").replace('>', "›")
    };
    let (mut fitting, mut too_many) = (0, order.len().min(max_tokens) + 1);
    while too_many - fitting > 1 {
        let middle = (fitting + too_many) / 2;
        *(if tokens::fits(&compose(middle), max_tokens) { &mut fitting } else { &mut too_many }) = middle;
    }
    compose(fitting)
}

/// A labelled run of items, most important first, that may be cut anywhere.
pub struct SummarySection {
    label: String,
    /// Its claim on the budget, beside the other sections'.
    pub weight: f32,
    /// Each with the separator that precedes it.
    items: Vec<String>,
    /// Where the items are shown in another order than that of their importance.
    positions: Vec<Vec<String>>,
}

impl SummarySection {
    fn new(label: &str, weight: f32, items: Vec<String>) -> Self {
        Self { label: label.into(), weight, items, positions: Vec::new() }
    }

    pub fn list(label: &str, weight: f32, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().take(MAX_ITEMS_IN_A_SECTION).enumerate();
        let items = names.map(|(index, name)| format!("{} {}", if index == 0 { "" } else { "," }, name.as_ref()));
        Self::new(label, weight, items.collect())
    }

    /// Prose goes on one line, so that no sentence of the project's can pose as a section.
    pub fn prose(label: &str, weight: f32, prose: &str) -> Self {
        let mut seen = BTreeSet::new();
        let lines = prose.lines().filter(|line| !line.is_empty() && seen.insert(*line));
        let sentences =
            lines.map(|line| format!(" {line}{}", if line.ends_with(char::is_alphanumeric) { "." } else { "" }));
        let characters: Vec<char> = sentences.collect::<String>().chars().collect();
        let pieces = characters.chunk_by(|_, next| *next != ' ').flat_map(|word| word.chunks(PROSE_PIECE_CHARS));
        Self::new(label, weight, pieces.map(String::from_iter).collect())
    }

    pub fn folders(weight: f32, lines: Vec<FolderLine>) -> Self {
        let (items, positions) = lines.into_iter().map(|line| (format!("\n{}", line.text), line.position)).unzip();
        Self { positions, ..Self::new("Folders (files, main types)", weight, items) }
    }

    fn first(&self, count: usize) -> Option<String> {
        let mut shown: Vec<usize> = (0..count).collect();
        shown.sort_by_key(|&index| self.positions.get(index));
        let items: String = shown.into_iter().map(|index| self.items[index].as_str()).collect();
        let cut = if count < self.items.len() && self.positions.is_empty() { " …" } else { "" };
        (count > 0).then(|| format!("{}:{items}{cut}", self.label))
    }
}

/// The section of each item in turn, such that every prefix divides its tokens by the sections' weights.
/// What a short section does not need goes to the others.
fn order_of_admission(sections: &[SummarySection]) -> Vec<usize> {
    let mut turns = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let mut spent = 0;
        for item in &section.items {
            turns.push(((spent + 1) as f32 / section.weight, index));
            spent += tokens::estimate(item);
        }
    }
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    turns.into_iter().map(|(_, index)| index).collect()
}
