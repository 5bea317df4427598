//! Reads a query or a prompt as weighted concepts: its distinct words, each with the other forms it may take.

use rustc_hash::FxHashMap;

use super::index::{Index, Posting, TermId, rarity};
use super::specificity::{FORMAT, is_number, specificity};
use super::spelling::{completions, correction, splits};
use super::synonyms::{self, Phrase};
use crate::rank::terms::{for_each_word, is_stop_word, stem};

/// Of a longer text only the two ends are read: the request comes before or after what was pasted.
const HEAD_BYTES: usize = 4096;
const TAIL_BYTES: usize = 1024;
/// Spelling is guessed at in queries of at most this many words. In longer ones an unknown word is seldom a slip.
const MAX_GUESSED_WORDS: usize = 12;

/// What a match counts for when it is not the word as typed.
const SAME: f32 = 0.85;
const BROADER: f32 = 0.6;
const COMPLETION: f32 = 0.5;
/// What a mention counts for in code or a path, or as a bare number.
const INCIDENTAL: f32 = 0.4;

/// BM25's `k3`: how slowly the repeats of a word stop adding weight.
const REPEAT_SATURATION: f32 = 3.0;
/// A text with this many distinct words is prose, where common words are filler. In a few keywords, all are meant.
const PROSE_CONCEPTS: f32 = 30.0;
/// In prose, a word's weight is multiplied by its specificity to this power.
const SPECIFICITY_POWER: f32 = 0.6;
/// A text states its subject early. The first word gains this share, and the gain halves within `OPENING_WORDS`.
const OPENING_GAIN: f32 = 0.5;
const OPENING_WORDS: f32 = 20.0;

pub struct WeightedQuery {
    pub concepts: Vec<Concept>,
    /// Neighbouring terms, with their concepts' positions.
    pub pairs: FxHashMap<[TermId; 2], [usize; 2]>,
}

/// One distinct word of a query.
pub struct Concept {
    /// The word's stem first, then its other forms, each with what it counts for.
    pub forms: Vec<(Phrase, f32)>,
    pub specificity: f32,
    /// 1 for one plain mention.
    pub emphasis: f32,
    /// What a full match adds to a skill's score.
    pub weight: f32,
    /// The skills that match, by position, each by its best form.
    pub postings: Vec<Posting>,
}

struct QueryWord {
    word: String,
    in_code: bool,
}

impl WeightedQuery {
    /// A search, where a word may be mistyped or unfinished.
    pub fn lenient(index: &Index, text: &str) -> Self {
        let mut mentions = mentions(text);
        let mut guesses = Vec::new();
        if mentions.len() <= MAX_GUESSED_WORDS {
            for QueryWord { word, .. } in mentions.iter_mut().filter(|mention| !is_stop_word(&mention.word)) {
                let mut forms: Vec<_> = splits(index, word).into_iter().map(|split| (split, SAME)).collect();
                if let Some(corrected) = correction(index, word).filter(|_| forms.is_empty()) {
                    forms.extend(completions(index, word).into_iter().map(|longer| (longer, SAME)));
                    corrected.clone_into(word);
                } else {
                    forms.extend(completions(index, word).into_iter().map(|longer| (longer, COMPLETION)));
                }
                guesses.push((stem(word).into_owned(), forms));
            }
        }
        Self::new(index, &mentions, guesses)
    }

    /// A prompt, in which no spelling is corrected or completed.
    pub fn literal(index: &Index, text: &str) -> Self {
        Self::new(index, &mentions(text), Vec::new())
    }

    fn new(index: &Index, mentions: &[QueryWord], guesses: Vec<(String, Vec<(Phrase, f32)>)>) -> Self {
        let subjects: Vec<&QueryWord> = mentions.iter().filter(|mention| !is_stop_word(&mention.word)).collect();
        let stems: Vec<String> = subjects.iter().map(|mention| stem(&mention.word).into_owned()).collect();
        let mut drafts = ConceptDrafts::default();
        for (place, (mention, stem)) in subjects.iter().zip(&stems).enumerate() {
            drafts.mention(stem, place, mention.in_code);
        }
        drafts.add_synonyms(&stems);
        drafts.add_compounds(index, mentions);
        for (stem, forms) in guesses {
            drafts.get(&stem).forms.extend(forms);
        }

        let pair = |pair: &[String]| {
            let terms = [index.term(&pair[0])?, index.term(&pair[1])?];
            Some((terms, [drafts.positions[&pair[0]], drafts.positions[&pair[1]]]))
        };
        let pairs = stems.windows(2).filter_map(pair).collect();
        let prose = (drafts.list.len() as f32 / PROSE_CONCEPTS).min(1.0);
        Self { concepts: drafts.list.into_iter().map(|draft| draft.finish(index, prose)).collect(), pairs }
    }
}

impl Concept {
    pub fn posting(&self, position: usize) -> Option<&Posting> {
        let found = self.postings.binary_search_by_key(&position, |posting| posting.position as usize);
        found.ok().map(|found| &self.postings[found])
    }
}

