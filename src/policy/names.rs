//! Which hidden skills are named in the prompt, within `maxNameTokens`.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::verdict::Verdict;
use crate::rank::Relevance;
use crate::skills::Skill;
use crate::tokens;

/// No name takes fewer tokens than this.
const MIN_NAME_TOKENS: usize = 1;
/// After this many names that do not fit, no more are tried.
const MAX_MISSES: usize = 200;
/// What a folder's line takes besides the folder's path.
const FOLDER_LINE_TOKENS: usize = 8;

/// How an agent's model opens a skill that it knows only by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// It reads the file, so the names stand under their folders.
    ByPath,
    /// It gives the name to the agent's skill tool.
    ByName,
}

impl Opening {
    /// Whether the model has to read this skill's file. No agent's tool knows a skill that only skillsift has found.
    pub fn needs_path(self, skill: &Skill) -> bool {
        self == Self::ByPath || skill.is_extra
    }
}

/// What gives a hidden skill a claim to be named. Each is asked for only if the names do not all fit.
pub struct Claims<'a> {
    /// The positions of the skills that a listed skill or AGENTS.md mentions.
    pub mentioned: &'a dyn Fn() -> BTreeSet<usize>,
    pub is_used_or_new: &'a dyn Fn(&Skill) -> bool,
    pub relevance: &'a dyn Fn() -> Vec<Relevance>,
}

/// The positions of the skills to name.
pub fn pick(
    skills: &[Skill],
    verdicts: &[Verdict],
    claims: &Claims,
    opening: Opening,
    max_tokens: usize,
) -> Vec<usize> {
    let hidden: Vec<usize> = (0..skills.len()).filter(|&at| verdicts[at].is_hidden()).collect();
    if max_tokens == 0 {
        return Vec::new();
    } else if hidden.len() <= max_tokens / MIN_NAME_TOKENS {
        let all = fill(skills, &hidden, opening, max_tokens);
        if all.len() == hidden.len() {
            return all;
        }
    }
    let (mentioned, relevance) = ((claims.mentioned)(), (claims.relevance)());
    let rank = |at: usize| {
        let (skill, Relevance { score, is_other_stack }) = (&skills[at], relevance[at]);
        let firsts = [verdicts[at] == Verdict::OwnOverflow, mentioned.contains(&at), (claims.is_used_or_new)(skill)];
        (firsts.map(|has_claim| !has_claim), is_other_stack, (-score * 1e6) as i64, &skill.name, at)
    };
    let mut ranked: Vec<_> = hidden.into_iter().map(rank).collect();
    // Only the first few hundred of a large library have a chance, so the rest need no sorting.
    let with_a_chance = (max_tokens / MIN_NAME_TOKENS).saturating_add(MAX_MISSES);
    if ranked.len() > with_a_chance {
        ranked.select_nth_unstable(with_a_chance);
        ranked.truncate(with_a_chance);
    }
    ranked.sort_unstable();
    fill(skills, &ranked.into_iter().map(|(.., at)| at).collect::<Vec<_>>(), opening, max_tokens)
}

/// Takes the skills in order. One that does not fit leaves room for a shorter one soon after it.
fn fill(skills: &[Skill], order: &[usize], opening: Opening, max_tokens: usize) -> Vec<usize> {
    let (mut named, mut folders, mut left, mut misses) = (Vec::new(), FxHashSet::default(), max_tokens, 0);
    for &at in order {
        let (cost, folder) = added_cost(&skills[at], opening, &folders);
        if cost <= left {
            left -= cost;
            folders.extend(folder);
            named.push(at);
        } else if misses < MAX_MISSES {
            misses += 1;
        } else {
            break;
        }
    }
    named
}

/// What one more name takes, and the folder whose line it brings along.
fn added_cost<'a>(skill: &'a Skill, opening: Opening, folders: &FxHashSet<&Path>) -> (usize, Option<&'a Path>) {
    // The estimate includes a comma, and the names stand apart by spaces alone.
    let cost_of = |name| tokens::estimate_name(name).saturating_sub(1).max(MIN_NAME_TOKENS);
    if !opening.needs_path(skill) {
        return (cost_of(skill.call_name()), None);
    }
    let (name, (folder, unusual)) = (cost_of(&skill.name), skill.place());
    let own_path = unusual.map_or(0, |path| tokens::estimate_name(&path.to_string_lossy()) + 1);
    let line = (!folders.contains(folder)).then(|| FOLDER_LINE_TOKENS + tokens::estimate(&folder.to_string_lossy()));
    (name + own_path + line.unwrap_or(0), Some(folder))
}
