//! Finds a project's root and summarises it. Knows nothing of skills.

mod context_file;
pub mod git;
mod ignores;
mod languages;
mod manifests;
mod pattern;
mod private;
mod prose;
mod render;
mod root;
mod summary;
mod tree;
mod walk;

use std::path::Path;

use crate::redact;

pub use context_file::agent_notes;
pub use root::{find_root, is_project, repository_root};
pub use summary::{Language, Manifest, Summary};

/// Never fails: what cannot be read is left out. Does not load the tokenizer.
pub fn summarise(root: &Path) -> Summary {
    let root = dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned());
    let listing = walk::list(&root, |name| manifests::is_manifest(name) || prose::is_readme(name));
    let mut files: Vec<String> = listing.files.iter().map(|file| redact::clean_path(&file.path)).collect();
    files.sort_unstable();
    files.dedup();
    Summary {
        name: redact::clean(&root.file_name().unwrap_or_default().to_string_lossy()),
        languages: languages::by_share(&listing.files),
        files,
        file_count: listing.files.iter().map(|file| file.stands_for).sum::<f64>().round() as usize,
        readme: prose::readme(&listing),
        agent_notes: prose::extract("AGENTS.md", &agent_notes(&root)),
        manifests: manifests::read_all(&listing),
        problems: Vec::new(),
    }
}

/// A relative path's folder (empty at the root) and file name.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
