//! Lists a project's files, with a limit for each top-level folder so that a huge one hides no other.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ignore::{DirEntry, IncrementalIgnore, WalkBuilder};
use rustc_hash::FxHashSet;

use super::foreign_folders::{is_foreign, marks_generated_folder};
use super::ignore_rules::{self, RootRules};
use super::paths::{relative, split_path};
use crate::error::{Error, Result};
use crate::{files, text};

/// A top-level folder may take half of the entries that are left, and at least an even share of them all.
const MAX_ENTRIES: usize = 60_000;
const MAX_ENTRIES_SEEN_IN_ROOT: usize = 800_000;
const MAX_ROOT_ENTRIES: usize = 5_000;
/// How far below a top-level folder the members of a workspace keep their manifests.
const MEMBER_DEPTH: usize = 2;
const MAX_DEPTH: usize = 40;
/// The walker compiles every `.gitignore` anew, so folders with one are skipped after this many bytes in all.
const MAX_IGNORE_BYTES: usize = 1024 * 1024;

#[derive(Default)]
pub struct ProjectFiles {
    pub root: PathBuf,
    /// The files' relative paths, sorted.
    pub paths: Vec<String>,
    /// Whether a limit kept some files out.
    pub has_more: bool,
    pub problems: Vec<Error>,
}

impl ProjectFiles {
    /// The start of a file as inert text, with `\n` for every kind of line break and a space for a no-break space.
    pub fn read(&self, path: &str, max_bytes: u64) -> Option<String> {
        let mut file = self.root.join(path);
        if file.is_symlink() {
            // A link counts only if it leads to a listed file of its own type.
            let target = dunce::canonicalize(&file).ok()?;
            self.paths.binary_search(&relative(&self.root, &target)?).ok()?;
            let same_extension = target.extension().is_some() && target.extension() == file.extension();
            file = (same_extension || target.file_stem() == file.file_stem()).then_some(target)?;
        }
        let (source, _) = files::read_head(&file, max_bytes).ok()?;
        Some(text::inert(&source.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")).into_owned())
    }
}

/// Lists the files below `root`, which is canonical. Those whose name `is_wanted` are the last to be lost to a limit,
/// and may be links.
pub fn list(root: &Path, is_wanted: impl Fn(&str) -> bool) -> ProjectFiles {
    let mut project = ProjectFiles { root: root.to_owned(), ..ProjectFiles::default() };
    if let Err(problem) = collect(&mut project, is_wanted) {
        return ProjectFiles { paths: Vec::new(), problems: vec![problem], ..project };
    }
    let markers = project.paths.iter().map(|path| split_path(path)).filter(|(_, name)| marks_generated_folder(name));
    let generated: FxHashSet<String> = markers.map(|(folder, _)| folder.to_owned()).collect();
    project.paths.retain(|path| !path.match_indices('/').any(|(end, _)| generated.contains(&path[..end])));
    // Sorting in the walker would read every large folder to its end, even one that is skipped.
    project.paths.sort_unstable();
    project.paths.dedup();
    project.problems.sort_by(|a, b| a.cause.cmp(&b.cause));
    project.problems.dedup();
    project
}

fn collect(project: &mut ProjectFiles, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    let root = project.root.clone();
    let rules = RootRules::read(&root)?;
    let is_listed = |name: &str, kind: fs::FileType| kind.is_file() || (kind.is_symlink() && is_wanted(name));

    let entries = fs::read_dir(&root).map_err(|cause| Error::at(&root, cause).next("Make the folder readable"))?;
    let entries = entries.flatten().take(MAX_ENTRIES_SEEN_IN_ROOT);
    let entries = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)));
    let mut counts = [0, 0];
    // Folders and wanted files have a limit of their own, so that a crowd of other files cannot hide them.
    let entries = entries.filter(|(name, kind)| {
        let count = &mut counts[usize::from(kind.is_dir() || is_wanted(name))];
        *count += 1;
        *count <= MAX_ROOT_ENTRIES
    });
    let mut entries: Vec<_> = entries.collect();
    project.has_more = counts.iter().any(|count| *count > MAX_ROOT_ENTRIES);
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    entries.retain(|(name, kind)| name != ".git" && !rules.ignores(&root.join(name), kind.is_dir()));
    let (folders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(_, kind)| kind.is_dir());
    project.paths.extend(files.into_iter().filter(|(name, kind)| is_listed(name, *kind)).map(|(name, _)| name));

    let gate = Arc::new(Mutex::new(Gate { root: root.clone(), rules, ignore_bytes: 0, problems: Vec::new() }));
    let mut used = 0;
    for folder in folders.iter().map(|(name, _)| root.join(name)) {
        if !gate.lock().expect("no walk panics").may_enter(&folder) {
            continue;
        }
        let limit = (MAX_ENTRIES.saturating_sub(used) / 2).max(MAX_ENTRIES / folders.len());
        let mut found: Vec<_> = walker(&folder, MAX_DEPTH, &gate).take(limit).collect();
        used += found.len();
        if found.len() == limit {
            project.has_more = true;
            let members = walker(&folder, MEMBER_DEPTH, &gate).take(limit);
            found.extend(members.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted)));
        }
        for entry in found {
            // The walker reports a bad line with its path, and rules that are too many to compile without one.
            if let Some(cause @ ignore::Error::Glob { .. }) = entry.error().map(last_error) {
                return Err(ignore_rules::unusable(&entry.path().join(".gitignore"), cause));
            }
            let (Some(name), Some(kind)) = (entry.file_name().to_str(), entry.file_type()) else { continue };
            if name != ".git" && is_listed(name, kind) {
                project.paths.extend(relative(&root, entry.path()));
            }
        }
    }
    let mut gate = gate.lock().expect("no walk panics");
    project.has_more |= gate.ignore_bytes > MAX_IGNORE_BYTES;
    project.problems.append(&mut gate.problems);
    Ok(())
}

