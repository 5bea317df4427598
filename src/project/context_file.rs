//! The file of instructions for agents, such as AGENTS.md, that Pi loads at a project's root.

use std::path::Path;

use crate::{files, text};

const MAX_BYTES: u64 = 64 * 1024;
/// Pi loads the first of these that is a file, even if it is empty.
pub const NAMES: [&str; 5] = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

/// The name of the context file in `root`.
pub fn name(root: &Path) -> Option<&'static str> {
    NAMES.into_iter().find(|name| root.join(name).is_file())
}

/// The start of the context file as it is written. It is empty if there is none, or if it is a link that leaves `root`.
pub fn agent_notes(root: &Path) -> String {
    let read = || {
        let root = dunce::canonicalize(root).ok()?;
        let file = dunce::canonicalize(root.join(name(&root)?)).ok().filter(|file| file.starts_with(&root))?;
        files::read_head(&file, MAX_BYTES).ok()
    };
    read().map(|(source, _)| text::inert(&source).into_owned()).unwrap_or_default()
}
