//! Lists a project's files: all of them, or a fair sample where there are too many.
//!
//! Folders take turns: a folder with ten subfolders gives each a tenth of its own turns. So when a limit ends
//! the walk, it has thinned out the biggest areas and missed none.

use std::collections::{BTreeMap, BinaryHeap};
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ignores::{self, RuleReader, Rules};
use super::split_path;
use crate::{files, text};

const MAX_FOLDERS: usize = 15_000;
const MAX_DEPTH: usize = 40;
/// Folders are read to their end until this many entries have been seen, and only glanced at from then on.
const ENTRIES_READ_IN_FULL: usize = 600_000;
const ENTRIES_IN_A_GLANCE: usize = 200;
const MAX_ENTRIES: usize = 800_000;
const FILES: Quota = Quota { total: 30_000, most: 1_000, least: 2 };
const SUBFOLDERS: Quota = Quota { total: 100_000, most: 5_000, least: 4 };
/// Manifests and READMEs that a folder keeps however little of the quota is left.
const WANTED_FILES_AT_LEAST: usize = 16;

/// How many entries one folder may keep: `most` at first, dwindling to `least` as `total` is used up.
struct Quota {
    total: usize,
    most: usize,
    least: usize,
}

impl Quota {
    fn after(&self, used: usize) -> usize {
        (self.total.saturating_sub(used) / 16).clamp(self.least, self.most)
    }
}

pub struct Listing {
    root: PathBuf,
    /// In the order of the walk, so any prefix is a fair sample too.
    pub files: Vec<File>,
}

pub struct File {
    /// Relative to the root, with `/`.
    pub path: String,
    /// 1, or more where its folder or its area was sampled.
    pub stands_for: f64,
    is_link: bool,
}

