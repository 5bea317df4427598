//! Finds a project's root and summarises it. Knows nothing of skills.

mod allow_list;
mod ascii_regex;
mod context_file;
mod foreign_folders;
pub mod git;
mod ignore_rules;
mod languages;
mod manifests;
mod paths;
mod prose;
mod render;
mod root;
mod sections;
mod sentences;
pub mod summary;
mod tree;
mod walk;

use std::path::Path;

pub use allow_list::Vocabulary;
pub use context_file::agent_notes;
pub use git::repository_root;
pub use root::{find_root, is_project};
pub use summary::{Manifest, Summary};

use crate::redact;

/// Reads the project at `root`. What cannot be read is left out, and is among the problems if it matters.
pub fn summarise(root: &Path) -> Summary {
    let root = dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned());
    let project = walk::list(&root, |name| {
        manifests::is_manifest(name) || prose::is_readme(name) || context_file::NAMES.contains(&name)
    });
    let mut files: Vec<String> = project.paths.iter().map(|path| paths::clean_path(path)).collect();
    files.sort_unstable();
    files.dedup();
    let (manifests, conflicts) = manifests::read_all(&project);
    Summary {
        name: redact::clean_line(&root.file_name().unwrap_or_default().to_string_lossy()),
        languages: languages::by_share(&project.paths),
        files,
        has_more_files: project.has_more,
        readme: prose::readme(&project),
        agent_notes: prose::agent_notes(&project),
        manifests,
        problems: [project.problems, conflicts].concat(),
    }
}
