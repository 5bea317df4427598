//! Patterns for skills: names, globs such as `aws-*`, packs, and `PACK/GLOB`. Case does not matter.

use globset::{GlobBuilder, GlobSet};

use crate::skills::{Catalog, Skill, packs};

pub struct NamePatterns<'a>(Vec<NamePattern<'a>>);

pub struct NamePattern<'a> {
    pub written: &'a str,
    pack: Option<Matcher<'a>>,
    name: Matcher<'a>,
}

/// A text always matches itself, even if it is no valid glob.
struct Matcher<'a> {
    text: &'a str,
    glob: Option<GlobSet>,
}

impl<'a> NamePatterns<'a> {
    pub fn new(patterns: &'a [String], catalog: &Catalog) -> Self {
        Self(patterns.iter().map(|pattern| NamePattern::new(pattern, catalog)).collect())
    }

    pub fn longest_match(&self, skill: &Skill) -> Option<&NamePattern<'a>> {
        self.0.iter().filter(|pattern| pattern.matches(skill)).max_by_key(|pattern| pattern.length())
    }
}

impl<'a> NamePattern<'a> {
    pub fn new(written: &'a str, catalog: &Catalog) -> Self {
        let written = written.trim();
        let any = |holds: &dyn Fn(&Skill) -> bool| catalog.skills.iter().any(holds);
        let whole = Matcher::new(written);
        let is_name = || catalog.get(written).is_some() || any(&|skill| skill.name.eq_ignore_ascii_case(written));
        let (pack, name) = match written.rsplit_once(['/', ':']) {
            _ if is_name() => (None, whole),
            _ if !is_glob(written) && any(&|skill| whole.matches_pack(skill)) => (Some(whole), Matcher::new("*")),
            Some((pack, "")) => (Some(Matcher::new(pack)), Matcher::new("*")),
            Some((pack, name)) => (Some(Matcher::new(pack)), Matcher::new(name)),
            None => (None, whole),
        };
        Self { written, pack, name }
    }

    pub fn matches(&self, skill: &Skill) -> bool {
        self.pack.as_ref().is_none_or(|pack| pack.matches_pack(skill)) && self.name.matches(&skill.name)
    }

    /// Whether the pattern is for more than one name.
    pub fn is_for_many(&self) -> bool {
        is_glob(self.name.text)
    }

    /// The longer of two patterns wins. A pack only breaks a tie, so that one name beats its whole pack.
    pub fn length(&self) -> (usize, bool) {
        (self.name.text.len(), self.pack.is_some())
    }
}

impl<'a> Matcher<'a> {
    fn new(text: &'a str) -> Self {
        // Unlike a lone matcher, a set does not panic on a glob that is too large to compile.
        let compile = || GlobSet::new([GlobBuilder::new(text).case_insensitive(true).build().ok()?]).ok();
        Self { text, glob: is_glob(text).then(compile).flatten() }
    }

    fn matches(&self, name: &str) -> bool {
        self.text.eq_ignore_ascii_case(name) || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    fn matches_pack(&self, skill: &Skill) -> bool {
        skill.pack.as_deref().is_some_and(|pack| self.matches(pack) || self.matches(packs::short_name(pack)))
    }
}

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}
