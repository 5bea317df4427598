//! Which technologies a skill is for, and how they stand to a project's.

use super::fit::analyzed::AnalyzedSkill;
use super::fit::analyzer::{Analyzer, Term};
use super::fit::technologies::{Kind, TABLE, TechnologyId, is_abstract};
use super::stack::{StackUsage, is_foundation, is_tied_to_stack};
use crate::skills::Skill;

/// This much of a description is read. The rest lists occasions for using the skill.
const DESCRIPTION_BYTES: usize = 256;
/// A description says what its skill is for within this many terms.
const OPENING_TERMS: usize = 12;
/// A skill that mentions this many unrelated languages gives them as examples.
const POLYGLOT: usize = 3;

/// A skill's name and description, as terms.
pub struct SkillSubject {
    /// Without the name of a publisher.
    pub name: Vec<Term>,
    /// Each term once, in order of first use.
    pub description: Vec<Term>,
}

/// How a skill stands to a project.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kinship {
    /// It is for this technology, which the project uses.
    Own(TechnologyId),
    /// It is for no product in particular.
    General,
    /// It is for this product, which the project could take up but does not use.
    Unused(TechnologyId),
    /// It is for this technology, which needs a language or a framework that the project lacks.
    Foreign(TechnologyId),
}

impl SkillSubject {
    pub fn read(name: &str, description: &str, analyzer: &mut Analyzer) -> Self {
        let skill = Skill::described(name, &description[..description.floor_char_boundary(DESCRIPTION_BYTES)]);
        let AnalyzedSkill { mut name, description, .. } = AnalyzedSkill::read(&skill, analyzer);
        if starts_with_publisher(&name, &description) {
            name.remove(0);
        }
        Self { name, description }
    }

    /// The products in the name. Domains and fields are not products.
    pub fn named(&self) -> impl Iterator<Item = TechnologyId> + Clone {
        products(&self.name)
    }

    pub fn kinship(&self, usage: &StackUsage) -> Kinship {
        self.kinship_by_name(usage).unwrap_or_else(|| self.kinship_by_description(usage))
    }

    /// A skill needs every product in its name.
    fn kinship_by_name(&self, usage: &StackUsage) -> Option<Kinship> {
        if let Some(foreign) = self.named().find(|&id| usage.is_foreign(id)) {
            // `django-htmx` tells a Django project how to take up htmx.
            let is_host = |id: TechnologyId| TABLE.all[id].kind == Kind::Framework && usage.uses(id);
            let is_addition = self.named().next().is_some_and(is_host);
            return Some(if is_addition { Kinship::Unused(foreign) } else { Kinship::Foreign(foreign) });
        }
        let least_used = self.named().min_by(|&a, &b| usage.weight(a).total_cmp(&usage.weight(b)))?;
        let says_its_language = self.named().any(is_tied_to_stack);
        Some(match self.kinship_by_description(usage) {
            // `grpc-services` may be for Go alone.
            Kinship::Foreign(id) if !says_its_language && !usage.uses(least_used) => Kinship::Foreign(id),
            _ if usage.uses(least_used) => Kinship::Own(least_used),
            _ => Kinship::Unused(least_used),
        })
    }

    /// A description often lists alternatives, so a skill needs only one of the products in it.
    fn kinship_by_description(&self, usage: &StackUsage) -> Kinship {
        let opening = products(&self.description[..self.description.len().min(OPENING_TERMS)]);
        let tied = products(&self.description).filter(|&id| is_tied_to_stack(id));
        let mut languages: Vec<_> = tied.clone().filter_map(|id| TABLE.languages(id).min()).collect();
        languages.sort_unstable();
        languages.dedup();
        match opening.clone().find(|&id| is_tied_to_stack(id)) {
            _ if languages.len() >= POLYGLOT => Kinship::General,
            Some(first) if usage.uses(first) => Kinship::Own(first),
            Some(first) if usage.is_foreign(first) && !tied.clone().any(|id| usage.uses(id)) => Kinship::Foreign(first),
            _ if products(&self.description).any(|id| usage.uses(id)) => Kinship::General,
            _ => opening.clone().next().map_or(Kinship::General, Kinship::Unused),
        }
    }
}

fn products(terms: &[Term]) -> impl Iterator<Item = TechnologyId> + Clone {
    terms.iter().filter_map(|term| term.technology()).filter(|&id| !is_abstract(id))
}

/// `acme-vue-tips`, whose description opens with Vue and has Acme later or never, needs no Acme.
fn starts_with_publisher(name: &[Term], description: &[Term]) -> bool {
    let [Term::Technology(publisher), rest @ ..] = name else { return false };
    let is_subject = |first: TechnologyId| first != *publisher && rest.contains(&Term::Technology(first));
    let is_mentioned = description.contains(&name[0]);
    matches!(TABLE.all[*publisher].kind, Kind::Service | Kind::Platform)
        && !is_foundation(*publisher)
        && products(description).next().is_some_and(|first| !is_mentioned || is_subject(first))
}
