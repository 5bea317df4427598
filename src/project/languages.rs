//! Languages by their share of the files, from `data/languages.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::paths::split_path;
use super::summary::Language;

/// Minified code, and build scripts that come with a tool and not with the project's language.
const UNCOUNTED_ENDINGS: [&str; 5] = [".min.js", ".min.css", ".gradle.kts", "gradlew.bat", "mvnw.cmd"];

static CANDIDATES: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut candidates = FxHashMap::<_, Vec<_>>::default();
    let rows = include_str!("../../data/languages.txt").lines().filter(|line| !line.starts_with('#'));
    for (language, endings) in rows.filter_map(|row| row.split_once(':')) {
        for ending in endings.split_whitespace() {
            candidates.entry(ending).or_default().push(language);
        }
    }
    candidates
});

pub fn by_share(files: &[String]) -> Vec<Language> {
    let mut by_candidates = BTreeMap::<&[&str], usize>::new();
    for file in files {
        if let Some(candidates) = candidates(split_path(file).1) {
            *by_candidates.entry(candidates).or_default() += 1;
        }
    }
    let certain = |language: &str| by_candidates.get(&[language][..]).copied().unwrap_or(0);
    let mut counts = BTreeMap::<&str, usize>::new();
    for (candidates, count) in &by_candidates {
        // Of equals `max_by_key` takes the last, and the first is wanted.
        if let Some(language) = candidates.iter().rev().max_by_key(|language| certain(language)) {
            *counts.entry(language).or_default() += count;
        }
    }
    let total: usize = counts.values().sum();
    let mut languages: Vec<_> = (counts.into_iter())
        .map(|(name, count)| Language { name: name.into(), files: count, share: count as f32 / total as f32 })
        .collect();
    languages.sort_by(|a, b| b.share.total_cmp(&a.share));
    languages
}

/// The whole name decides, else its longest known ending.
fn candidates(name: &str) -> Option<&'static [&'static str]> {
    let name = name.to_ascii_lowercase();
    if UNCOUNTED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return None;
    }
    let mut starts = std::iter::once(0).chain(name.match_indices('.').map(|(start, _)| start));
    starts.find_map(|start| CANDIDATES.get(&name[start..])).map(Vec::as_slice)
}
