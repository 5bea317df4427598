//! Finding a project's root, summarising it and rendering the summary.

mod allow_list;
mod files;
#[cfg(unix)]
mod links;
mod manifests;
mod prose;
mod render;
mod root;
mod secrets;

use std::fs;
use std::path::Path;

use crate::project::{Summary, Vocabulary, agent_notes, find_root, is_project, repository_root, summarise};
use crate::rank::is_technology;
use crate::redact::redact;
use crate::tokens;
use tempfile::TempDir;

fn write(root: &Path, path: &str, text: impl AsRef<[u8]>) {
    let file = root.join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::Builder::new().prefix("tidés #1 ").rand_bytes(4).tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(root.path(), path, text));
    root
}

fn summary_of(files: &[(&str, &str)]) -> Summary {
    summarise(folder(files).path())
}

/// What a model is told, where a skill named `frobnitz-basics` is installed.
fn sent(summary: &Summary, max_tokens: usize) -> String {
    summary.render(max_tokens, &Vocabulary::new(is_technology, ["frobnitz-basics"]))
}

/// Put together here, so that scanners do not take this file for a leak.
fn token(prefix: &str) -> String {
    format!("{prefix}{}", "a1B2c3D4e5F6".repeat(3))
}
