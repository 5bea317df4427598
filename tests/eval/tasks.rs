//! What a session offers for a task before any model answers.

use std::fs;

use serde_json::json;

use crate::support::{count_tokens, write};
use crate::tiny::{Tiny, assert_values, lines};

#[test]
fn task_figures_match_those_worked_out_on_paper() {
    let tiny = Tiny::with_tasks();
    let report = &tiny.run(&["--json"]).ok().json()["tasks"];
    let figures = &report["figures"]["all"];
    assert_values(figures, [("listed", 1. / 3.), ("inView", 1.), ("keywordsHit1", 2. / 3.), ("keywordsHit5", 1.)]);
    assert_values(
        figures,
        [("otherStackFirst", 1. / 3.), ("rightHints", 0.5), ("wrongHints", 0.), ("needlessHints", 0.)],
    );
    assert_values(&report["figures"]["tuning"], [("listed", 1.)]);
    assert_eq!(report["unservable"], json!(["manual"]));
    tiny.run(&["--min-tasks-in-view", "1", "--max-other-stack-first", "0.3", "--min-project-hints", "0.6"])
        .fails(&["0.3333, above --max-other-stack-first", "0.5, below --min-project-hints"])
        .omits(&["--min-tasks-in-view"]);
}

#[test]
fn the_section_is_the_products_own_with_its_names() {
    let mut tiny = Tiny::new();
    let library = tiny.dir.join("library");
    tiny.sandbox.set_env("PI_SKILL_PATHS", &library);
    let in_relay = |args: &[&str]| tiny.sandbox.run_in(&tiny.dir.join("projects/relay"), args).ok();
    let counts = &tiny.run(&["--json"]).ok().json()["selection"]["cases"][0]["counts"];
    in_relay(&["select", "--local"]);
    let section = in_relay(&["prompt"]).stdout.replace(library.to_str().unwrap(), "/home/user/.pi/agent/skills");
    assert!(section.contains("<more_skills>"), "{section}");
    assert_eq!(counts["sectionTokens"], count_tokens(&section.trim_end().replace('\\', "/")));
}

#[test]
fn skills_files_are_read_from_where_they_really_are() {
    let tiny = Tiny::with_tasks();
    for number in 0..600 {
        tiny.sandbox.skill_in(&tiny.dir.join("library"), &format!("filler-number-{number}"), "Keeps bees.");
    }
    tiny.sandbox.skill_in(&tiny.dir.join("library"), "zoo-keeping-rota-for-weekends", "Keeps bees.");
    let task = json!({ "id": "zoo", "project": "relay", "task": "Hi", "skills": ["zoo-keeping-rota-for-weekends"] });
    write(tiny.dir.join("tasks.jsonl"), lines(&[task]));
    let in_view = || tiny.run(&["--json"]).ok().json()["tasks"]["figures"]["all"]["inView"]["value"].take();
    assert_eq!(in_view(), 0.);

    let listed = tiny.dir.join("library/rust-style/SKILL.md");
    write(&listed, fs::read_to_string(&listed).unwrap() + "\nThen use zoo-keeping-rota-for-weekends.\n");
    assert_eq!(in_view(), 1.);
}
