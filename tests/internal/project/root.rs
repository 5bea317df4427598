//! Finding a project's root.

use super::*;

fn has_selection(folder: &Path) -> bool {
    folder.join(".pi/skills-selection.json").exists()
}

#[test]
fn is_the_nearest_selection_else_the_repository() {
    let home = folder(&[
        (".pi/skills-selection.json", ""),
        ("work/.pi/skills-selection.json", ""),
        ("work/repo/.git", "gitdir: elsewhere"),
        ("work/repo/src/a.rs", ""),
        ("work/repo/app/.pi/skills-selection.json", ""),
        ("work/repo/app/src/a.ts", ""),
    ]);
    let (home, repo) = (home.path(), home.path().join("work/repo"));
    assert_eq!(find_root(&repo.join("src"), home, has_selection), repo);
    assert_eq!(find_root(&repo.join("app/src"), home, has_selection), repo.join("app"));
    assert_eq!(repository_root(&repo.join("app/src")), Some(repo));
}

#[test]
fn is_never_looked_for_in_the_home_folder() {
    let home = folder(&[(".git/HEAD", ""), (".pi/skills-selection.json", ""), ("README.md", ""), ("notes/a", "")]);
    let (home, notes) = (home.path(), home.path().join("notes"));
    assert_eq!(find_root(&notes, home, has_selection), notes);
    assert!(!is_project(&notes, home));
    assert!(!is_project(home, home));
    assert!(!is_project(&notes.join(".."), home));
}

#[test]
fn needs_a_repository_or_a_manifest() {
    let home = folder(&[("a/.git/HEAD", ""), ("b/App.csproj", ""), ("c/readme.rst", ""), ("d/photo.jpg", "")]);
    let verdicts = ["a", "b", "c", "d", "missing"].map(|name| is_project(&home.path().join(name), home.path()));
    assert_eq!(verdicts, [true, true, false, false, false]);
}
