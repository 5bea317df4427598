//! How well one skill serves each of a project's technologies.

use super::analyzed::{AnalyzedSkill, AnalyzedSkills};
use super::analyzer::{Analyzer, Term, Word};
use super::profile::Profile;
use super::technologies::{Kind, TABLE, TechnologyId, builds_on, is_abstract, is_language, job_of};
use super::weights;

/// How well a skill serves one technology.
pub struct TopicScore {
    pub topic: TechnologyId,
    /// 1 for a skill about the whole topic and nothing else.
    pub affinity: f32,
    /// Whether the skill's name shows the topic, and not only its description.
    pub is_named: bool,
}

/// Compares skills with one project.
pub struct Scorer<'j> {
    pub profile: &'j Profile,
    pub library: &'j AnalyzedSkills<'j>,
    pub analyzer: &'j Analyzer,
}

impl Scorer<'_> {
    /// The skill's affinity for each of the project's technologies that it may serve.
    pub fn topic_scores(&self, entry: &AnalyzedSkill) -> Vec<TopicScore> {
        let mut named: Vec<TechnologyId> = entry.name.iter().filter_map(|term| term.technology()).collect();
        named.retain(|&id| !is_publisher(entry, id));
        let mut words: Vec<Word> = entry.name.iter().filter_map(|term| term.word()).collect();
        // The reach is the share of a technology that the skill covers. Each term of the name narrows it.
        let mut reach: f32 = named.iter().map(|&id| self.technology_reach(id)).product();
        if let Some((id, spelled)) = self.unlisted_package(entry) {
            named.push(id);
            words.retain(|word| !spelled.contains(&Term::Word(*word)));
        }
        reach *= self.words_reach(entry, &words);
        reach *= self.agreement(entry, &named);
        if entry.description.first().is_some_and(|&term| self.is_occasion(term)) {
            reach *= weights::OPENS_WITH_OCCASION;
        }

        let mut topic_scores = self.named_scores(&named, reach);
        // `rust-async` is a skill for Tokio, in a project that has it, and only a little for Rust.
        for (word, job) in words.iter().filter_map(|&word| Some((word, self.analyzer.role(word).job?))) {
            let is_meant = |id: &TechnologyId| !named.is_empty() && named.iter().all(|&it| is_companion_of(*id, it));
            let affinity = (reach / self.word_reach(entry, word)).min(1.0) * weights::NAMED_BY_JOB;
            let languages = topic_scores.iter_mut().filter(|it| is_language(it.topic));
            languages.for_each(|it| it.affinity *= weights::NOT_THE_SUBJECT);
            let companions = self.profile.companions(job).filter(is_meant);
            topic_scores.extend(companions.map(|topic| TopicScore { topic, affinity, is_named: false }));
        }
        for (topic, prominence) in mentions(entry).filter(|(id, _)| !named.contains(id)) {
            if self.profile.weight(topic) > 0.0 {
                // `node-servers` can stand for Koa, if it mentions Koa; `koa-guide` cannot stand for Node.js.
                let is_open = !is_abstract(topic) && named.iter().all(|&id| is_abstract(id) || builds_on(topic, id));
                let share = if is_open { weights::MENTION } else { weights::PASSING_MENTION };
                topic_scores.push(TopicScore { topic, affinity: reach * share * prominence, is_named: false });
            }
        }
        topic_scores
    }

    /// Whether the skill's name, or the start of its description, says that it is for something done once.
    pub fn is_one_off(&self, entry: &AnalyzedSkill) -> bool {
        entry.name.iter().chain(entry.description.first()).any(|&term| self.is_occasion(term))
    }

    /// Whether one word is unusual enough to be taken for a package's name. Many are named `image` or the like.
    fn is_distinctive(&self, term: Term) -> bool {
        self.library.rarity(term) >= weights::DISTINCTIVE_WORD
            && !term.word().is_some_and(|word| self.analyzer.is_everyday(word))
    }

    fn is_occasion(&self, term: Term) -> bool {
        term.word().is_some_and(|word| self.analyzer.role(word).occasion)
    }

    /// The scores for the technologies in the name. `python-celery` is a skill for Celery, and only a little for Python.
    fn named_scores(&self, named: &[TechnologyId], reach: f32) -> Vec<TopicScore> {
        let present = named.iter().copied().filter(|&id| self.profile.weight(id) > 0.0);
        let is_base = |id: TechnologyId| is_abstract(id) || named.iter().any(|&other| builds_on(other, id));
        let subject = present.clone().min_by(|&a, &b| {
            is_base(a).cmp(&is_base(b)).then(self.profile.weight(a).total_cmp(&self.profile.weight(b)))
        });
        let share = |topic: TechnologyId| match named.iter().filter(|&&other| other != topic).collect::<Vec<_>>()[..] {
            [] => 1.0,
            _ if Some(topic) != subject => weights::NOT_THE_SUBJECT,
            ref others if others.iter().all(|&&other| builds_on(topic, other)) => weights::SUBJECT_WITH_BASE,
            _ => weights::SUBJECT_WITH_PEER,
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
        let shared =
            share(&entry.name, weights::NAME_PADDING) + share(&entry.description, weights::DESCRIPTION_PADDING);
        shared / 2.0 * by_name.powf(weights::ABSENT_OVERLAP_POWER)
    }

    fn technology_reach(&self, id: TechnologyId) -> f32 {
        let floor = if is_abstract(id) { weights::ABSENT_ABSTRACTION } else { weights::ABSENT_PRODUCT };
        floor + (1.0 - floor) * self.profile.presence(id)
    }

    /// What the words of a name leave of the skill's affinity.
    fn words_reach(&self, entry: &AnalyzedSkill, words: &[Word]) -> f32 {
        let is_aspect = |word: &&Word| self.analyzer.role(**word).aspect;
        let counted = words.iter().filter(|word| !is_aspect(word)).chain(words.iter().find(is_aspect));
        counted.map(|&word| self.word_reach(entry, word)).product()
    }

    fn word_reach(&self, entry: &AnalyzedSkill, word: Word) -> f32 {
        let role = self.analyzer.role(word);
        if role.vague {
            weights::VAGUE_WORD
        } else if role.broad {
            weights::BROAD_WORD
        } else if role.occasion {
            weights::OCCASION_WORD
        } else if role.aspect {
            weights::ASPECT_WORD
        } else if entry.description.contains(&Term::Word(word)) || entry.name.len() == 1 || role.job.is_some() {
            weights::SPECIALITY_WORD + (weights::ASPECT_WORD - weights::SPECIALITY_WORD) * self.profile.features(word)
        } else {
            weights::LABEL_WORD
        }
    }

    /// A package outside the table that the name spells, and the terms that spell it.
    fn unlisted_package(&self, entry: &AnalyzedSkill) -> Option<(TechnologyId, Vec<Term>)> {
        let is_common = |term: &Term| term.word().is_some_and(|word| self.analyzer.role(word).is_common());
        let is_specific = |term: &Term| term.word().is_some() && !is_common(term);
        // Most names have no word of any package, which is quick to see.
        let last =
            *entry.name.iter().rfind(|term| is_specific(term)).filter(|&&term| self.profile.is_in_unlisted(term))?;
        let only = |keep: &dyn Fn(&Term) -> bool| entry.name.iter().copied().filter(keep).collect::<Vec<_>>();
        let spellings = [
            entry.name.clone(),
            only(&|term| !is_common(term)),
            only(&|term| term.word().is_some()),
            only(&is_specific),
            vec![last],
        ];
        spellings.into_iter().find_map(|terms| {
            let id = self.profile.unlisted(&terms)?;
            let is_distinctive = terms.len() > 1 || self.is_distinctive(terms[0]);
            let is_subject = terms.len() == entry.name.len() || entry.description.contains(&last);
            (is_distinctive && is_subject).then_some((id, terms))
        })
    }

    /// How far the technologies that the description dwells on are the project's, from 0 to 1.
    fn agreement(&self, entry: &AnalyzedSkill, named: &[TechnologyId]) -> f32 {
        let (mut present, mut all) = (weights::PRIOR_AGREEMENT, weights::PRIOR_MENTIONS);
        let mut best_language = None::<f32>;
        for (id, prominence) in mentions(entry) {
            let worth = prominence * if is_abstract(id) { weights::ABSTRACT_MENTION } else { 1.0 };
            present += worth * self.profile.presence(id);
            all += worth;
            for language in TABLE.languages(id) {
                best_language = Some(best_language.unwrap_or(0.0).max(self.profile.presence(language)));
            }
        }
        let by_language = weights::OTHER_LANGUAGE + (1.0 - weights::OTHER_LANGUAGE) * best_language.unwrap_or(1.0);
        // In a skill that is clearly for one of the project's products, other products are only examples.
        let mut opening =
            mentions(entry).map(|(id, _)| id).filter(|&id| !is_abstract(id)).take(weights::OPENING_PRODUCTS);
        let is_anchored =
            named.iter().any(|&id| !is_abstract(id)) || opening.any(|id| self.profile.presence(id) == 1.0);
        let floor = if is_anchored { weights::ANCHORED_DISAGREEMENT } else { weights::DISAGREEMENT };
        (floor + (1.0 - floor) * present / all) * by_language
    }
}

/// Whether `companion` is used with `id`: it builds on `id`, or both build on the same product.
fn is_companion_of(companion: TechnologyId, id: TechnologyId) -> bool {
    let is_shared = |&base: &TechnologyId| !is_abstract(base) && (base == id || builds_on(id, base));
    job_of(id) != job_of(companion) && TABLE.all[companion].implies.iter().any(is_shared)
}

/// The description's technologies, each with a weight that falls with its distance from the start.
fn mentions(entry: &AnalyzedSkill) -> impl Iterator<Item = (TechnologyId, f32)> {
    let weight = |place: usize| weights::MENTION_HALF_LIFE / (weights::MENTION_HALF_LIFE + place as f32);
    entry.description.iter().enumerate().filter_map(move |(place, term)| Some((term.technology()?, weight(place))))
}

/// Whether `id` starts the name only as its publisher, as in `acme-vue-tips`, described as "Vue tips from Acme".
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
