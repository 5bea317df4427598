//! Reads text as a sequence of technologies and other words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::technologies::{Job, TABLE, TechnologyId};
use super::weights;
use crate::rank::terms;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Technology(TechnologyId),
    Word(Word),
}

/// A stem, numbered by one [`Analyzer`].
pub type Word = usize;

/// What a word in a skill's name says about the skill. `data/skill-words.toml` explains each.
#[derive(Debug, Clone, Copy, Default)]
pub struct Role {
    pub broad: bool,
    /// Broad, but less surely.
    pub vague: bool,
    pub aspect: bool,
    pub occasion: bool,
    pub packaging: bool,
    pub software: bool,
    pub workflow: bool,
    pub activity: Option<usize>,
    pub job: Option<Job>,
}

impl Role {
    /// Whether the word is used in the names of skills for all sorts of technologies.
    pub fn is_common(self) -> bool {
        self.broad || self.aspect || self.occasion || self.activity.is_some()
    }
}

#[derive(Deserialize)]
pub struct SkillWords {
    broad: String,
    vague: String,
    aspects: String,
    occasions: String,
    packaging: String,
    software: String,
    workflow: String,
    jobs: BTreeMap<Job, String>,
    pub activities: Vec<Activity>,
}

#[derive(Deserialize)]
pub struct Activity {
    pub reason: String,
    words: String,
}

pub static SKILL_WORDS: LazyLock<SkillWords> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/skill-words.toml")).expect("valid compiled-in data"));

static ROLES: LazyLock<FxHashMap<String, Role>> = LazyLock::new(|| {
    let mut roles = FxHashMap::<String, Role>::default();
    let mut mark = |words: &str, set: &dyn Fn(&mut Role)| {
        words.split_whitespace().for_each(|word| set(roles.entry(terms::stem(word).into_owned()).or_default()));
    };
    mark(&SKILL_WORDS.broad, &|role| role.broad = true);
    mark(&SKILL_WORDS.vague, &|role| (role.broad, role.vague) = (true, true));
    mark(&SKILL_WORDS.aspects, &|role| role.aspect = true);
    mark(&SKILL_WORDS.occasions, &|role| role.occasion = true);
    mark(&SKILL_WORDS.packaging, &|role| role.packaging = true);
    mark(&SKILL_WORDS.software, &|role| role.software = true);
    mark(&SKILL_WORDS.workflow, &|role| role.workflow = true);
    for (&job, words) in &SKILL_WORDS.jobs {
        mark(words, &|role| role.job = Some(job));
    }
    for (index, activity) in SKILL_WORDS.activities.iter().enumerate() {
        mark(&activity.words, &|role| role.activity = Some(index));
    }
    roles
});

/// Stems and numbers each distinct word once.
#[derive(Default)]
pub struct Analyzer {
    /// `None` for stop words and numbers.
    forms: FxHashMap<String, Option<Word>>,
    stems: FxHashMap<String, Word>,
    roles: Vec<Role>,
}

impl Analyzer {
    /// The terms of prose, where an everyday word such as `go` is a technology only if it is capitalised.
    pub fn prose(&mut self, text: &str) -> Vec<Term> {
        self.read(text, |capitalised| has_word(text, capitalised))
    }

    /// The terms of a name. It has no capitals to go by, so every spelling of a technology counts.
    pub fn name(&mut self, text: &str) -> Vec<Term> {
        self.read(text, |_| true)
    }

    pub fn role(&self, word: Word) -> Role {
        self.roles[word]
    }

    /// Whether the word is among the commonest in English. This is slow, since it is seldom asked.
    pub fn is_everyday(&self, word: Word) -> bool {
        let stem = self.stems.iter().find(|&(_, &other)| other == word);
        stem.and_then(|(stem, _)| terms::frequency_rank(stem)).is_some_and(|rank| rank <= weights::EVERYDAY_WORDS)
    }

    fn read(&mut self, text: &str, is_name: impl Fn(&str) -> bool) -> Vec<Term> {
        let mut joined = String::with_capacity(text.len() + 1);
        terms::for_each_word(text, |word| joined.extend([word, " "]));
        let mut found = Vec::new();
        let mut rest = joined.as_str();
        while let Some(word_length) = memchr::memchr(b' ', rest.as_bytes()) {
            let spelled =
                TABLE.leading(rest).filter(|(spelling, _)| spelling.capitalised.as_deref().is_none_or(&is_name));
            found.extend(spelled.map(|(spelling, _)| Term::Technology(spelling.id)));
            // A part stays a word too, which makes a skill named after it narrower than its technology.
            if spelled.is_none_or(|(spelling, _)| spelling.is_part) {
                found.extend(self.word(&rest[..word_length]).map(Term::Word));
            }
            rest = &rest[spelled.map_or(word_length, |(_, length)| length) + 1..];
        }
        found
    }

    fn word(&mut self, form: &str) -> Option<Word> {
        if let Some(&known) = self.forms.get(form) {
            return known;
        }
        let is_number = form.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
        let word = (!is_number && !terms::is_stop_word(form)).then(|| {
            *self.stems.entry(terms::stem(form).into_owned()).or_insert_with_key(|stem| {
                self.roles.push(ROLES.get(stem).copied().unwrap_or_default());
                self.roles.len() - 1
            })
        });
        self.forms.insert(form.to_owned(), word);
        word
    }
}

/// Whether `word` stands alone in `text`, in exactly this case.
fn has_word(text: &str, word: &str) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '#' | '&');
    text.match_indices(word)
        .any(|(start, _)| !text[..start].ends_with(continues) && !text[start + word.len()..].starts_with(continues))
}

impl Term {
    pub fn technology(self) -> Option<TechnologyId> {
        if let Self::Technology(id) = self { Some(id) } else { None }
    }

    pub fn word(self) -> Option<Word> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn technologies(text: &str) -> Vec<&'static str> {
        let ids = Analyzer::default().prose(text).into_iter().filter_map(Term::technology);
        ids.map(|id| TABLE.all[id].name.as_str()).collect()
    }

    #[test]
    fn everyday_words_are_technologies_only_when_capitalised() {
        assert_eq!(technologies("A swift way to go: Go, C++ and postgres"), ["Go", "Go", "C++", "PostgreSQL"]);
        assert_eq!(technologies("A swift way to go, in Google's R&D"), [""; 0]);
    }
}
