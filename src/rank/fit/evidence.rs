//! Which technologies a project uses, and how central each is.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::reading::{Reader, Term};
use super::technologies::{Id, Kind, TABLE};
use crate::project::{Manifest, Summary};
use crate::rank::terms;

/// Folders whose contents say little about the product itself.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "__fixtures__", "bench", "benchmarks", "demo", "demos", "doc", "docs", "example", "examples", "fixtures",
    "node_modules", "playground", "sample", "samples", "templates", "testdata", "third-party", "third_party", "vendor",
    "website",
];
const SIDE_WEIGHT: f32 = 0.3;
/// Languages that most projects have some of, beside the one they are written in.
const COMPANION_LANGUAGES: [&str; 6] = ["CSS", "HTML", "PowerShell", "SQL", "Sass", "Shell"];
/// The share of the code from which a language is part of the stack.
const STACK_SHARE: f32 = 0.1;
/// What prose alone can give, short of the project's own description.
const PROSE_WEIGHT: f32 = 0.45;
/// How many terms of the README say what the project is.
const OPENING_TERMS: usize = 30;

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    /// From 0 (no sign of it) to 1 (the project is written in it).
    pub weight: f32,
    /// Languages, manifests or files of the product itself show it.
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

/// One entry for each technology of the table.
pub fn gather(summary: &Summary, reader: &mut Reader) -> Vec<Evidence> {
    let mut evidence = vec![Evidence::default(); TABLE.all.len()];
    from_packages(summary, &mut evidence);
    from_files(summary, &mut evidence);
    from_languages(summary, &mut evidence);
    from_prose(summary, reader, &mut evidence);
    from_implication(&mut evidence);
    evidence
}

/// How much a technology of this kind shapes the work on a project that has it.
fn prominence(id: Id) -> f32 {
    match TABLE.all[id].kind {
        Kind::Language => 1.0,
        Kind::Framework => 0.95,
        Kind::Database => 0.8,
        Kind::Platform => 0.7,
        Kind::Library | Kind::Tool => 0.6,
        Kind::Domain => 0.55,
        Kind::Service => 0.5,
    }
}

fn from_languages(summary: &Summary, evidence: &mut [Evidence]) {
    let largest = summary.languages.first().map_or(1.0, |language| language.share);
    for (place, language) in summary.languages.iter().enumerate() {
        let words = terms::words(&language.name).join(" ");
        let Some((spelling, _)) = TABLE.leading(&words).filter(|(_, length)| *length == words.len()) else { continue };
        let is_companion = place > 0 && COMPANION_LANGUAGES.contains(&TABLE.all[spelling.id].name.as_str());
        let weight = (language.share / largest).powf(0.4) * if is_companion { 0.55 } else { 1.0 };
        evidence[spelling.id].offer(weight * prominence(spelling.id), language.share >= STACK_SHARE, || {
            format!("{:.0}% of the code is {}", (language.share * 100.0).max(1.0), language.name)
        });
    }
}

fn from_packages(summary: &Summary, evidence: &mut [Evidence]) {
    for package in packages(summary) {
        for id in shown_by(package.name) {
            // Frameworks and tools are often development dependencies; a library that is one is not used by the product.
            let is_aside = package.is_tool && !matches!(TABLE.all[id].kind, Kind::Framework | Kind::Tool);
            let weight = package.weight * prominence(id) * if is_aside { 0.8 } else { 1.0 };
            evidence[id].offer(weight, package.in_stack, || package.why());
        }
    }
}

/// A dependency or tool that a manifest names.
pub struct Package<'s> {
    pub name: &'s str,
    pub is_tool: bool,
    /// How much of the project its manifest stands for.
    pub weight: f32,
    pub in_stack: bool,
}

impl Package<'_> {
    pub fn why(&self) -> String {
        format!("{} {}", if self.is_tool { "Uses" } else { "Depends on" }, self.name)
    }
}

pub fn packages(summary: &Summary) -> impl Iterator<Item = Package<'_>> {
    summary.manifests.iter().flat_map(|manifest| {
        let in_stack = !manifest.is_example && !is_aside(&manifest.path);
        let weight = if in_stack { reach(manifest, &summary.files) } else { SIDE_WEIGHT };
        let dependencies = manifest.dependencies.iter().map(|name| (name, false));
        let names = dependencies.chain(manifest.tools.iter().map(|name| (name, true)));
        names.map(move |(name, is_tool)| Package { name, is_tool, weight, in_stack })
    })
}

/// Full from a fifth of the files, and never nothing: a manifest may sit apart from the code it describes.
fn reach(manifest: &Manifest, files: &[String]) -> f32 {
    let folder = &manifest.path[..manifest.path.rfind('/').map_or(0, |slash| slash + 1)];
    let from_folder = &files[files.partition_point(|file| file.as_str() < folder)..];
    let inside = from_folder.partition_point(|file| file.starts_with(folder));
    let share = (inside + 1) as f32 / (files.len() + 1) as f32;
    0.5 + 0.5 * (share * 5.0).min(1.0).sqrt()
}

