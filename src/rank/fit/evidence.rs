//! Which technologies a project uses, and how central each is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term};
use super::folders::Folders;
use super::packages::UsedPackage;
use super::technologies::{Kind, TABLE, TechnologyId};
use super::weights;
use crate::project::Summary;
use crate::rank::terms;

/// Languages that most projects have some of, beside the one they are written in.
const AUXILIARY_LANGUAGES: [&str; 6] = ["CSS", "HTML", "PowerShell", "SQL", "Sass", "Shell"];

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// From 0 (no sign of it) to 1 (the project is written in it).
    pub weight: f32,
    /// Whether the languages, manifests or files of the product itself show it.
    pub in_stack: bool,
    pub why: String,
}

impl Evidence {
    /// Keeps the stronger of two signs.
    pub fn offer(&mut self, weight: f32, in_stack: bool, why: impl FnOnce() -> String) {
        self.in_stack |= in_stack;
        if weight > self.weight {
            (self.weight, self.why) = (weight, why());
        }
    }

    /// Adds an independent sign.
    fn reinforce(&mut self, weight: f32, why: impl FnOnce() -> String) {
        if self.weight == 0.0 {
            self.why = why();
        }
        self.weight += (1.0 - self.weight) * weight;
    }
}

/// The evidence for each technology of the table.
pub fn gather(
    summary: &Summary,
    folders: &Folders,
    packages: &[UsedPackage],
    analyzer: &mut Analyzer,
) -> Vec<Evidence> {
    let mut evidence = vec![Evidence::default(); TABLE.all.len()];
    from_packages(packages, analyzer, &mut evidence);
    from_files(summary, folders, &mut evidence);
    from_languages(summary, &mut evidence);
    from_prose(summary, analyzer, &mut evidence);
    from_implication(&mut evidence);
    evidence
}

/// How much a technology shapes the work on a project that has it.
fn prominence(id: TechnologyId) -> f32 {
    let technology = &TABLE.all[id];
    match technology.kind {
        Kind::Language => weights::LANGUAGE,
        Kind::Framework => weights::FRAMEWORK,
        Kind::Database => weights::DATABASE,
        Kind::Platform => weights::PLATFORM,
        Kind::Library if technology.job.is_some() => weights::COMPANION,
        Kind::Tool | Kind::Field => weights::TOOL,
        Kind::Library | Kind::Service => weights::LIBRARY,
        Kind::Domain => weights::DOMAIN,
        Kind::Utility => weights::UTILITY,
    }
}

fn from_languages(summary: &Summary, evidence: &mut [Evidence]) {
    let largest = summary.languages.first().map_or(1.0, |language| language.share);
    for (place, language) in summary.languages.iter().enumerate() {
        let words = terms::words(&language.name).join(" ");
        let Some((spelling, _)) = TABLE.leading(&words).filter(|(_, length)| *length == words.len()) else { continue };
        let is_auxiliary = place > 0 && AUXILIARY_LANGUAGES.contains(&TABLE.all[spelling.id].name.as_str());
        let by_size = (language.share / largest).powf(weights::LANGUAGE_SHARE_POWER);
        evidence[spelling.id].offer(
            by_size * prominence(spelling.id) * if is_auxiliary { weights::AUXILIARY_LANGUAGE } else { 1.0 },
            !is_auxiliary && language.share >= weights::STACK_SHARE,
            || format!("{:.0}% of the code is {}", (language.share * 100.0).max(1.0), language.name),
        );
    }
}

fn from_packages(packages: &[UsedPackage], analyzer: &mut Analyzer, evidence: &mut [Evidence]) {
    let mut related = BTreeMap::<TechnologyId, BTreeSet<&str>>::new();
    for package in packages {
        for (id, is_own) in package.technologies(analyzer) {
            let mut weight = package.weight(id) * prominence(id);
            // Frameworks and tools are often development dependencies, but the product does not use a library that is.
            if package.is_tool && !matches!(TABLE.all[id].kind, Kind::Framework | Kind::Tool | Kind::Utility) {
                weight *= weights::DEVELOPMENT_ONLY;
            }
            if !is_own {
                let related = related.entry(id).or_default();
                related.insert(package.name);
                weight *= (weights::RELATED_PACKAGE * (related.len() as f32).sqrt()).min(weights::MOST_BY_NUMBERS);
            }
            evidence[id].offer(weight, package.counts_for(id), || package.why());
        }
    }
}

