//! Turns text into words that can be compared. Splitting, stop words and stemming are separate steps.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// How many stems `data/common-stems.txt` holds.
pub const COMMON_STEMS: usize = 10_000;

/// The words of `text`, in order. See [`for_each_word`].
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(word.to_owned()));
    words
}

/// Visits each run of letters and digits, in lower case, without allocating for each.
///
/// Names spelled with punctuation become one word (`cpp`, `csharp`, `fsharp`, `dotnet`, `nextjs`, `nodejs`).
/// Chinese, Japanese and Korean, where spaces do not mark words, become overlapping pairs of characters.
pub fn for_each_word(text: &str, mut visit: impl FnMut(&str)) {
    // Most text is ASCII but for a dash or a quotation mark, and Unicode's rules for case are slow.
    let has_other_capitals = !text.is_ascii() && text.chars().any(|c| !c.is_ascii() && c.is_uppercase());
    let lower = if has_other_capitals { text.to_lowercase() } else { text.to_ascii_lowercase() };
    let mut position = 0;
    while let Some(gap) = lower[position..].find(char::is_alphanumeric) {
        let (before, rest) = lower.split_at(position + gap);
        let length = if rest.starts_with(is_cjk) {
            let run = &rest[..rest.find(|c| !is_cjk(c)).unwrap_or(rest.len())];
            for_each_pair(run, &mut visit);
            run.len()
        } else {
            let (run, after) = rest.split_at(word_length(rest));
            let (word, suffix_length) = canonical(before, run, after);
            visit(word);
            run.len() + suffix_length
        };
        position += gap + length;
    }
}

/// The English stem of a lower-case word. Slow beside splitting, so stem each distinct word once.
pub fn stem(word: &str) -> Cow<'_, str> {
    if word.len() <= 3 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Cow::Borrowed(word);
    }
    match word {
        // The stemmer would leave these plurals alone.
        "pdfs" | "llms" | "sdks" | "csvs" | "svgs" | "pngs" | "jwts" | "gpus" | "cpus" | "mcps" => {
            Cow::Borrowed(&word[..3])
        }
        // It would confuse these with Excel, access, market, contain, animation, author and modern.
        "excellent" | "excellence" => Cow::Borrowed("excellen"),
        "accessible" | "accessibility" => Cow::Borrowed("accessib"),
        "marketing" => Cow::Borrowed(word),
        "container" | "containers" | "containerize" | "containerized" | "containerization" => {
            Cow::Borrowed("container")
        }
        "animal" | "animals" => Cow::Borrowed("animal"),
        "authorize" | "authorized" | "authorization" => Cow::Borrowed("authoriz"),
        "modernize" | "modernizing" | "modernization" | "modernizer" => Cow::Borrowed("moderniz"),
        _ => Stemmer::create(Algorithm::English).stem(word),
    }
}

/// Whether a lower-case, unstemmed word is English grammar rather than a subject. `go`, `c` and `r` are subjects.
pub fn is_stop_word(word: &str) -> bool {
    static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        data_lines(include_str!("../../data/stop-words.txt")).flat_map(str::split_whitespace).collect()
    });
    STOP_WORDS.contains(word)
}

/// The place of a stem among the commonest in English, from 1.
pub fn frequency_rank(stem: &str) -> Option<u16> {
    static RANKS: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| {
        let mut ranks = FxHashMap::with_capacity_and_hasher(COMMON_STEMS, FxBuildHasher);
        ranks.extend(common_stems().zip(1..));
        ranks
    });
    RANKS.get(stem).copied()
}

fn common_stems() -> impl Iterator<Item = &'static str> {
    data_lines(include_str!("../../data/common-stems.txt")).flat_map(str::split_ascii_whitespace)
}

/// The lines of a compiled-in data file, without blank lines and `#` comments.
pub fn data_lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Whether `c` is a Han character, kana or a Hangul syllable.
pub fn is_cjk(c: char) -> bool {
    c >= '\u{3041}'
        && matches!(c, '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{20000}'..='\u{323af}')
}

fn word_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text[ascii..].find(|c: char| !c.is_alphanumeric() || is_cjk(c)).map_or(text.len(), |more| ascii + more)
}

