//! Decides which words of a project's prose a model may see. A word is sent only if it is known to be harmless.
//!
//! Before that, `prose.rs` has taken markup, badges, addresses and code from the README and AGENTS.md, and `sentences.rs`
//! has found the sentences that speak of a login.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::ascii_regex::ascii_regex;
use super::paths::split_path;
use super::sentences::{self, ProseWord, Sentence, is_other_script};
use super::summary::Summary;

/// How many words of a text may go as prose.
const OPENING_WORDS: usize = 100;
/// The most words that the name of a technology has.
const WORDS_OF_A_NAME: usize = 3;

/// The stems of ordinary English words, and some whole compounds.
static ENGLISH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let files = [include_str!("../../data/english-stems.txt"), include_str!("../../data/english-compounds.txt")];
    let lines = files.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_ascii_whitespace).collect()
});

/// The words, beside ordinary English, that the caller knows to be harmless.
#[derive(Clone)]
pub struct Vocabulary {
    is_technology: fn(&str) -> bool,
    /// These are in lower case.
    words: FxHashSet<String>,
}

impl Vocabulary {
    /// `is_technology` says whether a whole phrase names a technology or a field. Each word of `names` may be sent.
    pub fn new<'a>(is_technology: fn(&str) -> bool, names: impl IntoIterator<Item = &'a str>) -> Self {
        let words = names.into_iter().flat_map(|name| name.split(['-', '_', ':', ' ']));
        let words = words.filter(|word| word.contains(char::is_alphabetic)).map(str::to_lowercase);
        Self { is_technology, words: words.collect() }
    }

    pub(super) fn with_dependencies_of(&self, summary: &Summary) -> Self {
        let packages = summary.manifests.iter().flat_map(|it| it.dependencies.iter().chain(&it.tools));
        let mut vocabulary = self.clone();
        vocabulary.words.extend(packages.map(|package| split_path(package).1.to_lowercase()));
        vocabulary
    }

    /// Whether a part of a package's name is a technology. Packages have no capitals to tell a name from a word.
    pub(super) fn knows_package(&self, part: &str) -> bool {
        let mut letters = part.chars();
        (self.is_technology)(
            &letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>(),
        )
    }

    /// The sentences at the start of `prose`, each with only what may be sent of it.
    pub(super) fn opening(&self, prose: &str) -> Vec<String> {
        let sentences = sentences::split(prose);
        let mut sent = Vec::new();
        let mut room = OPENING_WORDS;
        let mut follows_label = false;
        for (index, sentence) in sentences.iter().enumerate().take(OPENING_WORDS) {
            let next_points_here = sentences.get(index + 1).is_some_and(|it| it.points_back() && it.speaks_of_login());
            // The password itself may stand anywhere below: in the next line, a list or a table.
            let is_last = next_points_here || sentence.speaks_of_login();
            let is_value = sentence.is_table_row() || (follows_label && sentence.is_short());
            let words = &sentence.words[..sentence.words.len().min(room)];
            let as_prose = (!is_last && !is_value).then(|| self.allowed(words, sentence.value_start())).flatten();
            sent.push(as_prose.unwrap_or_else(|| self.technologies_of(sentence).join(", ")));
            room -= words.len();
            follows_label = sentence.ends_with_colon();
            if is_last || room == 0 {
                break;
            }
        }
        sent.retain(|sentence| !sentence.is_empty());
        sent
    }

    /// The technologies and fields that `texts` name, as they spell them. The most often named comes first.
    pub(super) fn technologies<'a>(&self, texts: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut counts: Vec<(String, usize)> = Vec::new();
        for name in texts.flat_map(|text| sentences::split(text)).flat_map(|it| self.technologies_of(&it)) {
            match counts.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        counts.sort_by_key(|(_, count)| Reverse(*count));
        counts.into_iter().map(|(name, _)| name).collect()
    }

    /// `None` if most words are unknown, as in another language, whose word for a password may be unknown too.
    fn allowed(&self, words: &[ProseWord], value_start: usize) -> Option<String> {
        let (mut text, mut kept) = (String::new(), 0);
        for (index, word) in words.iter().enumerate() {
            let is_value = word.is_literal || index >= value_start;
            if self.is_name(word.text) || (!is_value && self.is_ordinary(word.text)) {
                text.extend([if word.follows_space { " " } else { "" }, word.text, word.punctuation]);
                kept += 1;
            }
        }
        (kept * 2 > words.len().min(value_start)).then(|| text.trim_matches([' ', ',', ':', ';']).to_owned())
    }

    fn is_ordinary(&self, word: &str) -> bool {
        let lower = word.to_lowercase().replace('’', "'");
        let has_usual_case = !word.chars().skip(1).any(char::is_uppercase) || !word.contains(char::is_lowercase);
        let is_english =
            || ENGLISH.contains(lower.as_str()) || ENGLISH.contains(&*Stemmer::create(Algorithm::English).stem(&lower));
        word.chars().all(is_other_script) || self.words.contains(&lower) || (has_usual_case && is_english())
    }

    /// Whether `word` is a technology, or several with slashes between them.
    fn is_name(&self, word: &str) -> bool {
        // The caller may pass over symbols, which here could be part of a password or a path.
        let shape = ascii_regex!(r"\A(?:\w+|\.NET|\.net|[Cc]\+\+|[CFcf]#)(?:[ ./-](?:\w+|\.NET|C\+\+|[CF]#))*\z");
        let is_known = (self.is_technology)(word) || (word.contains('/') && word.split('/').all(self.is_technology));
        is_known && shape.is_match(word)
    }

    fn technologies_of(&self, sentence: &Sentence) -> Vec<String> {
        let words: Vec<&str> = sentence.words.iter().map(|word| word.text).collect();
        let mut found = Vec::new();
        let mut start = 0;
        while start < words.len() {
            let phrases = (start + 1..=words.len().min(start + WORDS_OF_A_NAME)).rev();
            let mut phrases = phrases.map(|end| (end, words[start..end].join(" ")));
            // The capital that begins a sentence does not make a name of "Next" or "Go".
            let begins_sentence = start == 0 && !sentence.is_short();
            let is_name = |it: &str| if begins_sentence { self.is_name(&it.to_lowercase()) } else { self.is_name(it) };
            let name = phrases.find(|(_, phrase)| is_name(phrase));
            start = name.as_ref().map_or(start + 1, |(end, _)| *end);
            found.extend(name.map(|(_, phrase)| phrase));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Byte-pair encoding numbers its tokens from the most frequent down, and a name is far more frequent with its capital.
    #[test]
    fn english_stems_are_those_of_the_tokenizers_lower_case_words() {
        let tokenizer = tiktoken_rs::cl100k_base_singleton();
        let word = |token| Some((tokenizer.decode(&[token]).ok()?.strip_prefix(' ')?.to_owned(), token));
        let ranks: BTreeMap<String, u32> = (0..100_000).filter_map(word).collect();
        let is_ordinary = |word: &str, rank: u32| {
            let capitalised = || ranks.get(&(word[..1].to_uppercase() + &word[1..]));
            (word.len() > 1 || word == "a")
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
                && capitalised().is_none_or(|capitalised| rank < 2 * capitalised)
        };
        let stemmer = Stemmer::create(Algorithm::English);
        let words = ranks.iter().filter(|(word, rank)| is_ordinary(word, **rank));
        let stems: BTreeSet<String> = words.map(|(word, _)| stemmer.stem(word).into_owned()).collect();
        let lines: Vec<String> = Vec::from_iter(stems).chunks(14).map(|line| line.join(" ")).collect();
        let listed = include_str!("../../data/english-stems.txt").lines().filter(|line| !line.starts_with('#'));
        assert!(listed.eq(&lines), "data/english-stems.txt should hold:\n{}", lines.join("\n"));
    }
}
