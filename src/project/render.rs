//! The summary as dense text for a model, within a token budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::allow_list::Vocabulary;
use super::paths::split_path;
use super::sections::{self, MAX_ITEMS_IN_A_SECTION, SummarySection};
use super::summary::{Manifest, Summary};
use super::tree;
use crate::text;

const MAX_FOLDERS_SHOWN: usize = 60;
/// A family of packages is shown whole up to this size. A larger one shows its technologies, and a few members at least.
const MAX_FAMILY_MEMBERS: usize = 10;
const MIN_FAMILY_MEMBERS: usize = 3;
const MEMBER_DESCRIPTION_CHARS: usize = 70;
const MAX_MEMBERS_SHOWN: usize = 100;

/// Root files that every project has, by how their names begin.
#[rustfmt::skip]
const COMMONPLACE_FILES: &[&str] = &[
    "readme", "license", "licence", "copying", "notice", "changelog", "contributing", "code_of_conduct", "security",
    "authors", "agents.md", "claude.md", ".git", ".editorconfig", ".ds_store", ".dockerignore", ".prettierignore",
];

impl Summary {
    /// What a model is told, in at most `max_tokens` tokens. Prose passes the allow-list, and no angle bracket can
    /// close a tag that is put around the text.
    pub fn render(&self, max_tokens: usize, vocabulary: &Vocabulary) -> String {
        sections::compose(&self.sections(Some(&vocabulary.with_dependencies_of(self))), max_tokens)
    }

    /// The same with all of the prose, for use on this machine only.
    pub fn render_locally(&self, max_tokens: usize) -> String {
        sections::compose(&self.sections(None), max_tokens)
    }

    /// Without a vocabulary, prose is left as it is.
    fn sections(&self, vocabulary: Option<&Vocabulary>) -> Vec<SummarySection> {
        let allowed = |prose: &str| vocabulary.map_or_else(|| prose.to_owned(), |it| it.opening(prose).join("\n"));
        let (examples, own): (Vec<_>, Vec<_>) = self.manifests.iter().partition(|manifest| manifest.is_example);
        let (at_root, members): (Vec<&Manifest>, Vec<_>) = own.iter().partition(|m| !m.path.contains('/'));
        let about: Vec<_> = at_root.iter().map(|manifest| allowed(&manifest.description)).collect();
        let keywords = own.iter().take(MAX_MEMBERS_SHOWN).map(|manifest| allowed(&manifest.keywords.join("\n")));
        let keywords: Vec<String> = keywords.flat_map(|it| Vec::from_iter(it.lines().map(String::from))).collect();
        let languages = self.languages.iter().filter(|language| language.share >= 0.005);
        let code_files = text::counted(self.languages.iter().map(|language| language.files).sum(), "code file");
        let files = text::counted(self.files.len(), "file");
        let packages = Packages::of(self, vocabulary);

        let mut sections = vec![
            SummarySection::list(
                "Name",
                100.0,
                [format!("{} ({}{files})", self.name, if self.has_more_files { "over " } else { "" })],
            ),
            SummarySection::prose("About", 10.0, &about.join("\n")),
            SummarySection::list("Keywords", 3.0, most_used(keywords.iter(), |_| 1)),
            SummarySection::list(
                &format!("Languages of {code_files}"),
                8.0,
                languages.map(|l| format!("{} {:.0}%", l.name, l.share * 100.0)),
            ),
        ];
        sections.extend(ecosystem_sections(&own, &packages));
        sections.extend([
            SummarySection::list(
                "Examples use",
                2.0,
                packages.third_party(examples.iter().flat_map(|m| &m.dependencies)),
            ),
            SummarySection::list("Scripts", 2.0, script_names(&own)),
            SummarySection::list("Packages", 5.0, member_lines(&members, allowed)),
            SummarySection::list("Root files", 6.0, self.root_files()),
            SummarySection::folders(9.0, tree::fold(&self.files, MAX_FOLDERS_SHOWN)),
            SummarySection::prose("README", 22.0, &allowed(&self.readme)),
        ]);
        let descriptions = at_root.iter().flat_map(|it| it.keywords.iter().chain([&it.description]));
        let prose = [&self.readme, &self.agent_notes].into_iter().chain(descriptions);
        sections.push(match vocabulary {
            Some(vocabulary) => SummarySection::list("Docs mention", 9.0, vocabulary.technologies(prose)),
            None => SummarySection::prose("Agent notes", 8.0, &self.agent_notes),
        });
        sections
    }

    fn root_files(&self) -> Vec<&String> {
        let is_informative =
            |name: &str| !COMMONPLACE_FILES.iter().any(|start| name.starts_with(start)) || name.ends_with(".yml");
        let mut names: Vec<_> =
            self.files.iter().filter(|f| !f.contains('/') && is_informative(&f.to_lowercase())).collect();
        names.sort_by_key(|name| (name.ends_with(".md") || name.contains("lock"), name.starts_with('.'), name.len()));
        names
    }
}

/// Dependencies and tools of each ecosystem apart, so that a large one cannot hide a small one.
fn ecosystem_sections(manifests: &[&Manifest], packages: &Packages) -> Vec<SummarySection> {
    let mut ecosystems = Vec::new();
    for manifest in manifests {
        if !ecosystems.contains(&manifest.ecosystem) {
            ecosystems.push(manifest.ecosystem);
        }
    }
    let mut sections = Vec::new();
    for ecosystem in ecosystems {
        let own = || manifests.iter().filter(move |manifest| manifest.ecosystem == ecosystem);
        let used: BTreeSet<_> = own().flat_map(|manifest| &manifest.dependencies).collect();
        let dependencies = packages.third_party(own().flat_map(|manifest| &manifest.dependencies));
        let tools = packages.third_party(own().flat_map(|m| &m.tools).filter(|tool| !used.contains(tool)));
        for (kind, weight, names) in [("dependencies", 2.0, dependencies), ("tools", 1.0, tools)] {
            let label = format!("{ecosystem} {kind}");
            sections.push(SummarySection::list(label.trim_start(), weight * (names.len() as f32).sqrt(), names));
        }
    }
    let total: f32 = sections.iter().map(|section| section.weight).sum();
    sections.iter_mut().for_each(|section| section.weight *= 45.0 / total.max(1.0));
    sections
}

