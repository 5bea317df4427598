//! A project, in the terms that skills are compared in.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term, Word};
use super::evidence::{self, Evidence};
use super::technologies::{TABLE, TechnologyId};
use crate::project::Summary;

/// From this weight on, a technology is surely used, however small its part.
const SURE_WEIGHT: f32 = 0.35;
const UNLISTED_PROMINENCE: f32 = 0.6;

pub struct Profile {
    /// By the table's ids, followed by the packages that the table lacks.
    pub evidence: Vec<Evidence>,
    /// Those packages and the project's own name, by their words.
    unlisted: FxHashMap<Vec<Term>, TechnologyId>,
    /// How strongly the project's prose, packages and paths feature each word, from 0 to 1.
    words: FxHashMap<Word, f32>,
    /// The `owner` of each `host/owner/name` or `@owner/name`, by the technologies that its packages are.
    owners: BTreeSet<(Word, TechnologyId)>,
}

impl Profile {
    pub fn new(summary: &Summary, analyzer: &mut Analyzer) -> Self {
        let evidence = evidence::gather(summary, analyzer);
        let (words, owners) = (words(summary, analyzer), owners(summary, analyzer));
        let mut profile = Self { evidence, unlisted: FxHashMap::default(), words, owners };
        for package in evidence::packages(summary) {
            let weight = package.weight * UNLISTED_PROMINENCE * if package.is_tool { 0.8 } else { 1.0 };
            // The last part of a scoped name is rarely a product: `@acme/core`.
            let parts = evidence::name_parts(package.name).take(if package.name.starts_with('@') { 1 } else { 3 });
            for part in parts {
                if let Some(evidence) = profile.unlisted_entry(analyzer.name(part)) {
                    evidence.offer(weight, false, || package.why());
                }
            }
        }
        let root_manifests = summary.manifests.iter().filter(|manifest| !manifest.path.contains('/'));
        for name in root_manifests.map(|manifest| &manifest.name).chain([&summary.name]) {
            if let Some(evidence) = profile.unlisted_entry(analyzer.name(name)) {
                evidence.offer(0.9, false, || format!("The project is {name}"));
            }
        }
        profile
    }

    fn unlisted_entry(&mut self, mut terms: Vec<Term>) -> Option<&mut Evidence> {
        if terms.iter().all(|term| term.word().is_none()) {
            return None;
        }
        terms.sort_unstable();
        let id = *self.unlisted.entry(terms).or_insert_with(|| {
            self.evidence.push(Evidence::default());
            self.evidence.len() - 1
        });
        Some(&mut self.evidence[id])
    }

    /// The package that these terms spell, in any order.
    pub fn unlisted(&self, terms: &[Term]) -> Option<TechnologyId> {
        let mut terms = terms.to_vec();
        terms.sort_unstable();
        self.unlisted.get(&terms).copied()
    }

    pub fn weight(&self, id: TechnologyId) -> f32 {
        self.evidence[id].weight
    }

    /// How sure it is that the project uses `id` at all, from 0 to 1.
    pub fn presence(&self, id: TechnologyId) -> f32 {
        (self.weight(id) / SURE_WEIGHT).min(1.0)
    }

    pub fn features(&self, word: Word) -> f32 {
        self.words.get(&word).copied().unwrap_or(0.0)
    }

    pub fn is_owner(&self, word: Word, of: TechnologyId) -> bool {
        self.owners.contains(&(word, of))
    }

    /// The name of a technology that is part of the stack. Domains and fields are not.
    pub fn stack_name(&self, id: TechnologyId) -> Option<&'static str> {
        let technology = TABLE.all.get(id)?;
        (self.evidence[id].in_stack && !technology.kind.is_abstract()).then_some(technology.name.as_str())
    }
}

fn words(summary: &Summary, analyzer: &mut Analyzer) -> FxHashMap<Word, f32> {
    let mut counts = FxHashMap::<Word, f32>::default();
    let mut add = |text: &str, worth: f32| {
        analyzer
            .prose(text)
            .into_iter()
            .filter_map(Term::word)
            .for_each(|word| *counts.entry(word).or_default() += worth);
    };
    add(&summary.name, 3.0);
    add(&summary.readme, 1.0);
    add(&summary.agent_notes, 1.0);
    for manifest in &summary.manifests {
        add(&manifest.description, 2.0);
        manifest.keywords.iter().for_each(|keyword| add(keyword, 2.0));
        manifest.dependencies.iter().chain(&manifest.tools).for_each(|package| add(package, 1.0));
    }
    let folders: BTreeSet<&str> = summary.files.iter().flat_map(|path| top_folders(path)).collect();
    folders.into_iter().for_each(|folder| add(folder, 0.5));
    counts.values_mut().for_each(|count| *count /= *count + 2.0);
    counts
}

fn owners(summary: &Summary, analyzer: &mut Analyzer) -> BTreeSet<(Word, TechnologyId)> {
    let mut owners = BTreeSet::new();
    for package in evidence::packages(summary) {
        if let [.., owner, name] = evidence::name_parts(package.name).collect::<Vec<_>>()[..]
            && let [Term::Technology(id)] = analyzer.name(name)[..]
        {
            owners.extend(analyzer.name(owner).into_iter().filter_map(Term::word).map(|word| (word, id)));
        }
    }
    owners
}

fn top_folders(path: &str) -> impl Iterator<Item = &str> {
    path.split_inclusive('/').take(2).filter(|part| part.ends_with('/'))
}
