//! What eval makes of faulty and unusual datasets.

use std::fs;

use serde_json::json;

use crate::support::write;
use crate::tiny::{ON_PAPER, Tiny, assert_values, lines};

#[test]
fn a_bad_dataset_is_reported_by_file_and_line() {
    let tiny = Tiny::new();
    let good = r#"{"id": "relay", "needs": []}"#;
    for (line, cause) in [
        (r#"{"id": "shop", "needs": ["#, "one JSON object"),
        (r#"{"id": "shop", "needs": [{"need": "x", "skills": "pdf"}]}"#, "needs[0].skills"),
        (r#"{"id": "gone", "needs": []}"#, "is not a folder"),
        (r#"{"id": "shop"}"#, "has no `needs`"),
        (good, "used twice"),
    ] {
        write(tiny.dir.join("cases.jsonl"), format!("{good}\n\n{line}\n"));
        tiny.run(&[]).fails(&["cases.jsonl:3: ", cause]);
    }
    write(tiny.dir.join("cases.jsonl"), "\n");
    tiny.run(&[]).fails(&["nothing to evaluate"]);
}

#[test]
fn what_is_not_counted_is_said() {
    let tiny = Tiny::new();
    let needs = json!([{ "need": "PDF", "skills": ["pdff"] }, { "need": "Django", "skills": ["django-views"] }]);
    let case = json!({ "id": "shop", "needs": needs, "acceptible": [], "url": "" });
    write(tiny.dir.join("cases.jsonl"), lines(&[case]));
    tiny.run(&[])
        .ok()
        .prints(&["not counting 1"])
        .warns(&["cases.jsonl:1", "Did you mean acceptable?"])
        .omits(&["`url`"]);
}

#[test]
fn files_saved_on_windows_score_the_same() {
    let tiny = Tiny::new();
    let figures = || tiny.score(ON_PAPER, &["--json"]).ok().json()["selection"]["figures"]["tuning"]["f1"].take();
    let clean = figures();
    for file in ["cases.jsonl", "neutral.json"].map(|name| tiny.dir.join(name)) {
        let text = format!("\u{feff}\r\n{}", fs::read_to_string(&file).unwrap().replace('\n', "\r\n \r\n"));
        write(file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    }
    assert_eq!(figures(), clean);
}

#[test]
fn libraries_are_named_and_their_faults_shown() {
    let tiny = Tiny::new();
    fs::rename(tiny.dir.join("library"), tiny.dir.join("library-small")).unwrap();
    write(tiny.dir.join("library-more/not-here/SKILL.md"), "---\nname: logs\ndescription: Logs.\n---\n");
    write(tiny.dir.join("library-more/blank/SKILL.md"), "No frontmatter.\n");
    tiny.run(&[]).fails(&["--library: library-more, library-small"]);
    (tiny.run(&["--library", "library-small", "--library", "library-more"]).ok())
        .prints(&["7 skills in library-small + library-more"])
        .warns(&["`not-here` is a folder's name", "named `logs`", "1 skill of", "did not load"]);
}

#[test]
fn a_run_with_nothing_to_score_fails_and_says_why() {
    let tiny = Tiny::new();
    let with_needs = |needs| write(tiny.dir.join("cases.jsonl"), lines(&[json!({ "id": "shop", "needs": needs })]));
    with_needs(json!([]));
    tiny.run(&[]).fails(&["nothing to score", "no label names a skill"]);
    with_needs(json!([{ "need": "PDF", "skills": ["pdff"] }]));
    tiny.run(&[]).fails(&["nothing to score", "library has 6 skills", "`pdff`", "--library"]);
}

#[test]
fn picks_alone_are_scored_and_give_no_precision() {
    let tiny = Tiny::new();
    let case = json!({ "id": "relay", "needs": [], "maintainerPicks": ["rust-style", "pdf"] });
    write(tiny.dir.join("cases.jsonl"), lines(&[case]));
    let figures = &tiny.run(&["--json", "--min-picks-in-view", "1"]).ok().json()["selection"]["figures"]["all"];
    assert_values(figures, [("maintainerRecall", 0.5), ("picksInView", 1.)]);
    assert!(figures["precision"].is_null());
}

#[test]
fn a_task_must_belong_to_a_case() {
    let tiny = Tiny::new();
    write(tiny.dir.join("tasks.jsonl"), lines(&[json!({ "id": "a", "project": "gone", "task": "Hi", "skills": [] })]));
    tiny.run(&[]).fails(&["tasks.jsonl:1: no case has the id `gone`"]);
}
