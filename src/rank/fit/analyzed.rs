//! The skills as terms, and how rare each term is among them.

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term};
use super::technologies::TABLE;
use crate::skills::Skill;
use crate::text::clip;

/// The Agent Skills limits. Longer text cannot buy a better rank.
const NAME_CHARS: usize = 64;
const DESCRIPTION_CHARS: usize = 1024;
/// How many names must share a prefix for it to be a pack's.
const PACK_SIZE: usize = 4;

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
        // `go-to-market` is not about Go: an everyday word needs the description's word for it, if it has any say.
        let name_text = clip(&skill.name, NAME_CHARS);
        let (bold, wary) = (analyzer.name(&name_text), analyzer.prose(&name_text));
        let is_confirmed = |term: &Term| match *term {
            // The word beside its own language, as in `golang-gin`, is no accident.
            Term::Technology(id) if TABLE.languages(id).any(|it| wary.contains(&Term::Technology(it))) => true,
            Term::Technology(id) if !wary.contains(term) => description.iter().any(|other| {
                other == term || other.technology().is_some_and(|other| TABLE.all[other].implies.contains(&id))
            }),
            _ => true,
        };
        let is_plain = bold.iter().filter_map(|term| term.word()).all(|word| analyzer.role(word).broad);
        let name = if is_plain || bold.iter().all(is_confirmed) { bold } else { wary };
        Self { skill, name, description }
    }
}

/// Descriptions often end with what the skill is not for.
fn without_exclusions(description: &str) -> &str {
    let lower = description.to_ascii_lowercase();
    let starts = ["do not use", "don't use", "not for ", "do not trigger", "does not apply"];
    let first = starts.iter().filter_map(|start| lower.find(start)).filter(|&at| at > 0).min();
    &description[..first.unwrap_or(description.len())]
}

/// A word that starts many names, but that their descriptions seldom use, names the pack and not a subject.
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
    let is_pack = |(names, descriptions): (usize, usize)| names >= PACK_SIZE && descriptions * 3 < names;
    for entry in entries.iter_mut().filter(|entry| prefix(entry).is_some_and(|prefix| is_pack(counts[&prefix]))) {
        entry.name.remove(0);
    }
}

pub struct AnalyzedSkills<'a> {
    /// By name, so that nothing depends on the order of discovery.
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
