//! Which folder is the project, and whether it is one.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::is_repository;
use super::manifests;

/// Entries of a folder that are looked through for a manifest.
const MAX_ENTRIES_CHECKED: usize = 20_000;

/// The nearest folder with a selection, up to the repository's root; else that root; else `cwd`.
/// The search stops below `home`.
pub fn find_root(cwd: &Path, home: &Path, has_selection: impl Fn(&Path) -> bool) -> PathBuf {
    cwd.ancestors()
        .take_while(|folder| !same_folder(folder, home))
        .find(|folder| has_selection(folder) || is_repository(folder))
        .unwrap_or(cwd)
        .to_owned()
}

/// A repository, or a folder with a manifest, but never the home folder.
pub fn is_project(root: &Path, home: &Path) -> bool {
    let mut below_home = root.ancestors().take_while(|folder| !same_folder(folder, home));
    !same_folder(root, home) && (below_home.any(is_repository) || has_manifest(root))
}

fn has_manifest(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES_CHECKED).any(|entry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        manifests::is_manifest(&name) && entry.path().is_file()
    })
}

fn same_folder(a: &Path, b: &Path) -> bool {
    a == b || matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
