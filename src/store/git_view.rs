//! Whether Git sees a project's selection file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::selection_file::SELECTION_FILE;
use crate::files;
use crate::project::{git, repository_root};

const COMMENT: &str = "# skillsift made this file unasked; `skillsift share` lets Git see it.";

/// The lines that hide the selection file, and the file that holds them.
struct Exclusion {
    file: PathBuf,
    lines: String,
}

/// Makes Git ignore the selection file. Fails if a rule of the project's own, or its index, keeps the file in sight.
pub fn hide(root: &Path) -> io::Result<()> {
    exclusions(root).next().map_or(Ok(()), |exclusion| hide_by(root, exclusion))
}

/// The same, by a rule that no other worktree shares.
pub fn hide_in_this_worktree(root: &Path) -> io::Result<()> {
    exclusions(root).last().map_or(Ok(()), |exclusion| hide_by(root, exclusion))
}

fn hide_by(root: &Path, Exclusion { file, lines }: Exclusion) -> io::Result<()> {
    let old = read(&file)?;
    if !old.contains(&lines) {
        // A `.gitignore` that is there already is the project's own.
        if !old.is_empty() && file.ends_with(".gitignore") {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        let mut file = fs::File::options().create(true).append(true).open(&file)?;
        io::Write::write_all(&mut file, format!("{gap}{lines}").as_bytes())?;
    }
    if exit_code(root, &["check-ignore", "--quiet", SELECTION_FILE]) == Some(1) {
        show(root)?;
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(())
}

/// Takes back what `hide` did.
pub fn show(root: &Path) -> io::Result<()> {
    for Exclusion { file, lines } in exclusions(root).filter(is_in_force) {
        match fs::read_to_string(&file)?.replace(&lines, "") {
            rest if rest.is_empty() => fs::remove_file(&file)?,
            rest => fs::write(&file, rest)?,
        }
    }
    Ok(())
}

/// Whether `hide` keeps the file from Git. It has no effect on a file that Git tracks.
pub fn is_hidden(root: &Path) -> bool {
    exclusions(root).any(|exclusion| is_in_force(&exclusion)) && !is_tracked(root)
}

pub fn is_tracked(root: &Path) -> bool {
    exit_code(root, &["ls-files", "--error-unmatch", SELECTION_FILE]) == Some(0)
}

/// Whether any rule makes Git ignore the file.
pub fn is_ignored(root: &Path) -> bool {
    exit_code(root, &["check-ignore", "--quiet", SELECTION_FILE]) == Some(0)
}

/// The repository's own excludes, if there is a repository, and then a `.gitignore` that waits for a `git init`.
fn exclusions(root: &Path) -> impl Iterator<Item = Exclusion> {
    let in_repository = repository_root(root).map(|top| {
        let inside = root.strip_prefix(&top).unwrap_or(root).join(SELECTION_FILE);
        let pattern: String = inside.iter().map(|part| format!("/{}", literal(&part.to_string_lossy()))).collect();
        Exclusion { file: git::common_dir(&top).join("info/exclude"), lines: format!("{COMMENT}\n{pattern}\n") }
    });
    let lines = format!("{COMMENT}\n/skills-selection.json\n/.gitignore\n");
    let beside = Exclusion { file: root.join(".pi/.gitignore"), lines };
    in_repository.into_iter().chain([beside])
}

fn is_in_force(exclusion: &Exclusion) -> bool {
    read(&exclusion.file).is_ok_and(|text| text.contains(&exclusion.lines))
}

/// A link is refused, since a project could point it at any file of the user's.
fn read(file: &Path) -> io::Result<String> {
    match file.symlink_metadata() {
        Ok(metadata) if metadata.is_symlink() && file.ends_with(".gitignore") => {
            Err(io::ErrorKind::AlreadyExists.into())
        }
        Ok(_) => files::read_text(file, 16 << 20),
        Err(_) => Ok(String::new()),
    }
}

/// A pattern that matches this one name.
fn literal(name: &str) -> String {
    let escaped = |c: char| match c {
        '*' | '?' | '[' | '\\' => format!("\\{c}"),
        '\n' | '\r' => "?".to_owned(),
        _ => c.to_string(),
    };
    name.chars().map(escaped).collect()
}

fn exit_code(root: &Path, args: &[&str]) -> Option<i32> {
    git::run(root, args)?.status.code()
}
