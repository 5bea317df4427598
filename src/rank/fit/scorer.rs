//! How well one skill serves each of a project's technologies.

use super::analyzed::{AnalyzedSkill, AnalyzedSkills};
use super::analyzer::{Analyzer, Term, Word};
use super::profile::Profile;
use super::technologies::{Kind, TABLE, TechnologyId, builds_on, is_abstract};

// What a word in the name leaves of a skill's reach.
const BROAD: f32 = 0.99;
const VAGUE: f32 = 0.88;
const ASPECT: f32 = 0.68;
const OCCASION: f32 = 0.3;
/// "Upgrade…" says so too, but less surely, since broad skills also open with "Create…".
const OPENS_WITH_OCCASION: f32 = 0.85;
/// A word that the description never takes up is a label, such as the publisher's name.
const LABEL: f32 = 0.6;
const SPECIALITY: f32 = 0.3;
const ABSENT_TECHNOLOGY: f32 = 0.08;
const ABSENT_ABSTRACTION: f32 = 0.3;
const OTHER_LANGUAGE: f32 = 0.3;

/// The rarity from which one word can be taken for a product's name.
const DISTINCTIVE: f32 = 0.7;

/// The most that a description gives for a technology that the name leaves out.
const MENTION: f32 = 0.8;
/// Mentions count half as much after this many terms.
const MENTION_HALF_LIFE: f32 = 15.0;

pub struct TopicScore {
    pub topic: TechnologyId,
    /// 1 for a skill about the whole topic and nothing else.
    pub affinity: f32,
    pub is_named: bool,
}

pub struct Scorer<'j> {
    pub profile: &'j Profile,
    pub library: &'j AnalyzedSkills<'j>,
    pub analyzer: &'j Analyzer,
}

