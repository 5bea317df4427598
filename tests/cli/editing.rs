//! `add` and `remove`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, Server, names, write};

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&fs::read(sandbox.agent_dir().join("skillsift.json")).unwrap()).unwrap()
}

#[test]
fn add_and_remove_undo_each_other() {
    let sandbox = Sandbox::with_library();
    sandbox.run_with(&Server::choosing(&["rust-style"]), &["select"]).ok();
    let removed = sandbox.run(&["remove", "rust-style", "--json"]).ok().json();
    assert_eq!(removed, json!({ "selected": [], "gained": [], "lost": ["rust-style"] }));
    sandbox.run(&["add", "rust-style", "pdf"]).ok().prints(&["Added to this project: pdf, rust-style"]);
    let saved = sandbox.selection();
    assert_eq!((&saved["selectionMethod"], &saved["removed"]), (&json!("llm"), &json!([])));
    assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
}

#[test]
fn a_first_edit_begins_a_selection_that_a_choice_fills() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["add", "pdf"]).ok().warns(&["began a selection", "skillsift reset"]);
    assert_eq!(sandbox.selection()["selectionMethod"], "manual");
    let chosen = sandbox.run_with(&Server::choosing(&["rust-style"]), &["select", "--json"]).selected();
    assert_eq!(chosen, ["pdf", "rust-style"]);
    assert_eq!(sandbox.selection()["selectionMethod"], "llm");
}

#[test]
fn a_glob_becomes_names_in_the_project_and_stays_a_glob_in_the_settings() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["add", "*-*"]).ok();
    assert_eq!(names(&sandbox.selection()["added"]), ["django-views", "rust-style"]);
    sandbox.run(&["add", "--global", "aws-*"]).ok().warns(&["matches no skill installed so far"]);
    sandbox.skill("aws-s3", "Text");
    assert_eq!(sandbox.listed(), ["aws-s3", "django-views", "rust-style"]);
    sandbox.run(&["remove", "--global", "aws-*"]).ok();
    assert_eq!(settings(&sandbox), json!({ "always": [], "never": ["aws-*"] }));
}

#[test]
fn a_name_that_looks_like_a_glob_means_only_itself() {
    let sandbox = Sandbox::with_library();
    sandbox.skill("pd[f]", "Text");
    assert_eq!(sandbox.run(&["add", "pd[f]", "--json"]).selected(), ["pd[f]"]);
}

#[test]
fn one_wrong_name_stops_the_edit_and_gets_advice() {
    let sandbox = Sandbox::with_library();
    write(sandbox.skills_dir().join("bare/SKILL.md"), "");
    for (typed, advice) in [
        ("rust-stlye", "Did you mean rust-style?"),
        ("PDF", "Did you mean pdf?"),
        ("django", "Did you mean django-views?"),
        ("kubernetes", "skillsift search"),
        ("", "skillsift search"),
        ("aws-*", "No skill matches"),
        ("bare", "skillsift why bare"),
    ] {
        sandbox.run(&["add", "slides", typed]).fails(&[advice]);
    }
    sandbox.run(&["remove", "--global", "slidse"]).fails(&["Did you mean slides?"]);
    assert!(!sandbox.selection_path().exists() && !sandbox.agent_dir().join("skillsift.json").exists());
}

#[test]
fn an_edit_that_another_rule_overrides_says_so() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "never": ["p*"] }));
    sandbox.run(&["add", "pdf"]).ok().warns(&[
        "pdf is still hidden",
        "\"p*\"",
        "`skillsift add --global pdf` lists it",
    ]);
    assert_eq!(sandbox.run(&["add", "--global", "pdf", "--json"]).selected(), ["pdf"]);
}

