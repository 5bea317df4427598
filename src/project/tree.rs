//! Folds a list of files into the few folders that say most about it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::paths::split_path;

/// Levels below this are counted but never shown.
const DEEPEST_SHOWN: usize = 8;

pub struct FolderLine {
    /// Sorting by this puts each folder under its parent.
    pub position: Vec<String>,
    /// Indented, as in ` components/ 40 tsx css`.
    pub text: String,
}

#[derive(Default)]
struct Folder<'a> {
    files: usize,
    extensions: BTreeMap<&'a str, usize>,
    children: BTreeMap<&'a str, Folder<'a>>,
}

/// At most `limit` folders, most informative first. A parent always comes before its children.
pub fn fold(files: &[String], limit: usize) -> Vec<FolderLine> {
    let mut root = Folder::default();
    for (path, name) in files.iter().map(|file| split_path(file)) {
        let extension = name.rsplit_once('.').filter(|(stem, ending)| !stem.is_empty() && ending.len() <= 10);
        let mut folder = &mut root;
        for part in path.split_terminator('/').take(DEEPEST_SHOWN) {
            folder = folder.children.entry(part).or_default();
            folder.files += 1;
            if let Some((_, extension)) = extension {
                *folder.extensions.entry(extension).or_default() += 1;
            }
        }
    }

    let mut lines = Vec::new();
    let mut waiting = BTreeMap::new();
    root.queue_children(&[], &mut waiting);
    while let Some(((_, position), folder)) = waiting.pop_first().filter(|_| lines.len() < limit) {
        folder.queue_children(&position, &mut waiting);
        let name = position.last().map_or("", String::as_str);
        let text = format!("{}{name}/ {}{}", " ".repeat(position.len()), folder.files, folder.main_extensions());
        lines.push(FolderLine { position, text });
    }
    lines
}

type Waiting<'a> = BTreeMap<(Reverse<usize>, Vec<String>), &'a Folder<'a>>;

impl<'a> Folder<'a> {
    fn queue_children(&'a self, position: &[String], waiting: &mut Waiting<'a>) {
        for (name, mut child) in self.children.iter().filter(|(_, child)| position.is_empty() || child.files > 1) {
            let mut name = (*name).to_owned();
            while let Some((next, only)) = child.children.first_key_value().filter(|(_, c)| c.files == child.files) {
                name = format!("{name}/{next}");
                child = only;
            }
            // Size counts, but depth and a crowd of siblings count against a folder.
            let crowd = if position.is_empty() { 1 } else { 2 * self.children.len().isqrt() };
            let worth = (child.files.isqrt() << 16) / crowd / 3_usize.pow(position.len() as u32);
            waiting.insert((Reverse(worth), [position, &[name]].concat()), child);
        }
    }

    /// The commonest, and the next if it has a fifth of the files.
    fn main_extensions(&self) -> String {
        let mut extensions: Vec<_> = self.extensions.iter().collect();
        extensions.sort_by_key(|(_, count)| Reverse(**count));
        let main = extensions.iter().take(2).enumerate().filter(|(rank, (_, n))| *rank == 0 || **n * 5 >= self.files);
        main.map(|(_, (extension, _))| format!(" {extension}")).collect()
    }
}
