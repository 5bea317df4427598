//! Keeps other people's text inert and short.

use std::borrow::Cow;

/// Drops what a terminal would obey, and invisible marks that reorder or smuggle text. Line breaks and tabs stay.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.contains(is_active) { text.chars().filter(|&c| !is_active(c)).collect() } else { Cow::Borrowed(text) }
}

fn is_active(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// Inert, with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    inert(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `max_chars` characters, ending in an ellipsis if any were cut.
pub fn clip(text: &str, max_chars: usize) -> Cow<'_, str> {
    if text.chars().nth(max_chars).is_none() {
        return Cow::Borrowed(text);
    }
    let kept: String = text.chars().take(max_chars.saturating_sub(1)).collect();
    Cow::Owned(format!("{}…", kept.trim_end()))
}

/// The names that a person may have meant by a mistyped one, closest first.
pub fn near_names<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    const MAX_SUGGESTIONS: usize = 3;
    let typed = clip(typed, 100).to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 3);
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let typos = (name.len().abs_diff(typed.len()) <= allowed).then(|| strsim::osa_distance(&typed, &name));
        typos.filter(|&typos| typos <= allowed).or((typed.len() > 2 && name.contains(&typed)).then_some(allowed + 1))
    };
    let mut near: Vec<_> = names.filter_map(|name| Some((distance(name)?, name.len(), name))).collect();
    near.sort_unstable();
    near.into_iter().take(MAX_SUGGESTIONS).map(|(_, _, name)| name).collect()
}

/// A short digest that is the same on every machine and in every version.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&<sha2::Sha256 as sha2::Digest>::digest(bytes)[..12])
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `1234567` as `1,234,567`.
pub fn thousands(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `1 skill`, `1,200 skills`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_lose_their_effect() {
        assert_eq!(one_line("a\u{1b}[2J\u{9b}b\u{202e}\r\n  c"), "a[2Jb c");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("技能选择器", 5), "技能选择器");
        assert_eq!(clip("技能选择器", 3), "技能…");
    }
}
