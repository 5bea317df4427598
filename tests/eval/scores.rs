//! The figures of selection and search, and the thresholds.

use std::fs;

use serde_json::json;

use crate::support::{Response, Run, Sandbox, Server, names, write};
use crate::tiny::{ON_PAPER, Tiny, assert_values, lines};

const EVALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/evals");

#[test]
fn the_shipped_set_meets_its_thresholds() {
    let thresholds = "--min-recall 0.9 --min-precision 0.88 --min-f1 0.9 --min-shortlist-recall 1 \
        --max-request-tokens 2000 --max-section-tokens 650 --min-hit1 0.87 --min-hit5 0.93 \
        --min-right-hints 0.12 --max-needless-hints 0.01 --min-tasks-in-view 1 --min-project-hit1 0.89 \
        --min-project-hit5 1 --max-other-stack-first 0.06 --min-project-hints 0.5 --max-wrong-hints 0";
    Sandbox::new().run(&["eval", EVALS].into_iter().chain(thresholds.split(' ')).collect::<Vec<_>>()).ok();
}

#[test]
fn scores_match_those_worked_out_on_paper() {
    let report = &Tiny::new().score(ON_PAPER, &["--json"]).ok().json()["selection"];
    // Of six needs, one has only a manual skill and one no skill. `slides` is right for `relay`, though neutral.
    assert_values(&report["figures"]["all"], [("recall", 2. / 4.), ("precision", 3. / 4.), ("f1", 0.6)]);
    assert_values(&report["figures"]["all"], [("maintainerRecall", 0.5), ("selected", 2.5), ("workflowSkills", 0.5)]);
    assert_values(&report["figures"]["tuning"], [("precision", 2. / 3.), ("shortlistRecall", 1.)]);
    assert_values(&report["figures"]["heldOut"], [("precision", 1.), ("recall", 0.5)]);
    assert_values(&report["allSkills"]["all"], [("recall", 1.), ("precision", 5. / 9.), ("tokensSaved", 0.)]);
    assert_eq!(report["figures"]["all"]["selected"], json!({ "value": 2.5, "low": 1.0, "high": 4.0 }));
    assert_eq!(report["cases"][0]["unservable"], json!(["Shipping", "Logs"]));

    let tokens = |name: &str| report["cases"][1]["counts"][name].as_f64().unwrap();
    assert_values(&report["allSkills"]["all"], [("sectionTokens", tokens("sectionTokens") + tokens("tokensSaved"))]);
}

#[test]
fn each_miss_names_the_stage_that_lost_it() {
    let tiny = Tiny::new();
    let stages = |run: Run| {
        let cases = run.ok().json()["selection"]["cases"].take();
        let misses = cases.as_array().unwrap().iter().flat_map(|case| case["misses"].as_array().unwrap());
        misses.map(|miss| format!("{} {}", miss["need"], miss["stage"]).replace('"', "")).collect::<Vec<_>>()
    };
    assert_eq!(stages(tiny.score(ON_PAPER, &["--json"])), ["Tokio model", "Invoices summary"]);

    // A name with an angle bracket is never offered, and this description alone exceeds the budget.
    tiny.sandbox.skill_in(&tiny.dir.join("library"), "django-views", &"Django views. ".repeat(1_000));
    write(tiny.dir.join("library/odd/SKILL.md"), "---\nname: <odd>\ndescription: Odd.\n---\n");
    let cases = fs::read_to_string(tiny.dir.join("cases.jsonl")).unwrap();
    write(tiny.dir.join("cases.jsonl"), cases.replace("tokio-tasks", "<odd>"));
    assert_eq!(stages(tiny.score(ON_PAPER, &["--json"])), ["Tokio shortlist", "Django budget", "Invoices summary"]);
}

#[test]
fn it_sends_and_chooses_what_the_product_does() {
    let mut tiny = Tiny::new();
    tiny.sandbox.set_env("PI_SKILL_PATHS", tiny.dir.join("library"));
    let in_relay = |args: &[&str]| tiny.sandbox.run_in(&tiny.dir.join("projects/relay"), args).ok();
    assert_eq!(
        tiny.export(&[])[0]["body"]["messages"],
        in_relay(&["select", "--dry-run", "--json"]).json()["messages"]
    );

    let mut evaluated = names(&tiny.run(&["--local", "--json"]).ok().json()["selection"]["cases"][0]["selected"]);
    evaluated.sort();
    assert!(evaluated.contains(&"rust-style".to_owned()));
    assert_eq!(evaluated, in_relay(&["select", "--local", "--json"]).selected());
}

