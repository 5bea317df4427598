//! Live and recorded answers to the selection request.

use std::fs;
use std::sync::{Condvar, Mutex, mpsc};
use std::time::Duration;

use serde_json::json;

use crate::support::{Response, Server, write};
use crate::tiny::{ON_PAPER, Tiny, answer, assert_values, files_under, fitting, lines};

#[test]
fn requests_depend_on_neither_the_location_nor_the_user() {
    let (first, second) = (Tiny::new(), Tiny::new());
    second.sandbox.skill("cargo-tips", "Cargo and Rust.");
    second.sandbox.settings(json!({ "never": ["rust-*"], "maxSkills": 1 }));
    fs::rename(second.dir.join("library"), second.sandbox.project.join("elsewhere")).unwrap();
    assert_eq!(first.export(&[]), second.export(&["--library", "elsewhere"]));
}

#[test]
fn an_export_is_a_batch_for_the_named_model_and_sends_nothing() {
    let (tiny, server) = (Tiny::new(), Server::new(fitting));
    let requests = tiny.export(&["--model", "big", "--base-url", &server.url]);
    let shape = requests.iter().map(|it| json!([it["method"], it["url"], it["body"]["model"]]));
    assert_eq!(shape.collect::<Vec<_>>(), vec![json!(["POST", "/v1/chat/completions", "big"]); 2]);
    assert!(server.requests().is_empty());
}

#[test]
fn stale_missing_and_failed_answers_are_never_scored() {
    let tiny = Tiny::new();
    let requests = tiny.export(&[]);
    let good = [0, 1].map(|at| answer(&requests[at], &Response::answer(ON_PAPER[at])));
    let failed = json!({ "custom_id": requests[0]["custom_id"], "response": null, "error": { "message": "expired" } });
    tiny.import(&good[..1], &[]).fails(&["1 of 2 cases not scored (shop)", "missing"]).prints(&["1 more not scored"]);
    tiny.import(&[failed.clone(), good[1].clone()], &[]).fails(&["(relay)", "expired"]);
    tiny.import(&[answer(&requests[0], "Sorry."), good[1].clone()], &[]).fails(&["(relay)", "not the JSON"]);
    tiny.import(&[good[1].clone(), failed.clone(), good[0].clone(), failed], &[]).ok();
    tiny.import(&requests, &[]).fails(&["answers.jsonl:1:", "not its requests"]);

    write(tiny.dir.join("projects/relay/README.md"), "Now with a README.\n");
    let report = &tiny.import(&good, &["--json"]).fails(&["(relay)", "stale"]).json()["selection"];
    assert_eq!((&report["figures"]["all"]["cases"], &report["bm25"]["all"]["cases"]), (&json!(1), &json!(1)));
    assert_eq!(report["cases"][0]["half"], "heldOut");
}

#[test]
fn another_prompt_makes_other_requests() {
    let tiny = Tiny::new();
    write(tiny.file("prompt.md"), "\u{feff}Choose\r\nup to {max_skills}.\r\n");
    assert_eq!(tiny.export(&["--prompt", "prompt.md"])[0]["body"]["messages"][0]["content"], "Choose\nup to 12.");
    tiny.score(ON_PAPER, &["--prompt", "prompt.md"]).fails(&["2 of 2 cases", "stale"]);
    write(tiny.file("prompt.md"), "Choose well. ".repeat(3_000));
    tiny.run(&["--prompt", "prompt.md", "--export", "batch.jsonl"]).fails(&["prompt.md", "no room"]);
}

#[test]
fn a_live_model_is_asked_concurrently_once_and_projects_stay_untouched() {
    let (tiny, arrived, another) = (Tiny::new(), Mutex::new(0), Condvar::new());
    let server = Server::new(move |request| {
        *arrived.lock().unwrap() += 1;
        another.notify_all();
        let waited =
            another.wait_timeout_while(arrived.lock().unwrap(), Duration::from_secs(20), |count| *count % 2 == 1);
        if waited.unwrap().1.timed_out() { Response::error(403, "asked alone") } else { fitting(request) }
    });
    let before = files_under(&tiny.dir);
    for _ in 0..2 {
        let report = tiny.run_with(&server, &["--json", "--concurrency", "2"]).ok().json();
        assert_values(&report["selection"]["figures"]["all"], [("recall", 0.5), ("precision", 1.)]);
        assert_eq!(server.requests().len(), 2);
    }
    tiny.run(&["--html", "report.html"]).ok();
    assert_eq!(files_under(&tiny.dir), before);

    tiny.run(&["--model", "another", "--base-url", &server.url]).ok();
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn an_interrupted_run_resumes() {
    let (tiny, (is_stuck, stuck)) = (Tiny::new(), mpsc::channel());
    let server = Server::new(move |request| match request.index {
        1 => is_stuck.send(()).map(|()| Response::Never).unwrap(),
        _ => fitting(request),
    });
    let mut first = tiny.sandbox.command_with(&server, &tiny.args(&["--concurrency", "1"])).spawn().unwrap();
    stuck.recv_timeout(Duration::from_secs(120)).unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();

    tiny.run_with(&server, &[]).ok().warns(&["Reused 1 answer "]);
    assert_eq!(server.requests().len(), 3);
    assert!(server.requests()[2].text().contains("Name: shop"));
}

#[test]
fn failures_are_not_cached_and_a_broken_cache_changes_no_score() {
    let tiny = Tiny::new();
    let server = Server::new(|request| match request.index {
        0 | 1 => Response::says("I would rather not."),
        2 => Response::error(403, "no access"),
        _ => fitting(request),
    });
    tiny.run_with(&server, &["--concurrency", "1"]).fails(&["(relay): the answer was not the JSON", "(shop): 403"]);
    tiny.run_with(&server, &["--cache", "README.md", "--min-precision", "1"]).ok().warns(&["could not be cached"]);
    tiny.run_with(&server, &["--min-precision", "1"]).ok().omits(&["Reused"]);
}

#[test]
fn an_unusable_answer_does_not_replace_a_good_one() {
    let tiny = Tiny::new();
    let answers = |content: &str| tiny.export(&[]).iter().map(|request| answer(request, content)).collect::<Vec<_>>();
    let file =
        write(tiny.dir.join("out.jsonl"), lines(&[answers(&Response::answer(&["pdf"])), answers("Sorry")].concat()));
    tiny.run(&["--answers", file.to_str().unwrap()]).ok().prints(&["2 cases"]);
}

#[test]
fn an_export_leaves_out_what_is_answered_and_never_overwrites_answers() {
    let tiny = Tiny::new();
    let requests = tiny.export(&[]);
    let short = json!({ "custom_id": requests[0]["custom_id"], "reply": Response::answer(&["pdf"]) });
    write(tiny.file("first.jsonl"), lines(&[short, answer(&requests[1], "Sorry.")]));
    assert_eq!(tiny.export(&["--answers", "first.jsonl"]), requests[1..]);
    tiny.run(&["--answers", "first.jsonl", "--export", "./first.jsonl"]).fails(&["would overwrite"]);
    tiny.run_with(&Server::new(fitting), &["--answers", "first.jsonl"]).fails(&["cannot be used with --model"]);

    write(tiny.file("second.jsonl"), lines(&[answer(&requests[1], &Response::answer(&[]))]));
    let both = ["--answers", "first.jsonl", "--answers", "second.jsonl"];
    assert!(tiny.export(&both).is_empty());
    tiny.run(&both).ok().prints(&["2 cases"]);
}
