//! What a model is given, and what the rules need to know of an agent's way of writing it.

use super::names::Opening;
use crate::skills::Skill;

/// The skills section of a prompt, before it is written.
#[derive(Debug, Clone, Default)]
pub struct Section<'a> {
    /// The skills that get their name, description and path.
    pub listed: Vec<&'a Skill>,
    /// The skills that get only their name.
    pub named: Vec<&'a Skill>,
    /// How many skills only a search finds.
    pub searchable: usize,
}

impl<'a> Section<'a> {
    pub(crate) fn of_listed(listed: &[&'a Skill]) -> Self {
        Self { listed: listed.to_vec(), ..Self::default() }
    }

    pub(crate) fn hidden(&self) -> usize {
        self.named.len() + self.searchable
    }
}

/// An agent's way of writing the skills section.
pub trait ListFormat: Sync {
    fn render(&self, section: &Section) -> String;

    /// About how many tokens listing the skill adds to every request.
    fn cost(&self, skill: &Skill) -> usize;

    fn opening(&self) -> Opening;
}