#[test]
fn a_name_that_is_not_installed_here_can_be_removed() {
    let sandbox = Sandbox::with_library();
    write(sandbox.selection_path(), r#"{"version": 2, "added": ["theirs"]}"#);
    sandbox.run(&["remove", "theirs"]).ok();
    assert_eq!(sandbox.run(&["list", "--json"]).json()["notInstalled"], json!([]));
}

#[test]
fn without_a_terminal_the_picker_points_to_add_and_remove() {
    Sandbox::with_library().run(&["edit"]).fails(&["terminal", "add", "remove"]);
}

#[test]
fn a_pin_that_cannot_beat_a_pattern_points_to_the_pattern() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "never": ["*pdf*"] }));
    sandbox.run(&["add", "--global", "pdf"]).ok().warns(&["Change that pattern"]).omits(&["add --global"]);
}

#[test]
fn forget_undoes_each_kind_of_edit() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["select"]).ok();
    let untouched = sandbox.selection();
    for (scope, undoing) in
        [(&[][..], &[][..]), (&["--private"], &[]), (&["--private"], &["--private"]), (&["-g"], &["-g"])]
    {
        sandbox.run(&[&["add", "pdf"], scope].concat()).ok();
        assert_eq!(sandbox.run(&[&["remove", "rust-style", "--json"], scope].concat()).selected(), ["pdf"]);
        assert_eq!(sandbox.selection() == untouched, !scope.is_empty());
        let forgotten = sandbox.run(&[&["forget", "pdf", "rust-*", "--json"], undoing].concat()).ok().json();
        assert_eq!(forgotten, json!({ "selected": ["rust-style"], "gained": ["rust-style"], "lost": ["pdf"] }));
        assert_eq!(sandbox.selection(), untouched);
    }
}

#[test]
fn personal_edits_make_no_file_in_the_project() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["add", "--private", "pdf"]).ok();
    sandbox.run(&["forget", "django-views"]).ok();
    sandbox.run(&["add", "--global", "slides"]).ok();
    sandbox.run(&["forget", "slides"]).ok().warns(&["still listed", "forget --global"]);
    assert_eq!(sandbox.run(&["remove", "slides", "--json"]).selected(), ["pdf"]);
    assert!(!sandbox.project.join(".pi").exists());
}

#[test]
fn a_pattern_in_the_settings_is_forgotten_in_any_case_even_if_nothing_matches_it() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "always": ["Gone", "PDF"], "never": ["GCP-*"] }));
    sandbox.run(&["forget", "--global", "gone", "PDF", "gcp-*"]).ok();
    assert_eq!(settings(&sandbox), json!({ "always": [], "never": [] }));
}

#[test]
fn removing_a_personal_skill_twice_leaves_the_teams_file_alone() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["select"]).ok();
    sandbox.run(&["add", "--global", "pdf"]).ok();
    let untouched = sandbox.selection();
    for _ in 0..2 {
        sandbox.run(&["remove", "pdf"]).ok().prints(&["for you alone"]);
    }
    assert_eq!(sandbox.selection(), untouched);
}

#[test]
fn private_edits_follow_a_project_below_a_repository_of_dotfiles() {
    let sandbox = Sandbox::with_library();
    let (old, new) = (sandbox.home.join("app"), sandbox.home.join("moved"));
    write(sandbox.home.join(".git/HEAD"), "");
    write(old.join("Cargo.toml"), "[package]\nname = \"app\"\n");
    sandbox.run_in(&old, &["add", "--private", "pdf"]).ok();
    fs::rename(&old, &new).unwrap();
    assert_eq!(sandbox.run_in(&new, &["prompt", "--json"]).selected(), ["pdf"]);
}

#[test]
fn forget_claims_only_what_it_undid() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.run(&["forget", "--global", "pdf"]).ok().prints(&["nothing to undo"]).omits(&["No longer"]);
    sandbox.run(&["forget", "*"]).ok().prints(&["No longer added or removed in this project: pdf\n"]);
    sandbox.run(&["forget", "pdf"]).ok().prints(&["nothing to undo"]).omits(&["No longer"]);
}

#[test]
fn an_edit_outside_a_project_says_how_to_make_it_global() {
    let sandbox = Sandbox::with_library();
    sandbox.run_in(&sandbox.home, &["add", "pdf"]).ok().warns(&["no project", "skills-selection.json", "--global"]);
}
