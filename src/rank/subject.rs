//! Which technologies a skill is for.

use super::fit::analyzed::AnalyzedSkill;
use super::fit::analyzer::Analyzer;
use super::fit::technologies::{TABLE, TechnologyId};
use super::stack::StackUsage;
use crate::skills::Skill;

pub struct Subject {
    pub named: Vec<TechnologyId>,
}

impl Subject {
    pub fn read(skill: &Skill, analyzer: &mut Analyzer) -> Self {
        let name = AnalyzedSkill::read(skill, analyzer).name;
        Self { named: name.into_iter().filter_map(|term| term.technology()).collect() }
    }

    pub fn is_other_stack(&self, usage: &StackUsage) -> bool {
        self.named.iter().any(|&id| TABLE.languages(id).next().is_some() && usage.weight(id) < 0.2)
    }
}
