//! The compiled-in table of technologies: how each is spelled, and which packages and files show it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::patterns::MarkerPatterns;
use crate::rank::terms;

const FILES: [&str; 7] = [
    include_str!("../../../data/technologies/languages.toml"),
    include_str!("../../../data/technologies/web.toml"),
    include_str!("../../../data/technologies/apps.toml"),
    include_str!("../../../data/technologies/servers.toml"),
    include_str!("../../../data/technologies/data.toml"),
    include_str!("../../../data/technologies/operations.toml"),
    include_str!("../../../data/technologies/domains.toml"),
];

pub static TABLE: LazyLock<TechnologyTable> = LazyLock::new(TechnologyTable::load);

/// A position in [`TechnologyTable::all`].
pub type TechnologyId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Language,
    Framework,
    Platform,
    Database,
    Library,
    Tool,
    Utility,
    Service,
    /// A layer of software, such as the front end.
    Domain,
    /// What software is for, such as robotics.
    Field,
}

impl Kind {
    /// Whether it is a subject rather than a product that one could install.
    pub fn is_abstract(self) -> bool {
        matches!(self, Self::Domain | Self::Field)
    }
}

/// What a companion of a language or framework does. A project usually has one for each job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    Async,
    /// An ORM or a query builder.
    Data,
    /// A generator of documentation sites.
    Documentation,
    State,
    Testing,
    /// A toolkit of components or styles.
    Ui,
}

pub struct Technology {
    pub name: String,
    pub kind: Kind,
    pub job: Option<Job>,
    /// All that it builds on, directly or not.
    pub implies: Vec<TechnologyId>,
    /// The ecosystems whose packages can show it, as manifests name them. Empty where any can.
    pub ecosystems: Vec<String>,
}

impl Technology {
    /// An empty `ecosystem` is an unknown one, which rules nothing out.
    pub fn has_packages_in(&self, ecosystem: &str) -> bool {
        ecosystem.is_empty() || self.ecosystems.is_empty() || self.ecosystems.iter().any(|own| own == ecosystem)
    }
}

pub struct Spelling {
    pub id: TechnologyId,
    /// For a spelling that is also an everyday word, the form that marks it as a name in prose.
    pub capitalised: Option<String>,
    /// Whether it names one part of the technology, as Eloquent does of Laravel.
    pub is_part: bool,
}

#[derive(Default)]
pub struct TechnologyTable {
    pub all: Vec<Technology>,
    /// By words joined with spaces. `None` marks the beginning of a longer spelling.
    spellings: FxHashMap<String, Option<Spelling>>,
    pub packages: MarkerPatterns<TechnologyId>,
    /// File names, and folder names ending in `/`.
    pub files: MarkerPatterns<TechnologyId>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TechnologyRow {
    ordinary: bool,
    aka: Vec<String>,
    ordinary_aka: Vec<String>,
    parts: Vec<String>,
    packages: Vec<String>,
    files: Vec<String>,
    implies: Vec<String>,
    ecosystems: Vec<String>,
    job: Option<Job>,
}

impl TechnologyTable {
    fn load() -> Self {
        let rows = rows();
        let ids: FxHashMap<&str, TechnologyId> =
            rows.iter().enumerate().map(|(id, (_, name, _))| (name.as_str(), id)).collect();
        let mut table = Self::default();
        for (id, (kind, name, row)) in rows.iter().enumerate() {
            let mut implies = Vec::new();
            let mut pending: Vec<&String> = row.implies.iter().collect();
            while let Some(base) = pending.pop() {
                let base = *ids.get(base.as_str()).unwrap_or_else(|| panic!("{name} implies the unknown {base}"));
                if !implies.contains(&base) {
                    implies.push(base);
                    pending.extend(&rows[base].2.implies);
                }
            }
            let inherited = implies.iter().flat_map(|&base| &rows[base].2.ecosystems);
            let ecosystems =
                if row.ecosystems.is_empty() { inherited.cloned().collect() } else { row.ecosystems.clone() };
            table.all.push(Technology { name: name.clone(), kind: *kind, job: row.job, implies, ecosystems });

            let plain = |is_part| Spelling { id, capitalised: None, is_part };
            let ordinary =
                |text: &str| Spelling { capitalised: Some(text[..1].to_uppercase() + &text[1..]), ..plain(false) };
            table.spell(name, if row.ordinary { ordinary(name) } else { plain(false) });
            row.aka.iter().for_each(|text| table.spell(text, plain(false)));
            row.ordinary_aka.iter().for_each(|text| table.spell(text, ordinary(text)));
            row.parts.iter().for_each(|text| table.spell(text, plain(true)));
            row.packages.iter().for_each(|pattern| table.packages.insert(pattern, id));
            row.files.iter().for_each(|pattern| table.files.insert(pattern, id));
        }
        table
    }

