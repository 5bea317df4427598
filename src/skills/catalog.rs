//! Every installed skill, one a name, with what went wrong on the way.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::discovery::{CalledBy, DiscoveredFile, DiscoveredFiles, Root};
use super::frontmatter::Frontmatter;
use super::problem::{Problem, ProblemKind};
use super::skill::{ReadBy, SKILL_PATHS, Scope, Skill};
use super::{frontmatter_cache, packs};
use crate::text;

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// In order of precedence.
    pub skills: Vec<Skill>,
    pub problems: Vec<Problem>,
    pub roots: Vec<Root>,
    positions: FxHashMap<String, usize>,
    aliases: FxHashMap<String, usize>,
    /// By name, the files of the skills whose `path` is only for show.
    real_files: FxHashMap<String, PathBuf>,
}

impl Catalog {
    /// Reads the files. A large library's frontmatter is kept in the file `cache`.
    pub fn read(DiscoveredFiles { roots, mut files, problems }: DiscoveredFiles, cache: Option<&Path>) -> Self {
        let mut seen = FxHashSet::with_capacity_and_hasher(files.len(), Default::default());
        files.retain_mut(|file| seen.insert(std::mem::take(&mut file.at.real).into_os_string()));
        let paths: Vec<&Path> = files.iter().map(|file| file.at.path.as_path()).collect();
        let parsed = frontmatter_cache::read_all(&paths, cache);
        let with_pack = |root: Root| Root { pack: packs::of_root(&root), ..root };
        let roots: Vec<Root> = roots.into_iter().map(with_pack).collect();
        let load = |(file, parsed): (DiscoveredFile, _)| load(&roots[file.root], file, parsed);
        let loaded: Vec<_> = files.into_par_iter().zip(parsed).with_min_len(32).map(load).collect();

        let mut catalog = Self { roots, problems, ..Self::default() };
        catalog.positions.reserve(loaded.len());
        let mut switched_off = FxHashMap::default();
        for (skill, problems) in loaded {
            let exclusions = problems.iter().filter(|it| matches!(it.kind, ProblemKind::Excluded { .. }));
            switched_off.extend(exclusions.map(|problem| (problem.name.clone(), problem.kind.clone())));
            catalog.problems.extend(problems);
            let Some(skill) = skill else { continue };
            // A copy in a root that only skillsift reads must not bring back what the agent has switched off.
            match switched_off.get(&skill.name).filter(|_| skill.is_extra) {
                Some(kind) => catalog.problems.push(Problem { path: skill.path, name: skill.name, kind: kind.clone() }),
                None => catalog.push(skill),
            }
        }
        catalog
    }

    /// The skills under these paths alone, whatever the user has installed.
    pub fn of_paths(paths: &[PathBuf]) -> Self {
        let mut files = DiscoveredFiles::default();
        files.add_skill_paths(paths);
        Self::read(files, None)
    }

    /// The same roots and problems, with other skills.
    pub fn with_skills(&self, skills: impl IntoIterator<Item = Skill>) -> Self {
        let mut catalog = Self { roots: self.roots.clone(), problems: self.problems.clone(), ..Self::default() };
        skills.into_iter().for_each(|skill| catalog.push(skill));
        catalog
    }

    /// The same skills, shown as a user's own in `folder`. Their files are still read from where they are.
    pub fn as_if_installed_in(&self, folder: &str) -> Self {
        let path = |skill: &Skill| format!("{folder}/{}/SKILL.md", skill.name).into();
        let moved = self.skills.iter().map(|skill| Skill {
            path: path(skill),
            scope: Scope::User,
            is_extra: false,
            ..skill.clone()
        });
        let real_files = self.skills.iter().map(|skill| (skill.name.clone(), self.file_of(skill).to_owned()));
        Self { real_files: real_files.collect(), ..self.with_skills(moved) }
    }

    /// The file to read a skill's text from.
    pub fn file_of<'a>(&'a self, skill: &'a Skill) -> &'a Path {
        self.real_files.get(&skill.name).unwrap_or(&skill.path)
    }

    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.position(name).map(|position| &self.skills[position])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The skill that the agent calls by this name.
    pub fn called(&self, name: &str) -> Option<&Skill> {
        let by_alias = self.aliases.get(name).map(|&position| &self.skills[position]);
        by_alias.or_else(|| self.get(name).filter(|skill| skill.alias.is_none()))
    }

    /// The skill that a person or a model means by `NAME`, `PACK:NAME` or `PACK/NAME`.
    pub fn find(&self, typed: &str) -> Option<&Skill> {
        self.get(typed).or_else(|| self.called(typed)).or_else(|| {
            let (pack, name) = typed.rsplit_once([':', '/'])?;
            let is_meant = |own: &str| own == pack || packs::short_name(own) == pack;
            // A skill that was copied out of its pack has none, and is still the one that is meant.
            self.get(name).filter(|skill| skill.pack.as_deref().is_none_or(is_meant))
        })
    }

