//! The patterns of Pi's settings: `glob` keeps, `!glob` excludes, `+path` restores and `-path` excludes finally.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

#[derive(Default)]
pub struct Patterns {
    base: PathBuf,
    rules: Vec<PathRule>,
}

struct PathRule {
    written: String,
    effect: Effect,
    target: String,
    glob: Option<GlobSet>,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Keep,
    Exclude,
    Restore,
    ExcludeFinally,
}

pub fn is_override(entry: &str) -> bool {
    entry.starts_with(['!', '+', '-'])
}

pub fn is_glob(entry: &str) -> bool {
    entry.contains(['*', '?'])
}

impl Patterns {
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a String>, base: &Path, home: &Path) -> Self {
        Self { base: base.to_owned(), rules: entries.into_iter().map(|entry| PathRule::new(entry, home)).collect() }
    }

    /// The pattern, as written, that switches `file` off.
    pub fn excluding(&self, file: &Path) -> Option<&str> {
        let first_keep = self.rules.iter().find(|rule| rule.effect == Effect::Keep);
        let spellings = self.spellings(file);
        let matching = |effect| self.rules.iter().find(|rule| rule.effect == effect && rule.matches(&spellings));
        let excluding = matching(Effect::Exclude).or(first_keep.filter(|_| matching(Effect::Keep).is_none()));
        let rule = matching(Effect::ExcludeFinally).or(excluding.filter(|_| matching(Effect::Restore).is_none()));
        rule.map(|rule| rule.written.as_str())
    }

    /// For packages with `autoload: false`, where the last match decides: it, and whether it switches `file` on.
    pub fn last_match(&self, file: &Path) -> Option<(&str, bool)> {
        let spellings = self.spellings(file);
        let rule = self.rules.iter().rev().find(|rule| rule.matches(&spellings))?;
        Some((&rule.written, matches!(rule.effect, Effect::Keep | Effect::Restore)))
    }

    /// The relative path, absolute path and last name of the file, and of its folder if it is a `SKILL.md`.
    fn spellings(&self, file: &Path) -> Vec<[String; 3]> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let spell = |path: &Path| {
            let relative = pathdiff::diff_paths(path, &self.base).unwrap_or_default();
            [&relative, path, Path::new(path.file_name().unwrap_or_default())].map(with_slashes)
        };
        [file].into_iter().chain(file.parent().filter(|_| file.ends_with("SKILL.md"))).map(spell).collect()
    }
}

impl PathRule {
    fn new(written: &str, home: &Path) -> Self {
        let (effect, target) = match written.split_at_checked(1) {
            Some(("!", rest)) => (Effect::Exclude, rest),
            Some(("+", rest)) => (Effect::Restore, rest.trim_start_matches("./")),
            Some(("-", rest)) => (Effect::ExcludeFinally, rest.trim_start_matches("./")),
            _ => (Effect::Keep, written),
        };
        let target = with_slashes(&target.strip_prefix("~/").map_or_else(|| target.into(), |rest| home.join(rest)));
        let glob = matches!(effect, Effect::Keep | Effect::Exclude)
            .then(|| GlobBuilder::new(&target).literal_separator(true).build().ok())
            .flatten();
        Self { written: written.to_owned(), effect, glob: glob.and_then(|glob| GlobSet::new([glob]).ok()), target }
    }

    fn matches(&self, spellings: &[[String; 3]]) -> bool {
        spellings.iter().any(|spelling| match &self.glob {
            Some(glob) => spelling.iter().any(|spelt| glob.is_match(spelt)),
            None => spelling[..2].contains(&self.target),
        })
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
