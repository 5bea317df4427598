//! Looks for a query's concepts in a skill's body, which is not indexed.

use rustc_hash::FxHashMap;

use super::query::WeightedQuery;
use crate::rank::terms::{for_each_word, stem};
use crate::skills::frontmatter;

const MAX_BODY_BYTES: usize = 8192;
/// BM25's `k1` and `b`.
const SATURATION: f32 = 2.0;
const LENGTH_PENALTY: f32 = 0.9;

/// What a search needs from its caller, by position in the skills that the index was built from.
pub trait SkillBodies: Sync {
    /// Whether the skill may be a result.
    fn allows(&self, position: usize) -> bool;
    /// The first 16 KB or so of the skill's file; empty if it cannot be read.
    fn body(&self, position: usize) -> String;
}

/// The query's one-word forms by their first bytes, so that only a likely word is stemmed.
pub struct BodyScanner<'a> {
    forms: FxHashMap<[u8; 3], Vec<Form<'a>>>,
    concept_count: usize,
}

struct Form<'a> {
    stem: &'a str,
    concept: usize,
    worth: f32,
}

impl<'a> BodyScanner<'a> {
    pub fn new(query: &'a WeightedQuery) -> Self {
        let mut forms: FxHashMap<_, Vec<Form>> = FxHashMap::default();
        for (concept, found) in query.concepts.iter().enumerate() {
            for (phrase, worth) in &found.forms {
                if let [stem] = &phrase[..] {
                    forms.entry(first_bytes(stem)).or_default().push(Form { stem, concept, worth: *worth });
                }
            }
        }
        Self { forms, concept_count: query.concepts.len() }
    }

    /// For each concept, how much the body is about it, between 0 and 1.
    pub fn strengths(&self, file: &str) -> Vec<f32> {
        let body = frontmatter::body(file);
        let body = &body[..body.floor_char_boundary(MAX_BODY_BYTES)];
        let mut counts = vec![0.0; self.concept_count];
        for_each_word(body, |word| {
            for form in self.forms.get(&first_bytes(word)).into_iter().flatten() {
                if form.matches(word) {
                    counts[form.concept] += form.worth;
                }
            }
        });
        let length = body.len() as f32 / MAX_BODY_BYTES as f32;
        let saturation = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
        counts.into_iter().map(|count| count / (count + saturation)).collect()
    }
}

impl Form<'_> {
    fn matches(&self, word: &str) -> bool {
        // Stemming may change a stem's last letter: "query" becomes "queri".
        let shared = &self.stem.as_bytes()[..self.stem.len() - 1];
        word == self.stem || (word.as_bytes().starts_with(shared) && stem(word) == self.stem)
    }
}

/// The distinct tags of a file's fenced code blocks, such as `rust`.
pub fn example_languages(file: &str) -> Vec<String> {
    let after_fences = memchr::memmem::find_iter(file.as_bytes(), "```").map(|at| &file[at + 3..]);
    let mut tags: Vec<&str> = after_fences.filter_map(|text| text.split([' ', '\r', '\n', '`']).next()).collect();
    tags.sort_unstable();
    tags.dedup();
    tags.into_iter().map(str::to_owned).collect()
}

fn first_bytes(word: &str) -> [u8; 3] {
    std::array::from_fn(|place| word.as_bytes().get(place).copied().unwrap_or(0))
}