    /// The problems, with each ignored folder opened to name the skills it hides.
    pub fn problems_by_skill(&self) -> Vec<Problem> {
        let open = |problem: &Problem| match problem.kind {
            ProblemKind::Ignored { .. } => self
                .skills_under(&problem.path)
                .map(|skill| Problem { path: skill.path, name: skill.name, kind: problem.kind.clone() })
                .collect(),
            _ => vec![problem.clone()],
        };
        self.problems.iter().flat_map(open).collect()
    }

    /// A skill of this name inside another skill's folder, where no walk looks.
    pub fn nested(&self, name: &str) -> Option<Problem> {
        let inside = |outer: &Skill| {
            let entries = outer.path.parent().filter(|_| outer.path.ends_with("SKILL.md"))?.read_dir().ok()?.flatten();
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let inner = folders.flat_map(|folder| self.skills_under(&folder.path())).find(|it| it.name == name)?;
            let cause = format!("it is inside the folder of the skill {}, so it is part of that one", outer.name);
            Some(Problem { path: inner.path, name: inner.name, kind: ProblemKind::Skipped(cause) })
        };
        self.skills.par_iter().find_map_first(inside)
    }

    /// Adds a skill, unless an earlier one has its name. One that the agent tells apart goes by the agent's name for it.
    fn push(&mut self, mut skill: Skill) {
        if self.positions.contains_key(&skill.name) && self.called(skill.call_name()).is_none() {
            skill.name = skill.alias.take().unwrap_or(skill.name);
        }
        match self.called(skill.call_name()).or_else(|| self.get(&skill.name)).map(|winner| winner.path.clone()) {
            Some(winner) if winner == skill.path => {}
            Some(winner) => {
                self.problems.push(Problem {
                    path: skill.path,
                    name: skill.name,
                    kind: ProblemKind::ShadowedBy(winner),
                });
            }
            None => {
                self.positions.insert(skill.name.clone(), self.skills.len());
                self.aliases.extend(skill.alias.clone().map(|alias| (alias, self.skills.len())));
                self.skills.push(skill);
            }
        }
    }

    fn skills_under(&self, path: &Path) -> impl Iterator<Item = Skill> + use<> {
        let boundary = self.roots.iter().find(|root| path.starts_with(&root.path)).and_then(|it| it.boundary.clone());
        let mut files = DiscoveredFiles::default();
        files.add(Root { boundary, ..Root::new(path.to_owned(), &SKILL_PATHS, Scope::User) });
        Self::read(files, None).skills.into_iter()
    }
}

fn load(root: &Root, file: DiscoveredFile, parsed: Result<Frontmatter, String>) -> (Option<Skill>, Vec<Problem>) {
    let path = file.at.path;
    let problem = |name: Option<&str>, kind| {
        let unnamed = Problem::new(&path, kind);
        Problem { name: name.map_or(unnamed.name, text::one_line), ..unnamed }
    };
    let (name, kind) = match parsed {
        Ok(Frontmatter { name, waits_for_paths: true, .. }) if root.heeds_triggers => (name, ProblemKind::LeftToAgent),
        Ok(Frontmatter {
            name,
            description: Some(description),
            manual_only,
            when_to_use,
            strict_objection,
            oddities,
            ..
        }) if file.exclusion.is_none() => {
            let folder = || path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            let lacks_name = name.is_none() && root.called_by == CalledBy::FrontmatterAlone;
            let manual_only = file.is_manual_only || (manual_only && !root.disregards_manual_only);
            let name = text::one_line(&name.map_or_else(folder, Into::into));
            let own = if root.called_by == CalledBy::Folder { text::one_line(&folder()) } else { name.clone() };
            let called = root.prefix.as_ref().map(|prefix| format!("{prefix}:{own}")).unwrap_or(own);
            let alias = (called != name).then_some(called);
            let strict_objection = strict_objection.filter(|_| root.source.read_by != ReadBy::LenientAgent);
            let is_extra = root.source.read_by == ReadBy::Skillsift || strict_objection.is_some() || lacks_name;
            let kinds = strict_objection.map(ProblemKind::Rescued).into_iter();
            let kinds = kinds.chain(oddities.into_iter().map(ProblemKind::Odd));
            let problems = kinds.map(|kind| problem(Some(&name), kind)).collect();
            let when = when_to_use.filter(|_| root.heeds_triggers).map(|when| format!(" - {when}")).unwrap_or_default();
            let description = text::inert(&(description + &when)).into_owned();
            let pack = root.pack.clone().or_else(|| packs::of_folder(&root.path, &path));
            let (source, scope) = (root.source, root.scope);
            let skill =
                Skill { name, alias, description, path, pack, source, scope, manual_only, is_extra, is_given: false };
            return (Some(skill), problems);
        }
        Ok(Frontmatter { name, .. }) => (name, ProblemKind::Broken("no description, or one that is not text".into())),
        Err(cause) => (None, ProblemKind::Broken(cause)),
    };
    match file.exclusion {
        Some(exclusion) => (None, vec![problem(name.as_deref(), *exclusion)]),
        // Other Markdown files are often just documents.
        None if !path.ends_with("SKILL.md") => (None, Vec::new()),
        None => (None, vec![problem(name.as_deref(), kind)]),
    }
}