/// Folders below `src` are namespaces, such as `com/example`.
fn is_aside(path: &str) -> bool {
    path.split('/')
        .take_while(|&folder| folder != "src")
        .any(|folder| SIDE_FOLDERS.iter().any(|side| side.eq_ignore_ascii_case(folder)))
}

/// The parts of `@scope/name`, `host/owner/name/v2` or `group:artifact` that can name a product.
pub fn name_parts(package: &str) -> impl Iterator<Item = &str> {
    let is_version = |part: &str| part.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
    package.split(['/', ':', '@']).filter(move |part| !is_version(part))
}

/// Most packages start with their technology's name (`django-filter`, `@sentry/vue`); the table lists the others.
fn shown_by(package: &str) -> Vec<Id> {
    let package = package.to_lowercase();
    let mut ids: Vec<Id> = TABLE.packages.matches(&package).collect();
    for part in name_parts(&package) {
        if !package.starts_with('@') {
            ids.extend(TABLE.packages.matches(part));
        }
        let words = terms::words(part).join(" ");
        ids.extend(TABLE.leading(&words).and_then(|(spelling, length)| {
            let is_named = spelling.capitalised.is_none() || (length == words.len() && !spelling.is_nickname);
            let is_product = !matches!(TABLE.all[spelling.id].kind, Kind::Language | Kind::Domain);
            (is_named && is_product).then_some(spelling.id)
        }));
    }
    ids
}

fn from_files(summary: &Summary, evidence: &mut [Evidence]) {
    struct Seen<'s> {
        first: &'s str,
        files: usize,
    }
    let mut seen = BTreeMap::<(Id, bool), Seen>::new();
    for path in &summary.files {
        let mut end = 0;
        for part in path.split_inclusive('/') {
            end += part.len();
            let from_root = (end > part.len() && part.ends_with('/')).then(|| TABLE.files.matches(&path[..end]));
            for id in TABLE.files.matches(part).chain(from_root.into_iter().flatten()) {
                let entry = seen.entry((id, is_aside(path))).or_insert(Seen { first: &path[..end], files: 0 });
                entry.files += 1;
                if end < entry.first.len() {
                    entry.first = &path[..end];
                }
            }
        }
    }
    for ((id, is_aside), Seen { first, files }) in seen {
        let share = files as f32 / summary.files.len() as f32;
        let by_depth = 0.9_f32.powi(first.trim_end_matches('/').matches('/').count() as i32).max(0.7);
        // One stray source file does not make a language central, while one configuration file does show a tool.
        let by_marker = if TABLE.all[id].kind == Kind::Language { 0.3 } else { prominence(id) * by_depth };
        let by_bulk = if first.ends_with('/') { 0.0 } else { (share * 3.0).min(0.95) };
        let weight = by_marker.max(by_bulk) * if is_aside { SIDE_WEIGHT } else { 1.0 };
        evidence[id].offer(weight, !is_aside, || format!("Has {first}"));
    }
}

fn from_prose(summary: &Summary, reader: &mut Reader, evidence: &mut [Evidence]) {
    let readme = reader.prose(&summary.readme);
    let mut headline = reader.prose(&summary.name);
    headline.extend(readme.iter().take(OPENING_TERMS));
    for manifest in summary.manifests.iter().filter(|manifest| !manifest.path.contains('/')) {
        headline.extend(reader.prose(&format!("{} {}", manifest.description, manifest.keywords.join(", "))));
    }
    let mut mentions = FxHashMap::<Id, f32>::default();
    for (terms, worth) in [(&headline, 2.0), (&readme, 1.0), (&reader.prose(&summary.agent_notes), 1.0)] {
        terms.iter().filter_map(|term| term.technology()).for_each(|id| *mentions.entry(id).or_default() += worth);
    }
    for (id, count) in mentions {
        let technology = &TABLE.all[id];
        let is_headline = headline.contains(&Term::Technology(id));
        // The files settle which languages are used.
        let ceiling = match technology.kind {
            Kind::Language => 0.15,
            _ if is_headline => 0.7,
            _ => PROSE_WEIGHT,
        };
        evidence[id].reinforce(ceiling * count / (count + 2.5), || format!("The docs mention {}", technology.name));
    }
}

fn from_implication(evidence: &mut [Evidence]) {
    let direct: Vec<(Id, Evidence)> = evidence.iter().cloned().enumerate().filter(|(_, it)| it.weight > 0.0).collect();
    for (id, source) in direct {
        for &base in &TABLE.all[id].implies {
            let is_language = TABLE.all[base].kind == Kind::Language;
            let ceiling = if is_language { 0.4 } else { prominence(base) };
            let weight = (source.weight * 0.9).min(ceiling) * if source.in_stack { 1.0 } else { 0.5 };
            evidence[base].offer(weight, source.in_stack && !is_language, || source.why.clone());
        }
    }
}
