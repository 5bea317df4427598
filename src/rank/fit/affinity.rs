//! How well one skill serves each of a project's technologies.

use super::library::{Entry, Library};
use super::profile::Profile;
use super::reading::{Reader, Term, Word};
use super::technologies::{Id, Kind, TABLE};

// What a word in the name leaves of a skill's reach.
const ASPECT: f32 = 0.68;
const OCCASION: f32 = 0.3;
/// A word that the description never takes up is a label, such as the publisher's name.
const LABEL: f32 = 0.6;
const SPECIALITY: f32 = 0.3;
const ABSENT_TECHNOLOGY: f32 = 0.08;
const ABSENT_DOMAIN: f32 = 0.3;
const OTHER_LANGUAGE: f32 = 0.3;

/// The most that a description gives for a technology that the name leaves out.
const MENTION: f32 = 0.8;
/// Mentions count half as much after this many terms.
const MENTION_HALF_LIFE: f32 = 15.0;

pub struct Offer {
    pub topic: Id,
    /// 1 for a skill about the whole topic and nothing else.
    pub affinity: f32,
    pub is_named: bool,
}

pub struct Judge<'j> {
    pub profile: &'j Profile,
    pub library: &'j Library<'j>,
    pub reader: &'j Reader,
}

impl Judge<'_> {
    pub fn offers(&self, entry: &Entry) -> Vec<Offer> {
        let mut named: Vec<Id> = entry.name.iter().filter_map(|term| term.technology()).collect();
        named.retain(|&id| !is_publisher(entry, id));
        let mut words: Vec<Word> = entry.name.iter().filter_map(|term| term.word()).collect();
        let mut reach: f32 = named.iter().map(|&id| self.technology_reach(id)).product();
        if let Some((id, spelled)) = self.unlisted_package(entry, &words) {
            named.push(id);
            words.retain(|word| !spelled.contains(&Term::Word(*word)));
        }
        reach *= words.iter().map(|&word| self.word_reach(entry, word)).product::<f32>();
        reach *= self.agreement(entry);

        // `python-celery` is a skill for Celery, which the project has less of than Python.
        let present = named.iter().copied().filter(|&id| self.profile.weight(id) > 0.0);
        let subject = present.min_by(|&a, &b| {
            is_domain(a).cmp(&is_domain(b)).then(self.profile.weight(a).total_cmp(&self.profile.weight(b)))
        });
        let mut offers = Vec::new();
        for &topic in named.iter().filter(|&&id| self.profile.weight(id) > 0.0) {
            let narrowed = named.iter().any(|&other| other != topic && !builds_on(topic, other));
            let share = match (Some(topic) == subject, narrowed) {
                (_, false) => 1.0,
                (true, true) => 0.85,
                (false, true) => 0.6,
            };
            offers.push(Offer { topic, affinity: reach * share, is_named: true });
        }
        let is_open = subject.is_none_or(is_domain);
        for (topic, prominence) in mentions(entry).filter(|(id, _)| !named.contains(id)) {
            if self.profile.weight(topic) > 0.0 {
                let share = if is_open && !is_domain(topic) { MENTION } else { MENTION * 0.6 };
                offers.push(Offer { topic, affinity: reach * share * prominence, is_named: false });
            }
        }
        offers
    }

    /// How much of the skill's vocabulary the project shares, rare words counting most. From 0 to 1.
    pub fn overlap(&self, entry: &Entry) -> f32 {
        let share = |terms: &[Term], padding: f32| {
            let (mut shared, mut all) = (0.0, padding);
            for &term in terms {
                let worth = self.library.rarity(term).powi(2);
                all += worth;
                shared += worth
                    * match term {
                        Term::Technology(id) => self.profile.presence(id),
                        Term::Word(word) => self.profile.features(word),
                    };
            }
            shared / all
        };
        (share(&entry.name, 0.3) + share(&entry.description, 1.0)) / 2.0
    }

    fn technology_reach(&self, id: Id) -> f32 {
        let floor = if is_domain(id) { ABSENT_DOMAIN } else { ABSENT_TECHNOLOGY };
        floor + (1.0 - floor) * self.profile.presence(id)
    }

    fn word_reach(&self, entry: &Entry, word: Word) -> f32 {
        let role = self.reader.role(word);
        if role.broad {
            0.98
        } else if role.occasion {
            OCCASION
        } else if role.aspect {
            ASPECT
        } else if entry.description.contains(&Term::Word(word)) {
            SPECIALITY + (ASPECT - SPECIALITY) * self.profile.features(word)
        } else {
            LABEL
        }
    }

    /// A package outside the table that the name's telling words spell, and those words.
    fn unlisted_package(&self, entry: &Entry, words: &[Word]) -> Option<(Id, Vec<Term>)> {
        let is_telling = |&&word: &&Word| {
            let role = self.reader.role(word);
            !(role.broad || role.aspect || role.occasion || role.activity.is_some())
        };
        let telling: Vec<Term> = words.iter().filter(is_telling).map(|&word| Term::Word(word)).collect();
        let all: Vec<Term> = words.iter().map(|&word| Term::Word(word)).collect();
        let is_distinctive = telling.len() > 1 || telling.iter().any(|&term| self.library.rarity(term) >= 0.75);
        if !is_distinctive || !telling.iter().any(|term| entry.description.contains(term)) {
            return None;
        }
        let last = telling[telling.len() - 1..].to_vec();
        let is_last_distinctive = self.library.rarity(last[0]) >= 0.75;
        let spellings = [all, telling].into_iter().chain(is_last_distinctive.then_some(last));
        spellings.into_iter().find_map(|terms| Some((self.profile.unlisted(&terms)?, terms)))
    }

    /// Whether the technologies that the description dwells on are the project's.
    fn agreement(&self, entry: &Entry) -> f32 {
        let (mut present, mut all) = (0.5, 0.6);
        let mut best_language = None::<f32>;
        for (id, prominence) in mentions(entry) {
            let worth = prominence * if is_domain(id) { 0.5 } else { 1.0 };
            present += worth * self.profile.presence(id);
            all += worth;
            for language in TABLE.languages(id) {
                best_language = Some(best_language.unwrap_or(0.0).max(self.profile.presence(language)));
            }
        }
        let by_language = OTHER_LANGUAGE + (1.0 - OTHER_LANGUAGE) * best_language.unwrap_or(1.0);
        (0.45 + 0.55 * present / all) * by_language
    }
}