fn for_each_pair(run: &str, visit: &mut impl FnMut(&str)) {
    let Some((second, _)) = run.char_indices().nth(1) else { return visit(run) };
    let starts = run.char_indices().map(|(start, _)| start);
    let ends = run[second..].char_indices().map(|(start, c)| second + start + c.len_utf8());
    starts.zip(ends).for_each(|(start, end)| visit(&run[start..end]));
}

/// The one spelling of `word`, and how many bytes of `after` belong to it.
fn canonical<'a>(before: &str, word: &'a str, after: &str) -> (&'a str, usize) {
    let js_follows = matches!(after.as_bytes(), [b'.' | b'-' | b' ', b'j', b's', rest @ ..]
        if !rest.first().is_some_and(u8::is_ascii_alphanumeric));
    match word {
        "c" if after.starts_with("++") => ("cpp", 2),
        "c" if after.starts_with('#') => ("csharp", 1),
        "f" if after.starts_with('#') => ("fsharp", 1),
        "net" | "net6" | "net7" | "net8" | "net9" | "net10" if is_dotnet_prefix(before) => ("dotnet", 0),
        // Without their suffix these are everyday words.
        "next" if js_follows => ("nextjs", 3),
        "node" if js_follows => ("nodejs", 3),
        "nest" if js_follows => ("nestjs", 3),
        "three" if js_follows => ("threejs", 3),
        "solid" if js_follows => ("solidjs", 3),
        "react" | "vue" | "nuxt" | "angular" | "express" | "ember" | "d3" | "p5" if js_follows => (word, 3),
        "reactjs" | "vuejs" | "nuxtjs" | "angularjs" | "expressjs" | "emberjs" | "d3js" | "p5js" => {
            (&word[..word.len() - 2], 0)
        }
        _ => (word, 0),
    }
}

/// Tells `.NET` and `ASP.NET` from `example.net`.
fn is_dotnet_prefix(before: &str) -> bool {
    before.strip_suffix('.').is_some_and(|before| {
        matches!(before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next(), Some("" | "asp" | "vb" | "ado" | "ml"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> String {
        words(text).join(" ")
    }

    #[test]
    fn words_are_lower_case_runs_of_letters_and_digits() {
        assert_eq!(split("Fill report_v2.PDF, Überall—k8s!"), "fill report v2 pdf überall k8s");
        assert_eq!(split(" -- "), "");
    }

    #[test]
    fn punctuated_names_have_one_spelling() {
        assert_eq!(split("C, C++17, C#/F# and .NET"), "c cpp 17 csharp fsharp and dotnet");
        assert_eq!(split("ASP.NET on example.net"), "asp dotnet on example net");
        assert_eq!(split("Next.js nextjs next-js Node JS"), "nextjs nextjs nextjs nodejs");
        assert_eq!(split("Vue.js vuejs, next.json"), "vue vue next json");
    }

    #[test]
    fn cjk_text_becomes_pairs() {
        assert_eq!(split("生成PDF报告书，图"), "生成 pdf 报告 告书 图");
        assert_eq!(split("テスト・배포"), "テス スト 배포");
    }

    #[test]
    fn word_forms_share_a_stem() {
        for (one, other) in [("migrations", "migrating"), ("pdfs", "pdf"), ("apis", "api")] {
            assert_eq!(stem(one), stem(other));
        }
        assert_eq!(stem("aws"), "aws");
    }

    #[test]
    fn short_language_names_are_not_stop_words() {
        assert!(is_stop_word("the"));
        assert!(!["go", "c", "r"].into_iter().any(is_stop_word));
    }

    /// Byte-pair encoding numbers its tokens from the most frequent down.
    #[test]
    fn common_stems_are_those_of_the_tokenizers_vocabulary() {
        let tokenizer = tiktoken_rs::cl100k_base_singleton();
        let mut seen = FxHashSet::default();
        let expected: Vec<String> = (0..100_000)
            .filter_map(|token| Some(tokenizer.decode(&[token]).ok()?.strip_prefix(' ')?.to_owned()))
            .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .map(|word| stem(&word.to_lowercase()).into_owned())
            .filter(|stem| seen.insert(stem.clone()))
            .take(COMMON_STEMS)
            .collect();
        let lines: Vec<String> = expected.chunks(12).map(|line| line.join(" ")).collect();
        assert!(common_stems().eq(&expected), "data/common-stems.txt should hold:\n{}", lines.join("\n"));
    }
}
