//! Git never gets in a person's way, and takes no edit from them.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Sandbox, Server, names, write};

const UNTRACKED: &str = "?? .pi/skills-selection.json\n";

/// A session has chosen `rust-style` and `slides`, and the person has swapped `slides` for `pdf`.
fn choose_and_edit(sandbox: &Sandbox, folder: &Path) {
    let session = sandbox.pi().in_folder(folder).choosing(&["rust-style", "slides"]).start();
    assert_eq!(session.listed(), ["rust-style", "slides"]);
    sandbox.run_in(folder, &["add", "pdf"]).ok();
    sandbox.run_in(folder, &["remove", "slides"]).ok();
}

fn edited() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    choose_and_edit(&sandbox, &sandbox.project);
    sandbox
}

#[track_caller]
fn assert_same_skills_without_a_request(sandbox: &Sandbox, folder: &Path) {
    let session = sandbox.pi().in_folder(folder).start();
    assert_eq!(session.listed(), ["pdf", "rust-style"]);
    assert!(session.requests.is_empty());
}

#[test]
fn an_automatic_file_is_out_of_sight_until_it_is_shared() {
    let sandbox = Sandbox::with_repository();
    let exclude = write(sandbox.project.join(".git/info/exclude"), "# Mine\n*.log\n");
    sandbox.run(&["share"]).fails(&["no selection"]);
    sandbox.pi().answering(true).start().hears("/skills share").hears("/skills add --global NAME");
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.run(&["add", "--private", "slides"]).ok();
    sandbox.run(&["reset"]).ok().prints(&["skillsift share"]);
    assert_eq!(sandbox.git_status(&sandbox.project), "");

    assert_eq!(sandbox.run(&["share", "--json"]).ok().json()["ignored"], false);
    assert_eq!(sandbox.git_status(&sandbox.project), UNTRACKED);
    assert_eq!(sandbox.selection()["added"], json!(["pdf"]));
    assert_eq!(fs::read_to_string(exclude).unwrap(), "# Mine\n*.log\n");
}

#[test]
fn a_failed_choice_is_out_of_sight_too() {
    let sandbox = Sandbox::with_repository();
    sandbox.pi().failing("402 no credit left").start().hears("no credit left");
    assert_eq!(sandbox.selection()["selectionMethod"], "failed");
    assert_eq!(sandbox.git_status(&sandbox.project), "");
}

#[test]
fn a_file_that_was_asked_for_is_an_ordinary_one_even_after_a_hidden_one() {
    for command in ["select", "reset"] {
        let sandbox = edited();
        fs::remove_file(sandbox.selection_path()).unwrap();
        sandbox.run(&[command]).ok();
        assert_eq!(sandbox.pi().start().requests.len(), 1, "a model replaces the local ranker's choice");
        assert_eq!(sandbox.git_status(&sandbox.project), UNTRACKED);
    }
}

#[test]
fn a_pull_over_a_hidden_file_succeeds_and_its_edits_still_count() {
    let sandbox = edited();
    let clone = sandbox.teammates_clone();
    sandbox.pi().in_folder(&clone).choosing(&["django-views", "slides"]).start();
    sandbox.run_in(&clone, &["share"]).ok();
    sandbox.pull(&clone).ok();
    assert_eq!(sandbox.pi().start().listed(), ["django-views", "pdf"]);
    assert_eq!(sandbox.git_status(&sandbox.project), "");
    assert_eq!(sandbox.listed_in(&clone), ["django-views", "slides"]);
    assert_eq!(sandbox.run(&["forget", "pdf", "slides", "--json"]).selected(), ["django-views", "slides"]);
    assert_eq!(sandbox.git_status(&sandbox.project), "");
}

#[test]
fn edits_survive_whatever_git_does_to_a_hidden_file() {
    for args in [&["clean", "-xdf"][..], &["stash", "--all"]] {
        let sandbox = edited();
        sandbox.git(args).ok();
        assert!(!sandbox.selection_path().exists());
        assert_eq!(sandbox.pi().choosing(&["rust-style", "slides"]).start().listed(), ["pdf", "rust-style"]);
        assert_eq!(sandbox.git_status(&sandbox.project), "");
    }
}

