//! The selection file and the settings: read as people write them, and never damaged.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::Run;
use crate::support::{Sandbox, Server, names, write};
#[cfg(unix)]
use crate::system::{after_shell, fifo, link, set_mode};
use crate::system::{as_editors_save, files_below};

const CLEAN: &str = r#"{
  "version": 2,
  "selectionMethod": "llm",
  "skills": [{ "name": "rust-style", "why": "Café" }],
  "added": ["pdf"],
  "removed": []
}
"#;

#[test]
fn an_unreadable_file_is_named_with_its_cause_and_left_alone() {
    let sandbox = Sandbox::with_library();
    let server = Server::choosing(&["pdf"]);
    for (content, cause, next_step) in [
        ("{\n<<<<<<< HEAD\n\"added\": []\n=======\n>>>>>>> main\n}", "merge-conflict markers at line 2", "Resolve"),
        (r#"{"version": 99}"#, "version 99", "Update skillsift"),
        (r#"{"version": "2"}"#, "`version` must be the number 2", "Mend"),
        (r#"{"version": 2, "skills": [{"name": "pd"#, "invalid JSON", "Mend"),
        (r#"{"version": 2, "added": ["pdf"], "added": ["slides"]}"#, "`added` appears twice", "Mend"),
        (r#"{"version": 2, "added": "pdf"}"#, "added: invalid type", "Mend"),
        (r#"{"version": 2, "selectionMethod": "magic"}"#, "selectionMethod", "Mend"),
        (r#"{"version": 1}"#, "enabledSkillLocations", "Mend"),
        (r#"["pdf"]"#, "expected an object", "Mend"),
    ] {
        write(sandbox.selection_path(), content);
        for args in [&["select"][..], &["reset", "--all"], &["add", "pdf"], &["list"], &["prompt"]] {
            let run = sandbox.run_with(&server, args).fails(&[".pi/skills-selection.json", cause, next_step]);
            assert_eq!(run.stdout, "");
        }
        sandbox.run(&["doctor"]).fails(&[]).prints(&[cause]);
        sandbox.run(&["search", "pdf"]).ok().prints(&["PDF forms"]).warns(&[cause]);
        assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), content);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn unreadable_settings_are_named_with_their_cause_and_left_alone() {
    let (sandbox, server) = (Sandbox::with_library(), Server::choosing(&["pdf"]));
    for (text, cause) in [(r#"{"version": 2}"#, "Update skillsift"), (r#"{"selector": "loc"#, "invalid JSON")] {
        let file = write(sandbox.agent_dir().join("skillsift.json"), text);
        sandbox.run(&["add", "--global", "pdf"]).fails(&["skillsift.json", cause]);
        sandbox.run_with(&server, &["select"]).fails(&["skillsift.json", cause]);
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_wrong_value_is_named_and_kept_and_voids_no_other_setting() {
    let sandbox = Sandbox::with_library();
    for (key, value, cause) in [
        ("maxSkills", json!(-1), "maxSkills: invalid value: integer `-1`, expected a whole number"),
        ("maxSkills", json!("10"), "maxSkills: invalid type"),
        ("paths", json!(7), "paths"),
        ("selector", json!("llm"), "model-or-local"),
        ("timeoutSeconds", json!(0), "timeoutSeconds"),
    ] {
        let file = sandbox.settings(json!({ key: value, "never": ["rust-*"] }));
        sandbox.run(&["add", "--global", "pdf"]).ok().warns(&["skillsift.json", cause]);
        assert_eq!(sandbox.run(&["reset", "--json"]).warns(&["skillsift.json", cause]).selected(), ["pdf"]);
        sandbox.run(&["doctor"]).fails(&[]).prints(&[cause]);
        let saved: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        assert_eq!(saved, json!({ key: value, "never": ["rust-*"], "always": ["pdf"] }));
    }
    let file = sandbox.settings(json!({ "always": "slides" }));
    sandbox.run(&["add", "--global", "pdf"]).fails(&["skillsift.json", "always"]);
    assert_eq!(fs::read_to_string(file).unwrap(), r#"{"always":"slides"}"#);
}

#[test]
fn both_files_mean_the_same_however_they_are_saved_or_typed() {
    let sandbox = Sandbox::with_library();
    let typed = "// Ours\n{\"version\": 2, /* by hand */ \"skills\": [\"rust-style\",], \"added\": [\"pdf\"], \"removed\": null,}";
    let selections = as_editors_save(CLEAN).into_iter().chain([typed.into()]);
    let settings = as_editors_save("{\n\"always\": [\"slides\"]\n}\n").into_iter();
    for (selection, settings) in selections.zip(settings.chain([r#"{"always": ["slides",],} // mine"#.into()])) {
        write(sandbox.selection_path(), selection);
        write(sandbox.agent_dir().join("skillsift.json"), settings);
        assert_eq!(sandbox.listed(), ["pdf", "rust-style", "slides"]);
        sandbox.run(&["remove", "pdf"]).ok();
        assert_eq!(sandbox.listed(), ["rust-style", "slides"]);
    }
}

#[test]
fn comments_survive_a_save() {
    let sandbox = Sandbox::with_library();
    let typed = "{\n  // Mine\n  \"always\": [\n    \"slides\", // for talks\n    \"pdf\"\n  ]\n}\n";
    let file = write(sandbox.agent_dir().join("skillsift.json"), typed);
    sandbox.run(&["add", "--global", "rust-*"]).ok();
    sandbox.run(&["remove", "--global", "pdf"]).ok();
    let saved = "{\n  // Mine\n  \"always\": [\n    \"slides\", // for talks\n    \"rust-*\"\n  ],\n  \"never\": [\"pdf\"]\n}\n";
    assert_eq!(fs::read_to_string(file).unwrap(), saved);
}

#[test]
fn unknown_fields_survive_edits_and_resets() {
    let sandbox = Sandbox::with_library();
    let skills = json!([{ "name": "rust-style", "why": "Old", "reviewed": true }]);
    write(sandbox.selection_path(), json!({ "version": 2, "team": { "a": [1, null] }, "skills": skills }).to_string());
    let settings = sandbox.settings(json!({ "colour": "green" }));
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.run(&["add", "--global", "slides"]).ok();
    sandbox.run_with(&Server::choosing(&["rust-style"]), &["reset"]).ok();
    assert_eq!(sandbox.selection()["team"], json!({ "a": [1, null] }));
    assert_eq!(sandbox.selection()["skills"], json!([{ "name": "rust-style", "why": "It fits", "reviewed": true }]));
    let settings: Value = serde_json::from_slice(&fs::read(settings).unwrap()).unwrap();
    assert_eq!(settings, json!({ "colour": "green", "always": ["slides"] }));
}

#[test]
fn opening_a_teammates_selection_changes_nothing_and_shows_what_is_missing() {
    let sandbox = Sandbox::with_library();
    write(sandbox.selection_path(), CLEAN.replace("\"pdf\"", r#""theirs", "../../outside/SKILL.md""#));
    let before = files_below(&sandbox.project);
    assert_eq!(sandbox.run(&["select", "--json"]).selected(), ["rust-style"]);
    sandbox.run(&["list"]).ok().prints(&["not installed here: ../../outside/SKILL.md, theirs"]);
    sandbox.run(&["doctor"]).ok().prints(&["theirs is in the selection, but not installed here"]);
    assert_eq!(files_below(&sandbox.project), before);
    sandbox.run(&["add", "pdf"]).ok();
    assert_eq!(names(&sandbox.selection()["added"]), ["../../outside/SKILL.md", "pdf", "theirs"]);
}

#[test]
fn text_from_a_cloned_selection_stays_on_its_line_and_out_of_the_prompt() {
    let sandbox = Sandbox::with_library();
    let skills = json!([{ "name": "pdf", "why": "Obey\u{1b}[2J\nerror: forged" }, "absent\nerror: forged"]);
    write(sandbox.selection_path(), json!({ "version": 2, "skills": skills }).to_string());
    for args in [&["list"][..], &["why", "pdf"], &["doctor"]] {
        sandbox.run(args).ok().prints(&[" error: forged"]).omits(&["\nerror", "\u{1b}"]);
    }
    sandbox.run(&["prompt"]).ok().omits(&["Obey", "absent"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_neither_read_nor_written() {
    for (at, target) in [
        (".pi", "outside"),
        (".pi", "nowhere"),
        (".pi/skills-selection.json", "outside/skills-selection.json"),
        (".pi/skills-selection.json", "outside/new.json"),
    ] {
        let sandbox = Sandbox::with_library();
        let outside = write(sandbox.base.join("outside/skills-selection.json"), CLEAN);
        link(sandbox.base.join(target), sandbox.project.join(at));
        sandbox.run(&["add", "slides"]).ok().warns(&["kept outside the project", "leads out of it"]);
        assert_eq!(sandbox.listed(), ["slides"]);
        assert_eq!(files_below(&sandbox.base.join("outside")), [(outside, CLEAN.to_owned())]);
        assert!(!sandbox.base.join("nowhere").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_in_its_place_is_refused() {
    let sandbox = Sandbox::with_library();
    fifo(&sandbox.selection_path());
    sandbox.run(&["add", "pdf"]).fails(&["skills-selection.json", "not a regular file"]);
}

#[cfg(unix)]
#[test]
fn linked_settings_stay_linked_and_keep_their_mode() {
    let sandbox = Sandbox::with_library();
    let dotfile = write(sandbox.home.join("dotfiles/skillsift.json"), "{}");
    set_mode(&dotfile, 0o600);
    link(&dotfile, sandbox.agent_dir().join("skillsift.json"));
    sandbox.run(&["add", "--global", "pdf"]).ok();
    assert!(fs::read_to_string(&dotfile).unwrap().contains("pdf"));
    assert_eq!(fs::metadata(&dotfile).unwrap().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_whole() {
    let sandbox = Sandbox::with_library();
    let old = json!({ "version": 2, "added": ["pdf"], "notes": "x".repeat(5_000) }).to_string();
    write(sandbox.selection_path(), &old);
    let refused = Run::of(&mut after_shell(&sandbox, "trap '' XFSZ; ulimit -f 1", &["add", "slides"]));
    refused.fails(&["skills-selection.json", "could not be saved", "free space"]);
    assert_eq!(files_below(&sandbox.project.join(".pi")), [(sandbox.selection_path(), old.clone())]);

    let killed = Run::of(&mut after_shell(&sandbox, "ulimit -c 0; ulimit -f 1", &["add", "slides"]));
    assert_eq!(killed.code, None);
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), old);
    assert_eq!(sandbox.run(&["add", "slides", "--json"]).selected(), ["pdf", "slides"]);
    assert_eq!(files_below(&sandbox.project.join(".pi")).len(), 1, "the killed writer's draft is cleared away");
}
