//! What is remembered of a project, so that a later start need not walk it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fit::analyzed::AnalyzedSkill;
use super::fit::analyzer::Analyzer;
use super::fit::profile::Profile;
use super::fit::technologies::{TABLE, TechnologyId};
use crate::project::Summary;
use crate::skills::Skill;

/// The technologies that a project uses. The default stands for no project, where no skill is for another stack.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stack {
    /// How central each technology is, in percent, by its name.
    technologies: BTreeMap<String, u8>,
}

impl Stack {
    pub fn of_project(summary: &Summary) -> Self {
        let profile = Profile::new(summary, &mut Analyzer::default());
        Self::of_usage(&StackUsage { weights: (0..TABLE.all.len()).map(|id| profile.weight(id)).collect() })
    }

    /// A guess from the skills that were chosen for a project which has not been read.
    pub fn of_skills(skills: &[&Skill]) -> Self {
        let mut analyzer = Analyzer::default();
        let mut usage = Self::default().usage();
        for skill in skills {
            let name = AnalyzedSkill::read(skill, &mut analyzer).name;
            name.into_iter().filter_map(|term| term.technology()).for_each(|id| usage.include(id));
        }
        Self::of_usage(&usage)
    }

    fn of_usage(usage: &StackUsage) -> Self {
        let percents = usage.weights.iter().map(|weight| (weight * 100.0).round() as u8);
        let used = TABLE.all.iter().zip(percents).filter(|&(_, percent)| percent > 0);
        Self { technologies: used.map(|(technology, percent)| (technology.name.clone(), percent)).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.technologies.is_empty()
    }

    pub(super) fn usage(&self) -> StackUsage {
        let weight = |name: &String| self.technologies.get(name).map_or(0.0, |&percent| f32::from(percent) / 100.0);
        StackUsage { weights: TABLE.all.iter().map(|technology| weight(&technology.name)).collect() }
    }
}

/// A [`Stack`] in the form that skills are compared with.
pub struct StackUsage {
    /// From 0 to 1, by technology.
    weights: Vec<f32>,
}

impl StackUsage {
    pub fn weight(&self, id: TechnologyId) -> f32 {
        self.weights[id]
    }

    /// Counts a technology, and all that it builds on, as used.
    pub fn include(&mut self, id: TechnologyId) {
        TABLE.all[id].implies.iter().chain([&id]).for_each(|&id| self.weights[id] = 1.0);
    }
}
