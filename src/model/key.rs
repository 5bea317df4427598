//! Takes the key out of what a server says.

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

const MASK: &str = "[key]";
/// A shorter key may be an ordinary word, which local servers take as a placeholder.
const SECRET_BYTES: usize = 12;
/// A word that shares this much with the key is the key, cut short or encoded.
const TELLING_BYTES: usize = 8;

/// Masks only the key itself, since a skill's name may resemble a key made of words.
pub fn mask_reply(text: &str, key: &str) -> String {
    if key.len() < SECRET_BYTES { text.to_owned() } else { text.replace(key, MASK) }
}

/// A placeholder such as `x` is masked only as a whole word, or it would garble `max_tokens`.
pub fn mask_refusal(text: &str, key: &str) -> String {
    let pattern = |source: &str| Regex::new(source).expect("a valid pattern");
    match key.len() {
        0 => text.to_owned(),
        SECRET_BYTES.. => {
            let pieces: FxHashSet<&[u8]> =
                key.as_bytes().windows(TELLING_BYTES).filter(|piece| !is_plain(piece)).collect();
            let is_telling = |word: &str| word.as_bytes().windows(TELLING_BYTES).any(|piece| pieces.contains(piece));
            let masked = |word: &Captures| if is_telling(&word[0]) { MASK } else { &word[0] }.to_owned();
            pattern(r"(?-u)\\[nrt]|[\w%+/=-]+").replace_all(&mask_reply(text, key), masked).into_owned()
        }
        _ => {
            let alone = format!(r"(\\[nrt]|(?-u:\b{{start-half}})){}(?-u:\b{{end-half}})", regex::escape(key));
            pattern(&alone).replace_all(text, format!("${{1}}{MASK}")).into_owned()
        }
    }
}

/// Placeholders such as `no-key-required` share words with ordinary messages.
fn is_plain(piece: &[u8]) -> bool {
    piece.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_key_is_masked_when_encoded_or_cut_short() {
        let said = r#"{"error":"bad\nAb3%2FxYz12345%2Bq or Ab3/xYz123..., \é"}"#;
        assert_eq!(super::mask_refusal(said, "Ab3/xYz12345+q"), r#"{"error":"bad\n[key] or [key]..., \é"}"#);
        assert_eq!(super::mask_refusal("a model is required", "no-key-required"), "a model is required");
    }
}
