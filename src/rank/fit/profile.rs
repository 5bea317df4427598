//! A project, in the terms that skills are compared in.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::analyzer::{Analyzer, Term, Word};
use super::evidence::{self, Evidence};
use super::folders::Folders;
use super::packages::{name_parts, used_packages};
use super::technologies::{Job, TABLE, TechnologyId};
use super::weights;
use crate::project::Summary;

pub struct Profile {
    /// The evidence for each technology of the table, and then for the packages that the table lacks.
    pub evidence: Vec<Evidence>,
    /// The technologies of the stack that have a job.
    companions: Vec<TechnologyId>,
    /// The ids of those packages and of the project's own name, by their sorted terms.
    unlisted: FxHashMap<Vec<Term>, TechnologyId>,
    /// Every term of those names.
    unlisted_terms: FxHashSet<Term>,
    /// How strongly the project's prose, packages and paths feature each word, from 0 to 1.
    words: FxHashMap<Word, f32>,
}

impl Profile {
    pub fn new(summary: &Summary, analyzer: &mut Analyzer) -> Self {
        let folders = Folders::of(summary);
        let packages = used_packages(summary, &folders);
        let evidence = evidence::gather(summary, &folders, &packages, analyzer);
        let words = words(summary, analyzer);
        let companions =
            (0..evidence.len()).filter(|&id| evidence[id].in_stack && TABLE.all[id].job.is_some()).collect();
        let mut profile =
            Self { evidence, companions, unlisted: FxHashMap::default(), unlisted_terms: FxHashSet::default(), words };
        for package in &packages {
            let prominence = weights::LIBRARY * if package.is_tool { weights::DEVELOPMENT_ONLY } else { 1.0 };
            // The last part of a scoped name is rarely a product, as in `@acme/core`.
            for part in name_parts(package.name).take(if package.name.starts_with('@') { 1 } else { 3 }) {
                if let Some(id) = profile.add_unlisted(analyzer.name(part)) {
                    profile.evidence[id].offer(package.weight(id) * prominence, false, || package.why());
                }
            }
        }
        let root_manifests = summary.manifests.iter().filter(|manifest| !manifest.path.contains('/'));
        for name in root_manifests.map(|manifest| &manifest.name).chain([&summary.name]) {
            if let Some(id) = profile.add_unlisted(analyzer.name(name)) {
                profile.evidence[id].offer(weights::OWN_NAME, false, || format!("The project is {name}"));
            }
        }
        profile
    }

    /// The id of the package that these terms spell, unless they are all in the table.
    fn add_unlisted(&mut self, mut terms: Vec<Term>) -> Option<TechnologyId> {
        if terms.iter().all(|term| term.word().is_none()) {
            return None;
        }
        terms.sort_unstable();
        self.unlisted_terms.extend(&terms);
        let id = *self.unlisted.entry(terms).or_insert_with(|| {
            self.evidence.push(Evidence::default());
            self.evidence.len() - 1
        });
        Some(id)
    }

    /// The package that these terms spell, in any order.
    pub fn unlisted(&self, terms: &[Term]) -> Option<TechnologyId> {
        let mut terms = terms.to_vec();
        terms.sort_unstable();
        self.unlisted.get(&terms).copied()
    }

    pub fn is_in_unlisted(&self, term: Term) -> bool {
        self.unlisted_terms.contains(&term)
    }

    pub fn weight(&self, id: TechnologyId) -> f32 {
        self.evidence[id].weight
    }

    /// How sure it is that the project uses `id` at all, from 0 to 1. Thin evidence counts for very little.
    pub fn presence(&self, id: TechnologyId) -> f32 {
        (self.weight(id) / weights::SURELY_USED).min(1.0).powi(2)
    }

    /// How strongly the project features a word, from 0 to 1.
    pub fn features(&self, word: Word) -> f32 {
        self.words.get(&word).copied().unwrap_or(0.0)
    }

    /// The technologies of the stack that do this job.
    pub fn companions(&self, job: Job) -> impl Iterator<Item = TechnologyId> {
        self.companions.iter().copied().filter(move |&id| TABLE.all[id].job == Some(job))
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
    add(&summary.name, weights::WORD_IN_NAME);
    add(&summary.readme, 1.0);
    add(&summary.agent_notes, 1.0);
    for manifest in &summary.manifests {
        add(&manifest.description, weights::WORD_IN_MANIFEST);
        manifest.keywords.iter().for_each(|keyword| add(keyword, weights::WORD_IN_MANIFEST));
        manifest.dependencies.iter().chain(&manifest.tools).for_each(|package| add(package, 1.0));
    }
    let folders: BTreeSet<&str> = summary.files.iter().flat_map(|path| top_folders(path)).collect();
    folders.into_iter().for_each(|folder| add(folder, weights::WORD_IN_FOLDER));
    counts.values_mut().for_each(|count| *count /= *count + weights::USES_FOR_HALF);
    counts
}

fn top_folders(path: &str) -> impl Iterator<Item = &str> {
    path.split_inclusive('/').take(2).filter(|part| part.ends_with('/'))
}
