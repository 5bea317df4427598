//! `maxSkills` and `maxTokens`, applied at the time of choosing.

use crate::rank::terms::is_stop_word;
use crate::skills::Skill;
use crate::store::{Choice, Settings};
use crate::{section, tokens};

/// At least what the section takes besides its entries.
const FRAME_TOKENS: usize = 70;

#[derive(Debug, Clone)]
pub struct Budget<'a> {
    pub max_skills: usize,
    /// For a skills section that lists only what is chosen.
    pub max_tokens: usize,
    /// Chosen earlier, and staying.
    pub taken: Vec<&'a Skill>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chosen {
    pub skills: Vec<Choice>,
    pub over_budget: Vec<Choice>,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &Settings) -> Self {
        Self { max_skills: settings.max_skills, max_tokens: settings.max_tokens, taken: Vec::new() }
    }

    pub fn places_left(&self) -> usize {
        self.max_skills.saturating_sub(self.taken.len())
    }

    /// Loading the tokenizer would double the time of a local selection, so it decides only the doubtful cases.
    pub fn admits(&self, skill: &Skill) -> bool {
        let at_most =
            || FRAME_TOKENS + self.taken.iter().chain([&skill]).map(|skill| generous_cost(skill)).sum::<usize>();
        self.places_left() > 0 && (at_most() <= self.max_tokens || self.admits_exactly(skill))
    }

    /// Takes the wanted skills in order. One that does not fit leaves room for a smaller one after it.
    pub fn spend(self, wanted: impl IntoIterator<Item = (&'a Skill, String)>) -> Chosen {
        self.spend_while(Self::admits, wanted)
    }

    /// For a model's answer: its request has loaded the tokenizer already.
    pub fn spend_exactly(self, wanted: impl IntoIterator<Item = (&'a Skill, String)>) -> Chosen {
        self.spend_while(Self::admits_exactly, wanted)
    }

    fn admits_exactly(&self, skill: &Skill) -> bool {
        self.places_left() > 0 && tokens::fits(&section::render(&[&self.taken[..], &[skill]].concat()), self.max_tokens)
    }

    fn spend_while(
        mut self,
        admits: fn(&Self, &Skill) -> bool,
        wanted: impl IntoIterator<Item = (&'a Skill, String)>,
    ) -> Chosen {
        const MAX_OVER_BUDGET: usize = 100;
        let mut chosen = Chosen::default();
        for (skill, why) in wanted {
            if admits(&self, skill) {
                self.taken.push(skill);
                chosen.skills.push(Choice::new(&skill.name, &why));
            } else if chosen.over_budget.len() < MAX_OVER_BUDGET {
                chosen.over_budget.push(Choice::new(&skill.name, &why));
            } else {
                break;
            }
        }
        chosen
    }
}

/// The estimate takes every word for a common one. Whatever does not look like English counts a token a byte.
fn generous_cost(skill: &Skill) -> usize {
    let (mut words, mut stop_words) = (0, 0);
    for word in skill.description.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        words += 1;
        stop_words += usize::from(word.len() > 1 && is_stop_word(word));
    }
    let foreign_bytes = if stop_words * 10 < words { skill.description.len() } else { 0 };
    let odd_bytes = |text: &String| -> usize {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        runs.filter(|run| is_odd(run)).map(<[u8]>::len).sum()
    };
    let parts = [&skill.name, &skill.description, &section::location(skill)];
    section::cost(skill) * 6 / 5 + foreign_bytes + parts.into_iter().map(odd_bytes).sum::<usize>()
}

/// `run` is all letters, or has none.
fn is_odd(run: &[u8]) -> bool {
    if !run[0].is_ascii_alphabetic() {
        return run.len() > 2 || !run.is_ascii();
    }
    let is_consonant = |letter: &u8| !b"aeiouy".contains(&letter.to_ascii_lowercase());
    run.len() > 16 || run.windows(4).any(|letters| letters.iter().all(is_consonant))
}