fn mentions(text: &str) -> Vec<QueryWord> {
    let (head, rest) = text.split_at(text.floor_char_boundary(HEAD_BYTES));
    let ends = if rest.len() <= TAIL_BYTES {
        [text, ""]
    } else {
        [head, &rest[rest.ceil_char_boundary(rest.len() - TAIL_BYTES)..]]
    };
    let mut mentions = Vec::new();
    let mut fenced = false;
    for chunk in ends.into_iter().flat_map(str::split_whitespace) {
        fenced ^= chunk.matches("```").count() % 2 == 1;
        let in_code = fenced || looks_like_code(chunk);
        for_each_word(chunk, |word| mentions.push(QueryWord { word: word.to_owned(), in_code }));
    }
    mentions
}

fn looks_like_code(chunk: &str) -> bool {
    let inner = chunk.trim_matches(|c: char| !c.is_alphanumeric());
    chunk.is_ascii() && (inner.contains(['_', '=', '(', '[', '<', '\\', ':']) || inner.matches(['/', '.']).count() > 1)
}

/// Concepts that have not been looked up yet, in order of first mention.
#[derive(Default)]
struct ConceptDrafts {
    list: Vec<ConceptDraft>,
    positions: FxHashMap<String, usize>,
}

struct ConceptDraft {
    forms: Vec<(Phrase, f32)>,
    specificity: f32,
    first_place: usize,
    plain_mentions: f32,
}

impl ConceptDrafts {
    fn get(&mut self, stem: &str) -> &mut ConceptDraft {
        &mut self.list[self.positions[stem]]
    }

    fn mention(&mut self, stem: &str, place: usize, in_code: bool) {
        self.positions.entry(stem.to_owned()).or_insert_with(|| {
            let forms = vec![(vec![stem.to_owned()], 1.0)];
            self.list.push(ConceptDraft {
                forms,
                specificity: specificity(stem),
                first_place: place,
                plain_mentions: 0.0,
            });
            self.list.len() - 1
        });
        let draft = self.get(stem);
        // A path says what kind of document the task is about.
        if (!in_code || draft.specificity == FORMAT) && !is_number(stem) {
            draft.plain_mentions += 1.0;
        }
    }

    fn add_synonyms(&mut self, stems: &[String]) {
        for entry in (0..stems.len()).flat_map(|start| synonyms::at_start(&stems[start..])) {
            // "Word document" tells as much as "docx", though neither of its words does.
            let single_words = entry.same.iter().filter(|same| same.len() == 1 && entry.phrase.len() > 1);
            let whole = single_words.map(|same| specificity(&same[0])).fold(0.0, f32::max);
            for stem in &entry.phrase {
                let draft = self.get(stem);
                draft.specificity = draft.specificity.max(whole / entry.phrase.len() as f32);
                entry.same.iter().for_each(|same| draft.add(same, SAME));
                entry.broader.iter().for_each(|broader| draft.add(broader, BROADER));
            }
        }
    }

    /// Lets `spring boot` find `springboot`.
    fn add_compounds(&mut self, index: &Index, mentions: &[QueryWord]) {
        let is_word = |word: &str| index.words.binary_search_by(|other| other.as_str().cmp(word)).is_ok();
        for pair in mentions.windows(2) {
            let joined = format!("{}{}", pair[0].word, pair[1].word);
            if is_word(&joined) {
                let compound = synonyms::phrase(&joined);
                for mention in pair.iter().filter(|mention| !is_stop_word(&mention.word)) {
                    self.get(&stem(&mention.word)).add(&compound, SAME);
                }
            }
        }
    }
}

impl ConceptDraft {
    fn add(&mut self, form: &Phrase, worth: f32) {
        if self.forms.iter().all(|(known, _)| known != form) {
            self.forms.push((form.clone(), worth));
        }
    }

    fn finish(self, index: &Index, prose: f32) -> Concept {
        let mut postings = Vec::new();
        for (form, worth) in &self.forms {
            postings.extend(index.postings(form).into_iter().map(|posting| Posting {
                strength: posting.strength * worth,
                name_share: posting.name_share * worth,
                ..posting
            }));
        }
        postings.sort_by_key(|posting| posting.position);
        postings.dedup_by(|other, kept| {
            let is_same_skill = other.position == kept.position;
            if is_same_skill {
                kept.strength = kept.strength.max(other.strength);
                kept.name_share = kept.name_share.max(other.name_share);
            }
            is_same_skill
        });

        let repeats = self.plain_mentions;
        let emphasis = (repeats * (REPEAT_SATURATION + 1.0) / (repeats + REPEAT_SATURATION)).max(INCIDENTAL);
        let opening = 1.0 + OPENING_GAIN * OPENING_WORDS / (OPENING_WORDS + self.first_place as f32);
        let weight = rarity(postings.len(), index.entries.len())
            * self.specificity.powf(SPECIFICITY_POWER * prose)
            * emphasis
            * opening;
        Concept { forms: self.forms, specificity: self.specificity, emphasis, weight, postings }
    }
}
