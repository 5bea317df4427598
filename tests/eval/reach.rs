//! A model that plays the agent, with skillsift and with all skills.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Request, Response, Server, count_tokens, write};
use crate::tiny::{Tiny, answer, assert_values, lines};

/// With all skills it reads a wrong one for `talk`. With skillsift it searches for that task, and for ever for `plain`.
fn agent(text: &str) -> String {
    let can_search = text.contains("skill_search");
    let calls = match text {
        _ if !text.contains("<message>") => return Response::answer(&["tokio-tasks"]),
        _ if text.contains("Run both") => json!({ "read": ["/home/user/.pi/agent/skills/tokio-tasks/SKILL.md"] }),
        _ if text.contains("Merge these") => json!({ "read": ["pdf"], "search": "" }),
        _ if text.contains("Friday") && text.contains("- slides: Make slide decks") => json!({ "read": ["slides"] }),
        _ if text.contains("Friday") && can_search => json!({ "search": "slide decks" }),
        _ if text.contains("Friday") => json!({ "read": ["rust-style", "ship", "made-up", "slides"] }),
        _ if can_search => json!({ "search": "typo" }),
        _ => json!({ "read": ["code-review"] }),
    };
    calls.to_string()
}

#[track_caller]
fn assert_the_agents_figures(reach: &Value) {
    let names = ["reached", "wrongStackReads", "needlessReads", "needlessSearches"];
    for (side, values) in [("figures", [1., 0., 0., 1.]), ("allSkills", [2. / 3., 1. / 3., 1., 0.])] {
        assert_values::<4>(&reach[side]["all"], std::array::from_fn(|at| (names[at], values[at])));
    }
    assert_eq!(reach["tasks"][2]["allSkills"]["read"], json!(["rust-style"]));
    assert_eq!(reach["tasks"][3]["skillsift"]["searches"], json!(["typo", "typo"]));
}

#[test]
fn a_live_model_plays_both_sides_only_when_asked_to() {
    let (tiny, server) = (Tiny::with_tasks(), Server::new(|request| Response::says(&agent(&request.text()))));
    assert!(tiny.run_with(&server, &["--json"]).ok().json()["reach"].is_null());
    assert_eq!(server.requests().len(), 2);

    let reach = &tiny.run_with(&server, &["--reach", "--json", "--html", "report.html"]).ok().json()["reach"];
    assert_the_agents_figures(reach);
    let texts: Vec<String> = server.requests().iter().map(Request::text).collect();
    assert_eq!(texts.len(), 2 + 8 + 3);
    let hinted: Vec<_> = texts.iter().filter(|text| text.contains("<note>")).collect();
    assert!(hinted.len() == 1 && hinted[0].contains("- pdf: ") && hinted[0].contains("<more_skills>"), "{hinted:?}");
    let sent = texts.iter().filter(|text| text.contains("Friday") && text.contains("skill_search"));
    let counted = reach["tasks"][2]["skillsift"]["tokens"].as_u64().unwrap() as usize;
    assert!(counted.abs_diff(sent.map(|text| count_tokens(text)).sum()) <= 2);
    assert!(fs::read_to_string(tiny.file("report.html")).unwrap().contains("search: slide decks"));

    tiny.run_with(&server, &["--reach", "--min-reached", "1", "--max-needless-searches", "0.5"])
        .fails(&["Needless searches is 1, above"])
        .omits(&["--min-reached"]);
    assert_eq!(server.requests().len(), texts.len());
}

#[test]
fn recorded_answers_come_in_rounds_and_give_the_same_figures() {
    let (tiny, mut answers, mut rounds) = (Tiny::with_tasks(), Vec::new(), Vec::new());
    for _ in 0..5 {
        write(tiny.file("answers.jsonl"), lines(&answers));
        let requests = tiny.export(&["--reach", "--answers", "answers.jsonl"]);
        if rounds.len() == 1 {
            tiny.import(&answers, &["--reach"]).fails(&["4 of 4 tasks not scored", "missing"]);
        }
        rounds.push(requests.len());
        answers.extend(requests.iter().map(|it| answer(it, &agent(&it["body"]["messages"].to_string()))));
    }
    assert_eq!(rounds, [2, 8, 2, 1, 0]);
    assert_the_agents_figures(&tiny.import(&answers, &["--reach", "--json"]).ok().json()["reach"]);
}

#[test]
fn requests_depend_on_no_label_and_no_location() {
    let first_turns = |tiny: &Tiny| {
        let selections = tiny.export(&[]).iter().map(|it| answer(it, &Response::answer(&["pdf"]))).collect::<Vec<_>>();
        write(tiny.file("answers.jsonl"), lines(&selections));
        tiny.export(&["--reach", "--answers", "answers.jsonl"])
    };
    let (labelled, relabelled) = (Tiny::with_tasks(), Tiny::with_tasks());
    let tasks = fs::read_to_string(relabelled.dir.join("tasks.jsonl")).unwrap();
    let relabel = |line: &str| {
        let task: Value = serde_json::from_str(line).unwrap();
        json!({ "id": "other", "project": task["project"], "task": task["task"], "skills": ["code-review"] })
    };
    write(relabelled.dir.join("tasks.jsonl"), lines(&tasks.lines().rev().skip(1).map(relabel).collect::<Vec<_>>()));
    assert_eq!(first_turns(&labelled).len(), 8);
    assert_eq!(first_turns(&labelled), first_turns(&relabelled));
}

#[test]
fn a_request_that_is_too_long_or_gets_no_usable_reply_is_not_reached() {
    let server = Server::new(|request| match request.text() {
        text if !text.contains("<message>") => Response::chooses(&[]),
        text if text.contains("skill_search") => Response::says("Gladly!"),
        _ => Response::error(400, "This model's maximum context length is 512 tokens."),
    });
    let tiny = Tiny::with_tasks();
    tiny.run_with(&server, &["--reach"]).ok().prints(&[
        "with all skills, 4 tasks not reached: too long for the model",
        "with skillsift, 4 tasks not reached: no usable reply",
    ]);
    let figures = &tiny.run_with(&server, &["--reach", "--json"]).ok().json()["reach"]["allSkills"]["all"];
    assert_values(figures, [("reached", 0.)]);
    assert!(figures["needlessReads"].is_null());
}

#[test]
fn reach_needs_tasks_and_a_model() {
    Tiny::with_tasks().run(&["--reach"]).fails(&["needs a model"]);
    Tiny::new().run(&["--reach", "--export", "batch.jsonl"]).fails(&["has no tasks"]);
}
