//! Ignore files inside a skills root. Their rules differ a little from Git's.

use std::path::Path;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::problem::ProblemKind;
use crate::files;

pub const FILE_NAMES: [&str; 3] = [".gitignore", ".ignore", ".fdignore"];
const MAX_FILE_BYTES: u64 = 256 << 10;

/// The rules in force in one folder, outermost first.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<std::sync::Arc<Gitignore>>);

impl IgnoreRules {
    /// Adds the rules that `names` hold. Every rule below the root is anchored, and none at the root is.
    pub fn extended(&self, folder: &Path, names: &[&str], depth: usize) -> Self {
        if names.is_empty() {
            return self.clone();
        }
        let mut builder = GitignoreBuilder::new(folder);
        let _ = builder.case_insensitive(true);
        for file in names.iter().map(|name| folder.join(name)) {
            let text = files::read_text(&file, MAX_FILE_BYTES).unwrap_or_default();
            for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
                let (negation, rule) = line.strip_prefix('!').map_or(("", line), |rule| ("!", rule));
                let anchor = if depth == 0 { "" } else { "/" };
                // A rule that is no valid glob matches nothing, as in git.
                let _ = builder
                    .add_line(Some(file.clone()), &format!("{negation}{anchor}{}", rule.trim_start_matches('/')));
            }
        }
        Self(self.0.iter().cloned().chain(builder.build().ok().map(Into::into)).collect())
    }

    pub fn hiding(&self, path: &Path, is_dir: bool) -> Option<ProblemKind> {
        match self.0.iter().rev().map(|rules| rules.matched(path, is_dir)).find(|found| !found.is_none())? {
            Match::Ignore(glob) => Some(ProblemKind::Ignored {
                rule: glob.original().trim_start_matches('/').to_owned(),
                file: glob.from()?.to_owned(),
            }),
            _ => None,
        }
    }
}