/// The description's technologies, each with a weight that falls with its distance from the start.
fn mentions(entry: &Entry) -> impl Iterator<Item = (Id, f32)> {
    let weight = |place: usize| MENTION_HALF_LIFE / (MENTION_HALF_LIFE + place as f32);
    entry.description.iter().enumerate().filter_map(move |(place, term)| Some((term.technology()?, weight(place))))
}

/// `acme-vue-tips`, described as "Vue tips from Acme", needs no Acme.
fn is_publisher(entry: &Entry, id: Id) -> bool {
    if entry.name.len() < 2 || entry.name[0] != Term::Technology(id) {
        return false;
    }
    let name = &TABLE.all[id].name;
    let description = &entry.skill.description;
    let is_credit = |(at, _): (usize, _)| description[..at].ends_with(" from ") || description[..at].ends_with(" by ");
    matches!(TABLE.all[id].kind, Kind::Service | Kind::Platform)
        && entry.name[1..].iter().any(|term| term.technology().is_some())
        && description.match_indices(name.as_str()).all(is_credit)
        && (description.contains(name.as_str()) || !entry.description.contains(&entry.name[0]))
}

pub fn is_domain(id: Id) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.kind == Kind::Domain)
}

pub fn builds_on(id: Id, base: Id) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.implies.contains(&base))
}
