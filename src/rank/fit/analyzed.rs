//! The skills as terms, and how rare each term is among them.

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term};
use super::technologies::TABLE;
use super::weights;
use crate::skills::Skill;
use crate::text::clip;

/// The Agent Skills limits. Longer text cannot buy a better rank.
const NAME_CHARS: usize = 64;
const DESCRIPTION_CHARS: usize = 1024;

pub struct AnalyzedSkill<'a> {
    pub skill: &'a Skill,
    pub name: Vec<Term>,
    /// Each term once, in order of first use.
    pub description: Vec<Term>,
}

impl<'a> AnalyzedSkill<'a> {
    pub fn read(skill: &'a Skill, analyzer: &mut Analyzer) -> Self {
        let mut description = Vec::new();
        for term in analyzer.prose(without_exclusions(&clip(&skill.description, DESCRIPTION_CHARS))) {
            if !description.contains(&term) {
                description.push(term);
            }
        }
        // An ambiguous word, such as `go` in `go-to-market`, is a technology only if the description confirms it.
        let name_text = clip(&skill.name, NAME_CHARS);
        let (generous, strict) = (analyzer.name(&name_text), analyzer.prose(&name_text));
        let is_confirmed = |term: &Term| match *term {
            // Its own language beside it confirms it too, as in `golang-gin`.
            Term::Technology(id) if TABLE.languages(id).any(|it| strict.contains(&Term::Technology(it))) => true,
            Term::Technology(id) if !strict.contains(term) => description.iter().any(|other| {
                other == term || other.technology().is_some_and(|other| TABLE.all[other].implies.contains(&id))
            }),
            _ => true,
        };
        let is_plain = generous.iter().filter_map(|term| term.word()).all(|word| analyzer.role(word).broad);
        let name = if is_plain || generous.iter().all(is_confirmed) { generous } else { strict };
        Self { skill, name, description }
    }
}

/// The description up to where it says what the skill is not for.
fn without_exclusions(description: &str) -> &str {
    let lower = description.to_ascii_lowercase();
    let starts = ["do not use", "don't use", "not for ", "do not trigger", "does not apply"];
    let first = starts.iter().filter_map(|start| lower.find(start)).filter(|&at| at > 0).min();
    &description[..first.unwrap_or(description.len())]
}

/// Drops a word that starts many names but that their descriptions seldom use, since it names a pack, not a subject.
fn drop_pack_prefixes(entries: &mut [AnalyzedSkill], analyzer: &Analyzer) {
    let prefix = |entry: &AnalyzedSkill| match entry.name[..] {
        [Term::Word(word), _, ..] if !analyzer.role(word).is_common() => Some(Term::Word(word)),
        _ => None,
    };
    let mut counts = FxHashMap::<Term, (usize, usize)>::default();
    for (entry, prefix) in entries.iter().filter_map(|entry| Some((entry, prefix(entry)?))) {
        let (names, descriptions) = counts.entry(prefix).or_default();
        *names += 1;
        *descriptions += usize::from(entry.description.contains(&prefix));
    }
    let is_pack = |(names, descriptions): (usize, usize)| {
        names >= weights::PACK_SIZE && (descriptions as f32) < names as f32 * weights::PACK_PREFIX_SHARE
    };
    for entry in entries.iter_mut().filter(|entry| prefix(entry).is_some_and(|prefix| is_pack(counts[&prefix]))) {
        entry.name.remove(0);
    }
}

pub struct AnalyzedSkills<'a> {
    /// Sorted by name, so that nothing depends on the order of discovery.
    pub entries: Vec<AnalyzedSkill<'a>>,
    uses: FxHashMap<Term, u32>,
}

impl<'a> AnalyzedSkills<'a> {
    pub fn read(skills: &[&'a Skill], analyzer: &mut Analyzer) -> Self {
        let mut skills = skills.to_vec();
        skills.sort_unstable_by_key(|skill| (&skill.name, &skill.description));
        let mut entries: Vec<AnalyzedSkill> =
            skills.into_iter().map(|skill| AnalyzedSkill::read(skill, analyzer)).collect();
        drop_pack_prefixes(&mut entries, analyzer);
        let mut uses = FxHashMap::default();
        entries.iter().flat_map(|entry| &entry.description).for_each(|&term| *uses.entry(term).or_default() += 1);
        Self { entries, uses }
    }

    /// From 0, for a term in every description, to 1, for one in a single description.
    pub fn rarity(&self, term: Term) -> f32 {
        let uses = self.uses.get(&term).copied().unwrap_or(1) as f32;
        1.0 - uses.ln() / (self.entries.len() as f32 + 1.0).ln()
    }
}
