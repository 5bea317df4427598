//! What is remembered of a project, so that a later start need not walk it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::fit::analyzed::AnalyzedSkill;
use super::fit::analyzer::Analyzer;
use super::fit::profile::Profile;
use super::fit::technologies::{Kind, TABLE, TechnologyId, is_abstract};
use crate::project::Summary;
use crate::skills::Skill;

/// From this weight on, a project uses a technology. A language that only its README mentions stays below.
const USED: f32 = 0.2;
/// Languages that are written in any project, whatever its own.
const UNIVERSAL_LANGUAGES: [&str; 6] = ["CSS", "HTML", "LaTeX", "PowerShell", "SQL", "Shell"];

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
        Self::of_weights((0..TABLE.all.len()).map(|id| profile.weight(id)))
    }

    /// A guess from the skills that were chosen for a project which has not been read.
    pub fn of_skills(skills: &[&Skill]) -> Self {
        let mut analyzer = Analyzer::default();
        let mut usage = Self::default().usage();
        for skill in skills {
            let name = AnalyzedSkill::read(skill, &mut analyzer).name;
            name.into_iter().filter_map(|term| term.technology()).for_each(|id| usage.include(id));
        }
        Self::of_weights(usage.weights.into_iter())
    }

    fn of_weights(weights: impl Iterator<Item = f32>) -> Self {
        let percents = weights.map(|weight| (weight * 100.0).round() as u8);
        let used = TABLE.all.iter().zip(percents).filter(|&(_, percent)| percent > 0);
        Self { technologies: used.map(|(technology, percent)| (technology.name.clone(), percent)).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.technologies.is_empty()
    }

    pub(super) fn usage(&self) -> StackUsage {
        let percent = |name: &String| self.technologies.get(name).map_or(0, |&percent| percent.min(100));
        let weights: Vec<f32> = TABLE.all.iter().map(|it| f32::from(percent(&it.name)) / 100.0).collect();
        let has_foundation = weights.iter().enumerate().any(|(id, &weight)| weight >= USED && is_foundation(id));
        StackUsage { weights, has_foundation }
    }
}

/// A [`Stack`] in the form that skills are compared with.
pub struct StackUsage {
    /// From 0 to 1, by technology.
    weights: Vec<f32>,
    /// A project with no language of its own, such as a folder of notes, may yet take up any.
    has_foundation: bool,
}

impl StackUsage {
    pub fn weight(&self, id: TechnologyId) -> f32 {
        self.weights[id]
    }

    pub fn uses(&self, id: TechnologyId) -> bool {
        self.weights[id] >= USED
    }

    /// Whether a technology is, or needs, a language or a framework that the project lacks.
    pub fn is_foreign(&self, id: TechnologyId) -> bool {
        self.has_foundation && !self.uses(id) && with_bases(id).any(|base| is_foundation(base) && !self.uses(base))
    }

    /// Counts a technology, and all that it builds on, as central.
    pub fn include(&mut self, id: TechnologyId) {
        with_bases(id).for_each(|id| self.weights[id] = 1.0);
    }
}

/// Whether a technology is one that code is written in or for: a language, a framework, or a runtime such as Android.
pub fn is_foundation(id: TechnologyId) -> bool {
    static FOUNDATIONS: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let languages = || TABLE.all.iter().filter(|technology| technology.kind == Kind::Language);
        let is_general = |&base: &TechnologyId| is_abstract(base) || TABLE.all[base].kind == Kind::Language;
        let judge = |id: TechnologyId| {
            let technology = &TABLE.all[id];
            match technology.kind {
                Kind::Language => !UNIVERSAL_LANGUAGES.contains(&technology.name.as_str()),
                Kind::Framework => !technology.implies.is_empty(),
                Kind::Platform => {
                    technology.implies.iter().any(is_general) || languages().any(|it| it.implies.contains(&id))
                }
                _ => false,
            }
        };
        (0..TABLE.all.len()).map(judge).collect()
    });
    FOUNDATIONS[id]
}

/// Whether a technology serves only some stacks, as pytest does and Docker does not.
pub fn is_tied_to_stack(id: TechnologyId) -> bool {
    with_bases(id).any(is_foundation)
}

fn with_bases(id: TechnologyId) -> impl Iterator<Item = TechnologyId> {
    TABLE.all[id].implies.iter().copied().chain([id])
}
