//! The ignore rules that hold at a project's root. The walker reads those of the folders below by itself.

use std::fmt::Display;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::git::{self, repository_root};
use crate::error::{Error, Result};
use crate::files;

/// Compiling ignore rules is the slowest step of a walk.
const MAX_IGNORE_FILE_BYTES: u64 = 512 * 1024;

#[derive(Default)]
pub struct RootRules {
    /// The rules of each file, with the one that takes precedence last.
    matchers: Vec<Gitignore>,
    /// Git's `core.ignoreCase`.
    pub ignores_case: bool,
}

impl RootRules {
    /// Reads all of the rules or fails, since any one of them may hide something private.
    pub fn read(root: &Path) -> Result<Self> {
        let mut rules = Self::default();
        if let Some(repository) = repository_root(root) {
            rules.ignores_case = git::setting(&repository, "bool", "core.ignoreCase")?.is_some_and(|it| it == "true");
            let personal = git::setting(&repository, "path", "core.excludesFile")?.map(|path| repository.join(path));
            rules.add(&repository, &personal.or_else(gitconfig_excludes_path).unwrap_or_default())?;
            rules.add(&repository, &git::common_dir(&repository).join("info/exclude"))?;
            let above: Vec<_> = root.ancestors().skip(1).take_while(|it| it.starts_with(&repository)).collect();
            above.iter().rev().try_for_each(|folder| rules.add_gitignore(folder))?;
            // A folder that the repository ignores, as one that tracks a home folder does, is a project of its own.
            let mut way_down = root.ancestors().take(above.len());
            if way_down.any(|folder| is_ignored(&rules.matchers[1..], folder, true)) {
                rules.matchers.truncate(1);
            }
        }
        rules.add_gitignore(root)?;
        Ok(rules)
    }

    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        is_ignored(&self.matchers, path, is_folder)
    }

    /// Git does not follow a link to a `.gitignore` either.
    fn add_gitignore(&mut self, folder: &Path) -> Result<()> {
        let file = folder.join(".gitignore");
        if file.is_symlink() { Ok(()) } else { self.add(folder, &file) }
    }

    fn add(&mut self, folder: &Path, file: &Path) -> Result<()> {
        let mut builder = GitignoreBuilder::new(folder);
        builder.case_insensitive(self.ignores_case).map_err(|cause| unusable(file, cause))?;
        for line in if file.is_file() { read(file)? } else { String::new() }.lines() {
            // Git also passes over a line that is not a valid pattern.
            builder.add_line(None, line).ok();
        }
        self.matchers.push(builder.build().map_err(|cause| unusable(file, cause))?);
        Ok(())
    }
}

fn is_ignored(matchers: &[Gitignore], path: &Path, is_folder: bool) -> bool {
    let above = matchers
        .iter()
        .rev()
        .filter(|rules| !rules.is_empty() && path.parent().is_some_and(|it| it.starts_with(rules.path())));
    above.map(|rules| rules.matched(path, is_folder)).find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
}

/// The size of the `.gitignore` in `folder`, or an error if the walker, which opens it unchecked, must not do so.
pub fn check_gitignore(root: &Path, folder: &Path) -> Result<usize> {
    let file = folder.join(".gitignore");
    if !file.exists() {
        return Ok(0);
    }
    if !dunce::canonicalize(&file).is_ok_and(|target| target.starts_with(root)) {
        return Err(unusable(&file, "it is a link out of the project"));
    }
    Ok(read(&file)?.len())
}

fn read(file: &Path) -> Result<String> {
    files::read_text(file, MAX_IGNORE_FILE_BYTES).map_err(|cause| unusable(file, cause))
}

pub fn unusable(file: &Path, cause: impl Display) -> Error {
    Error::at(file, format!("these ignore rules cannot be used ({cause}), so the files that they cover were not read"))
        .next("Make it a shorter, readable file")
}
