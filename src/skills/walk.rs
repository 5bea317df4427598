//! Finds the skill files under one path, in a fixed order.

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ignore_rules::{self, IgnoreRules};
use super::problem::{Problem, ProblemKind};

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 500_000;

#[derive(Debug, Clone)]
pub struct Location {
    pub path: PathBuf,
    /// With links resolved: what tells one file from another.
    pub real: PathBuf,
}

#[derive(Default)]
pub struct FoundFiles {
    pub files: Vec<Location>,
    pub problems: Vec<Problem>,
}

/// Where a Markdown file not named `SKILL.md` can be a skill.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LooseFiles {
    #[default]
    AtTop,
    BelowTop,
    Nowhere,
}

#[derive(Clone, Copy, Default)]
pub struct Walk<'a> {
    pub loose_files: LooseFiles,
    /// Links that lead out of this folder are not followed.
    pub confined_to: Option<&'a Path>,
    /// How many folders deep a skill may lie, where the agent sets a limit. `NAME/SKILL.md` is one deep.
    pub max_depth: Option<usize>,
    /// Set for an agent that pays no heed to `.gitignore` and its like.
    pub disregards_ignore_files: bool,
    /// Set for an agent that also looks for skills inside a skill's folder.
    pub finds_nested_skills: bool,
    /// Set for an agent that also looks in folders such as `.curated`.
    pub enters_dot_folders: bool,
}

struct FolderEntry {
    name: OsString,
    kind: FileType,
}

enum Visit {
    Nothing,
    File(Location),
    Problem(Problem),
    Folder(Box<OpenFolder>),
    /// A link to a folder that another link leads to. Opening each of many such would take quadratic time.
    Repeat(Location),
}

struct OpenFolder {
    at: Location,
    entries: Vec<FolderEntry>,
    rules: IgnoreRules,
    depth: usize,
}

#[derive(Default)]
struct WalkState {
    found: FoundFiles,
    entered: FxHashSet<PathBuf>,
    link_targets: Mutex<FxHashSet<PathBuf>>,
    visited: usize,
}

