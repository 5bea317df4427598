//! Which technologies a project uses, and how central each is.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::analyzer::{Analyzer, Term};
use super::technologies::{Kind, TABLE, TechnologyId};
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
/// What one package that is merely named after a technology gives, beside the technology's own package.
const RELATIVE: f32 = 0.5;
/// The most that prose gives: in passing, and where it says what the project is or no manifest says it better.
const PASSING_PROSE: f32 = 0.4;
const LEADING_PROSE: f32 = 0.8;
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
pub fn gather(summary: &Summary, analyzer: &mut Analyzer) -> Vec<Evidence> {
    let mut evidence = vec![Evidence::default(); TABLE.all.len()];
    from_packages(summary, analyzer, &mut evidence);
    from_files(summary, &mut evidence);
    from_languages(summary, &mut evidence);
    from_prose(summary, analyzer, &mut evidence);
    from_implication(&mut evidence);
    evidence
}

/// How much a technology of this kind shapes the work on a project that has it.
fn prominence(id: TechnologyId) -> f32 {
    match TABLE.all[id].kind {
        Kind::Language => 1.0,
        Kind::Framework => 0.95,
        Kind::Database => 0.8,
        Kind::Platform => 0.75,
        Kind::Tool | Kind::Field => 0.65,
        Kind::Library | Kind::Service => 0.6,
        Kind::Domain => 0.55,
        Kind::Utility => 0.42,
    }
}

fn from_languages(summary: &Summary, evidence: &mut [Evidence]) {
    let largest = summary.languages.first().map_or(1.0, |language| language.share);
    for (place, language) in summary.languages.iter().enumerate() {
        let words = terms::words(&language.name).join(" ");
        let Some((spelling, _)) = TABLE.leading(&words).filter(|(_, length)| *length == words.len()) else { continue };
        let is_companion = place > 0 && COMPANION_LANGUAGES.contains(&TABLE.all[spelling.id].name.as_str());
        let weight = (language.share / largest).powf(0.4) * if is_companion { 0.55 } else { 1.0 };
        evidence[spelling.id].offer(
            weight * prominence(spelling.id),
            !is_companion && language.share >= STACK_SHARE,
            || format!("{:.0}% of the code is {}", (language.share * 100.0).max(1.0), language.name),
        );
    }
}

fn from_packages(summary: &Summary, analyzer: &mut Analyzer, evidence: &mut [Evidence]) {
    let mut relatives = BTreeMap::<TechnologyId, BTreeSet<&str>>::new();
    for package in packages(summary) {
        for (id, is_own) in shown_by(package.name, analyzer) {
            // Frameworks and tools are often development dependencies; the product does not use a library that is one.
            let is_unused =
                package.is_tool && !matches!(TABLE.all[id].kind, Kind::Framework | Kind::Tool | Kind::Utility);
            let mut weight = package.weight * prominence(id) * if is_unused { 0.8 } else { 1.0 };
            if !is_own {
                let relatives = relatives.entry(id).or_default();
                relatives.insert(package.name);
                weight *= (RELATIVE * (relatives.len() as f32).sqrt()).min(0.95);
            }
            evidence[id].offer(weight, package.in_stack, || package.why());
        }
    }
}

/// A dependency or tool that a manifest names.
pub struct UsedPackage<'s> {
    pub name: &'s str,
    pub is_tool: bool,
    /// How much of the project its manifest stands for.
    pub weight: f32,
    pub in_stack: bool,
}

impl UsedPackage<'_> {
    pub fn why(&self) -> String {
        format!("{} {}", if self.is_tool { "Uses" } else { "Depends on" }, self.name)
    }
}

