//! `maxSkills` and `maxTokens`, applied at the time of choosing.

use crate::skills::Skill;
use crate::store::{Choice, Settings};
use crate::{section, tokens};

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

    pub fn admits(&self, skill: &Skill) -> bool {
        if self.places_left() == 0 {
            return false;
        }
        let section = section::render(&[&self.taken[..], &[skill]].concat());
        // Loading the tokenizer would double the time of a local selection, so it decides only the close cases.
        let is_clearly_under =
            section.is_ascii() && tokens::estimate(&section) * 5 <= self.max_tokens.saturating_mul(4);
        is_clearly_under || tokens::fits(&section, self.max_tokens)
    }

    /// Takes the wanted skills in order. One that does not fit leaves room for a smaller one after it.
    pub fn spend(mut self, wanted: impl IntoIterator<Item = (&'a Skill, String)>) -> Chosen {
        const MAX_OVER_BUDGET: usize = 100;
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
