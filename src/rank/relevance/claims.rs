//! What one skill offers a project, before it is compared with the others.

use super::topics::Topics;
use crate::rank::fit::analyzer::{Analyzer, Term};
use crate::rank::fit::technologies::{Kind, TABLE, TechnologyId, is_abstract};
use crate::rank::stack::{Stack, StackUsage, is_tied_to_stack};
use crate::rank::subject::{Kinship, SkillSubject};
use crate::skills::Skill;
use crate::tokens::estimate_name;

/// The value of a skill for a central technology, beside the demand for topics.
const OWN: f32 = 1.4;
/// The value of a skill for an unused library that suits the project's language, and its framework or field.
const COMPANION: f32 = 0.2;
const CLOSE_COMPANION: f32 = 0.45;
/// The value of a skill whose description mentions one of the project's products early.
const MENTION: f32 = 0.45;
const MENTION_HALF_LIFE: f32 = 12.0;
/// What a word in the name leaves of a skill for the stack: one that many names have, and any other.
const COMMON_WORD: f32 = 0.95;
const SPECIALITY: f32 = 0.8;
const UNUSED_DOMAIN: f32 = 0.6;

/// The score of a skill that fills no niche: a general one about software, any other, one for an unused product.
const SOFTWARE_FLOOR: f32 = 0.1;
const GENERAL_FLOOR: f32 = 0.05;
const UNUSED_FLOOR: f32 = 0.02;

/// A name of this many tokens is worth its value. A longer one takes the place of others, and is worth less.
const USUAL_TOKENS: f32 = 5.0;
const COST_POWER: f32 = 0.6;

/// Something that several skills may compete to serve.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Niche {
    /// A position among the topics.
    Topic(usize),
    /// One of the project's products. Its skills mostly cover different sides of it.
    Product(TechnologyId),
    /// The project's packages that the table of technologies lacks.
    Package,
    /// What goes with one of the project's technologies.
    Around(TechnologyId),
}

impl Niche {
    /// What a skill is worth when `turn` better ones fill the niche already.
    pub fn worth_of_turn(self, turn: usize) -> f32 {
        let turns_to_half = match self {
            Self::Topic(_) => 0.7,
            Self::Product(_) | Self::Package => 20.0,
            Self::Around(_) => 6.0,
        };
        turns_to_half / (turns_to_half + turn as f32)
    }
}

/// How well a skill would fill a niche if it had no rival.
pub struct Claim {
    pub niche: Niche,
    pub value: f32,
}

pub struct Appraisal {
    pub claims: Vec<Claim>,
    /// The least that the skill scores.
    pub floor: f32,
    pub is_other_stack: bool,
}

/// Reads skills one at a time, for one project.
pub struct Appraiser<'a> {
    stack: &'a Stack,
    usage: &'a StackUsage,
    analyzer: Analyzer,
    topics: Topics,
}

impl<'a> Appraiser<'a> {
    pub fn new(stack: &'a Stack, usage: &'a StackUsage) -> Self {
        let mut analyzer = Analyzer::default();
        Self { stack, usage, topics: Topics::new(usage, &mut analyzer), analyzer }
    }

    pub fn appraise(&mut self, skill: &Skill) -> Appraisal {
        let subject = SkillSubject::read(&skill.name, &skill.description, &mut self.analyzer);
        let kinship = subject.kinship(self.usage);
        let is_for_package = self.stack.has_package_of(skill);
        let is_other_stack = matches!(kinship, Kinship::Foreign(_)) && !is_for_package;
        let mut claims = self.stack_claims(&subject, kinship);
        if is_for_package {
            claims.push(Claim { niche: Niche::Package, value: OWN * self.breadth(&subject) });
        }
        // A skill for testing in one language must not take the turn of the skill for testing in general.
        if !matches!(kinship, Kinship::Own(id) | Kinship::Foreign(id) if is_tied_to_stack(id)) {
            let served = self.topics.served(&subject, self.usage, &self.analyzer);
            claims.extend(served.into_iter().map(|(topic, value)| Claim { niche: Niche::Topic(topic), value }));
        }
        let thrift = (USUAL_TOKENS / estimate_name(&skill.name) as f32).powf(COST_POWER);
        claims.iter_mut().for_each(|claim| claim.value *= thrift);
        Appraisal { claims, floor: self.floor(&subject, kinship) * thrift, is_other_stack }
    }

    /// The niches among the project's technologies that a skill could fill.
    fn stack_claims(&self, subject: &SkillSubject, kinship: Kinship) -> Vec<Claim> {
        let breadth = self.breadth(subject);
        let claim = |niche, id, value: f32| Claim { niche, value: value * self.usage.weight(id).sqrt() * breadth };
        match kinship {
            Kinship::Own(id) => vec![claim(Niche::Product(id), id, OWN)],
            Kinship::Foreign(_) => Vec::new(),
            Kinship::Unused(id) => {
                let bases = TABLE.all[id].implies.iter().copied().chain(subject.named());
                let is_close = |base: TechnologyId| matches!(TABLE.all[base].kind, Kind::Field | Kind::Framework);
                let value = |base| if is_close(base) { CLOSE_COMPANION } else { COMPANION };
                let is_suited = |&base: &TechnologyId| self.usage.uses(base) && TABLE.all[base].kind != Kind::Domain;
                bases.filter(is_suited).map(|base| claim(Niche::Around(base), base, value(base))).collect()
            }
            Kinship::General => {
                let places = subject.name.iter().map(|term| (0, term)).chain(subject.description.iter().enumerate());
                let mut claims: Vec<Claim> = Vec::new();
                for (place, id) in places.filter_map(|(place, term)| Some((place, term.technology()?))) {
                    let is_telling = TABLE.all[id].kind != Kind::Domain || place == 0;
                    if self.usage.uses(id) && is_telling && claims.iter().all(|it| it.niche != Niche::Around(id)) {
                        let prominence = MENTION_HALF_LIFE / (MENTION_HALF_LIFE + place as f32);
                        claims.push(claim(Niche::Around(id), id, MENTION * prominence));
                    }
                }
                claims
            }
        }
    }

    /// How much of its technology a skill covers, by the other words of its name.
    fn breadth(&self, subject: &SkillSubject) -> f32 {
        let left = |term: &Term| match *term {
            Term::Technology(id) if is_abstract(id) && !self.usage.uses(id) => UNUSED_DOMAIN,
            Term::Technology(_) => 1.0,
            Term::Word(word) if self.analyzer.role(word).is_common() => COMMON_WORD,
            Term::Word(_) => SPECIALITY,
        };
        subject.name.iter().map(left).product()
    }

    fn floor(&self, subject: &SkillSubject, kinship: Kinship) -> f32 {
        let is_software = |term: &Term| term.word().is_some_and(|word| self.analyzer.role(word).software);
        self.breadth(subject)
            * match kinship {
                Kinship::Foreign(_) => 0.0,
                Kinship::Unused(_) => UNUSED_FLOOR,
                _ if subject.description.iter().any(is_software) => SOFTWARE_FLOOR,
                _ => GENERAL_FLOOR,
            }
    }
}
