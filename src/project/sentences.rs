//! Splits prose into sentences and words, and tells which sentences may hold a password.

use super::ascii_regex::ascii_regex;

/// A sentence, or what follows a colon, is a mere value if it has at most this many words.
const WORDS_OF_A_VALUE: usize = 4;
const PAUSES: [char; 14] = ['.', ',', ';', ':', '?', '。', '，', '、', '；', '：', '？', '！', '।', '،'];
const QUOTES: [(char, char); 8] =
    [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('「', '」'), ('『', '』')];

pub struct Sentence<'a> {
    text: &'a str,
    pub words: Vec<ProseWord<'a>>,
}

/// All that stands between two spaces, so a word with a digit or a symbol attached is never taken apart.
pub struct ProseWord<'a> {
    pub text: &'a str,
    /// The comma, full stop or colon that follows it.
    pub punctuation: &'a str,
    pub follows_space: bool,
    /// It is quoted, is code, or stands beside a lone `/` or `=`, as something to be typed would be.
    pub is_literal: bool,
}

/// A sentence ends with its line, or at a full stop before anything but a small letter.
pub fn split(prose: &str) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let ends = ascii_regex!(r"[.!?] [^a-z\n]|[。！？\n]").find_iter(prose);
    for end in ends.map(|end| end.start() + end.as_str().find(' ').unwrap_or(end.len())).chain([prose.len()]) {
        let text = prose[start..end].trim();
        sentences.extend(text.contains(char::is_alphanumeric).then(|| Sentence { text, words: words(text) }));
        start = end;
    }
    sentences
}

impl Sentence<'_> {
    pub fn speaks_of_login(&self) -> bool {
        let lower = self.text.to_lowercase().replace(['`', '"', '\u{200b}', '\u{ad}'], "");
        let english = ascii_regex!(concat!(
            r"(?:^| )@(?: |$)|p[a4][s5$]{2}[ _-]?(?:w|phrase|code|key)|(?:\b|_)(?:pass|p[ws]+d?|p/w|creds?|pin|otp)(?:\b|_)|credential",
            r"|secret|user[ _-]?name|unlock|\bauthenticate|magic word",
            r"|\b(?:log|sign)(?:g?ed|g?ing)?[ -]?(?:ins?|on|into)\b|\b(?:logs|signs) (?:in|on) (?:as|with|using)\b",
            r"|\b(?:as|user|account|default|demo|test) (?:the )?(?:admin|administrator|root|guest|user|account)s?\b",
            r"|\b(?:admin|root|guest)(?:,| with\b| and\b| [–—-] )|\bto (?:get in|enter)\b|\bwhen prompted",
            // These words are everyday ones, except where they introduce a value.
            r"|(?:\b|_)(?:key|token|code|phrase|word|user|account|admin|root|access|auth)s? ?(?:[:：=|]|is\b|was\b|$)",
        ));
        let mut labels = include_str!("../../data/password-words.txt").lines().filter(|it| !it.starts_with('#'));
        english.is_match(&lower) || labels.any(|label| format!(" {lower}").contains(label))
    }

    /// Whether it is about the sentence before it, as "That is the password" is.
    pub fn points_back(&self) -> bool {
        let pointer = ascii_regex!(r"^\(?(?:this|that|these|those|it|which)(?: is| are| was|'s|’s)|\babove\b|^\(");
        pointer.is_match(&self.text.to_lowercase())
    }

    pub fn is_table_row(&self) -> bool {
        self.text.contains('|')
    }

    pub fn is_short(&self) -> bool {
        self.words.len() <= WORDS_OF_A_VALUE
    }

    pub fn ends_with_colon(&self) -> bool {
        self.text.ends_with([':', '：'])
    }

    /// The place of the first word of a short value after a label, in any language. It is past the end if there is none.
    pub fn value_start(&self) -> usize {
        let colon = self.words.iter().rposition(|word| word.punctuation.contains([':', '：']));
        colon.map(|it| it + 1).filter(|start| self.words.len() - start <= WORDS_OF_A_VALUE).unwrap_or(usize::MAX)
    }
}

fn words(sentence: &str) -> Vec<ProseWord<'_>> {
    let tokens: Vec<&str> = sentence.split_whitespace().collect();
    let mut words = Vec::new();
    let mut closing_quote = None;
    for (index, token) in tokens.iter().enumerate() {
        let neighbours = &tokens[index.saturating_sub(1)..tokens.len().min(index + 2)];
        let is_paired = neighbours.iter().any(|it| matches!(*it, "/" | "=" | ":" | "->" | "=>" | "→"));
        for (place, piece) in pieces(token).enumerate() {
            let mut text = piece.trim_start_matches(['(', '（']);
            if let Some((opening, closing)) = QUOTES.iter().find(|it| closing_quote.is_none() && text.starts_with(it.0))
            {
                (text, closing_quote) = (&text[opening.len_utf8()..], Some(*closing));
            }
            let is_literal = is_paired || closing_quote.is_some();
            let (text, punctuation) = text.split_at(text.trim_end_matches(PAUSES).len());
            let text = text.trim_end_matches([')', '）']);
            let text = text.trim_end_matches(closing_quote.take_if(|quote| text.ends_with(*quote)).as_slice());
            if text.contains(char::is_alphanumeric) {
                words.push(ProseWord { text, punctuation, follows_space: place == 0, is_literal });
            } else if let Some(last) = words.last_mut().filter(|_| text.is_empty() && !punctuation.is_empty()) {
                last.punctuation = punctuation;
            }
        }
    }
    words
}

/// Cuts a token where a script that is written without spaces begins or ends, and into pairs of its characters,
/// which are about as long as words.
fn pieces(mut token: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = if is_unspaced(token.chars().next()?) {
            token.chars().take(2).take_while(|c| is_unspaced(*c)).map(char::len_utf8).sum()
        } else {
            let mut rest = token.char_indices().skip(1);
            rest.find(|(_, c)| is_unspaced(*c) || "、。，：（）「『".contains(*c)).map_or(token.len(), |(end, _)| end)
        };
        let piece;
        (piece, token) = token.split_at(end);
        Some(piece)
    })
}

/// Whether `c` is a letter or a vowel sign of a script other than Latin.
pub fn is_other_script(c: char) -> bool {
    let is_latin = matches!(c, ..'\u{370}' | '\u{1d00}'..='\u{1eff}' | '\u{2000}'..='\u{2c7f}' | '\u{ff00}'..='\u{ff5e}' | '\u{1d400}'..='\u{1ffff}');
    !is_latin && !c.is_numeric() && (c.is_alphabetic() || matches!(c, '\u{900}'..='\u{eff}'))
}

/// Thai, Lao, Japanese and Chinese have no spaces, and Korean attaches its particles to Latin names.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3041}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}') && is_other_script(c)
}