#[test]
fn search_and_hints_are_scored_beside_bm25() {
    let tiny = Tiny::new();
    let queries = [
        json!({ "id": "found", "keywords": "merge pdf", "task": "Merge these PDF forms.", "skills": ["pdf"] }),
        json!({ "id": "second", "keywords": "django views; slide", "task": "Zzz.", "skills": ["slides"] }),
        json!({ "id": "manual", "keywords": "ship", "skills": ["ship"] }),
    ];
    write(tiny.dir.join("queries.jsonl"), lines(&queries));
    write(
        tiny.dir.join("prompts.jsonl"),
        lines(&["hello", "thanks", "go on", "Merge these PDF forms."].map(|it| json!({ "prompt": it }))),
    );
    let report = &tiny.run(&["--json"]).ok().json()["search"];
    for ranker in ["figures", "bm25"] {
        assert_values(&report[ranker]["all"], [("keywordsHit1", 0.5), ("keywordsHit5", 1.), ("taskHit5", 0.5)]);
    }
    assert_values(&report["rightHints"], [("all", 0.5), ("tuning", 1.), ("heldOut", 0.)]);
    assert_values(&report["needlessHints"], [("all", 0.25), ("tuning", 0.), ("heldOut", 0.5)]);
    assert_eq!(report["unservable"], json!(["manual"]));
    tiny.run(&["--min-hit5", "0.6", "--max-needless-hints", "0.2"])
        .fails(&["Hit@5 for tasks is 0.5", "is 0.25, above"]);
}

#[test]
fn a_missed_threshold_fails_and_names_its_figure() {
    let tiny = Tiny::new();
    tiny.score(ON_PAPER, &["--min-f1", "0.6", "--min-recall", "0.5"]).ok();
    tiny.score(ON_PAPER, &["--min-f1", "0.61", "--max-request-tokens", "9", "--min-recall", "0.5", "--min-hit1", "0"])
        .fails(&["F1 is 0.6, below --min-f1 0.61", "above --max-request-tokens 9", "Hit@1 was not measured"])
        .omits(&["--min-recall"])
        .prints(&["Precision"]);
    assert_eq!(tiny.run(&["--min-f1", "85"]).code, Some(2));
}

#[test]
fn an_unwritable_page_loses_no_figures() {
    Tiny::new().run(&["--html", "nowhere/report.html"]).fails(&["could not be written"]).prints(&["Recall"]);
}

#[test]
fn hostile_text_stays_text() {
    const HOSTILE: &str = "\"><script>alert(1)</script>\u{1b}[2J";
    let tiny = Tiny::new();
    let case = json!({ "id": HOSTILE, "project": "projects/relay", "needs": [
        { "need": HOSTILE, "skills": ["slides", "<img src=x>"] }, { "need": HOSTILE, "skills": [] },
    ] });
    write(tiny.dir.join("library/odd/SKILL.md"), "---\nname: <img src=x>\ndescription: Odd.\n---\n");
    write(tiny.dir.join("cases.jsonl"), lines(&[case, json!({ "id": "shop", "needs": [] })]));
    write(tiny.dir.join("queries.jsonl"), lines(&[json!({ "id": HOSTILE, "keywords": "odd", "skills": ["pdf"] })]));
    let server = Server::new(|request| match request.text().contains("Name: relay") {
        true => Response::says(&json!({ "skills": [{ "name": "pdf", "why": HOSTILE }] }).to_string()),
        false => Response::error(403, HOSTILE),
    });
    tiny.run(&["--model", HOSTILE, "--base-url", &server.url, "--html", "report.html"]).fails(&[]).omits(&["\u{1b}"]);

    let page = fs::read_to_string(tiny.file("report.html")).unwrap();
    for shown in ["<svg", "&quot;&gt;&lt;script&gt;alert(1)", "&lt;img src=x&gt;", "default-src 'none'"] {
        assert!(page.contains(shown), "{shown} is missing");
    }
    for active in ["<script", "<img", "\u{1b}", "href=", "url("] {
        assert!(!page.contains(active), "{active} is on the page");
    }
}
