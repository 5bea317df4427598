//! What the walk leaves out: ignored files, and folders that are not the project's own work.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::git;
use super::root::repository_root;
use crate::files;

/// Of all different ignore files together. Compiling them is the slowest step of a walk.
const MAX_IGNORE_BYTES: usize = 512 * 1024;

/// The rules in force in one folder. Paths are relative to the project's root.
#[derive(Clone, Default)]
pub struct Rules(Option<Rc<Layer>>);

struct Layer {
    matcher: Rc<Gitignore>,
    anchor: Anchor,
    outer: Rules,
}

/// Where an ignore file lies.
enum Anchor {
    /// In the project, in a folder whose path has this length.
    Inside(usize),
    /// Above the project, which it knows by this path.
    Above(String),
}

impl Rules {
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref())
            .map(|layer| match &layer.anchor {
                Anchor::Inside(length) => layer.matcher.matched(&path[*length..], is_folder),
                Anchor::Above(prefix) => layer.matcher.matched(Path::new(prefix).join(path), is_folder),
            })
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    fn with(self, matcher: Rc<Gitignore>, anchor: Anchor) -> Self {
        Self(Some(Rc::new(Layer { matcher, anchor, outer: self })))
    }
}

/// Compiles each text once: the members of a workspace tend to repeat one ignore file.
#[derive(Default)]
pub struct RuleReader {
    compiled: FxHashMap<String, Rc<Gitignore>>,
    bytes: usize,
}

impl RuleReader {
    /// The rules that Git lays on `root` from outside it. `None` if they cannot be honoured.
    pub fn above(&mut self, root: &Path) -> Option<Rules> {
        let Some(repository) = repository_root(root) else { return Some(Rules::default()) };
        let prefix = |folder: &Path| root.strip_prefix(folder).unwrap_or(root).to_string_lossy().into_owned();
        let personal = self.compile(&git::excludes_file(&repository)?)?;
        let personal = Rules::default().with(personal, Anchor::Above(prefix(&repository)));

        let mut sources: Vec<_> = (root.ancestors().skip(1))
            .take_while(|folder| folder.starts_with(&repository))
            .filter_map(|folder| Some((folder, ignore_file(folder)?)))
            .collect();
        sources.push((&repository, git::common_dir(&repository).join("info/exclude")));

        let mut rules = personal.clone();
        for (folder, file) in sources.into_iter().rev() {
            let matcher = self.compile(&file)?;
            // A folder that the repository disowns, as one that tracks a home folder does, is a project of its own.
            if folder != root && matcher.matched_path_or_any_parents(prefix(folder), true).is_ignore() {
                return Some(personal);
            }
            rules = rules.with(matcher, Anchor::Above(prefix(folder)));
        }
        Some(rules)
    }

    /// `outer` with the `.gitignore` of `folder` (empty, or ending in `/`). `None` if that cannot be honoured.
    pub fn within(&mut self, outer: Rules, root: &Path, folder: &str) -> Option<Rules> {
        let Some(file) = ignore_file(&root.join(folder)) else { return Some(outer) };
        Some(outer.with(self.compile(&file)?, Anchor::Inside(folder.len())))
    }

    /// All of the file's rules or `None`, since any one of them may hide something private.
    fn compile(&mut self, file: &Path) -> Option<Rc<Gitignore>> {
        let text = if file.is_file() { files::read_text(file, MAX_IGNORE_BYTES as u64).ok()? } else { String::new() };
        if let Some(matcher) = self.compiled.get(&text) {
            return Some(Rc::clone(matcher));
        }
        if self.bytes + text.len() > MAX_IGNORE_BYTES {
            return None;
        }
        self.bytes += text.len();
        let mut builder = GitignoreBuilder::new(".");
        for line in text.lines() {
            // Like Git, pass over a line that is not a valid pattern.
            builder.add_line(None, line).ok();
        }
        let matcher = Rc::new(builder.build().ok()?);
        self.compiled.insert(text, Rc::clone(&matcher));
        Some(matcher)
    }
}

/// Git does not follow a link to a `.gitignore` either.
fn ignore_file(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(".gitignore")).filter(|file| !file.is_symlink())
}

#[rustfmt::skip]
const FOREIGN_FOLDERS: &[&str] = &[
    ".git", ".hg", ".svn", ".jj", ".pi", ".idea", ".vs", ".cache", "__MACOSX",
    "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store", "dist",
    ".next", ".nuxt", ".output", ".svelte-kit", ".turbo", ".angular", ".parcel-cache", ".expo",
    "vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
    ".venv", "venv", "site-packages", "__pycache__", ".tox", ".nox", ".eggs", ".ipynb_checkpoints",
    "Pods", "Carthage", "DerivedData", ".build", ".dart_tool", ".gradle", "_build", "_deps",
    ".terraform", ".terragrunt-cache", "dbt_packages", "elm-stuff", ".zig-cache", ".stack-work",
];

/// Folders that hold downloads or build output only when they lie beside such a manifest.
const OUTPUT_FOLDERS: &[(&str, &[&str])] = &[
    ("target", &["Cargo.toml", "pom.xml", "build.sbt", "dbt_project.yml"]),
    ("build", &["build.gradle", "build.gradle.kts", "pubspec.yaml", "setup.py"]),
    ("deps", &["mix.exs"]),
    ("lib", &["foundry.toml"]),
];

/// Dependencies, build output, tool state, and agents' skills, which must not vote for themselves.
pub fn is_foreign(parent: &str, name: &str, has_sibling: impl Fn(&str) -> bool) -> bool {
    let parent_name = super::split_path(parent.trim_end_matches('/')).1;
    FOREIGN_FOLDERS.contains(&name)
        || (name == "skills" && parent_name.starts_with('.'))
        || (name == "worktrees" && parent_name.starts_with('.'))
        || OUTPUT_FOLDERS.iter().any(|(folder, manifests)| *folder == name && manifests.iter().any(|m| has_sibling(m)))
}

/// A file by which a cache, a virtual environment or a build folder gives itself away, whatever its name.
pub fn marks_generated_folder(name: &str) -> bool {
    matches!(name, "CACHEDIR.TAG" | "pyvenv.cfg" | "CMakeCache.txt" | "project.assets.json")
}
