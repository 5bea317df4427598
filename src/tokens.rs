//! Token counts in the o200k vocabulary: exact, or estimated without loading it.

/// Exact. The first call loads the vocabulary, which takes about 0.2 s.
pub fn count(text: &str) -> usize {
    // The tokenizer gives up on absurd runs of one character; no text has more tokens than bytes.
    tiktoken_rs::o200k_base_singleton().count(text, &Default::default()).unwrap_or(text.len())
}

/// Whether `text` has at most `budget` tokens. Short text is settled without the vocabulary.
pub fn fits(text: &str, budget: usize) -> bool {
    text.len() <= budget || count(text) <= budget
}

/// Within about a tenth for prose, paths and markup.
pub fn estimate(text: &str) -> usize {
    let mut tenths = 0;
    let mut letters = 0;
    let mut previous = b' ';
    for byte in text.bytes() {
        let continues_word = byte.is_ascii_lowercase() || (byte.is_ascii_uppercase() && !previous.is_ascii_lowercase());
        letters = if byte.is_ascii_alphabetic() { usize::from(continues_word) * letters + 1 } else { 0 };
        tenths += match byte {
            _ if letters == 1 => 10,
            _ if letters > 8 => 2,
            _ if letters > 1 => usize::from(byte.is_ascii_uppercase()) * 2,
            b'0'..=b'9' => 4 + 6 * usize::from(!previous.is_ascii_digit()),
            b' ' => 5 * usize::from(previous == b'\n'),
            0x80.. => 3,
            _ if previous.is_ascii_punctuation() => 2,
            _ => 8,
        };
        previous = byte;
    }
    tenths.div_ceil(10)
}
