//! Paths relative to a project's root, which are written with `/` on every system.

use std::path::Path;

use crate::redact::{clean_line, redact};

/// A relative path's folder, which is empty at the root, and its file name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `path` relative to `root`. The result is `None` if it lies elsewhere or is not Unicode.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Redacts a path part by part, so that its folders survive.
pub fn clean_path(path: &str) -> String {
    let is_plain = |part: &str| part.bytes().all(|byte| byte.is_ascii_graphic());
    let parts = path.split('/').map(|part| if is_plain(part) { redact(part) } else { clean_line(part) });
    parts.collect::<Vec<_>>().join("/")
}