pub fn packages(summary: &Summary) -> impl Iterator<Item = UsedPackage<'_>> {
    summary.manifests.iter().flat_map(|manifest| {
        let in_stack = !manifest.is_example && !is_aside(&manifest.path);
        let weight = if in_stack { reach(manifest, &summary.files) } else { SIDE_WEIGHT };
        let dependencies = manifest.dependencies.iter().map(|name| (name, false));
        let names = dependencies.chain(manifest.tools.iter().map(|name| (name, true)));
        names.map(move |(name, is_tool)| UsedPackage { name, is_tool, weight, in_stack })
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

/// The technologies that a package shows, each with whether it is that technology's own package.
///
/// Most packages start with their technology's name (`django-filter`, `@sentry/vue`); the table lists the others.
fn shown_by(package: &str, analyzer: &mut Analyzer) -> Vec<(TechnologyId, bool)> {
    let package = package.to_lowercase();
    let is_own = analyzer.name(&package).into_iter().filter_map(Term::word).all(|word| analyzer.role(word).packaging);
    let mut shown: Vec<(TechnologyId, bool)> = TABLE.packages.matches(&package).map(|id| (id, true)).collect();
    let last = name_parts(&package).last();
    for part in name_parts(&package) {
        let is_scoped = package.starts_with('@');
        if !is_scoped {
            shown.extend(TABLE.packages.matches(part).map(|id| (id, true)));
        }
        let words = terms::words(part).join(" ");
        let Some((spelling, length)) = TABLE.leading(&words) else { continue };
        let technology = &TABLE.all[spelling.id];
        let is_named = spelling.capitalised.is_none() || part.eq_ignore_ascii_case(&technology.name);
        if is_named && technology.kind != Kind::Language && !technology.kind.is_abstract() {
            let is_whole_name = !is_scoped && Some(part) == last && length == words.len();
            // Its makers publish it: `org.acme:acme-connector`.
            let is_also_owner = name_parts(&package).filter(|part| part.contains(&words[..length])).count() > 1;
            shown.push((spelling.id, is_own || is_whole_name || is_also_owner));
        }
    }
    shown
}

fn from_files(summary: &Summary, evidence: &mut [Evidence]) {
    struct MarkerFiles<'s> {
        first: &'s str,
        files: usize,
    }
    let mut seen = BTreeMap::<(TechnologyId, bool), MarkerFiles>::new();
    for path in &summary.files {
        let mut end = 0;
        for part in path.split_inclusive('/') {
            end += part.len();
            let from_root = (end > part.len() && part.ends_with('/')).then(|| TABLE.files.matches(&path[..end]));
            for id in TABLE.files.matches(part).chain(from_root.into_iter().flatten()) {
                let entry = seen.entry((id, is_aside(path))).or_insert(MarkerFiles { first: &path[..end], files: 0 });
                entry.files += 1;
                if end < entry.first.len() {
                    entry.first = &path[..end];
                }
            }
        }
    }
    for ((id, is_aside), MarkerFiles { first, files }) in seen {
        let share = files as f32 / summary.files.len() as f32;
        let depth = first.trim_end_matches('/').matches('/').count();
        let is_repeated = files >= 5 && !first.ends_with('/');
        let by_depth = if is_repeated { 0.9 } else { 0.85_f32.powi(depth as i32).max(0.5) };
        // One stray source file does not make a language central, while one configuration file does show a tool.
        let by_marker = if TABLE.all[id].kind == Kind::Language { 0.3 } else { prominence(id) * by_depth };
        let by_bulk = if first.ends_with('/') { 0.0 } else { (share * 3.0).min(0.95) };
        let weight = by_marker.max(by_bulk) * if is_aside { SIDE_WEIGHT } else { 1.0 };
        evidence[id].offer(weight, !is_aside, || format!("Has {first}"));
    }
}

fn from_prose(summary: &Summary, analyzer: &mut Analyzer, evidence: &mut [Evidence]) {
    let readme = analyzer.prose(&summary.readme);
    let mut headline = analyzer.prose(&summary.name);
    headline.extend(readme.iter().take(OPENING_TERMS));
    for manifest in summary.manifests.iter().filter(|manifest| !manifest.path.contains('/')) {
        headline.extend(analyzer.prose(&format!("{} {}", manifest.description, manifest.keywords.join(", "))));
    }
    let mut mentions = FxHashMap::<TechnologyId, f32>::default();
    for (terms, worth) in [(&headline, 2.0), (&readme, 1.0), (&analyzer.prose(&summary.agent_notes), 1.0)] {
        terms.iter().filter_map(|term| term.technology()).for_each(|id| *mentions.entry(id).or_default() += worth);
    }
    let has_dependencies = summary.manifests.iter().any(|manifest| !manifest.dependencies.is_empty());
    for (id, count) in mentions {
        let technology = &TABLE.all[id];
        let is_headline = headline.contains(&Term::Technology(id));
        // The files settle which languages are used.
        let ceiling = match technology.kind {
            Kind::Language => 0.15,
            Kind::Utility => 0.15,
            _ if is_headline || !has_dependencies => LEADING_PROSE * prominence(id).sqrt(),
            _ => PASSING_PROSE,
        };
        evidence[id].reinforce(ceiling * count / (count + 2.5), || format!("The docs mention {}", technology.name));
    }
}

fn from_implication(evidence: &mut [Evidence]) {
    let direct: Vec<(TechnologyId, Evidence)> =
        evidence.iter().cloned().enumerate().filter(|(_, it)| it.weight > 0.0).collect();
    let written: Vec<TechnologyId> = direct.iter().filter(|(_, it)| it.weight >= 0.35).map(|(id, _)| *id).collect();
    for (id, source) in direct {
        for &base in &TABLE.all[id].implies {
            let is_language = TABLE.all[base].kind == Kind::Language;
            let ceiling = match (TABLE.all[id].kind, TABLE.all[base].kind) {
                // A few files matter when they hold a framework's side of the product.
                (Kind::Framework, Kind::Language) if written.contains(&base) => 0.6,
                (_, Kind::Language) | (Kind::Library | Kind::Utility, Kind::Framework) => 0.4,
                _ => prominence(base),
            };
            let weight = (source.weight * 0.9).min(ceiling) * if source.in_stack { 1.0 } else { 0.5 };
            evidence[base].offer(weight, source.in_stack && !is_language, || source.why.clone());
        }
    }
}
