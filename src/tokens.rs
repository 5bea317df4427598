//! Token counts in the o200k vocabulary: exact, or estimated without loading it.

use crate::rank::terms::{frequency_rank, is_cjk};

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

/// What `, name` adds to a list of names. Over many real names it is up to a seventh too high, and over odd ones more.
pub fn estimate_name(name: &str) -> usize {
    // The count is in tenths of a token, and starts with the comma.
    let mut tenths = 10;
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(&u8) -> bool, text: &str| text.bytes().take_while(is_part).count();
        // One hyphen or space is part of the token of the word that follows it.
        let joint = usize::from(matches!(first, '-' | ' '));
        let capital = run(u8::is_ascii_uppercase, &rest[joint..]).min(1);
        let letters = capital + run(u8::is_ascii_lowercase, &rest[joint + capital..]);
        let (length, cost) = if letters > 0 {
            let for_length = joint * letters.saturating_sub(4);
            (joint + letters, word_tenths(&rest[joint..joint + letters].to_ascii_lowercase()) + for_length)
        } else if first.is_ascii_digit() {
            let digits = run(u8::is_ascii_digit, rest);
            (digits, 10 * digits.div_ceil(3))
        } else if first < '\u{700}' {
            // The vocabulary has whole letters of the Latin, Greek, Cyrillic, Hebrew and Arabic scripts.
            (first.len_utf8(), 10)
        } else {
            (first.len_utf8(), if is_cjk(first) { 20 } else { 10 * first.len_utf8() })
        };
        let for_space = rest.len() == name.len() && !first.is_ascii_alphabetic();
        tenths += cost + 10 * usize::from(for_space);
        rest = &rest[length..];
    }
    (tenths + 5) / 10
}

/// The cost of a lower-case word, by how many common stems it takes to spell it.
fn word_tenths(word: &str) -> usize {
    const LONGEST_STEM: usize = 16;
    let (mut rest, mut pieces) = (word, 0);
    while !rest.is_empty() {
        let longest = (2..=rest.len().min(LONGEST_STEM)).rfind(|&end| frequency_rank(&rest[..end]).is_some());
        let length = longest.unwrap_or(1);
        let only_an_ending_follows = length >= 4 && rest.len() <= length + 3;
        rest = if only_an_ending_follows { "" } else { &rest[length..] };
        pieces += 1;
    }
    // A product's name takes a few stems and is still cheap. Only random letters take many.
    [13, 18, 19, 28].get(pieces - 1).copied().unwrap_or(12 * pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(names: &str) -> f64 {
        let sum = |cost: fn(&str) -> usize| names.split_whitespace().map(cost).sum::<usize>() as f64;
        sum(estimate_name) / sum(|name| count(&format!(", {name}")))
    }

    #[test]
    fn usual_names_are_estimated_a_little_high() {
        let ratio = ratio(
            "pdf code-review release-notes kubernetes-operator django-migrations writing-changelogs sqlalchemy \
             react-native-performance terraform-modules incident-postmortem oauth2-flows brainstorm svelte-runes \
             postgres-query-tuning accessibility-audit grpc-streaming dotnet-10-upgrade bioinformatics-pipelines \
             tailwind-themes commit-messages fastapi-testing swiftui-layout spreadsheet-formulas nginx-hardening",
        );
        assert!((1.0..=1.15).contains(&ratio), "{ratio}");
    }

    #[test]
    fn odd_names_are_not_underestimated() {
        let names = "生成工作周报 スライド作成 배포-도우미 проверка-кода कोड-समीक्षा ግምገማ 🐝-bees ΑΒΓ 龘靐齉 überprüfung \
                     xqzvkj-wplorf a1b2c3d4 2024-01-15 My_Skill.V2 QZXJKV a--b__c";
        for name in names.split_whitespace() {
            assert!(ratio(name) >= 1.0, "{name}: {}", ratio(name));
        }
    }
}