/// Decides which packages deserve the room.
struct Packages<'s> {
    /// The workspace's members.
    own: BTreeSet<&'s str>,
    /// The words of the project's paths, prose and scripts' names.
    words: FxHashSet<String>,
    vocabulary: Option<&'s Vocabulary>,
}

impl<'s> Packages<'s> {
    fn of(summary: &'s Summary, vocabulary: Option<&'s Vocabulary>) -> Self {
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
            vocabulary,
        }
    }

    /// How many uses one use of a package counts as. It is more if the project names it elsewhere, or it is a technology.
    fn importance(&self, package: &str) -> usize {
        let name = package.strip_prefix('@').map_or(split_path(package).1, |scoped| split_path(scoped).0);
        let if_mentioned = if self.words.contains(&name.to_ascii_lowercase()) { 3 } else { 1 };
        if_mentioned * if self.is_technology(name) { 3 } else { 1 }
    }

    fn is_technology(&self, name: &str) -> bool {
        self.vocabulary.is_some_and(|vocabulary| vocabulary.knows_package(name))
    }

    /// A module's or an image's host may be a private one, so only the technologies in its name are kept.
    fn without_host(&self, package: &str) -> String {
        let Some((host, path)) =
            package.split_once('/').filter(|(host, _)| host.contains('.') && !host.starts_with('@'))
        else {
            return package.to_owned();
        };
        let labels =
            host.split('.').filter(|label| !matches!(*label, "github" | "go" | "golang") && self.is_technology(label));
        labels.chain([path]).collect::<Vec<_>>().join("/")
    }

    /// The packages, most used first, without the workspace's own, and with each family of packages as one item.
    fn third_party<'a>(&self, names: impl Iterator<Item = &'a String>) -> Vec<String> {
        let names = names.filter(|name| !self.own.contains(name.as_str()) && !name.starts_with("@types/"));
        let names: Vec<_> = most_used(names, |it| self.importance(it)).iter().map(|it| self.without_host(it)).collect();
        let mut families: Vec<(&str, Vec<&str>)> = Vec::new();
        for name in &names {
            let (family, member) = name.split_at(name.rfind(['/', ':']).map_or(0, |end| end + 1));
            match families.iter_mut().find(|(known, _)| *known == family && !family.is_empty()) {
                Some((_, members)) => members.push(member),
                None => families.push((family, vec![member])),
            }
        }
        families.into_iter().map(|(family, members)| self.family(family, members)).collect()
    }

    /// Writes what the members share once, as in `group:spring-boot-starter-{web,data-jpa}`.
    fn family(&self, family: &str, mut members: Vec<&str>) -> String {
        let (first, size) = (members[0], members.len());
        if size == 1 {
            return format!("{family}{first}");
        }
        let mut starts = first.rmatch_indices('-').map(|(end, _)| &first[..=end]);
        let shared = starts.find(|start| members.iter().all(|member| member.starts_with(start))).unwrap_or_default();
        members.iter_mut().for_each(|member| *member = &member[shared.len()..]);
        if size > MAX_FAMILY_MEMBERS {
            let is_known = |member: &str| member.rsplit('-').next().is_some_and(|word| self.is_technology(word));
            members.sort_by_key(|member| !is_known(member));
            members.truncate(members.partition_point(|it| is_known(it)).clamp(MIN_FAMILY_MEMBERS, MAX_FAMILY_MEMBERS));
            members.push("…");
        }
        format!("{family}{shared}{{{}}}", members.join(","))
    }
}

/// The names by their number of uses times their `importance`.
/// Among equals the shorter comes first: a framework's name is shorter than its plug-ins' names.
fn most_used<'a>(names: impl Iterator<Item = &'a String>, importance: impl Fn(&str) -> usize) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names: Vec<_> = counts.into_iter().collect();
    names.sort_by_cached_key(|(name, count)| {
        (Reverse(count * importance(name)), name.split('/').next().map(str::len), name.len())
    });
    names.into_iter().take(MAX_ITEMS_IN_A_SECTION).map(|(name, _)| name).collect()
}

/// `db:push` and `db:seed` as `db`.
fn script_names(manifests: &[&Manifest]) -> Vec<String> {
    let scripts = manifests.iter().flat_map(|manifest| &manifest.scripts);
    let mut seen = BTreeSet::new();
    scripts.filter_map(|name| name.split(':').next()).filter(|name| seen.insert(*name)).map(String::from).collect()
}

fn member_lines(members: &[&Manifest], allowed: impl Fn(&str) -> String) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let named = members.iter().filter(|member| !member.name.is_empty() && seen.insert(split_path(&member.path).0));
    let line = |member: &&Manifest| match (
        split_path(&member.path).0,
        allowed(&member.description).replace('\n', " ").as_str(),
    ) {
        (folder, "") => folder.to_owned(),
        (folder, description) => format!("{folder} ({})", text::clip(description, MEMBER_DESCRIPTION_CHARS)),
    };
    named.take(MAX_MEMBERS_SHOWN).map(line).collect()
}