    fn spell(&mut self, text: &str, spelling: Spelling) {
        let phrase = terms::words(text).join(" ");
        for (end, _) in phrase.match_indices(' ') {
            self.spellings.entry(phrase[..end].to_owned()).or_default();
        }
        self.spellings.insert(phrase, Some(spelling));
    }

    /// The longest spelling that `words` (joined with spaces) start with, and its length in bytes.
    pub fn leading(&self, words: &str) -> Option<(&Spelling, usize)> {
        let mut longest = None;
        for end in memchr::memchr_iter(b' ', words.as_bytes()).chain([words.len()]) {
            let phrase = &words[..end];
            let Some(entry) = self.spellings.get(phrase).or_else(|| self.spellings.get(without_version(phrase)?))
            else {
                break;
            };
            longest = entry.as_ref().map(|spelling| (spelling, end)).or(longest);
        }
        longest
    }

    /// The languages that `id` is, or is used from.
    pub fn languages(&self, id: TechnologyId) -> impl Iterator<Item = TechnologyId> {
        self.all[id].implies.iter().copied().chain([id]).filter(|&id| self.all[id].kind == Kind::Language)
    }
}

// Ids past the table's end stand for a project's other packages, which are products and build on nothing known.

pub fn is_abstract(id: TechnologyId) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.kind.is_abstract())
}

pub fn is_domain(id: TechnologyId) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.kind == Kind::Domain)
}

pub fn is_language(id: TechnologyId) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.kind == Kind::Language)
}

pub fn job_of(id: TechnologyId) -> Option<Job> {
    TABLE.all.get(id)?.job
}

pub fn builds_on(id: TechnologyId, base: TechnologyId) -> bool {
    TABLE.all.get(id).is_some_and(|technology| technology.implies.contains(&base))
}

/// The phrase without its trailing digits, if enough is left: `vue3` is Vue, but `r2` is not R.
fn without_version(phrase: &str) -> Option<&str> {
    let name = phrase.trim_end_matches(|c: char| c.is_ascii_digit());
    (name.len() > 2 && name.len() < phrase.len()).then_some(name)
}

fn rows() -> Vec<(Kind, String, TechnologyRow)> {
    let parse =
        |file| toml::from_str::<BTreeMap<Kind, BTreeMap<String, TechnologyRow>>>(file).expect("valid compiled-in data");
    let sections = FILES.into_iter().flat_map(parse);
    sections.flat_map(|(kind, rows)| rows.into_iter().map(move |(name, row)| (kind, name, row))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_leads_to_its_own_technology() {
        for (id, (_, name, row)) in rows().iter().enumerate() {
            for spelling in row.aka.iter().chain(&row.ordinary_aka).chain(&row.parts).chain([name]) {
                let found = TABLE.leading(&terms::words(spelling).join(" ")).map(|(found, _)| found.id);
                assert_eq!(found, Some(id), "{spelling} of {name} is spelled like another technology");
            }
        }
    }

    #[test]
    fn a_product_with_an_everyday_name_says_what_shows_it() {
        for ((kind, name, row), technology) in rows().iter().zip(&TABLE.all) {
            let is_shown = !(technology.ecosystems.is_empty() && row.packages.is_empty() && row.files.is_empty());
            let is_product = *kind != Kind::Language && !kind.is_abstract();
            assert!(is_shown || !row.ordinary || !is_product, "{name} needs ecosystems, packages or files");
        }
    }

    #[test]
    fn package_patterns_are_lower_case() {
        for pattern in rows().iter().flat_map(|(_, _, row)| &row.packages) {
            assert_eq!(*pattern, pattern.to_lowercase());
        }
    }

    #[test]
    fn the_longest_spelling_wins_and_versions_are_ignored() {
        let name = |words| TABLE.leading(words).map(|(spelling, _)| TABLE.all[spelling.id].name.as_str());
        assert_eq!(name("react native maps"), Some("React Native"));
        assert_eq!(name("react hook"), Some("React"));
        assert_eq!(name("vue3"), Some("Vue"));
        assert_eq!(name("r2"), None);
    }
}
