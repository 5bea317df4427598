//! Why a file that looks like a skill is missing from the catalog, or deserves attention.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub path: PathBuf,
    /// The name that the file declares, else its folder's.
    pub name: String,
    pub kind: ProblemKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProblemKind {
    Broken(String),
    /// Loaded here, though a strict reader would drop it, for this reason.
    Rescued(String),
    /// Loaded, but perhaps not as its author meant, for this reason.
    Odd(String),
    ShadowedBy(PathBuf),
    Ignored {
        rule: String,
        file: PathBuf,
    },
    /// Switched off by a pattern in the agent's settings.
    Excluded {
        rule: String,
        file: PathBuf,
    },
    Untrusted,
    /// It has `paths`, so the agent itself decides when to list it.
    LeftToAgent,
    /// A link or folder that the walk did not enter, for this reason.
    Skipped(String),
}

impl Problem {
    pub fn new(path: &Path, kind: ProblemKind) -> Self {
        let named = if path.ends_with("SKILL.md") { path.parent().unwrap_or(path) } else { path };
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        Self { path: path.to_owned(), name: name.trim_end_matches(".md").to_owned(), kind }
    }
}
