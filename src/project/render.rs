//! The summary as dense text for a model, within a token budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Manifest, Summary, split_path, tree};
use crate::{text, tokens};

const MAX_FOLDERS_SHOWN: usize = 60;
const MAX_ITEMS_IN_A_PART: usize = 400;
const MAX_FAMILY_MEMBERS_SHOWN: usize = 3;
const MEMBER_DESCRIPTION_CHARS: usize = 70;
/// Prose is cut between words, or after this many characters where a script has no spaces.
const PROSE_PIECE_CHARS: usize = 24;

/// Root files that every project has, by how their names begin.
#[rustfmt::skip]
const COMMONPLACE_FILES: &[&str] = &[
    "readme", "license", "licence", "copying", "notice", "changelog", "contributing", "code_of_conduct", "security",
    "authors", "agents.md", "claude.md", ".git", ".editorconfig", ".ds_store", ".dockerignore", ".prettierignore",
];

impl Summary {
    /// At most `max_tokens` tokens. Holds no angle bracket, so it cannot close a tag that is put around it.
    pub fn render(&self, max_tokens: usize) -> String {
        let parts = self.parts();
        let order = order_of_admission(&parts);
        let compose = |admitted: usize| {
            let mut counts = vec![0; parts.len()];
            order[..admitted].iter().for_each(|&part| counts[part] += 1);
            let lines: Vec<_> = parts.iter().zip(counts).filter_map(|(part, count)| part.first(count)).collect();
            text::inert(&lines.join("\n")).replace('<', "‹").replace('>', "›")
        };
        let (mut fitting, mut too_many) = (0, order.len().min(max_tokens) + 1);
        while too_many - fitting > 1 {
            let middle = (fitting + too_many) / 2;
            *(if tokens::fits(&compose(middle), max_tokens) { &mut fitting } else { &mut too_many }) = middle;
        }
        compose(fitting)
    }

    fn parts(&self) -> Vec<Part> {
        let (examples, own): (Vec<_>, Vec<_>) = self.manifests.iter().partition(|manifest| manifest.is_example);
        let (at_root, members): (Vec<&Manifest>, Vec<_>) = own.iter().partition(|m| !m.path.contains('/'));
        let about = at_root.iter().map(|manifest| manifest.description.as_str()).collect::<Vec<_>>().join("\n");
        let languages = self.languages.iter().filter(|language| language.share >= 0.005);

        let code_files = self.languages.iter().map(|language| language.files).sum();
        let packages = Packages::of(self);

        let mut parts = vec![
            Part::list("Name", 100.0, [format!("{} ({})", self.name, text::counted(self.file_count, "file"))]),
            Part::prose("About", 10.0, &about),
            Part::list("Keywords", 3.0, most_used(own.iter().flat_map(|m| &m.keywords), |_| false)),
            Part::list(
                &format!("Languages of {}", text::counted(code_files, "code file")),
                8.0,
                languages.map(|l| format!("{} {:.0}%", l.name, l.share * 100.0)),
            ),
        ];
        parts.extend(ecosystem_parts(&own, &packages));
        parts.extend([
            Part::list("Examples use", 2.0, packages.third_party(examples.iter().flat_map(|m| &m.dependencies))),
            Part::list("Scripts", 3.0, script_names(&own)),
            Part::list("Packages", 7.0, member_lines(&members)),
            Part::list("Root files", 8.0, self.root_files()),
            Part::folders(12.0, tree::fold(&self.files, MAX_FOLDERS_SHOWN)),
            Part::prose("README", 22.0, &self.readme),
            Part::prose("Agent notes", 8.0, &self.agent_notes),
        ]);
        parts
    }

    fn root_files(&self) -> Vec<&String> {
        let is_telling =
            |name: &str| !COMMONPLACE_FILES.iter().any(|start| name.starts_with(start)) || name.ends_with(".yml");
        let mut names: Vec<_> =
            self.files.iter().filter(|f| !f.contains('/') && is_telling(&f.to_lowercase())).collect();
        names.sort_by_key(|name| (name.ends_with(".md") || name.contains("lock"), name.starts_with('.'), name.len()));
        names
    }
}

