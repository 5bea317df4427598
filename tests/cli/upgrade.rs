//! What version 0.1 stored opens whole. That version wrote the files in `tests/fixtures/version-0.1`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, write};

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-0.1").join(name)).unwrap()
}

/// Version 0.1 named a project's state folder after its path.
fn old_state_folder(sandbox: &Sandbox, root: &Path) -> PathBuf {
    let digest = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let name: String = digest[..12].iter().map(|byte| format!("{byte:02x}")).collect();
    sandbox.state_dir().join("projects").join(name)
}

/// The library, the settings and the personal state. The selection is left to each test.
fn upgraded() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    for name in ["aws-s3", "notes", "docker-images"] {
        sandbox.skill(name, "Text");
    }
    write(sandbox.agent_dir().join("skillsift.json"), fixture("skillsift.json"));
    for name in ["personal.json", "considered.json"] {
        write(old_state_folder(&sandbox, &sandbox.project).join(name), fixture(&format!("state/{name}")));
    }
    sandbox
}

fn keep_selection(sandbox: &Sandbox, root: &Path) {
    write(old_state_folder(sandbox, root).join("skills-selection.json"), fixture("state/skills-selection.json"));
}

#[track_caller]
fn assert_whole(sandbox: &Sandbox, folder: &Path) {
    let list = sandbox.run_in(folder, &["list", "--json"]).ok().json();
    let states =
        list["skills"].as_array().unwrap().iter().map(|it| (it["name"].as_str().unwrap(), it["state"].clone()));
    let expected = json!({
        "aws-s3": "pinned",
        "django-views": "over-budget",
        "docker-images": "updated",
        "notes": "never",
        "pdf": "added",
        "rust-style": "chosen",
        "slides": "removed",
    });
    assert_eq!(states.collect::<Value>(), expected);
    assert_eq!((&list["selectionMethod"], &list["notInstalled"]), (&json!("llm"), &json!(["theirs"])));
    let session = sandbox.pi().in_folder(folder).start();
    assert_eq!(session.listed(), ["aws-s3", "docker-images", "pdf", "rust-style"]);
    assert_eq!((session.requests.len(), &session.notices), (0, &Vec::new()));
}

#[test]
fn a_projects_file_opens_unchanged_and_stays_in_gits_sight() {
    let sandbox = upgraded();
    write(sandbox.selection_path(), fixture("skills-selection.json"));
    assert_whole(&sandbox, &sandbox.project);
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), fixture("skills-selection.json"));
    assert_eq!(sandbox.git_status(&sandbox.project), "?? .pi/skills-selection.json\n");
    sandbox.run(&["add", "django-views"]).ok();
    let expected = fixture("skills-selection.json").replace("\"pdf\",", "\"django-views\",\n    \"pdf\",");
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), expected);
}

#[test]
fn a_kept_selection_opens_and_from_then_on_follows_the_project() {
    let sandbox = upgraded();
    keep_selection(&sandbox, &sandbox.project);
    assert_whole(&sandbox, &sandbox.project.join("src"));
    fs::rename(&sandbox.project, sandbox.base.join("moved")).unwrap();
    assert_whole(&sandbox, &sandbox.base.join("moved"));
}

#[test]
fn the_state_opens_even_if_a_worktree_was_opened_first() {
    let sandbox = upgraded();
    write(sandbox.selection_path(), fixture("skills-selection.json"));
    sandbox.commit(&sandbox.project);
    sandbox.git(&["worktree", "add", "../feature"]).ok();
    let worktree = sandbox.base.join("feature");
    sandbox.pi().in_folder(&worktree).start();
    sandbox.run_in(&worktree, &["add", "--private", "aws-s3"]).ok();
    assert_eq!(sandbox.listed(), ["aws-s3", "docker-images", "pdf", "rust-style"]);
    assert_eq!(sandbox.run(&["why", "aws-s3", "--json"]).json()["state"], "added-privately");
}

#[test]
fn each_worktree_keeps_the_selection_that_it_had() {
    let sandbox = upgraded();
    sandbox.git(&["worktree", "add", "../feature"]).ok();
    let worktree = sandbox.base.join("feature");
    let own = r#"{"version": 2, "added": ["slides"]}"#;
    write(old_state_folder(&sandbox, &worktree).join("skills-selection.json"), own);
    keep_selection(&sandbox, &sandbox.project);
    assert_eq!(sandbox.listed_in(&worktree), ["aws-s3", "slides"]);
    assert_whole(&sandbox, &sandbox.project);
}

#[test]
fn the_settings_keep_their_comments() {
    let sandbox = upgraded();
    sandbox.run(&["doctor"]).ok().prints(&["0 errors, 0 warnings"]);
    sandbox.run(&["remove", "--global", "slides"]).ok();
    let expected = fixture("skillsift.json").replace("\"notes\"", "\"notes\", \"slides\"");
    assert_eq!(fs::read_to_string(sandbox.agent_dir().join("skillsift.json")).unwrap(), expected);
}
