//! Finds and reads the files in which agents keep their sessions, as JSON on each line.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use crate::files;

/// The most uses of skills to take from one session.
pub const MAX_USES: usize = 1_000;
/// A longer line is an image or a tool's long output.
const MAX_LINE_BYTES: u64 = 1 << 20;

pub fn children(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn in_folders(folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let is_transcript = |file: &PathBuf| file.extension().is_some_and(|it| it == "jsonl") && file.is_file();
    folders.flat_map(children).filter(is_transcript).collect()
}

/// The file's lines, without the very long ones.
pub fn lines(path: &Path) -> Option<impl Iterator<Item = Vec<u8>> + use<>> {
    Some(files::short_lines(BufReader::with_capacity(1 << 16, File::open(path).ok()?), MAX_LINE_BYTES))
}

/// Searching a line is much quicker than parsing it.
pub fn holds(line: &[u8], text: &str) -> bool {
    memchr::memmem::find(line, text.as_bytes()).is_some()
}
