//! What is listed and why: the one function behind the prompt, `list`, `why` and the pickers.

use globset::{Glob, GlobSet};
use rustc_hash::FxHashMap;

use crate::skills::{Scope, Skill, Source};
use crate::store::{Choice, Selection, Settings};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict<'a> {
    ManualOnly,
    /// No selection applies here, so Pi's own list stands.
    Unfiltered,
    Flag,
    Never {
        pattern: &'a str,
    },
    Removed,
    Added,
    Pinned {
        pattern: &'a str,
    },
    Own,
    Chosen {
        why: &'a str,
    },
    Updated {
        why: &'a str,
    },
    NotChosen,
}

impl Verdict<'_> {
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::NotChosen) && self.is_reachable()
    }

    /// Whether the model may find the skill by search or hint.
    pub fn is_reachable(self) -> bool {
        !matches!(self, Self::ManualOnly | Self::Never { .. } | Self::Removed)
    }

    /// Whether the verdict is this user's alone, and so no reason to change the team's file.
    pub fn is_personal(self) -> bool {
        matches!(self, Self::Flag | Self::Never { .. } | Self::Pinned { .. })
    }
}

pub struct Rules<'a> {
    always: NamePatterns<'a>,
    never: NamePatterns<'a>,
    selection: &'a Selection,
    chosen: FxHashMap<&'a str, Verdict<'a>>,
    lists_own: bool,
    filters: bool,
}

impl<'a> Rules<'a> {
    /// `skills` is the whole catalog, and `updates` the personal ones.
    pub fn new(skills: &[Skill], settings: &'a Settings, selection: &'a Selection, updates: &'a [Choice]) -> Self {
        let updated = updates.iter().map(|choice| (choice.name.as_str(), Verdict::Updated { why: &choice.why }));
        let chosen = selection.skills.iter().map(|choice| (choice.name.as_str(), Verdict::Chosen { why: &choice.why }));
        let own = skills.iter().filter(|skill| skill.scope == Scope::Project && !skill.manual_only).count();
        Self {
            always: NamePatterns::new(&settings.always),
            never: NamePatterns::new(&settings.never),
            selection,
            chosen: updated.chain(chosen).collect(),
            lists_own: own <= settings.max_skills,
            filters: true,
        }
    }

    pub fn unfiltered(self) -> Self {
        Self { filters: false, ..self }
    }

    pub fn verdict(&self, skill: &Skill) -> Verdict<'a> {
        let name = skill.name.as_str();
        let pin = self.pin(name);
        let ban = self.never.longest_match(name).filter(|ban| pin.is_none_or(|pin| pin.len() <= ban.len()));
        match (ban, pin) {
            _ if skill.manual_only => Verdict::ManualOnly,
            _ if skill.source == Source::Flag => Verdict::Flag,
            _ if !self.filters && skill.source.is_extra() => Verdict::NotChosen,
            _ if !self.filters => Verdict::Unfiltered,
            (Some(pattern), _) => Verdict::Never { pattern },
            _ if self.selection.removed.contains(name) => Verdict::Removed,
            _ if self.selection.added.contains(name) => Verdict::Added,
            (_, Some(pattern)) => Verdict::Pinned { pattern },
            _ if skill.scope == Scope::Project && self.lists_own => Verdict::Own,
            _ => self.chosen.get(name).copied().unwrap_or(Verdict::NotChosen),
        }
    }

    /// The `always` pattern that matches, even where another rule decides.
    pub fn pin(&self, name: &str) -> Option<&'a str> {
        self.always.longest_match(name)
    }

    pub fn listed<'s>(&self, skills: &'s [Skill]) -> Vec<&'s Skill> {
        skills.iter().filter(|skill| self.verdict(skill).is_listed()).collect()
    }
}

/// Names and globs over names. A pattern always matches its own text, even if it is no valid glob.
pub struct NamePatterns<'a>(Vec<(&'a str, Option<GlobSet>)>);

impl<'a> NamePatterns<'a> {
    pub fn new(patterns: &'a [String]) -> Self {
        // Unlike a lone matcher, a set does not panic on a glob that is too large to compile.
        let compile = |pattern: &str| GlobSet::new([Glob::new(pattern).ok()?]).ok();
        let patterns = patterns.iter().map(|pattern| pattern.trim());
        Self(patterns.map(|pattern| (pattern, Self::is_glob(pattern).then(|| compile(pattern)).flatten())).collect())
    }

    pub fn is_glob(pattern: &str) -> bool {
        pattern.contains(['*', '?', '[', '{'])
    }

    pub fn longest_match(&self, name: &str) -> Option<&'a str> {
        let matching =
            self.0.iter().filter(|(text, glob)| *text == name || glob.iter().any(|glob| glob.is_match(name)));
        matching.map(|(text, _)| *text).max_by_key(|text| text.len())
    }
}
