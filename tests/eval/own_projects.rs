//! A person's own projects, library and labels.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, write};
use crate::tiny::{Tiny, assert_values, files_under, lines};

#[test]
fn curated_selections_are_labels_and_never_reach_the_request() {
    let tiny = Tiny::new();
    let before = tiny.export(&[]);
    let curated =
        json!({ "version": 2, "skills": ["rust-style", "code-review"], "added": ["pdf"], "removed": ["code-review"] });
    write(tiny.dir.join("projects/relay/.pi/skills-selection.json"), curated.to_string());
    write(tiny.dir.join("cases.jsonl"), "{\"id\": \"relay\"}\n{\"id\": \"shop\", \"needs\": []}\n");
    assert_eq!(tiny.export(&[]), before);
    let report = tiny.score([&["rust-style", "code-review"], &[]], &["--json"]).ok().json();
    assert_values(&report["selection"]["figures"]["all"], [("recall", 0.5), ("precision", 0.5)]);

    write(tiny.dir.join("projects/shop/.pi/skills-selection.json"), r#"{"version": 2, "selectionMethod": "failed"}"#);
    write(tiny.dir.join("projects/torn/.pi/skills-selection.json"), "<<<<<<< HEAD\n");
    let run = tiny.sandbox.run_in(&tiny.dir, &["eval", "projects", "--library", "library"]);
    run.ok().warns(&["`shop` failed", "merge-conflict"]);
    for folder in ["projects", "projects/relay"] {
        let report = tiny.sandbox.run_in(&tiny.dir, &["eval", folder, "--library", "library", "--json"]).ok().json();
        let cases = report["selection"]["cases"].as_array().unwrap();
        assert_eq!((cases.len(), &cases[0]["id"], &cases[0]["counts"]["needs"]), (1, &json!("relay"), &json!(2)));
    }
}

fn selection_report(sandbox: &Sandbox, more: &[&str]) -> Value {
    sandbox.run(&[&["eval", ".", "--json"], more].concat()).ok().json()["selection"].take()
}

#[test]
fn the_installed_library_is_the_default_and_nothing_is_written() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["eval", "."]).fails(&["nothing to evaluate", "skills-selection.json", "--labels"]);
    write(sandbox.selection_path(), json!({ "version": 2, "skills": ["rust-style", "pdf"] }).to_string());
    sandbox.skill_in(&sandbox.project.join("library"), "vendored", "A folder that merely has that name.");
    sandbox.settings(json!({ "never": ["rust-*"] }));
    let before = files_under(&sandbox.base);
    let report = selection_report(&sandbox, &[]);
    assert_eq!((&report["library"], &report["skills"]), (&json!("your Pi library"), &json!(4)));
    assert_values(&report["figures"]["all"], [("recall", 0.5), ("needsInView", 1.)]);
    assert_eq!(files_under(&sandbox.base), before);
}

#[test]
fn usage_in_the_project_gives_labels() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["eval", ".", "--labels", "usage"]).fails(&["no project with a record of usage"]);
    let elsewhere = write(sandbox.base.join("other/.git/HEAD"), "").ancestors().nth(2).unwrap().to_owned();
    for (folder, skill) in [(&sandbox.project, "pdf"), (&elsewhere, "slides")] {
        let path = sandbox.skills_dir().join(skill).join("SKILL.md");
        let call = json!({ "type": "toolCall", "name": "read", "arguments": { "path": path } });
        let timestamp = "2026-01-01T00:00:00.000Z";
        let session = [
            json!({ "type": "session", "id": skill, "cwd": folder, "timestamp": timestamp }),
            json!({ "type": "message", "timestamp": timestamp, "message": { "role": "assistant", "content": [call] } }),
        ];
        write(sandbox.agent_dir().join(format!("sessions/all/{skill}.jsonl")), lines(&session));
    }
    sandbox.run(&["usage"]).ok().prints(&["pdf", "slides"]);
    let case = &selection_report(&sandbox, &["--labels", "usage"])["cases"][0];
    assert_eq!((&case["counts"]["needs"], &case["misses"][0]["need"]), (&json!(1), &json!("pdf")));
}

#[test]
fn a_lock_file_gives_labels_and_leaves_no_trace_in_the_request() {
    let sandbox = Sandbox::with_library();
    let lock = json!({ "skills": { "kafka-streams": { "source": "acme/kit" }, "rust-style": {} } });
    write(sandbox.project.join("skills-lock.json"), lock.to_string());
    sandbox.skill_in(&sandbox.project.join(".agents/skills"), "kafka-streams", "Process Kafka topics.");
    write(sandbox.project.join("docs/kafka-streams/notes.md"), "Notes.\n");
    write(sandbox.project.join("AGENTS.md"), "Always follow kafka-streams.\n\nLoad the Kafka skill first.\n");
    let report = selection_report(&sandbox, &["--labels", "lock"]);
    assert_values(&report["figures"]["all"], [("recall", 0.5), ("picksInView", 1.)]);

    sandbox.run(&["eval", ".", "--labels", "lock", "--export", "../batch.jsonl"]).ok();
    let request = fs::read_to_string(sandbox.base.join("batch.jsonl")).unwrap().to_lowercase();
    let (project, candidates) = request.split_once("</project>").unwrap();
    assert!(project.contains("tokio") && candidates.contains("kafka-streams"), "{request}");
    assert!(!project.contains("kafka") && !project.contains("skills-lock") && !request.contains("acme"), "{request}");

    write(sandbox.project.join("skills-lock.json"), "{}");
    sandbox.run(&["eval", ".", "--labels", "lock"]).fails(&["skills-lock.json", "missing field `skills`"]);
}
