//! Textbook BM25, as a baseline. It shares nothing with the product's rankers, so tuning them cannot move it.

use rustc_hash::FxHashMap;

use crate::skills::Skill;

const K1: f64 = 1.2;
const B: f64 = 0.75;

pub struct Bm25<'a> {
    skills: Vec<&'a Skill>,
    lengths: Vec<f64>,
    /// For each word, the positions of the skills that have it, and how often.
    postings: FxHashMap<String, Vec<(usize, f64)>>,
}

impl<'a> Bm25<'a> {
    /// Indexes names and descriptions.
    pub fn new(skills: impl Iterator<Item = &'a Skill>) -> Self {
        Self::build(skills, |_| String::new(), |_| true)
    }

    /// Also indexes what `more` adds, but only the words of `queries`: all of a large library's bodies would not fit.
    pub fn for_queries(
        skills: impl Iterator<Item = &'a Skill>,
        more: impl Fn(&Skill) -> String,
        queries: &str,
    ) -> Self {
        let queries = queries.to_lowercase();
        let asked = word_counts(&queries);
        Self::build(skills, more, |word| asked.contains_key(word))
    }

    fn build(
        skills: impl Iterator<Item = &'a Skill>,
        more: impl Fn(&Skill) -> String,
        keeps: impl Fn(&str) -> bool,
    ) -> Self {
        let mut index = Self { skills: skills.collect(), lengths: Vec::new(), postings: FxHashMap::default() };
        for (position, skill) in index.skills.iter().enumerate() {
            let text = format!("{} {} {}", skill.name, skill.description, more(skill)).to_lowercase();
            let counts = word_counts(&text);
            index.lengths.push(counts.values().sum());
            for (word, count) in counts.into_iter().filter(|(word, _)| keeps(word)) {
                index.postings.entry(word.to_owned()).or_default().push((position, count));
            }
        }
        index
    }

    /// The skills that share a word with the query, best first. Ties go by name.
    pub fn search(&self, query: &str, limit: usize) -> Vec<&'a Skill> {
        let size = self.skills.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / size;
        let mut scores = vec![0.0; self.skills.len()];
        for word in word_counts(&query.to_lowercase()).into_keys() {
            let postings = self.postings.get(word).map_or(&[][..], Vec::as_slice);
            let holders = postings.len() as f64;
            let rarity = (1.0 + (size - holders + 0.5) / (holders + 0.5)).ln();
            for &(position, count) in postings {
                let damping = K1 * (1.0 - B + B * self.lengths[position] / mean_length);
                scores[position] += rarity * count * (K1 + 1.0) / (count + damping);
            }
        }
        let mut found: Vec<(f64, &Skill)> = scores.into_iter().zip(self.skills.iter().copied()).collect();
        found.retain(|(score, _)| *score > 0.0);
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.name.cmp(&b.1.name)));
        found.into_iter().take(limit).map(|(_, skill)| skill).collect()
    }
}

fn word_counts(text: &str) -> FxHashMap<&str, f64> {
    let mut counts = FxHashMap::default();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        *counts.entry(word).or_default() += 1.0;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_words_and_short_texts_rank_first() {
        let skills = [
            Skill::described("long", "Bake bread and many other things besides"),
            Skill::described("short", "Bake bread"),
            Skill::described("rare", "Sourdough"),
            Skill::described("other", "Brew tea"),
        ];
        let found = Bm25::new(skills.iter()).search("BREAD, sourdough?", 9);
        assert_eq!(found.iter().map(|skill| &*skill.name).collect::<Vec<_>>(), ["rare", "short", "long"]);
    }
}
