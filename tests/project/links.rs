//! Links and special files in a project.

use std::os::unix::fs::symlink;

use super::*;

#[test]
fn none_leads_out_of_the_project_or_to_an_ignored_file() {
    let outer = folder(&[
        ("README.md", "confidential"),
        ("package.json", r#"{"name": "confidential"}"#),
        ("other/confidential.py", ""),
        ("app/.gitignore", "diary.md"),
        ("app/diary.md", "confidential"),
        ("app/.env", "confidential"),
    ]);
    let root = outer.path().join("app");
    for (link, target) in [
        ("README.md", "../README.md"),
        ("README", ".env"),
        ("AGENTS.md", "diary.md"),
        ("package.json", "../package.json"),
        ("src", "../other"),
        ("loop", "."),
        ("go.mod", "go.mod"),
    ] {
        symlink(target, root.join(link)).unwrap();
    }
    let summary = format!("{:?}", summarise(&root));
    assert!(!summary.contains("confidential"), "{summary}");
}

#[test]
fn one_within_the_project_is_read() {
    let root = folder(&[("site/index.md", "Tide tables.")]);
    symlink("site/index.md", root.path().join("README.md")).unwrap();
    assert_eq!(summarise(root.path()).readme, "Tide tables.");
}

#[test]
fn pipes_are_not_opened() {
    let root = folder(&[("README.txt", "Tide tables.")]);
    let pipes = ["README.md", "package.json", ".gitignore"];
    assert!(std::process::Command::new("mkfifo").args(pipes).current_dir(&root).status().unwrap().success());
    let summary = summarise(root.path());
    assert_eq!((summary.readme.as_str(), summary.files.len()), ("Tide tables.", 1));
}
