//! Why a file that looks like a skill is missing from the catalog, or deserves attention.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub path: PathBuf,
    /// The name that the file declares, else its folder's.
    pub name: String,
    pub trouble: Trouble,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trouble {
    Broken(String),
    /// Loaded here, though Pi alone would drop it, for this reason.
    Rescued(String),
    ShadowedBy(PathBuf),
    Ignored {
        rule: String,
        file: PathBuf,
    },
    /// Switched off by a pattern in Pi's settings.
    Excluded {
        rule: String,
        file: PathBuf,
    },
    Untrusted,
    /// A link or folder that the walk did not enter, for this reason.
    Skipped(String),
}

impl Problem {
    pub(super) fn new(path: &Path, trouble: Trouble) -> Self {
        let named = if path.ends_with("SKILL.md") { path.parent().unwrap_or(path) } else { path };
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        Self { path: path.to_owned(), name: name.trim_end_matches(".md").to_owned(), trouble }
    }
}
