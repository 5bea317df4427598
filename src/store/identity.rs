//! Tells one project from another, by something that survives a move and that all worktrees share.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::project::{git, repository_root};
use crate::{files, text};

/// A file in the repository's `.git` folder, which keeps the identity even through a move to another disk.
const ID_FILE: &str = "skillsift-id";

#[derive(Debug, Clone)]
pub struct Identity {
    /// The name of the project's state folder.
    pub key: String,
    /// The `.git` folder that all worktrees share.
    pub git_dir: Option<PathBuf>,
    /// The project's root in the main worktree. The worktrees of a bare repository have none.
    pub main_root: Option<PathBuf>,
    id: String,
}

impl Identity {
    pub fn of(root: &Path, home: &Path) -> Self {
        // A repository of dotfiles in the home folder is not the repository of the projects below it.
        let repository = repository_root(root).filter(|top| !home.starts_with(top));
        let top = repository.as_deref().unwrap_or(root);
        let inside = root.strip_prefix(top).unwrap_or(root);
        let git_dir = repository.as_deref().map(git::common_dir).filter(|folder| folder.is_dir());
        let main_top = match &git_dir {
            Some(folder) if is_linked_worktree(top) => folder.parent().filter(|_| folder.ends_with(".git")),
            _ => Some(top),
        };
        let saved = git_dir.as_ref().and_then(|folder| files::read_text(&folder.join(ID_FILE), 256).ok());
        let id = match saved.as_deref().map(str::trim) {
            Some(id) if !id.is_empty() => id.to_owned(),
            _ => folder_id(main_top.or(git_dir.as_deref()).unwrap_or(top)),
        };
        let main_root = main_top.map(|top| top.iter().chain(inside).collect());
        Self { key: text::digest(format!("{id}/{}", inside.display())), git_dir, main_root, id }
    }

    /// Writes the identity into the repository, if it has none yet and can take one.
    pub fn keep(&self) {
        let file = self.git_dir.as_ref().and_then(|folder| fs::File::create_new(folder.join(ID_FILE)).ok());
        let _ = file.map(|mut file| file.write_all(self.id.as_bytes()));
    }
}

/// A submodule's `.git` is a file too, but it leads to a folder that is the submodule's alone.
fn is_linked_worktree(top: &Path) -> bool {
    let pointer = files::read_text(&top.join(".git"), 4096).unwrap_or_default();
    pointer.strip_prefix("gitdir:").is_some_and(|folder| top.join(folder.trim()).join("commondir").exists())
}

/// A folder keeps its number and its time of birth when it is renamed. Where the system has neither, its path serves.
fn folder_id(folder: &Path) -> String {
    let birth = fs::metadata(folder).ok().and_then(|metadata| {
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let number = 0;
        Some(format!("{number} {}", metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()))
    });
    text::digest(birth.unwrap_or_else(|| folder.to_string_lossy().into_owned()))
}
