//! Scores every skill by its name and description, then looks closer at the best few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::body::{BodyScanner, SkillBodies, example_languages};
use super::index::Index;
use super::query::WeightedQuery;

/// What a skill gains, as a share of its score, when the query holds its whole name.
const NAMED_GAIN: f32 = 0.5;
/// The share of their weights that two words add by standing in the query's order.
const PAIR_WEIGHT: f32 = 0.45;
/// The share of its weight that a word adds by being in the body.
const BODY_WEIGHT: f32 = 0.9;

/// A skill that has some of a query's words.
pub struct Match {
    pub position: usize,
    /// How well the skill's words match the query's.
    word_score: f32,
    /// What the project's stack multiplies that by.
    pub preference: f32,
    /// How much of the name is in the query, between 0 and 1.
    pub named: f32,
    /// By concept. Empty until the match is refined.
    pub body_strengths: Vec<f32>,
    /// The languages of the body's code blocks. Empty until the match is refined.
    pub example_languages: Vec<String>,
}

impl Match {
    fn new(position: usize, word_score: f32, named: f32) -> Self {
        Self { position, word_score, preference: 1.0, named, body_strengths: Vec::new(), example_languages: Vec::new() }
    }

    pub fn score(&self) -> f32 {
        self.word_score * self.preference
    }
}

/// The skills whose name or description matches, best first. Only as many are sorted as are taken.
pub fn candidates(index: &Index, query: &WeightedQuery) -> impl Iterator<Item = Match> {
    let mut sums = vec![(0.0_f32, 0.0_f32); index.entries.len()];
    for concept in &query.concepts {
        for posting in &concept.postings {
            let (score, named) = &mut sums[posting.position as usize];
            *score += concept.weight * posting.strength;
            *named = (*named + posting.name_share).min(1.0);
        }
    }
    sums.iter_mut().for_each(|(score, named)| *score *= name_factor(*named));
    let matching = sums.iter().enumerate().filter(|(_, (score, _))| *score > 0.0);
    let mut heap: BinaryHeap<_> = matching.map(|(position, (score, _))| order(index, position, *score)).collect();
    std::iter::from_fn(move || {
        let (_, Reverse((_, position))) = heap.pop()?;
        let (score, named) = sums[position];
        Some(Match::new(position, score, named))
    })
}

/// Adds what word order and bodies say, and sorts again. No score falls, so the rest stay behind these.
pub fn refine(index: &Index, query: &WeightedQuery, matches: &mut [Match], bodies: &dyn SkillBodies) {
    let scanner = BodyScanner::new(query);
    for found in matches.iter_mut() {
        let file = bodies.body(found.position);
        found.body_strengths = scanner.strengths(&file);
        found.example_languages = example_languages(&file);
        let in_body = query.concepts.iter().zip(&found.body_strengths).map(|(concept, part)| concept.weight * part);

        let mut pairs: Vec<_> =
            index.entries[found.position].phrases(2).filter_map(|pair| query.pairs.get(pair)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let in_order = pairs.into_iter().flatten().map(|&concept| query.concepts[concept].weight);

        let gain = BODY_WEIGHT * in_body.sum::<f32>() + PAIR_WEIGHT * in_order.sum::<f32>();
        found.word_score += gain * name_factor(found.named);
    }
    sort(index, matches);
}

/// The allowed skills whose body holds every word of the query, best first.
pub fn by_body_alone(index: &Index, query: &WeightedQuery, bodies: &dyn SkillBodies) -> Vec<Match> {
    let scanner = BodyScanner::new(query);
    let scan = |position: usize| {
        let body_strengths = scanner.strengths(&bodies.body(position));
        let score = body_strengths.iter().copied().reduce(f32::min).filter(|&weakest| weakest > 0.0)?;
        Some(Match { body_strengths, ..Match::new(position, score, 0.0) })
    };
    let allowed = (0..index.entries.len()).into_par_iter().filter(|&position| bodies.allows(position));
    let mut matches: Vec<Match> = allowed.filter_map(scan).collect();
    sort(index, &mut matches);
    matches
}

/// Best first, and ties by name.
pub fn sort(index: &Index, matches: &mut [Match]) {
    matches.sort_by_key(|found| Reverse(order(index, found.position, found.score())));
}

fn name_factor(named: f32) -> f32 {
    1.0 + NAMED_GAIN * named
}

/// A sort key that is greatest for the best match. The bits of positive floats sort as the floats do.
fn order(index: &Index, position: usize, score: f32) -> (u32, Reverse<(&str, usize)>) {
    (score.to_bits(), Reverse((&index.entries[position].name, position)))
}
