//! Finds the skills that a text refers to by name.

use std::collections::BTreeSet;

use super::catalog::Catalog;
use super::skill::Skill;
use crate::files;

const BODY_BYTES: u64 = 64 << 10;

/// The positions of the skills that `text` names. A name that is one plain word counts only where it is marked as
/// a name, as in `` `pdf` ``, `/pdf`, `pack:pdf` or "the pdf skill".
pub fn in_text(catalog: &Catalog, text: &str) -> BTreeSet<usize> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').filter(|word| !word.is_empty());
    let mentioned = |word: &str| {
        let position = catalog.position(word)?;
        let (before, rest) = text.split_at(word.as_ptr() as usize - text.as_ptr() as usize);
        let is_marked = before.ends_with(['`', '/', ':', '$', '*']) || rest[word.len()..].starts_with(" skill");
        (is_marked || word.contains(['-', '_'])).then_some(position)
    };
    words.filter_map(mentioned).collect()
}

/// The positions of the skills that a skill's file names.
pub fn in_skill(catalog: &Catalog, skill: &Skill) -> BTreeSet<usize> {
    in_text(catalog, &files::read_head(catalog.file_of(skill), BODY_BYTES).unwrap_or_default().0)
}
