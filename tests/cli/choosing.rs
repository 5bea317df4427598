//! Who chooses, and what is saved.

use std::fs;

use serde_json::json;

use crate::support::{Response, Sandbox, Server, count_tokens, names, write};
use crate::system::files_below;

fn refusing() -> Server {
    Server::scripted([Response::error(402, "no credit left")])
}

#[test]
fn the_models_answer_is_saved_and_listed() {
    let sandbox = Sandbox::with_library();
    let server = Server::choosing(&["rust-style"]);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["rust-style"]);
    let skills = json!([{ "name": "rust-style", "why": "It fits" }]);
    let saved = json!({ "version": 2, "selectionMethod": "llm", "skills": skills, "added": [], "removed": [] });
    assert_eq!(sandbox.selection(), saved);
    assert_eq!(sandbox.listed(), ["rust-style"]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_standing_selection_costs_no_request_even_if_it_is_empty() {
    let sandbox = Sandbox::with_library();
    let server = Server::choosing(&[]);
    sandbox.run_with(&server, &["select"]).ok();
    let again = sandbox.run_with(&server, &["select", "--json"]).ok().warns(&["stands"]).json();
    assert_eq!((&again["selectionMethod"], &again["selected"]), (&json!("llm"), &json!([])));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_dry_run_shows_the_real_request_and_sends_and_saves_nothing() {
    let sandbox = Sandbox::with_library();
    let server = Server::choosing(&[]);
    let before = files_below(&sandbox.base);
    let preview = sandbox.run_with(&server, &["select", "--dry-run", "--json"]).ok().json();
    assert_eq!(names(&preview["candidates"]).len(), 4);
    assert_eq!(files_below(&sandbox.base), before);
    assert!(server.requests().is_empty());
    sandbox.run_with(&server, &["select"]).ok();
    assert_eq!(server.requests()[0].body["messages"], preview["messages"]);
}

#[test]
fn a_first_failure_is_recorded_without_its_cause_and_tried_again() {
    let sandbox = Sandbox::with_library();
    sandbox.run_with(&refusing(), &["select"]).fails(&["402 no credit left"]);
    let failed = json!({ "version": 2, "selectionMethod": "failed", "skills": [], "added": [], "removed": [] });
    assert_eq!(sandbox.selection(), failed);
    assert!(files_below(&sandbox.base).iter().all(|(_, text)| !text.contains("credit")));
    assert_eq!(sandbox.run_with(&Server::choosing(&["pdf"]), &["select", "--json"]).selected(), ["pdf"]);
}

#[test]
fn a_failure_leaves_an_existing_selection_as_it_was() {
    for selector in ["model", "model-or-local"] {
        let sandbox = Sandbox::with_library();
        sandbox.settings(json!({ "selector": selector }));
        sandbox.run_with(&Server::choosing(&["pdf"]), &["select"]).ok();
        sandbox.run(&["add", "slides"]).ok();
        let before = sandbox.selection();
        for args in [&["reset"][..], &["reset", "--all"]] {
            sandbox.run_with(&refusing(), args).fails(&["no credit left", "stays as it was"]);
            assert_eq!(sandbox.selection(), before);
        }
    }
}

#[test]
fn without_a_model_the_local_ranker_chooses_says_so_and_gives_way() {
    for args in [&["select", "--json"][..], &["select", "--local", "--json"]] {
        let sandbox = Sandbox::with_library();
        assert_eq!(sandbox.run(args).warns(&["local ranker"]).selected(), ["rust-style"]);
        assert_eq!(sandbox.selection()["selectionMethod"], "local");
        assert_eq!(sandbox.run_with(&Server::choosing(&["pdf"]), &["select", "--json"]).selected(), ["pdf"]);
    }
}

#[test]
fn the_selector_setting_falls_back_or_never_asks() {
    for (selector, requests, note) in [("model-or-local", 1, "no credit left"), ("local", 0, "`selector` setting")] {
        let (sandbox, server) = (Sandbox::with_library(), refusing());
        sandbox.settings(json!({ "selector": selector }));
        assert_eq!(sandbox.run_with(&server, &["select", "--json"]).warns(&[note]).selected(), ["rust-style"]);
        assert_eq!(sandbox.selection()["selectionMethod"], "local");
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn with_nothing_to_choose_from_nothing_is_sent_saved_or_claimed() {
    let (sandbox, server) = (Sandbox::new(), Server::choosing(&[]));
    sandbox.run_with(&server, &["select"]).ok().warns(&["no skills"]);
    sandbox.skill_in(&sandbox.project.join(".claude/skills"), "own", "Text");
    sandbox.trust();
    sandbox.run_with(&server, &["select"]).ok().warns(&["Nothing is left to choose"]);
    sandbox.run(&["select"]).ok().omits(&["local ranker"]);
    assert!(server.requests().is_empty() && !sandbox.project.join(".pi").exists());
}

#[test]
fn the_budget_keeps_the_most_important_and_spares_what_a_person_asked_for() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "maxSkills": 1, "always": ["django-*"] }));
    let run = sandbox.run_with(&Server::choosing(&["slides", "django-views", "pdf"]), &["select", "--json"]);
    assert_eq!(run.json()["overBudget"], json!(["django-views", "pdf"]));
    assert_eq!(run.selected(), ["django-views", "slides"]);
    assert_eq!(sandbox.run(&["add", "pdf", "--json"]).selected(), ["django-views", "pdf", "slides"]);
    sandbox.settings(json!({ "maxSkills": 0, "maxTokens": 0 }));
    assert_eq!(sandbox.listed(), ["pdf", "slides"], "the budget applies at the time of choosing");
}

