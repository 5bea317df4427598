//! What is remembered of a project, so that a later start need not walk it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::fit::analyzed::AnalyzedSkill;
use super::fit::analyzer::Analyzer;
use super::fit::packages::name_parts;
use super::fit::profile::Profile;
use super::fit::technologies::{Kind, TABLE, TechnologyId};
use super::terms::{frequency_rank, stem, words};
use crate::project::Summary;
use crate::skills::Skill;

/// From this weight on, a project uses a technology. A language that only its README mentions stays below.
const USED: f32 = 0.2;
/// Languages that are written in any project, whatever its own.
const UNIVERSAL_LANGUAGES: [&str; 6] = ["CSS", "HTML", "LaTeX", "PowerShell", "SQL", "Shell"];
/// Work that is done with a Python script in any project.
const SCRIPTED: [&str; 2] = ["data analysis", "data visualization"];
/// A platform that builds on one of these is a kind of device, which code is written for.
const DEVICES: [&str; 3] = ["Apple", "embedded", "mobile"];
/// A large repository's packages are cut to this many, those of the shallowest manifests first.
const MAX_PACKAGES: usize = 150;
const MAX_PACKAGE_BYTES: usize = 24;

/// The technologies that a project uses. The default stands for no project, where no skill is for another stack.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stack {
    /// How central each technology is, in percent, by its name.
    technologies: BTreeMap<String, u8>,
    /// The products among its dependencies that the table of technologies lacks.
    packages: BTreeSet<String>,
}

impl Stack {
    pub fn of_project(summary: &Summary) -> Self {
        let profile = Profile::new(summary, &mut Analyzer::default());
        let manifests = summary.manifests.iter().filter(|manifest| !manifest.is_example);
        let names = manifests.flat_map(|manifest| manifest.dependencies.iter().chain(&manifest.tools));
        let mut packages = BTreeSet::new();
        for product in names.filter_map(|name| product_of(name)) {
            if packages.len() < MAX_PACKAGES {
                packages.insert(product);
            }
        }
        Self { packages, ..Self::of_weights((0..TABLE.all.len()).map(|id| profile.weight(id))) }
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
        let technologies = used.map(|(technology, percent)| (technology.name.clone(), percent)).collect();
        Self { technologies, packages: BTreeSet::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.technologies.is_empty()
    }

    /// Whether a skill's name starts with one of the project's packages.
    pub(super) fn has_package_of(&self, skill: &Skill) -> bool {
        skill.name.split(['-', '_']).next().is_some_and(|first| self.packages.contains(first))
    }

    pub(super) fn usage(&self) -> StackUsage {
        let percent = |name: &String| self.technologies.get(name).map_or(0, |&percent| percent.min(100));
        let weights: Vec<f32> = TABLE.all.iter().map(|it| f32::from(percent(&it.name)) / 100.0).collect();
        let has_foundation = weights.iter().enumerate().any(|(id, &weight)| weight >= USED && is_foundation(id));
        StackUsage { weights, has_foundation }
    }
}

/// The word that names the product in `@acme/core`, `acme-client` or `host/acme/acme-go/v2`, unless it is an everyday
/// word or a known technology.
fn product_of(package: &str) -> Option<String> {
    let mut parts = name_parts(package);
    let part = if package.starts_with('@') { parts.next() } else { parts.last() }?;
    let word = words(part).into_iter().next()?;
    let is_known = frequency_rank(&stem(&word)).is_some() || TABLE.leading(&word).is_some();
    (!is_known && (3..=MAX_PACKAGE_BYTES).contains(&word.len())).then_some(word)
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
        let lacks_a_base = || with_bases(id).any(|base| is_foundation(base) && !self.uses(base));
        self.has_foundation && !self.uses(id) && is_tied_to_stack(id) && lacks_a_base()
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
        let is_device = |&base: &TechnologyId| DEVICES.contains(&TABLE.all[base].name.as_str());
        let judge = |id: TechnologyId| {
            let technology = &TABLE.all[id];
            match technology.kind {
                Kind::Language => !UNIVERSAL_LANGUAGES.contains(&technology.name.as_str()),
                Kind::Framework => !technology.implies.is_empty(),
                Kind::Platform => {
                    technology.implies.iter().any(is_device) || languages().any(|it| it.implies.contains(&id))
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
    let builds_on = |name: &str| TABLE.all[id].implies.iter().any(|&base| TABLE.all[base].name == name);
    let is_for_scripts =
        TABLE.all[id].kind == Kind::Library && builds_on("Python") && SCRIPTED.into_iter().any(builds_on);
    !is_for_scripts && with_bases(id).any(is_foundation)
}

fn with_bases(id: TechnologyId) -> impl Iterator<Item = TechnologyId> {
    TABLE.all[id].implies.iter().copied().chain([id])
}

#[cfg(test)]
impl Stack {
    /// The stack of a project in one language with these dependencies.
    pub(super) fn example(language: &str, dependencies: &[&str]) -> Self {
        Self::of_project(&tests::project(language, dependencies))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::Manifest;
    use crate::project::summary::Language;

    pub fn project(language: &str, dependencies: &[&str]) -> Summary {
        let dependencies = dependencies.iter().map(|&name| name.to_owned()).collect();
        Summary {
            languages: vec![Language { name: language.into(), files: 40, share: 1.0 }],
            manifests: vec![Manifest { path: "manifest".into(), dependencies, ..Manifest::default() }],
            ..Summary::default()
        }
    }

    #[test]
    fn a_stack_survives_json_and_holds_no_prose() {
        let readme = "Quillfeather tracks the moonbeam merger.".to_owned();
        let stack = Stack::of_project(&Summary { readme, ..project("Python", &["django", "zorblax-client"]) });
        let json = serde_json::to_string(&stack).unwrap();
        assert!(json.contains(r#""Python":100"#) && json.contains(r#""packages":["zorblax"]"#), "{json}");
        assert!(!json.to_lowercase().contains("quillfeather") && !json.contains("moonbeam"), "{json}");
        assert_eq!(serde_json::from_str::<Stack>(&json).unwrap(), stack);
    }

    #[test]
    fn thousands_of_packages_leave_it_small() {
        let names: Vec<String> = (0..5000).map(|number| format!("zorblax{number}")).collect();
        let stack = Stack::example("Python", &names.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(serde_json::to_string(&stack).unwrap().len() < 4096);
    }

    #[test]
    fn unknown_names_and_fields_are_ignored() {
        let read = |json| serde_json::from_str::<Stack>(json).unwrap().usage().weights;
        let later = r#"{"technologies": {"Rust": 255, "Zorblax": 90}, "more": 1}"#;
        assert_eq!(read(later), read(r#"{"technologies": {"Rust": 100}}"#));
    }

    #[test]
    fn chosen_skills_show_their_technologies_and_what_those_build_on() {
        let django = Skill::described("django-views", "Views in Django.");
        let review = Skill::described("code-review", "Review a diff in Go or Java.");
        let has = |name| Stack::of_skills(&[&django, &review]).technologies.contains_key(name);
        assert_eq!(["Django", "Python", "Go"].map(has), [true, true, false]);
        assert_eq!(Stack::of_skills(&[&review]), Stack::default());
    }
}