#[test]
fn edits_survive_a_switch_to_a_branch_that_has_the_file_and_back() {
    let sandbox = Sandbox::with_repository();
    sandbox.git(&["switch", "--create", "theirs"]).ok();
    sandbox.run_with(&Server::choosing(&["django-views"]), &["select"]).ok();
    sandbox.commit(&sandbox.project);
    sandbox.git(&["switch", "main"]).ok();
    choose_and_edit(&sandbox, &sandbox.project);
    sandbox.git(&["switch", "theirs"]).ok();
    assert_eq!(sandbox.listed(), ["django-views", "pdf"]);
    sandbox.git(&["switch", "main"]).ok();
    assert_eq!(sandbox.pi().choosing(&["rust-style", "slides"]).start().listed(), ["pdf", "rust-style"]);
}

#[test]
fn a_hidden_file_that_is_edited_by_hand_means_what_it_says() {
    let sandbox = edited();
    write(sandbox.selection_path(), r#"{"version": 2, "skills": ["slides"], "added": ["django-views"]}"#);
    assert_eq!(sandbox.listed(), ["django-views", "slides"]);
    sandbox.git(&["clean", "-xdf"]).ok();
    assert_eq!(sandbox.listed(), ["django-views"]);
}

#[test]
fn a_worktree_has_the_same_skills_and_edits_and_can_be_removed() {
    for starts_in_the_worktree in [false, true] {
        let sandbox = Sandbox::with_repository();
        let worktree = sandbox.base.join("feature");
        sandbox.git(&["worktree", "add", "../feature"]).ok();
        choose_and_edit(&sandbox, if starts_in_the_worktree { &worktree } else { &sandbox.project });
        for folder in [&sandbox.project, &worktree, &worktree.join("src")] {
            assert_same_skills_without_a_request(&sandbox, folder);
            assert_eq!(sandbox.git_status(folder), "");
        }
        sandbox.run_in(&worktree, &["add", "--private", "django-views"]).ok();
        sandbox.git(&["worktree", "remove", "../feature"]).ok();
        assert_eq!(sandbox.listed(), ["django-views", "pdf", "rust-style"]);
    }
}

#[test]
fn the_worktrees_of_a_bare_repository_share_a_selection() {
    let sandbox = Sandbox::with_repository();
    sandbox.git(&["clone", "--bare", ".", "../bare.git"]).ok();
    let in_bare = |args: &[&str]| sandbox.git_in(&sandbox.base, &[&["--git-dir=bare.git"], args].concat()).ok();
    in_bare(&["worktree", "add", "one"]);
    in_bare(&["worktree", "add", "two"]);
    choose_and_edit(&sandbox, &sandbox.base.join("one"));
    in_bare(&["worktree", "remove", "one"]);
    assert_same_skills_without_a_request(&sandbox, &sandbox.base.join("two"));
    assert_eq!(sandbox.git_status(&sandbox.base.join("two")), "");

    in_bare(&["worktree", "add", "three"]);
    sandbox.run_in(&sandbox.base.join("three"), &["share"]).ok();
    let unshared = sandbox.pi().in_folder(&sandbox.base.join("two")).choosing(&["rust-style", "slides"]).start();
    assert_eq!(unshared.listed(), ["pdf", "rust-style"]);
}

#[test]
fn sharing_in_a_worktree_leaves_nothing_in_the_way_of_its_merge() {
    let sandbox = edited();
    let worktree = sandbox.base.join("feature");
    sandbox.git(&["worktree", "add", "../feature"]).ok();
    sandbox.run_in(&worktree, &["share"]).ok();
    assert_eq!(sandbox.git_status(&worktree), UNTRACKED);
    sandbox.commit(&worktree);
    assert_eq!(sandbox.git_status(&sandbox.project), "");
    assert_same_skills_without_a_request(&sandbox, &sandbox.project);
    sandbox.git(&["merge", "feature"]).ok();
    assert_same_skills_without_a_request(&sandbox, &sandbox.project);
}

#[test]
fn a_submodules_file_leaves_both_repositories_clean() {
    let sandbox = Sandbox::with_repository();
    let clone = sandbox.teammates_clone();
    sandbox.git(&["-c", "protocol.file.allow=always", "submodule", "add", clone.to_str().unwrap(), "lib"]).ok();
    sandbox.commit(&sandbox.project);
    choose_and_edit(&sandbox, &sandbox.project.join("lib"));
    assert_eq!(sandbox.git_status(&sandbox.project), "");
    assert!(sandbox.listed().is_empty());
}

#[test]
fn a_file_that_is_older_than_the_repository_is_out_of_its_sight_too() {
    let sandbox = Sandbox::with_repository();
    let folder = sandbox.base.join("young");
    write(folder.join("Cargo.toml"), "[package]\nname = \"young\"\n");
    choose_and_edit(&sandbox, &folder);
    sandbox.run_in(&folder, &["add", "--private", "django-views"]).ok();
    sandbox.git_in(&folder, &["init"]).ok();
    assert_eq!(sandbox.git_status(&folder), "?? Cargo.toml\n");
    assert_eq!(sandbox.listed_in(&folder), ["django-views", "pdf", "rust-style"]);
    sandbox.run_in(&folder, &["share"]).ok();
    assert_eq!(sandbox.git_status(&folder), format!("{UNTRACKED}?? Cargo.toml\n"));
}

#[test]
fn where_a_rule_keeps_the_file_in_sight_the_selection_stays_outside() {
    for (file, rules) in [(".gitignore", "!.pi/skills-selection.json\n"), (".pi/.gitignore", "*\n!*.json\n")] {
        let sandbox = Sandbox::with_repository();
        write(sandbox.project.join(file), rules);
        sandbox.commit(&sandbox.project);
        choose_and_edit(&sandbox, &sandbox.project);
        assert_eq!(sandbox.git_status(&sandbox.project), "");
        assert_same_skills_without_a_request(&sandbox, &sandbox.project);
        sandbox.run(&["share"]).ok();
        assert_eq!(sandbox.git_status(&sandbox.project), UNTRACKED);
        assert_eq!(sandbox.selection()["added"], json!(["pdf"]));
    }
}

#[test]
fn share_says_when_the_project_itself_ignores_the_file() {
    let sandbox = edited();
    write(sandbox.project.join(".gitignore"), ".pi/\n");
    sandbox.run(&["share"]).ok().prints(&["git add -f"]);
}

#[test]
fn a_session_changes_no_committed_file() {
    for method in ["local", "failed"] {
        let sandbox = Sandbox::with_repository();
        write(
            sandbox.selection_path(),
            json!({ "version": 2, "selectionMethod": method, "added": ["pdf"] }).to_string(),
        );
        sandbox.commit(&sandbox.project);
        assert_eq!(sandbox.pi().start().listed(), ["pdf", "rust-style"]);
        assert_eq!(sandbox.git_status(&sandbox.project), "");
    }
}

#[test]
fn a_committed_file_that_was_deleted_is_not_written_again() {
    let sandbox = Sandbox::with_repository();
    sandbox.run(&["select"]).ok();
    sandbox.commit(&sandbox.project);
    fs::remove_file(sandbox.selection_path()).unwrap();
    assert_eq!(sandbox.pi().choosing(&["pdf"]).start().listed(), ["pdf"]);
    assert_eq!(sandbox.git_status(&sandbox.project), " D .pi/skills-selection.json\n");
}

#[test]
fn edits_move_with_an_untrusted_project_and_a_newcomer_inherits_nothing() {
    let sandbox = Sandbox::with_repository();
    write(sandbox.project.join(".pi/settings.json"), "{}");
    sandbox.pi().with("trusted", false).start();
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.run(&["add", "--private", "slides"]).ok();
    assert!(!sandbox.selection_path().exists());
    let moved = sandbox.base.join("moved");
    fs::rename(&sandbox.project, &moved).unwrap();
    sandbox.git_in(&sandbox.base, &["clone", "moved", sandbox.project.to_str().unwrap()]).ok();
    let newcomer = sandbox.run(&["list", "--json"]).ok().json();
    assert_eq!((&newcomer["selectionMethod"], sandbox.listed().len()), (&json!(null), 0));
    assert_eq!(sandbox.listed_in(&moved), ["pdf", "rust-style", "slides"]);
}

#[test]
fn private_edits_move_with_a_project_that_has_no_repository() {
    let sandbox = Sandbox::with_library();
    fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
    sandbox.run(&["add", "--private", "pdf"]).ok();
    fs::rename(&sandbox.project, sandbox.base.join("moved")).unwrap();
    write(sandbox.project.join("Cargo.toml"), "[package]\nname = \"newcomer\"\n");
    assert!(sandbox.listed().is_empty());
    assert_eq!(sandbox.listed_in(&sandbox.base.join("moved")), ["pdf"]);
}

#[test]
fn a_pin_leaves_no_hole_in_the_teams_first_selection() {
    let sandbox = Sandbox::with_repository();
    sandbox.run(&["add", "--global", "rust-style"]).ok();
    sandbox.run(&["select"]).ok();
    assert_eq!(names(&sandbox.selection()["skills"]), ["rust-style"]);
}
