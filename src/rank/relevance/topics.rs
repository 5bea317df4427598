//! What people ask an agent for in any project, from `data/topics.toml`, and how well a skill serves each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::rank::fit::analyzer::{Analyzer, Term};
use crate::rank::fit::technologies::TABLE;
use crate::rank::stack::StackUsage;
use crate::rank::subject::SkillSubject;

/// The demand for the topics of each section.
const DAILY: f32 = 1.5;
const OFTEN: f32 = 0.9;
const SOMETIMES: f32 = 0.55;
const SELDOM: f32 = 0.33;
/// What is left of the demand in a project that has nothing which the topic goes with.
const OUT_OF_PLACE: f32 = 0.25;

/// What a topic counts for when the description opens with it but the name leaves it out.
const UNNAMED: f32 = 0.7;
/// How many terms are a description's opening.
const OPENING_TERMS: usize = 8;
/// What a topic counts for when the description has none of its words.
const UNCONFIRMED: f32 = 0.15;
/// Each such word that it has leaves this much of the gap to a full match.
const GAP_LEFT: f32 = 0.65;

/// What another word in the name leaves of a match: one that many names have, a label that the description never
/// takes up, a speciality, and a product that the project does not use.
const COMMON_WORD: f32 = 0.88;
const LABEL: f32 = 0.75;
const SPECIALITY: f32 = 0.55;
const UNUSED_PRODUCT: f32 = 0.25;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicsFile {
    groups: BTreeMap<String, Vec<String>>,
    daily: BTreeMap<String, TopicRow>,
    often: BTreeMap<String, TopicRow>,
    sometimes: BTreeMap<String, TopicRow>,
    seldom: BTreeMap<String, TopicRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicRow {
    names: String,
    context: String,
    #[serde(default)]
    with: Vec<String>,
}

static FILE: LazyLock<TopicsFile> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/topics.toml")).expect("valid compiled-in data"));

impl TopicsFile {
    fn rows(&self) -> impl Iterator<Item = (&TopicRow, f32)> {
        [(&self.daily, DAILY), (&self.often, OFTEN), (&self.sometimes, SOMETIMES), (&self.seldom, SELDOM)]
            .into_iter()
            .flat_map(|(section, demand)| section.values().map(move |row| (row, demand)))
    }

    /// The names of the technologies that a topic goes with.
    fn companions<'a>(&'a self, row: &'a TopicRow) -> impl Iterator<Item = &'a String> {
        row.with.iter().flat_map(|name| self.groups.get(name).map_or(std::slice::from_ref(name), Vec::as_slice))
    }
}

struct Topic {
    names: Vec<Vec<Term>>,
    /// The terms of the names and of the context.
    vocabulary: Vec<Term>,
    demand: f32,
}

/// The topics in one analyzer's terms, with their demand in one project.
pub struct Topics {
    all: Vec<Topic>,
    /// Positions in `all`, by the first term of each name.
    by_first_term: FxHashMap<Term, Vec<usize>>,
}

impl Topics {
    pub fn new(usage: &StackUsage, analyzer: &mut Analyzer) -> Self {
        let used: Vec<&String> =
            (0..TABLE.all.len()).filter(|&id| usage.uses(id)).map(|id| &TABLE.all[id].name).collect();
        let mut topics = Self { all: Vec::new(), by_first_term: FxHashMap::default() };
        for (row, demand) in FILE.rows() {
            let names: Vec<Vec<Term>> = row.names.split(',').map(|name| analyzer.name(name)).collect();
            for first in names.iter().filter_map(|name| name.first()) {
                topics.by_first_term.entry(*first).or_default().push(topics.all.len());
            }
            let vocabulary = [names.concat(), analyzer.prose(&row.context)].concat();
            let is_in_place = row.with.is_empty() || FILE.companions(row).any(|name| used.contains(&name));
            topics.all.push(Topic { names, vocabulary, demand: demand * if is_in_place { 1.0 } else { OUT_OF_PLACE } });
        }
        topics
    }

    /// The topics that a skill serves, by position, each with its demand times how well the skill serves it.
    pub fn served(&self, subject: &SkillSubject, usage: &StackUsage, analyzer: &Analyzer) -> Vec<(usize, f32)> {
        let opening = &subject.description[..subject.description.len().min(OPENING_TERMS)];
        let found = subject.name.iter().chain(opening).filter_map(|term| self.by_first_term.get(term));
        let mut positions: Vec<usize> = found.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        let value = |position: usize| {
            let topic = &self.all[position];
            let is_named_in = |terms: &[Term]| topic.names.iter().any(|name| name.iter().all(|it| terms.contains(it)));
            let directness = if is_named_in(&subject.name) { 1.0 } else { is_named_in(opening).then_some(UNNAMED)? };
            let fit = directness * topic.confirmation(subject) * topic.breadth(subject, usage, analyzer);
            Some((position, topic.demand * fit))
        };
        positions.into_iter().filter_map(value).collect()
    }
}

impl Topic {
    /// How surely the description is about this topic: `contract-review` is no code review.
    fn confirmation(&self, subject: &SkillSubject) -> f32 {
        let shared = subject.description.iter().filter(|term| self.vocabulary.contains(term)).count();
        1.0 - (1.0 - UNCONFIRMED) * GAP_LEFT.powi(shared as i32)
    }

    /// How much of the topic the rest of the name leaves.
    fn breadth(&self, subject: &SkillSubject, usage: &StackUsage, analyzer: &Analyzer) -> f32 {
        let left = |term: &Term| match *term {
            _ if self.vocabulary.contains(term) => 1.0,
            Term::Technology(id) if usage.uses(id) => COMMON_WORD,
            Term::Technology(id) if TABLE.all[id].kind.is_abstract() => SPECIALITY,
            Term::Technology(_) => UNUSED_PRODUCT,
            Term::Word(word) if analyzer.role(word).is_common() || analyzer.role(word).workflow => COMMON_WORD,
            Term::Word(_) if subject.description.contains(term) => SPECIALITY,
            Term::Word(_) => LABEL,
        };
        subject.name.iter().map(left).product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topics_go_with_known_technologies() {
        for name in FILE.rows().flat_map(|(row, _)| FILE.companions(row)) {
            assert!(TABLE.all.iter().any(|technology| technology.name == *name), "{name}");
        }
    }

    #[test]
    fn no_name_of_a_topic_is_only_stop_words() {
        let mut analyzer = Analyzer::default();
        for name in FILE.rows().flat_map(|(row, _)| row.names.split(',')) {
            assert_ne!(analyzer.name(name), [], "{name}");
        }
    }
}