#[test]
fn a_skill_too_long_for_the_budget_leaves_room_for_a_shorter_one() {
    let sandbox = Sandbox::with_library();
    sandbox.skill("wordy", &"A long account of the work. ".repeat(100));
    sandbox.settings(json!({ "maxTokens": 400 }));
    assert_eq!(sandbox.run_with(&Server::choosing(&["wordy", "pdf"]), &["select", "--json"]).selected(), ["pdf"]);
}

#[test]
fn the_local_ranker_keeps_to_the_budget_with_text_that_is_costly_for_its_length() {
    for filler in ["zqxjvkwp ", "bakoteli ", "the xkqzvbnm of ", "技𠮷 ", "{|}~^ "] {
        let sandbox = Sandbox::new();
        sandbox.skill("rust-style", &format!("Write idiomatic Rust with Cargo. {}", filler.repeat(150)));
        assert_eq!(sandbox.run(&["reset", "--json"]).selected(), ["rust-style"]);
        let cost = count_tokens(sandbox.run(&["prompt"]).stdout.trim_end());
        sandbox.settings(json!({ "maxTokens": cost - 1 }));
        assert_eq!(sandbox.run(&["reset", "--json"]).json()["overBudget"], json!(["rust-style"]), "{filler}");
    }
}

fn curated() -> Sandbox {
    let sandbox = Sandbox::with_library();
    let file = json!({
        "version": 2,
        "selectionMethod": "llm",
        "skills": [{ "name": "django-views", "why": "Old" }, { "name": "theirs", "why": "Old" }],
        "added": ["pdf", "also-theirs"],
        "removed": ["slides"],
    });
    write(sandbox.selection_path(), file.to_string());
    sandbox
}

#[test]
fn reset_keeps_edits_and_absent_names_and_shows_what_changed() {
    let (sandbox, server) = (curated(), Server::choosing(&["slides", "rust-style"]));
    sandbox.settings(json!({ "maxSkills": 1 }));
    sandbox
        .run_with(&server, &["reset"])
        .ok()
        .prints(&["+ Now listed: rust-style", "- No longer listed: django-views"]);
    let saved = sandbox.selection();
    assert_eq!(names(&saved["skills"]), ["rust-style", "theirs"]);
    assert_eq!((&saved["added"], &saved["removed"]), (&json!(["also-theirs", "pdf"]), &json!(["slides"])));
    assert!(!server.requests()[0].text().contains("slides"));
}

#[test]
fn reset_all_starts_from_nothing() {
    let sandbox = curated();
    assert_eq!(sandbox.run_with(&Server::choosing(&["slides"]), &["reset", "--all", "--json"]).selected(), ["slides"]);
    let saved = sandbox.selection();
    assert_eq!((names(&saved["skills"]).len(), &saved["added"], &saved["removed"]), (1, &json!([]), &json!([])));
}

#[test]
fn reset_drops_the_old_choice_even_where_nothing_can_be_chosen() {
    let sandbox = curated();
    sandbox.settings(json!({ "maxSkills": 0 }));
    assert_eq!(sandbox.run(&["reset", "--json"]).selected(), ["pdf"]);
    assert!(sandbox.run(&["reset", "--all", "--json"]).selected().is_empty());
}

#[test]
fn nothing_personal_leaves_a_hole_in_the_teams_file() {
    let (sandbox, server) =
        (Sandbox::with_library(), Server::choosing(&["rust-style", "django-views", "pdf", "slides"]));
    sandbox.settings(json!({ "never": ["django-*"], "always": ["rust-style"] }));
    sandbox.run(&["add", "--private", "pdf"]).ok();
    sandbox.run(&["remove", "--private", "slides"]).ok();
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf", "rust-style"]);
    let saved = sandbox.selection();
    assert_eq!(names(&saved["skills"]), ["django-views", "pdf", "rust-style", "slides"]);
    assert_eq!((&saved["added"], &saved["removed"]), (&json!([]), &json!([])));

    Sandbox::with_library().run_with(&server, &["select"]).ok();
    assert_eq!(server.requests()[0].body, server.requests()[1].body, "a teammate sends the same request");
}

#[test]
fn the_file_is_the_same_in_whatever_order_the_model_answers() {
    let saved = [["slides", "pdf"], ["pdf", "slides"]].map(|answer| {
        let sandbox = Sandbox::with_library();
        sandbox.run_with(&Server::choosing(&answer), &["select"]).ok();
        fs::read_to_string(sandbox.selection_path()).unwrap()
    });
    assert_eq!(saved[0], saved[1]);
}

#[test]
fn a_setting_counts_in_another_case_or_with_underscores() {
    let (sandbox, server) = (Sandbox::with_library(), Server::choosing(&["pdf"]));
    sandbox.settings(json!({ "Selector": "local", "max_skills": 1, "Always": ["slides"] }));
    sandbox.run(&["add", "--global", "pdf"]).ok();
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf", "rust-style", "slides"]);
    assert!(server.requests().is_empty());
    sandbox.run(&["doctor"]).ok().omits(&["not a setting"]);
}

#[test]
fn a_mistyped_opt_out_is_not_called_the_selector_setting() {
    let sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "selecter": "local" }));
    sandbox.run(&["reset"]).ok().warns(&["because of a mistake in your settings"]);
}