impl Listing {
    /// The start of `file` as inert text, with `\n` for every kind of line break and a space for a no-break space.
    pub fn read(&self, file: &File, max_bytes: u64) -> Option<String> {
        let (source, _) = files::read_head(&self.locate(file)?, max_bytes).ok()?;
        Some(text::inert(&source.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")).into_owned())
    }

    /// A link counts only if it leads to a listed file of its own type.
    fn locate(&self, file: &File) -> Option<PathBuf> {
        let path = self.root.join(&file.path);
        if !file.is_link {
            return Some(path);
        }
        let target = dunce::canonicalize(&path).ok()?;
        let inside = target.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/");
        let same_type = target.file_stem() == path.file_stem()
            || target.extension().is_some_and(|extension| Some(extension) == path.extension());
        (same_type && self.files.iter().any(|listed| listed.path == inside)).then_some(target)
    }
}

/// `root` is canonical. Files whose name `is_wanted` are not lost to sampling.
pub fn list(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Listing {
    let mut reader = RuleReader::default();
    let mut files = Vec::new();
    // A folder waits for its turn, and its subfolders follow one `stride` apart.
    let mut pending = BTreeMap::from_iter(reader.above(root).map(|rules| ((0, String::new()), (1_u64, rules))));
    let mut coverage = Coverage::default();
    let (mut visited, mut entries_read) = (0, 0);

    while let Some(((_, folder), (stride, outer))) = pending.pop_first() {
        if visited == MAX_FOLDERS || entries_read >= MAX_ENTRIES {
            coverage.of(&folder).skipped += 1;
            continue;
        }
        visited += 1;
        coverage.of(&folder).visited += 1;
        let mut scan = Scan::new(FILES.after(files.len()), SUBFOLDERS.after(pending.len()));
        let limit = ENTRIES_READ_IN_FULL.saturating_sub(entries_read).max(ENTRIES_IN_A_GLANCE);
        entries_read += scan.read(root, &folder, limit, &is_wanted);

        let rules = if scan.has_ignore_file { reader.within(outer, root, &folder) } else { Some(outer) };
        // Without its ignore rules, nothing in a folder is known to be safe to name.
        let Some(rules) = rules.filter(|_| folder.is_empty() || !scan.is_generated) else { continue };

        let first = files.len();
        files.extend(scan.wanted.into_files(&folder, &rules).chain(scan.others.into_files(&folder, &rules)));
        if folder.matches('/').count() == MAX_DEPTH {
            continue;
        }
        let has_sibling = |name: &str| files[first..].iter().any(|file: &File| split_path(&file.path).1 == name);
        let subfolders: Vec<String> = (scan.subfolders.into_entries())
            .filter(|entry| !ignores::is_foreign(&folder, &entry.name, has_sibling))
            .map(|entry| format!("{folder}{}", entry.name))
            .filter(|path| !rules.ignores(path, true))
            .collect();
        let inner_stride = stride.saturating_mul(subfolders.len() as u64);
        for (place, path) in (1..).zip(subfolders) {
            pending.insert((stride.saturating_mul(place), path + "/"), (inner_stride, rules.clone()));
        }
    }
    for file in &mut files {
        let Visits { visited, skipped } = *coverage.of(&file.path);
        file.stands_for *= (visited + skipped) as f64 / visited as f64;
    }
    Listing { root: root.to_owned(), files }
}

/// A skipped folder is taken to be like the visited ones at its depth in its top-level area.
#[derive(Default)]
struct Coverage(FxHashMap<(String, usize), Visits>);

#[derive(Default, Clone, Copy)]
struct Visits {
    visited: usize,
    skipped: usize,
}

impl Coverage {
    /// `path` is a file, or a folder with its final `/`.
    fn of(&mut self, path: &str) -> &mut Visits {
        let area = path.split_once('/').map_or("", |(area, _)| area);
        self.0.entry((area.to_owned(), path.matches('/').count())).or_default()
    }
}

/// One folder's entries.
struct Scan {
    wanted: Sample,
    others: Sample,
    subfolders: Sample,
    has_ignore_file: bool,
    is_generated: bool,
}

impl Scan {
    fn new(files: usize, subfolders: usize) -> Self {
        Self {
            wanted: Sample::new(files.max(WANTED_FILES_AT_LEAST)),
            others: Sample::new(files),
            subfolders: Sample::new(subfolders),
            has_ignore_file: false,
            is_generated: false,
        }
    }

    /// Returns how many entries were read.
    fn read(&mut self, root: &Path, folder: &str, limit: usize, is_wanted: impl Fn(&str) -> bool) -> usize {
        let path = root.join(folder);
        let mut count = 0;
        for entry in fs::read_dir(&path).into_iter().flatten().take(limit).flatten() {
            count += 1;
            let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
            self.has_ignore_file |= kind.is_file() && name == ".gitignore";
            self.is_generated |= ignores::marks_generated_folder(&name);
            let sample = match kind {
                _ if kind.is_dir() => &mut self.subfolders,
                _ if (kind.is_file() || kind.is_symlink()) && is_wanted(&name) => &mut self.wanted,
                _ if kind.is_file() && name != ".git" => &mut self.others,
                _ => continue,
            };
            let draw = fastrand::Rng::with_seed(FxBuildHasher.hash_one((folder, &name))).u64(..);
            sample.offer(Entry { draw, name, is_link: kind.is_symlink() });
        }
        self.has_ignore_file |= count == limit && path.join(".gitignore").is_file();
        count
    }
}

/// The entries with the lowest draws. A draw depends on the path alone, so the file system's order does not matter.
struct Sample {
    kept: BinaryHeap<Entry>,
    capacity: usize,
    offered: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    draw: u64,
    name: String,
    is_link: bool,
}

impl Sample {
    fn new(capacity: usize) -> Self {
        Self { kept: BinaryHeap::new(), capacity, offered: 0 }
    }

    fn offer(&mut self, entry: Entry) {
        self.offered += 1;
        if self.kept.len() < self.capacity {
            self.kept.push(entry);
        } else if let Some(mut highest) = self.kept.peek_mut().filter(|highest| entry < **highest) {
            *highest = entry;
        }
    }

    fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.kept.into_sorted_vec().into_iter()
    }

    fn into_files(self, folder: &str, rules: &Rules) -> impl Iterator<Item = File> {
        let stands_for = self.offered as f64 / self.kept.len().max(1) as f64;
        self.into_entries()
            .map(move |entry| File { path: format!("{folder}{}", entry.name), stands_for, is_link: entry.is_link })
            .filter(|file| !rules.ignores(&file.path, false))
    }
}
