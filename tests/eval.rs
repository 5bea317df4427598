//! `skillsift eval`, through the real binary.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Barrier, mpsc};

use serde_json::{Value, json};
use support::{Request, Response, Run, Sandbox, Server, names, write};

const EVALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/evals");

/// A dataset of two projects, small enough to score on paper.
struct Tiny {
    sandbox: Sandbox,
    dir: PathBuf,
}

impl Tiny {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let dir = sandbox.base.join("tiny #sét");
        for (name, description) in [
            ("rust-style", "Write idiomatic Rust: ownership, errors and Cargo workspaces."),
            ("tokio-tasks", "Async tasks and channels with Tokio."),
            ("django-views", "Build Django views and templates in Python."),
            ("code-review", "Review code changes and pull requests for bugs."),
            ("pdf", "Fill in and merge PDF forms."),
            ("slides", "Make slide decks for talks."),
        ] {
            sandbox.skill_in(&dir.join("library"), name, description);
        }
        write(dir.join("library/ship/SKILL.md"), "---\ndescription: Ship it.\ndisable-model-invocation: true\n---\n");
        write(dir.join("projects/relay/Cargo.toml"), "[package]\nname = \"relay\"\n[dependencies]\ntokio = \"1\"\n");
        write(dir.join("projects/relay/src/main.rs"), "fn main() {}\n");
        write(dir.join("projects/shop/requirements.txt"), "django\n");
        write(dir.join("projects/shop/shop/views.py"), "pass\n");
        write(dir.join("neutral.json"), r#"["code-review", "slides"]"#);
        let needs = [("Rust", "rust-style"), ("Tokio", "tokio-tasks"), ("Shipping", "ship"), ("Logs", "not-here")];
        let relay = json!({
            "id": "relay",
            "needs": needs.map(|(need, skill)| json!({ "need": need, "skills": [skill] })),
            "acceptable": ["slides"],
            "maintainerPicks": ["rust-style", "pdf", "ship", "not-here"],
        });
        let needs = [("Django", "django-views"), ("Invoices", "pdf")];
        let shop =
            json!({ "id": "shop", "needs": needs.map(|(need, skill)| json!({ "need": need, "skills": [skill] })) });
        write(dir.join("cases.jsonl"), lines(&[relay, shop]));
        Self { sandbox, dir }
    }

    fn args<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [&["eval", self.dir.to_str().unwrap()], more].concat()
    }

    fn run(&self, more: &[&str]) -> Run {
        self.sandbox.run(&self.args(more))
    }

    fn run_with(&self, server: &Server, more: &[&str]) -> Run {
        self.sandbox.run_with(server, &self.args(more))
    }

    /// A file in the working directory.
    fn file(&self, name: &str) -> PathBuf {
        self.sandbox.project.join(name)
    }

    fn export(&self, more: &[&str]) -> Vec<Value> {
        self.run(&[&["--export", "batch.jsonl"], more].concat()).ok();
        let text = fs::read_to_string(self.file("batch.jsonl")).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Scores these choices for the two projects, as recorded answers.
    fn score(&self, choices: [&[&str]; 2], more: &[&str]) -> Run {
        let requests = self.export(&[]);
        let answers: Vec<_> =
            requests.iter().zip(choices).map(|(it, names)| answer(it, &Response::answer(names))).collect();
        self.import(&answers, more)
    }

    fn import(&self, answers: &[Value], more: &[&str]) -> Run {
        write(self.file("answers.jsonl"), lines(answers));
        self.run(&[&["--answers", "answers.jsonl"], more].concat())
    }
}

const ON_PAPER: [&[&str]; 2] = [&["rust-style", "slides", "code-review", "django-views"], &["django-views", "ship"]];

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

fn answer(request: &Value, content: &str) -> Value {
    let body = json!({ "choices": [{ "message": { "content": content }, "finish_reason": "stop" }] });
    json!({ "custom_id": request["custom_id"], "response": { "status_code": 200, "body": body }, "error": null })
}

#[track_caller]
fn assert_values<const N: usize>(figures: &Value, expected: [(&str, f64); N]) {
    for (name, value) in expected {
        let found = figures[name]["value"].as_f64();
        assert!(found.is_some_and(|found| (found - value).abs() < 1e-9), "{name} is {found:?}, not {value}");
    }
}

fn fitting(request: &Request) -> Response {
    Response::chooses(if request.text().contains("Name: relay") { &["rust-style"] } else { &["django-views"] })
}

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().map(|it| it.unwrap().into_path());
    entries.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

#[test]
fn the_shipped_set_meets_its_thresholds() {
    let thresholds = "--min-recall 0.9 --min-precision 0.88 --min-f1 0.9 --min-shortlist-recall 1 \
        --max-request-tokens 2000 --max-section-tokens 650 --min-hit1 0.87 --min-hit5 0.93 \
        --min-right-hints 0.06 --max-needless-hints 0.01";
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
    let (tiny, both) = (Tiny::new(), Barrier::new(2));
    let server = Server::new(move |request| {
        both.wait();
        fitting(request)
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
    stuck.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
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
    let case = json!({ "id": "shop", "needs": [{ "need": "PDF", "skills": ["pdff"] }], "acceptible": [], "url": "" });
    write(tiny.dir.join("cases.jsonl"), lines(&[case]));
    tiny.run(&[])
        .ok()
        .prints(&["not counting 1"])
        .warns(&["cases.jsonl:1", "Did you mean acceptable?"])
        .omits(&["`url`"]);
}

#[test]
fn an_unwritable_page_loses_no_figures() {
    Tiny::new().run(&["--html", "nowhere/report.html"]).fails(&["could not be written"]).prints(&["Recall"]);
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