/// Dependencies and tools of each ecosystem apart, so that a large one cannot hide a small one.
fn ecosystem_parts(manifests: &[&Manifest], packages: &Packages) -> Vec<Part> {
    let mut ecosystems = Vec::new();
    for manifest in manifests {
        if !ecosystems.contains(&manifest.ecosystem) {
            ecosystems.push(manifest.ecosystem);
        }
    }
    let mut parts = Vec::new();
    for ecosystem in ecosystems {
        let own = || manifests.iter().filter(move |manifest| manifest.ecosystem == ecosystem);
        let used: BTreeSet<_> = own().flat_map(|manifest| &manifest.dependencies).collect();
        let dependencies = packages.third_party(own().flat_map(|manifest| &manifest.dependencies));
        let tools = packages.third_party(own().flat_map(|m| &m.tools).filter(|tool| !used.contains(tool)));
        for (kind, weight, names) in [("dependencies", 2.0, dependencies), ("tools", 1.0, tools)] {
            let label = format!("{ecosystem} {kind}");
            parts.push(Part::list(label.trim_start(), weight * (names.len() as f32).sqrt(), names));
        }
    }
    let total: f32 = parts.iter().map(|part| part.weight).sum();
    parts.iter_mut().for_each(|part| part.weight *= 45.0 / total.max(1.0));
    parts
}

/// Decides which packages deserve the room.
struct Packages<'s> {
    /// The workspace's members.
    own: BTreeSet<&'s str>,
    /// The words of the project's paths, prose and scripts' names.
    words: FxHashSet<String>,
}

impl<'s> Packages<'s> {
    fn of(summary: &'s Summary) -> Self {
        let manifests = || summary.manifests.iter().filter(|manifest| !manifest.is_example);
        let texts = summary
            .files
            .iter()
            .chain([&summary.readme, &summary.agent_notes])
            .chain(manifests().flat_map(|m| &m.scripts));
        let words: FxHashSet<_> = texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric())).collect();
        Self {
            own: manifests().map(|manifest| manifest.name.as_str()).collect(),
            words: words.into_iter().map(str::to_ascii_lowercase).collect(),
        }
    }

    /// A package that the project names elsewhere, itself or by its scope, is a central one.
    fn is_mentioned(&self, package: &str) -> bool {
        let name = package.strip_prefix('@').map_or(split_path(package).1, |scoped| split_path(scoped).0);
        self.words.contains(&name.to_ascii_lowercase())
    }

    /// Most used first, without the workspace's own packages, and with each family of packages as one item.
    fn third_party<'a>(&self, names: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut families: Vec<(&str, Vec<&str>)> = Vec::new();
        let names = names.filter(|name| !self.own.contains(name.as_str()) && !name.starts_with("@types/"));
        for name in most_used(names, |name| self.is_mentioned(name)) {
            let name = name.strip_prefix("github.com/").unwrap_or(name);
            let (family, member) = name.split_at(name.rfind(['/', ':']).map_or(0, |end| end + 1));
            match families.iter_mut().find(|(known, _)| *known == family && !family.is_empty()) {
                Some((_, members)) => members.push(member),
                None => families.push((family, vec![member])),
            }
        }
        let describe = |(family, members): (&str, Vec<&str>)| match members.len() {
            1 => format!("{family}{}", members[0]),
            ..=MAX_FAMILY_MEMBERS_SHOWN => format!("{family}{{{}}}", members.join(",")),
            _ => format!("{family}{{{},…}}", members[..MAX_FAMILY_MEMBERS_SHOWN].join(",")),
        };
        families.into_iter().map(describe).collect()
    }
}

