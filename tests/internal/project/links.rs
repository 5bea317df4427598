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
fn a_context_file_is_followed_only_within_the_project() {
    let outer = folder(&[("private.md", "confidential"), ("a/notes.md", "Use uv."), ("b/CLAUDE.md", "Use pip.")]);
    symlink("notes.md", outer.path().join("a/AGENTS.md")).unwrap();
    symlink("../private.md", outer.path().join("b/AGENTS.md")).unwrap();
    assert_eq!(["a", "b"].map(|name| agent_notes(&outer.path().join(name))), ["Use uv.", ""]);
}

#[test]
fn ignore_files_that_never_end_are_not_opened() {
    let outer = folder(&[("app/a/x.c", ""), ("app/b/c/x.c", ""), ("app/b/x.c", "")]);
    let pipes = [".gitignore", "app/a/.gitignore"];
    assert!(std::process::Command::new("mkfifo").args(pipes).current_dir(&outer).status().unwrap().success());
    symlink("../../../.gitignore", outer.path().join("app/b/c/.gitignore")).unwrap();
    let summary = summarise(&outer.path().join("app"));
    assert_eq!(summary.files, ["b/x.c"]);
    let problems: Vec<_> = summary.problems.iter().map(ToString::to_string).collect();
    assert!(problems[0].contains("a/.gitignore") && problems[0].contains("not a regular file"), "{problems:?}");
    assert!(problems[1].contains("c/.gitignore") && problems[1].contains("a link out of"), "{problems:?}");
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

#[test]
fn a_git_that_hangs_is_a_problem() {
    let root =
        folder(&[(".git/HEAD", "ref: refs/heads/main"), (".git/objects/a", ""), (".git/refs/a", ""), ("a.c", "")]);
    write(root.path(), ".git/config", "[include]\n\tpath = never-ends\n");
    assert!(std::process::Command::new("mkfifo").arg(root.path().join(".git/never-ends")).status().unwrap().success());
    let summary = summarise(root.path());
    let [problem] = &summary.problems[..] else { panic!("{summary:?}") };
    assert!(problem.cause.contains("config: `git config` gave no answer") && problem.next_step.is_some(), "{problem}");
    assert!(summary.files.is_empty() && !summary.is_empty());
}