fn from_files(summary: &Summary, folders: &Folders, evidence: &mut [Evidence]) {
    struct MarkerFiles<'s> {
        shortest: &'s str,
        count: usize,
    }
    let mut found = BTreeMap::<(TechnologyId, bool), MarkerFiles>::new();
    for path in &summary.files {
        let mut end = 0;
        for part in path.split_inclusive('/') {
            end += part.len();
            let from_root = (end > part.len() && part.ends_with('/')).then(|| TABLE.files.matches(&path[..end]));
            for id in TABLE.files.matches(part).chain(from_root.into_iter().flatten()) {
                let marker = &path[..end];
                let in_stack = folders.area(marker.trim_end_matches('/')).counts_for(id);
                let files = found.entry((id, in_stack)).or_insert(MarkerFiles { shortest: marker, count: 0 });
                files.count += 1;
                if end < files.shortest.len() {
                    files.shortest = marker;
                }
            }
        }
    }
    for ((id, in_stack), MarkerFiles { shortest, count }) in found {
        let count = if shortest.ends_with('/') { 0 } else { count };
        // One configuration file shows a tool, but one stray source file does not make its language central.
        let by_marker = match TABLE.all[id].kind {
            Kind::Language => weights::STRAY_SOURCE_FILE,
            _ if count >= weights::REPEATED_MARKER_FILES => prominence(id) * weights::REPEATED_MARKER,
            _ => prominence(id) * folders.marker_weight(shortest),
        };
        let by_bulk = (count as f32 / summary.files.len() as f32 / weights::BULK_SHARE).min(weights::MOST_BY_NUMBERS);
        let weight = by_marker.max(by_bulk) * if in_stack { 1.0 } else { weights::SIDE_FOLDER };
        evidence[id].offer(weight, in_stack, || format!("Has {shortest}"));
    }
}

fn from_prose(summary: &Summary, analyzer: &mut Analyzer, evidence: &mut [Evidence]) {
    let readme = analyzer.prose(&summary.readme);
    let notes = analyzer.prose(&summary.agent_notes);
    let mut opening = analyzer.prose(&summary.name);
    opening.extend(readme.iter().take(weights::OPENING_TERMS));
    for manifest in summary.manifests.iter().filter(|manifest| !manifest.path.contains('/')) {
        opening.extend(analyzer.prose(&format!("{} {}", manifest.description, manifest.keywords.join(", "))));
    }
    let mut mentions = FxHashMap::<TechnologyId, f32>::default();
    for (terms, worth) in [(&opening, weights::OPENING_MENTION), (&readme, 1.0), (&notes, 1.0)] {
        terms.iter().filter_map(|term| term.technology()).for_each(|id| *mentions.entry(id).or_default() += worth);
    }
    let has_dependencies = summary.manifests.iter().any(|manifest| !manifest.dependencies.is_empty());
    for (id, count) in mentions {
        let technology = &TABLE.all[id];
        let is_leading = opening.contains(&Term::Technology(id)) || !has_dependencies;
        let most = match technology.kind {
            Kind::Language | Kind::Utility => weights::REDUNDANT_PROSE,
            _ if is_leading => weights::LEADING_PROSE * prominence(id).sqrt(),
            _ => weights::PASSING_PROSE,
        };
        let weight = most * count / (count + weights::MENTIONS_FOR_HALF);
        evidence[id].reinforce(weight, || format!("The docs mention {}", technology.name));
    }
}

/// Passes weight from each technology to those that it builds on.
fn from_implication(evidence: &mut [Evidence]) {
    let direct = evidence.to_vec();
    for (id, source) in direct.iter().enumerate().filter(|(_, source)| source.weight > 0.0) {
        let technology = &TABLE.all[id];
        for &base in &technology.implies {
            let base_kind = TABLE.all[base].kind;
            let most = match (technology.kind, base_kind) {
                // A language with few files still matters when they hold a framework's side of the product.
                (Kind::Framework, Kind::Language) if direct[base].weight >= weights::WRITTEN_LANGUAGE => {
                    weights::IMPLIED_BY_FRAMEWORK
                }
                (_, Kind::Language) | (Kind::Library | Kind::Utility, Kind::Framework) => weights::IMPLIED_BY_LIBRARY,
                _ => prominence(base),
            };
            let mut weight = (source.weight * weights::IMPLIED).min(most);
            if !source.in_stack {
                weight *= weights::IMPLIED_BY_HEARSAY;
            }
            evidence[base].offer(weight, source.in_stack && base_kind != Kind::Language, || source.why.clone());
        }
    }
}
