//! How likely each skill is to be wanted in a project, some day. `docs/search.md` describes the method.

mod claims;
#[cfg(test)]
mod tests;
mod topics;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::claims::{Appraisal, Appraiser, Claim};
use super::stack::Stack;
use crate::skills::Skill;

/// Each thread stems its own vocabulary, which pays only for this many skills.
const MIN_SKILLS_PER_THREAD: usize = 1_000;

/// How much a hidden skill deserves to be named in the prompt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Relevance {
    /// Higher is better. Only the order has a meaning.
    pub score: f32,
    /// The skill is for a language or framework that the project does not use.
    pub is_other_stack: bool,
}

/// The relevance of each skill, by position.
pub fn relevance(skills: &[Skill], stack: &Stack) -> Vec<Relevance> {
    let usage = stack.usage();
    let threads = (skills.len() / MIN_SKILLS_PER_THREAD).clamp(1, rayon::current_num_threads());
    let share = skills.len().div_ceil(threads).max(1);
    let appraise = |skills: &[Skill]| {
        let mut appraiser = Appraiser::new(stack, &usage);
        skills.iter().map(|skill| appraiser.appraise(skill)).collect::<Vec<_>>()
    };
    let appraisals: Vec<Appraisal> = skills.par_chunks(share).flat_map_iter(appraise).collect();

    let mut results: Vec<Relevance> =
        appraisals.iter().map(|it| Relevance { score: it.floor, is_other_stack: it.is_other_stack }).collect();
    // A skill that only a person can invoke is never named, so it must not take another's turn.
    let contenders = appraisals.iter().enumerate().filter(|&(position, _)| !skills[position].manual_only);
    let mut claims: Vec<(&Claim, usize)> =
        contenders.flat_map(|(position, it)| it.claims.iter().map(move |claim| (claim, position))).collect();
    claims.sort_by(|(a, at), (b, bt)| {
        a.niche.cmp(&b.niche).then(b.value.total_cmp(&a.value)).then_with(|| skills[*at].name.cmp(&skills[*bt].name))
    });
    for rivals in claims.chunk_by(|(a, _), (b, _)| a.niche == b.niche) {
        for (turn, &(claim, position)) in rivals.iter().enumerate() {
            let score = &mut results[position].score;
            *score = score.max(claim.value * claim.niche.worth_of_turn(turn));
        }
    }
    results
}
