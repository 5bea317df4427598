//! What a session chooses unasked, and where it holds back.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Response, Sandbox, Server, write};
use crate::system::files_below;

#[test]
fn the_first_session_chooses_and_later_ones_get_the_same_section_for_nothing() {
    let sandbox = Sandbox::with_library();
    let (first, second) = (sandbox.pi().in_folder(&sandbox.project.join("src")).start(), sandbox.pi().start());
    assert_eq!((first.requests.len(), second.requests.len()), (1, 0));
    assert_eq!(first.listed(), ["rust-style"]);
    assert_eq!(first.section(), second.section());
    assert_eq!(first.section(), sandbox.run(&["prompt"]).ok().stdout.trim_end());
}

#[test]
fn an_edit_before_any_selection_is_kept_by_the_first_choice() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["remove", "pdf"]).ok();
    assert_eq!(sandbox.pi().choosing(&["pdf", "rust-style"]).start().listed(), ["rust-style"]);
    let saved = sandbox.selection();
    assert_eq!((&saved["selectionMethod"], &saved["removed"]), (&json!("llm"), &json!(["pdf"])));
}

#[test]
fn after_a_failure_every_skill_is_named_and_the_next_session_tries_again() {
    let sandbox = Sandbox::with_library();
    let failed = sandbox.pi().failing("402 no credit left").start();
    assert!(failed.listed().is_empty() && failed.section().contains("django-views pdf rust-style slides"));
    sandbox.run(&["list"]).ok().prints(&["0 of 4 listed (failed)"]).omits(&["saving"]);
    assert_eq!(sandbox.pi().start().listed(), ["rust-style"]);
}

#[test]
fn a_folder_without_a_repository_or_a_manifest_is_left_alone() {
    for stray in ["README.txt", "README.md", "AGENTS.md", "script.py", "unpacked/package.json"] {
        let sandbox = Sandbox::with_library();
        let downloads = sandbox.home.join("Downloads");
        let file = write(downloads.join(stray), "{}");
        let session = sandbox.pi().in_folder(&downloads).answering(true).start();
        assert_eq!((&session.plan["skills"], session.requests.len()), (&Value::Null, 0), "{stray}");
        assert_eq!(files_below(&downloads), [(file, "{}".to_owned())]);
        assert!(!sandbox.state_dir().join("projects").exists());
    }
}

#[test]
fn an_empty_repository_waits_until_there_is_something_to_judge() {
    for paperwork in [&[][..], &["LICENSE", ".gitignore", "README.md"]] {
        let sandbox = Sandbox::with_repository();
        let folder = sandbox.base.join("empty");
        sandbox.git(&["init", "../empty"]).ok();
        paperwork.iter().for_each(|name| drop(write(folder.join(name), "# Empty\n")));
        let early = sandbox.pi().in_folder(&folder).start();
        assert!(early.requests.is_empty() && !folder.join(".pi").exists());
        assert!(early.section().contains("django-views pdf rust-style slides"));
        sandbox.run_in(&folder, &["select"]).fails(&["nothing in it to judge yet"]);

        write(folder.join("src/main.rs"), "fn main() {}\n");
        let later = sandbox.pi().in_folder(&folder).start();
        assert_eq!((later.listed(), later.requests.len()), (vec!["rust-style".to_owned()], 1));
    }
}

#[test]
fn no_choice_is_made_from_a_blind_summary() {
    let in_conflict = "{\n<<<<<<< HEAD\n\"name\": \"a\"\n=======\n\"name\": \"b\"\n>>>>>>> theirs\n}\n";
    for (name, text) in [(".gitignore", &*"build-output\n".repeat(50_000)), ("package.json", in_conflict)] {
        let sandbox = Sandbox::with_library();
        let file = write(sandbox.project.join(name), text);
        let session = sandbox.pi().start();
        assert_eq!((session.times_told(name), session.requests.len()), (1, 0), "{:?}", session.notices);
        assert!(session.section().contains("django-views pdf rust-style slides"));
        sandbox.run(&["select"]).fails(&["Nothing was chosen", name]);
        assert!(!sandbox.selection_path().exists());

        fs::remove_file(&file).unwrap();
        assert_eq!(sandbox.pi().start().listed(), ["rust-style"]);
        write(&file, text);
        sandbox.run(&["reset"]).fails(&[name, "stays as it was"]);
    }
}

#[test]
fn an_empty_answer_does_not_empty_a_good_selection() {
    for answer in [r#"I cannot assess this. {"skills":[]}"#, r#"{"skills": []}"#] {
        for first in [&["select", "--local"][..], &[]] {
            let sandbox = Sandbox::with_library();
            if first.is_empty() {
                drop(sandbox.pi().start())
            } else {
                drop(sandbox.run(first).ok())
            }
            let (before, server) = (sandbox.selection(), Server::scripted([Response::says(answer)]));
            sandbox.run_with(&server, &["reset"]).fails(&["stays as it was"]);
            assert_eq!(sandbox.selection(), before);
        }
    }
}

#[test]
fn a_broken_selection_file_leaves_a_session_every_name() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "always": ["pdf"] }));
    write(sandbox.selection_path(), "not JSON");
    let session = sandbox.pi().start();
    assert_eq!((session.times_told("invalid JSON"), session.requests.len()), (1, 0));
    assert!(session.listed() == ["pdf"] && session.section().contains("django-views rust-style slides"));
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), "not JSON");
}

#[test]
fn a_new_technology_brings_a_personal_update_that_applies_from_the_next_session() {
    let sandbox = Sandbox::with_library();
    sandbox.pi().start();
    let before = sandbox.selection();
    write(sandbox.project.join("requirements.txt"), "django\n");
    write(sandbox.project.join("manage.py"), "");
    sandbox.pi().answering(true).choosing(&["django-views"]).start().hears("Added for you");
    assert_eq!(sandbox.pi().start().listed(), ["django-views", "rust-style"]);
    sandbox.run(&["remove", "django-views"]).ok().prints(&["for you alone"]);
    assert_eq!((sandbox.listed(), sandbox.selection()), (vec!["rust-style".to_owned()], before));
}

#[test]
fn a_skill_given_on_the_command_line_is_listed_whatever_the_rules_say() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "never": ["*"] }));
    let file = sandbox.skill_in(&sandbox.base.join("elsewhere"), "given", "Text");
    let mut session = sandbox.pi().with("flagPaths", json!([file.parent()])).start();
    let loaded = json!([{ "name": "given", "description": "Text", "path": file, "scope": "temporary" }]);
    session.call("host", json!({ "skills": loaded }));
    assert_eq!(session.prompt("Hello").listed(), ["given"]);
}