impl Scorer<'_> {
    pub fn topic_scores(&self, entry: &AnalyzedSkill) -> Vec<TopicScore> {
        let mut named: Vec<TechnologyId> = entry.name.iter().filter_map(|term| term.technology()).collect();
        named.retain(|&id| !is_publisher(entry, id));
        let mut words: Vec<Word> = entry.name.iter().filter_map(|term| term.word()).collect();
        // `acme-widgets` is a skill for the whole of the package `acme/widgets`.
        words.retain(|&word| !named.iter().any(|&id| self.profile.is_owner(word, id)));
        let mut reach: f32 = named.iter().map(|&id| self.technology_reach(id)).product();
        if let Some((id, spelled)) = self.unlisted_package(entry).filter(|_| !words.is_empty()) {
            named.push(id);
            words.retain(|word| !spelled.contains(&Term::Word(*word)));
        }
        reach *= words.iter().map(|&word| self.word_reach(entry, word)).product::<f32>();
        reach *= self.agreement(entry, &named);
        if entry.description.first().and_then(|term| term.word()).is_some_and(|word| self.analyzer.role(word).occasion)
        {
            reach *= OPENS_WITH_OCCASION;
        }

        let mut topic_scores = self.named_scores(&named, reach);
        for (topic, prominence) in mentions(entry).filter(|(id, _)| !named.contains(id)) {
            if self.profile.weight(topic) > 0.0 {
                // `node-servers` can stand for Koa, if it mentions Koa; `koa-guide` cannot stand for Node.js.
                let is_open = !is_abstract(topic) && named.iter().all(|&id| is_abstract(id) || builds_on(topic, id));
                let share = if is_open { MENTION } else { MENTION / 2.0 };
                topic_scores.push(TopicScore { topic, affinity: reach * share * prominence, is_named: false });
            }
        }
        topic_scores
    }

    /// `python-celery` is a skill for Celery, and only a little for Python.
    fn named_scores(&self, named: &[TechnologyId], reach: f32) -> Vec<TopicScore> {
        let present = named.iter().copied().filter(|&id| self.profile.weight(id) > 0.0);
        let is_base = |id: TechnologyId| is_abstract(id) || named.iter().any(|&other| builds_on(other, id));
        let subject = present.clone().min_by(|&a, &b| {
            is_base(a).cmp(&is_base(b)).then(self.profile.weight(a).total_cmp(&self.profile.weight(b)))
        });
        let share = |topic: TechnologyId| match named.iter().filter(|&&other| other != topic).collect::<Vec<_>>()[..] {
            [] => 1.0,
            _ if Some(topic) != subject => 0.45,
            ref others if others.iter().all(|&&other| builds_on(topic, other)) => 0.92,
            _ => 0.85,
        };
        present.map(|topic| TopicScore { topic, affinity: reach * share(topic), is_named: true }).collect()
    }

    /// How much of the skill's vocabulary the project shares, rare words counting most. From 0 to 1.
    pub fn overlap(&self, entry: &AnalyzedSkill) -> f32 {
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
        let by_name: f32 =
            entry.name.iter().filter_map(|term| term.technology()).map(|id| self.technology_reach(id)).product();
        (share(&entry.name, 0.5) + share(&entry.description, 1.0)) / 2.0 * by_name.powf(0.25)
    }

    fn technology_reach(&self, id: TechnologyId) -> f32 {
        let floor = if is_abstract(id) { ABSENT_ABSTRACTION } else { ABSENT_TECHNOLOGY };
        floor + (1.0 - floor) * self.profile.presence(id)
    }

    fn word_reach(&self, entry: &AnalyzedSkill, word: Word) -> f32 {
        let role = self.analyzer.role(word);
        if role.vague {
            VAGUE
        } else if role.broad {
            BROAD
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

    /// A package outside the table that the name spells, and the terms that spell it.
    fn unlisted_package(&self, entry: &AnalyzedSkill) -> Option<(TechnologyId, Vec<Term>)> {
        let is_common = |term: &Term| term.word().is_some_and(|word| self.analyzer.role(word).is_common());
        let only = |keep: &dyn Fn(&Term) -> bool| entry.name.iter().copied().filter(keep).collect::<Vec<_>>();
        let telling = only(&|term| term.word().is_some() && !is_common(term));
        let last = *telling.last()?;
        let spellings = [
            entry.name.clone(),
            only(&|term| !is_common(term)),
            only(&|term| term.word().is_some()),
            telling,
            vec![last],
        ];
        spellings.into_iter().find_map(|terms| {
            let id = self.profile.unlisted(&terms)?;
            // Many packages are named with one everyday word, such as `image`.
            let is_distinctive = terms.len() > 1 || self.library.rarity(terms[0]) >= DISTINCTIVE;
            let is_subject = terms.len() == entry.name.len() || entry.description.contains(&last);
            (is_distinctive && is_subject).then_some((id, terms))
        })
    }

    /// Whether the technologies that the description dwells on are the project's.
    fn agreement(&self, entry: &AnalyzedSkill, named: &[TechnologyId]) -> f32 {
        let (mut present, mut all) = (0.5, 0.6);
        let mut best_language = None::<f32>;
        for (id, prominence) in mentions(entry) {
            let worth = prominence * if is_abstract(id) { 0.5 } else { 1.0 };
            present += worth * self.profile.presence(id);
            all += worth;
            for language in TABLE.languages(id) {
                best_language = Some(best_language.unwrap_or(0.0).max(self.profile.presence(language)));
            }
        }
        let by_language = OTHER_LANGUAGE + (1.0 - OTHER_LANGUAGE) * best_language.unwrap_or(1.0);
        // A skill that names or opens with one of the project's products lists its relatives without requiring them.
        let mut opening = mentions(entry).map(|(id, _)| id).filter(|&id| !is_abstract(id)).take(3);
        let is_anchored =
            named.iter().any(|&id| !is_abstract(id)) || opening.any(|id| self.profile.presence(id) == 1.0);
        let floor = if is_anchored { 0.75 } else { 0.3 };
        (floor + (1.0 - floor) * present / all) * by_language
    }
}

/// The description's technologies, each with a weight that falls with its distance from the start.
fn mentions(entry: &AnalyzedSkill) -> impl Iterator<Item = (TechnologyId, f32)> {
    let weight = |place: usize| MENTION_HALF_LIFE / (MENTION_HALF_LIFE + place as f32);
    entry.description.iter().enumerate().filter_map(move |(place, term)| Some((term.technology()?, weight(place))))
}

/// `acme-vue-tips`, described as "Vue tips from Acme", needs no Acme.
fn is_publisher(entry: &AnalyzedSkill, id: TechnologyId) -> bool {
    let technology = &TABLE.all[id];
    let opens_with_subject = || {
        let first = entry.description.iter().find_map(|term| term.technology());
        first.is_some_and(|first| {
            !is_abstract(first) && first != id && !builds_on(first, id) && entry.name.contains(&Term::Technology(first))
        })
    };
    let is_only_credited = || {
        let description = entry.skill.description.to_lowercase();
        let is_credit =
            |(at, _): (usize, _)| description[..at].ends_with(" from ") || description[..at].ends_with(" by ");
        description.match_indices(&technology.name.to_lowercase()).all(is_credit)
    };
    entry.name[0] == Term::Technology(id)
        && matches!(technology.kind, Kind::Service | Kind::Platform)
        && opens_with_subject()
        && is_only_credited()
}