/// Being `favoured` counts as several uses.
/// Among equals the shorter comes first: a framework's name is shorter than its plug-ins' names.
fn most_used<'a>(names: impl Iterator<Item = &'a String>, favoured: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names: Vec<_> = counts.into_iter().collect();
    names.sort_by_cached_key(|(name, count)| {
        (Reverse(count * if favoured(name) { 3 } else { 1 }), name.split('/').next().map(str::len), name.len())
    });
    names.into_iter().take(MAX_ITEMS_IN_A_PART).map(|(name, _)| name).collect()
}

/// `db:push` and `db:seed` as `db`.
fn script_names(manifests: &[&Manifest]) -> Vec<String> {
    let scripts = manifests.iter().flat_map(|manifest| &manifest.scripts);
    let mut seen = BTreeSet::new();
    scripts.filter_map(|name| name.split(':').next()).filter(|name| seen.insert(*name)).map(String::from).collect()
}

fn member_lines(members: &[&Manifest]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let named = members.iter().filter(|member| !member.name.is_empty() && seen.insert(split_path(&member.path).0));
    let line = |member: &&Manifest| match (split_path(&member.path).0, member.description.as_str()) {
        (folder, "") => folder.to_owned(),
        (folder, description) => format!("{folder} ({})", text::clip(description, MEMBER_DESCRIPTION_CHARS)),
    };
    named.map(line).collect()
}

/// A labelled run of items, most important first, that may be cut anywhere.
struct Part {
    label: String,
    /// Its claim on the budget, beside the other parts'.
    weight: f32,
    /// Each with the separator that precedes it.
    items: Vec<String>,
    /// Where the items are shown in another order than that of their importance.
    positions: Vec<Vec<String>>,
}

impl Part {
    fn new(label: &str, weight: f32, items: Vec<String>) -> Self {
        Self { label: label.into(), weight, items, positions: Vec::new() }
    }

    fn list(label: &str, weight: f32, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().take(MAX_ITEMS_IN_A_PART).enumerate();
        let items = names.map(|(index, name)| format!("{} {}", if index == 0 { "" } else { "," }, name.as_ref()));
        Self::new(label, weight, items.collect())
    }

    /// On one line, so that no sentence of the project's can pose as a part.
    fn prose(label: &str, weight: f32, prose: &str) -> Self {
        let mut seen = BTreeSet::new();
        let lines = prose.lines().filter(|line| !line.is_empty() && seen.insert(*line));
        let sentences =
            lines.map(|line| format!(" {line}{}", if line.ends_with(char::is_alphanumeric) { "." } else { "" }));
        let characters: Vec<char> = sentences.collect::<String>().chars().collect();
        let pieces = characters.chunk_by(|_, next| *next != ' ').flat_map(|word| word.chunks(PROSE_PIECE_CHARS));
        Self::new(label, weight, pieces.map(String::from_iter).collect())
    }

    fn folders(weight: f32, lines: Vec<tree::Line>) -> Self {
        let (items, positions) = lines.into_iter().map(|line| (format!("\n{}", line.text), line.position)).unzip();
        Self { positions, ..Self::new("Folders (files, main types)", weight, items) }
    }

    fn first(&self, count: usize) -> Option<String> {
        let mut shown: Vec<usize> = (0..count).collect();
        shown.sort_by_key(|&index| self.positions.get(index));
        let items: String = shown.into_iter().map(|index| self.items[index].as_str()).collect();
        let cut = if count < self.items.len() && self.positions.is_empty() { " …" } else { "" };
        (count > 0).then(|| format!("{}:{items}{cut}", self.label))
    }
}

/// The part of each item in turn, such that every prefix divides its tokens by the parts' weights.
/// What a short part does not need goes to the others.
fn order_of_admission(parts: &[Part]) -> Vec<usize> {
    let mut turns = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let mut spent = 0;
        for item in &part.items {
            turns.push(((spent + 1) as f32 / part.weight, index));
            spent += tokens::estimate(item);
        }
    }
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    turns.into_iter().map(|(_, index)| index).collect()
}
