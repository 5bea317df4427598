//! Every place that holds skills, in order of precedence: Pi's roots, then the extra ones.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::patterns::{Patterns, is_glob, is_override};
use super::walk::{Found, Location, LooseFiles, Walk};
use super::{PiSettings, Problem, Scope, Source, Trouble, Trust, packages};
use crate::places::{self, Places};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Root {
    pub path: PathBuf,
    pub source: Source,
    pub scope: Scope,
}

impl Root {
    /// Nobody was asked about a project's `.claude/skills`, so it may not reach beyond the project.
    pub(super) fn boundary(&self) -> Option<&Path> {
        self.path.ancestors().nth(2).filter(|_| (self.source, self.scope) == (Source::Claude, Scope::Project))
    }
}

pub struct Candidate {
    pub at: Location,
    pub source: Source,
    pub scope: Scope,
    /// Set if Pi's settings switch the file off.
    pub exclusion: Option<Box<Trouble>>,
}

/// The files of all roots, not yet read.
#[derive(Default)]
pub struct Haul {
    pub roots: Vec<Root>,
    pub candidates: Vec<Candidate>,
    pub problems: Vec<Problem>,
}

impl Haul {
    pub fn everywhere(places: &Places, project: &Path, trust: Trust) -> Self {
        let mut haul = Self::default();
        let home = &places.home;
        let user = PiSettings::read(&places.agent_dir);
        let project_agents = ancestor_agents_folders(places);
        let own = (trust != Trust::Untrusted).then(|| PiSettings::read(&places.cwd.join(".pi")));
        let scopes: Vec<_> = own.iter().map(|own| (own, Scope::Project)).chain([(&user, Scope::User)]).collect();
        for &(settings, scope) in &scopes {
            let agents = if scope == Scope::Project { project_agents.clone() } else { vec![home.join(".agents")] };
            haul.add_pi_scope(settings, scope, &agents, home);
        }
        packages::gather(&scopes, home, &mut haul);

        haul.add_plain(&home.join(".claude").join("skills"), Source::Claude);
        for path in &places.skill_paths {
            if !path.exists() {
                haul.problems.push(Problem::new(path, Trouble::Skipped("in PI_SKILL_PATHS, but missing".into())));
            }
            haul.add_plain(path, Source::SkillPaths);
        }

        let claude = project.join(".claude").join("skills");
        if trust == Trust::Trusted {
            let root = Root { path: claude, source: Source::Claude, scope: Scope::Project };
            let found = Walk { confined_to: root.boundary(), ..Walk::default() }.run(&root.path);
            haul.add(root, found);
        } else {
            let pi_folders = project_agents.into_iter().chain([places.cwd.join(".pi")]).filter(|_| own.is_none());
            let refused = pi_folders.map(|folder| folder.join("skills")).chain([claude]).filter(|path| path.exists());
            haul.problems.extend(refused.map(|path| Problem::new(&path, Trouble::Untrusted)));
        }
        haul
    }

    /// A user's root that no settings apply to.
    pub fn add_plain(&mut self, path: &Path, source: Source) {
        self.add(Root { path: path.to_owned(), source, scope: Scope::User }, Walk::default().run(path));
    }

    fn add_pi_scope(&mut self, settings: &PiSettings, scope: Scope, agents_folders: &[PathBuf], home: &Path) {
        if let Some(fault) = &settings.fault {
            self.problems.push(Problem::new(&settings.file, Trouble::Skipped(fault.clone())));
        }
        let (patterns, paths): (Vec<_>, Vec<_>) =
            settings.skills().into_iter().partition(|entry| is_override(entry) || is_glob(entry));
        let base = settings.folder();
        let mut add = |path: PathBuf, source, loose_files, patterns: &Patterns| {
            let found = Walk { loose_files, confined_to: None }.run(&path);
            self.add_filtered(Root { path, source, scope }, found, &settings.file, |file| patterns.excluding(file));
        };
        let all = Patterns::new(&patterns, base, home);
        for path in paths {
            add(places::resolve(&path, base, home), Source::Settings, LooseFiles::AtTop, &all);
        }
        let overrides = |base| Patterns::new(patterns.iter().filter(|entry| is_override(entry)), base, home);
        add(base.join("skills"), Source::Pi, LooseFiles::AtTop, &overrides(base));
        for folder in agents_folders {
            add(folder.join("skills"), Source::Agents, LooseFiles::BelowTop, &overrides(folder));
        }
    }

    pub fn add(&mut self, root: Root, found: Found) {
        self.add_filtered(root, found, Path::new(""), |_| None);
    }

    /// `excluding` gives the rule in `settings_file` that switches a file off.
    pub fn add_filtered<'a>(
        &mut self,
        root: Root,
        found: Found,
        settings_file: &Path,
        excluding: impl Fn(&Path) -> Option<&'a str>,
    ) {
        let excluded = |rule: &str| Box::new(Trouble::Excluded { rule: rule.into(), file: settings_file.into() });
        self.candidates.extend(found.files.into_iter().map(|at| Candidate {
            exclusion: excluding(&at.path).map(excluded),
            at,
            source: root.source,
            scope: root.scope,
        }));
        self.problems.extend(found.problems);
        self.roots.push(root);
    }
}

/// `.agents` from the working directory up to the repository's root, without the user's own.
fn ancestor_agents_folders(places: &Places) -> Vec<PathBuf> {
    let home = dunce::canonicalize(&places.home).unwrap_or_default();
    let depth = places.cwd.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(usize::MAX - 1);
    places
        .cwd
        .ancestors()
        .take(depth + 1)
        .filter(|folder| *folder != home)
        .map(|folder| folder.join(".agents"))
        .collect()
}
