//! `maxSkills` and `maxTokens`, applied at the time of choosing.

use super::section::{ListFormat, Section};
use crate::rank::terms::is_stop_word;
use crate::skills::Skill;
use crate::store::selection::Choice;
use crate::store::settings::Settings;
use crate::tokens;

const MAX_OVER_BUDGET: usize = 100;
/// The most that a section takes besides its entries.
const FRAME_TOKENS: usize = 70;

#[derive(Clone)]
pub struct Budget<'a> {
    pub max_skills: usize,
    /// For a skills section that lists only what is chosen.
    pub max_tokens: usize,
    /// The skills that were chosen earlier, and stay.
    pub taken: Vec<&'a Skill>,
    format: &'a dyn ListFormat,
}

/// The result of one choice.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chosen {
    pub skills: Vec<Choice>,
    pub over_budget: Vec<Choice>,
}

impl<'a> Budget<'a> {
    pub fn new(settings: &Settings, format: &'a dyn ListFormat) -> Self {
        Self { max_skills: settings.max_skills, max_tokens: settings.max_tokens, taken: Vec::new(), format }
    }

    pub fn places_left(&self) -> usize {
        self.max_skills.saturating_sub(self.taken.len())
    }

    /// Loading the tokenizer would double the time of a local selection, so it decides only the doubtful cases.
    pub fn admits(&self, skill: &Skill) -> bool {
        let skills = [&self.taken[..], &[skill]].concat();
        let at_most = || skills.iter().map(|skill| self.format.cost(skill) * 6 / 5 + odd_bytes(skill)).sum::<usize>();
        let fits_exactly = || tokens::fits(&self.format.render(&Section::of_listed(&skills)), self.max_tokens);
        self.places_left() > 0 && (FRAME_TOKENS + at_most() <= self.max_tokens || fits_exactly())
    }

    /// Takes the wanted skills in order. One that does not fit leaves room for a smaller one after it.
    pub fn spend(mut self, wanted: impl IntoIterator<Item = (&'a Skill, String)>) -> Chosen {
        let mut chosen = Chosen::default();
        for (skill, why) in wanted {
            if self.admits(skill) {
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

/// The bytes of a skill's text that do not look like English. Each may be a token, which an estimate would miss.
fn odd_bytes(skill: &Skill) -> usize {
    let description = skill.description.to_lowercase();
    let words: Vec<&str> = description.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let stop_words = words.iter().filter(|word| word.len() > 1 && is_stop_word(word)).count();
    let foreign = if stop_words * 10 < words.len() { description.len() } else { 0 };
    let text = format!("{} {description} {}", skill.name, skill.location());
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    foreign + runs.filter(|run| is_odd(run)).map(<[u8]>::len).sum::<usize>()
}

/// `run` is all letters, or has none.
fn is_odd(run: &[u8]) -> bool {
    if !run[0].is_ascii_alphabetic() {
        return run.len() > 2 || !run.is_ascii();
    }
    let is_consonant = |letter: &u8| !b"aeiouy".contains(&letter.to_ascii_lowercase());
    run.len() > 16 || run.windows(4).any(|letters| letters.iter().all(is_consonant))
}
