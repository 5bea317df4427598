//! Looks a name up among hundreds of patterns, each exact or with `*` at one end.
//!
//! `globset` would do the same, but building and running its matchers adds about a tenth to a ranking.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct MarkerPatterns<Id> {
    exact: FxHashMap<String, Vec<Id>>,
    /// By first byte.
    prefixes: FxHashMap<u8, Vec<(String, Id)>>,
    /// By last byte.
    suffixes: FxHashMap<u8, Vec<(String, Id)>>,
}

impl<Id: Copy> MarkerPatterns<Id> {
    pub fn insert(&mut self, pattern: &str, id: Id) {
        match pattern.as_bytes() {
            [first, .., b'*'] => self.prefixes.entry(*first).or_default().push((pattern.replace('*', ""), id)),
            [b'*', .., last] => self.suffixes.entry(*last).or_default().push((pattern.replace('*', ""), id)),
            _ => self.exact.entry(pattern.to_owned()).or_default().push(id),
        }
    }

    pub fn matches(&self, name: &str) -> impl Iterator<Item = Id> {
        let prefixes = name.as_bytes().first().and_then(|byte| self.prefixes.get(byte)).into_iter().flatten();
        let suffixes = name.as_bytes().last().and_then(|byte| self.suffixes.get(byte)).into_iter().flatten();
        let by_start = prefixes.filter(move |(prefix, _)| name.starts_with(prefix));
        let by_end = suffixes.filter(move |(suffix, _)| name.ends_with(suffix));
        self.exact.get(name).into_iter().flatten().copied().chain(by_start.chain(by_end).map(|(_, id)| *id))
    }
}
