//! Collects the skill files of several roots, in order of precedence.

use std::path::{Path, PathBuf};

use super::problem::{Problem, ProblemKind};
use super::skill::{SKILL_PATHS, Scope, Source};
use super::walk::{FoundFiles, Location, Walk};

/// A folder that holds skills.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Root {
    pub path: PathBuf,
    pub source: &'static Source,
    pub scope: Scope,
    /// Set where all of the root's skills are one pack.
    pub pack: Option<String>,
    /// Links that lead out of this folder are not followed.
    pub boundary: Option<PathBuf>,
    pub called_by: CalledBy,
    /// The agent calls the root's skills `PREFIX:NAME`.
    pub prefix: Option<String>,
    /// Set for an agent that lists a skill even if it sets `disable-model-invocation`.
    pub disregards_manual_only: bool,
    /// The agent heeds `when_to_use` and `paths` in the frontmatter.
    pub heeds_triggers: bool,
}

/// Where an agent gets the name by which it calls a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CalledBy {
    Frontmatter,
    /// The agent skips a file whose frontmatter has no name.
    FrontmatterAlone,
    Folder,
}

impl Root {
    pub fn new(path: PathBuf, source: &'static Source, scope: Scope) -> Self {
        Self {
            path,
            source,
            scope,
            pack: None,
            boundary: None,
            called_by: CalledBy::Frontmatter,
            prefix: None,
            disregards_manual_only: false,
            heeds_triggers: false,
        }
    }
}

pub struct DiscoveredFile {
    pub at: Location,
    /// The position of its root.
    pub root: usize,
    /// Set if the agent's settings switch the file off.
    pub exclusion: Option<Box<ProblemKind>>,
    /// Set if something outside the file says that only a person may invoke the skill.
    pub is_manual_only: bool,
}

/// The skill files of all roots, not yet read.
#[derive(Default)]
pub struct DiscoveredFiles {
    pub roots: Vec<Root>,
    pub files: Vec<DiscoveredFile>,
    pub problems: Vec<Problem>,
}

impl DiscoveredFiles {
    /// Adds the user's further roots, which only skillsift reads.
    pub fn add_skill_paths(&mut self, paths: &[PathBuf]) {
        for path in paths {
            if !path.exists() {
                let cause = format!("in {}, but missing", SKILL_PATHS.label);
                self.problems.push(Problem::new(path, ProblemKind::Skipped(cause)));
            }
            self.add(Root::new(path.clone(), &SKILL_PATHS, Scope::User));
        }
    }

    /// Walks a root in the usual way.
    pub fn add(&mut self, root: Root) {
        self.add_walked(root, Walk::default());
    }

    /// Walks a root in an agent's own way.
    pub fn add_walked(&mut self, root: Root, walk: Walk) {
        let found = Walk { confined_to: root.boundary.as_deref(), ..walk }.run(&root.path);
        self.add_filtered(root, found, Path::new(""), |_| None);
    }

    /// Adds files that the caller has found. `excluding` gives the rule in `settings_file` that switches one off.
    pub fn add_filtered<'a>(
        &mut self,
        root: Root,
        found: FoundFiles,
        settings_file: &Path,
        excluding: impl Fn(&Path) -> Option<&'a str>,
    ) {
        let excluded = |rule: &str| Box::new(ProblemKind::Excluded { rule: rule.into(), file: settings_file.into() });
        let file = |at: Location| DiscoveredFile {
            exclusion: excluding(&at.path).map(excluded),
            at,
            root: self.roots.len(),
            is_manual_only: false,
        };
        self.files.extend(found.files.into_iter().map(file));
        self.problems.extend(found.problems);
        self.roots.push(root);
    }

    /// Notes a project's root that is not read for want of trust.
    pub fn withhold(&mut self, path: &Path) {
        if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            self.problems.push(Problem::new(path, ProblemKind::Untrusted));
        }
    }
}