impl Walk<'_> {
    /// `start` is a root, one skill's folder or one file. A missing one holds nothing.
    pub fn run(&self, start: &Path) -> FoundFiles {
        let mut progress = WalkState::default();
        let visit = match self.follow(start.to_owned()) {
            _ if start.symlink_metadata().is_err() => Visit::Nothing,
            Ok((at, kind)) if kind.is_dir() => self.open(at, &IgnoreRules::default(), 0),
            Ok((at, _)) if is_markdown(start) => Visit::File(at),
            Ok(_) => skipped(start, "neither a folder nor a Markdown file"),
            Err(cause) => skipped(start, cause),
        };
        self.record(visit, &mut progress);
        progress.found
    }

    /// Folders are read in parallel but entered in order, so the first path to a linked folder always wins.
    fn record(&self, visit: Visit, progress: &mut WalkState) {
        match visit {
            Visit::Nothing => {}
            Visit::Repeat(at) => self.record(revisited(&at), progress),
            Visit::File(at) => progress.found.files.push(at),
            Visit::Problem(problem) => progress.found.problems.push(problem),
            Visit::Folder(folder) if progress.visited > MAX_ENTRIES || folder.depth > MAX_DEPTH => {
                let limit = format!("past the limit of {MAX_DEPTH} levels or {MAX_ENTRIES} entries in one root");
                self.record(skipped(&folder.at.path, limit), progress);
            }
            Visit::Folder(folder) if !progress.entered.insert(folder.at.real.clone()) => {
                self.record(revisited(&folder.at), progress);
            }
            Visit::Folder(folder) => {
                progress.visited += folder.entries.len();
                let visit = |entry| self.visit(&folder, entry, &progress.link_targets);
                let visits: Vec<Visit> = folder.entries.par_iter().with_min_len(32).map(visit).collect();
                for visit in visits {
                    match visit {
                        Visit::Repeat(at) if !progress.entered.contains(&at.real) => {
                            let real = at.real.clone();
                            self.record(self.open(at, &folder.rules, folder.depth + 1), progress);
                            progress.entered.insert(real);
                        }
                        visit => self.record(visit, progress),
                    }
                }
            }
        }
    }

    fn visit(&self, folder: &OpenFolder, entry: &FolderEntry, link_targets: &Mutex<FxHashSet<PathBuf>>) -> Visit {
        if self.passes_over(entry) {
            return Visit::Nothing;
        }
        let (at, kind) = match self.locate(&folder.at, entry) {
            Ok(located) => located,
            Err(cause) => return skipped(&folder.at.path.join(&entry.name), cause),
        };
        let takes_loose_files =
            self.loose_files == if folder.depth == 0 { LooseFiles::AtTop } else { LooseFiles::BelowTop };
        let is_skill_file = entry.name == "SKILL.md" || (kind.is_file() && takes_loose_files && is_markdown(&at.path));
        if !kind.is_dir() && !is_skill_file {
            let is_misnamed = ["SKILL.md", "SKILL.md.txt"].iter().any(|name| entry.name.eq_ignore_ascii_case(name));
            return if is_misnamed {
                skipped(&at.path, "the file must be named exactly SKILL.md")
            } else {
                Visit::Nothing
            };
        }
        let is_repeat = || !link_targets.lock().expect("no holder panics").insert(at.real.clone());
        match folder.rules.hiding(&at.path, kind.is_dir()) {
            Some(kind) => Visit::Problem(Problem::new(&at.path, kind)),
            None if kind.is_dir() && entry.kind.is_symlink() && is_repeat() => Visit::Repeat(at),
            None if kind.is_dir() => self.open(at, &folder.rules, folder.depth + 1),
            None => Visit::File(at),
        }
    }

    fn open(&self, at: Location, outer_rules: &IgnoreRules, depth: usize) -> Visit {
        let mut entries = match list(&at.path) {
            Ok(entries) => entries,
            Err(cause) => return skipped(&at.path, cause),
        };
        let named = |name: &str| entries.iter().find(|entry| entry.name == name);
        let ignore_files: Vec<&str> = ignore_rules::FILE_NAMES
            .into_iter()
            .filter(|_| !self.disregards_ignore_files)
            .filter(|name| named(name).is_some_and(|entry| self.locate(&at, entry).is_ok()))
            .collect();
        let rules = outer_rules.extended(&at.path, &ignore_files, depth);
        if let Some(Ok((file, kind))) = named("SKILL.md").map(|entry| self.locate(&at, entry))
            && kind.is_file()
            && rules.hiding(&file.path, false).is_none()
            && !(self.finds_nested_skills && self.has_skill_below(&at.path, &entries, depth))
        {
            return Visit::File(file);
        }
        if self.max_depth == Some(depth) {
            entries.retain(|entry| !entry.kind.is_dir() && !entry.kind.is_symlink());
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Visit::Folder(Box::new(OpenFolder { at, entries, rules, depth }))
    }

    fn passes_over(&self, entry: &FolderEntry) -> bool {
        let is_hidden = entry.name.as_encoded_bytes().starts_with(b".") && !self.enters_dot_folders;
        is_hidden || entry.name == ".git" || entry.name == "node_modules"
    }

    /// Few skills hold others. Looking ahead lets the rest be read in parallel, and keeps their files out of the problems.
    fn has_skill_below(&self, folder: &Path, entries: &[FolderEntry], depth: usize) -> bool {
        let has_skill = |inner: PathBuf| {
            let entries = list(&inner).unwrap_or_default();
            entries.iter().any(|entry| entry.name == "SKILL.md") || self.has_skill_below(&inner, &entries, depth + 1)
        };
        let folders = entries.iter().filter(|entry| entry.kind.is_dir() && !self.passes_over(entry));
        depth < MAX_DEPTH && folders.map(|entry| folder.join(&entry.name)).any(has_skill)
    }

    fn locate(&self, folder: &Location, entry: &FolderEntry) -> Result<(Location, FileType), String> {
        let path = folder.path.join(&entry.name);
        if entry.kind.is_symlink() {
            return self.follow(path);
        }
        Ok((Location { path, real: folder.real.join(&entry.name) }, entry.kind))
    }

    fn follow(&self, path: PathBuf) -> Result<(Location, FileType), String> {
        let real = dunce::canonicalize(&path).map_err(|cause| format!("a broken link: {cause}"))?;
        if self.confined_to.is_some_and(|boundary| !real.starts_with(boundary)) {
            return Err("a link out of the project".into());
        }
        let kind = fs::metadata(&real).map_err(|cause| cause.to_string())?.file_type();
        Ok((Location { path, real }, kind))
    }
}

fn list(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let entry = |entry: fs::DirEntry| Ok(FolderEntry { kind: entry.file_type()?, name: entry.file_name() });
    let entries: Vec<_> =
        fs::read_dir(folder)?.take(MAX_ENTRIES + 1).map(|listed| entry(listed?)).collect::<io::Result<_>>()?;
    if entries.len() > MAX_ENTRIES {
        return Err(io::Error::other(format!("past the limit of {MAX_ENTRIES} entries in one root")));
    }
    Ok(entries)
}

/// A second path to a folder is a fault only if it lies inside that folder.
fn revisited(at: &Location) -> Visit {
    let parent = at.path.parent().and_then(|parent| dunce::canonicalize(parent).ok());
    if parent.is_some_and(|parent| parent.starts_with(&at.real)) {
        skipped(&at.path, "a link loop")
    } else {
        Visit::Nothing
    }
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn skipped(path: &Path, cause: impl ToString) -> Visit {
    Visit::Problem(Problem::new(path, ProblemKind::Skipped(cause.to_string())))
}