fn last_error(error: &ignore::Error) -> &ignore::Error {
    if let ignore::Error::Partial(errors) = error { errors.last().map_or(error, last_error) } else { error }
}

/// The entries of `folder` and below that no rule ignores.
fn walker(folder: &Path, max_depth: usize, gate: &Arc<Mutex<Gate>>) -> impl Iterator<Item = DirEntry> + use<> {
    let mut builder = WalkBuilder::new(folder);
    // The walker's own support for Git would open the ignore files of every folder above the project.
    builder.standard_filters(false).add_custom_ignore_filename(".gitignore").max_depth(Some(max_depth));
    builder.ignore_case_insensitive(gate.lock().expect("no walk panics").rules.ignores_case);
    let (gate, inner_rules) = (Arc::clone(gate), Mutex::new(builder.build_matchers().remove(0)));
    builder.filter_entry(move |entry| {
        gate.lock().expect("no walk panics").admits(entry, &mut inner_rules.lock().expect("no walk panics"))
    });
    builder.build().flatten()
}

/// Decides what the walker may see, beyond the `.gitignore` files that it meets.
struct Gate {
    root: PathBuf,
    rules: RootRules,
    ignore_bytes: usize,
    problems: Vec<Error>,
}

impl Gate {
    fn admits(&mut self, entry: &DirEntry, inner_rules: &mut IncrementalIgnore) -> bool {
        let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
        // A `!` in a nearer `.gitignore` overrides the rules of the root.
        let mut is_included_again =
            || inner_rules.normalize(path).is_some_and(|path| inner_rules.matched(path, is_folder).is_whitelist());
        (!self.rules.ignores(path, is_folder) || is_included_again()) && (!is_folder || self.may_enter(path))
    }

    fn may_enter(&mut self, folder: &Path) -> bool {
        !is_foreign(folder)
            && ignore_rules::check_gitignore(&self.root, folder).map_err(|it| self.problems.push(it)).is_ok_and(
                |bytes| {
                    self.ignore_bytes += bytes;
                    bytes == 0 || self.ignore_bytes <= MAX_IGNORE_BYTES
                },
            )
    }
}
