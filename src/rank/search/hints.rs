//! Decides whether a prompt's best matches are clear enough to mention unasked.

use super::body::SkillBodies;
use super::query::WeightedQuery;
use super::ranking::Match;
use super::specificity::EVERYDAY;

const MAX_HINTS: usize = 2;
/// How far down the ranking a hint may come from.
const CONSIDERED: usize = 4;
/// A skill that scores this share of another is its equal.
const CLOSE: f32 = 0.8;

/// What a word counts for as evidence in the description, beside one in the name.
const DESCRIPTION_WORTH: f32 = 0.6;
/// What the evidence counts for when the prompt holds none of the name, beside all of it.
const UNNAMED_WORTH: f32 = 0.4;
/// The confidence needed in a library of a thousand skills.
const THRESHOLD: f32 = 0.75;

/// Whether any match would earn a hint if it had no rival.
pub fn any_is_clear(query: &WeightedQuery, matches: &[Match], library_size: usize) -> bool {
    matches.iter().any(|found| confidence(query, found, &[]) >= threshold(library_size))
}

/// The positions of the skills to hint at, best first.
pub fn choose(query: &WeightedQuery, ranked: &[Match], library_size: usize, bodies: &dyn SkillBodies) -> Vec<usize> {
    let threshold = threshold(library_size);
    let is_clear = |&(rank, found): &(usize, &Match)| {
        let serves = |better: &&Match| !bodies.allows(better.position) || found.score() < CLOSE * better.score();
        let rivals: Vec<&Match> = ranked[..rank].iter().filter(serves).collect();
        bodies.allows(found.position) && confidence(query, found, &rivals) >= threshold
    };
    ranked
        .iter()
        .enumerate()
        .take(CONSIDERED)
        .filter(is_clear)
        .take(MAX_HINTS)
        .map(|(_, found)| found.position)
        .collect()
}

/// The more skills there are, the better the best chance match.
fn threshold(library_size: usize) -> f32 {
    THRESHOLD * (0.55 + 0.15 * (library_size.min(1000) as f32).log10())
}

/// The telling words that the skill matches, times the share of the prompt that it accounts for.
///
/// Words that a rival matches are no evidence: that skill serves them better, or the model already knows of it.
fn confidence(query: &WeightedQuery, found: &Match, rivals: &[&Match]) -> f32 {
    let (mut evidence, mut explained, mut total) = (0.0, 0.0, 0.0);
    for (concept, &in_body) in query.concepts.iter().zip(&found.body_strengths) {
        let size = (concept.specificity + EVERYDAY) * concept.emphasis;
        let posting = concept.posting(found.position);
        total += size;
        if posting.is_some() || in_body > 0.0 {
            explained += size;
        }
        if let Some(posting) = posting
            && rivals.iter().all(|rival| concept.posting(rival.position).is_none())
        {
            let worth = if posting.name_share > 0.0 { 1.0 } else { DESCRIPTION_WORTH };
            evidence += concept.specificity * concept.emphasis * worth;
        }
    }
    evidence * explained / total * (UNNAMED_WORTH + (1.0 - UNNAMED_WORTH) * found.named) * found.preference.min(1.0)
}
