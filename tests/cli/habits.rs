//! Skills that a person uses, or has just installed, are listed for them alone.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Sandbox, eventually, names, write};
use crate::system::files_below;

fn file_of(sandbox: &Sandbox, skill: &str) -> PathBuf {
    sandbox.skills_dir().join(skill).join("SKILL.md")
}

fn other_project(sandbox: &Sandbox, name: &str) -> PathBuf {
    write(sandbox.base.join(name).join("Cargo.toml"), "[package]\nname = \"other\"\n");
    sandbox.base.join(name)
}

/// The name, sessions and projects of each used skill.
fn usage(sandbox: &Sandbox) -> Value {
    let report = sandbox.run(&["usage", "--json"]).ok().json();
    report["skills"].as_array().unwrap().iter().map(|it| json!([it["name"], it["sessions"], it["projects"]])).collect()
}

/// Writes one of Pi's session files, in which the model read a skill some days ago.
pub fn past_session(sandbox: &Sandbox, id: &str, folder: &Path, skill: &str, days_ago: u64) -> PathBuf {
    let at = humantime::format_rfc3339_millis(SystemTime::now() - Duration::from_secs(days_ago * 86_400)).to_string();
    let header = json!({ "type": "session", "version": 3, "id": id, "timestamp": at, "cwd": folder });
    let call = json!({ "type": "toolCall", "name": "read", "arguments": { "path": file_of(sandbox, skill) } });
    let entry = json!({ "type": "message", "timestamp": at, "message": { "role": "assistant", "content": [call] } });
    write(sandbox.agent_dir().join(format!("sessions/--project--/{id}.jsonl")), format!("{header}\n{entry}\n"))
}

#[test]
fn a_skill_used_in_two_sessions_is_listed_from_the_next_one() {
    let sandbox = Sandbox::with_library();
    let mut first = sandbox.pi().start();
    let team = sandbox.selection();
    first.read(&file_of(&sandbox, "pdf"));
    first.read(&file_of(&sandbox, "pdf"));
    first.read(&write(sandbox.project.join("docs/slides.md"), "Not a skill"));
    assert_eq!((usage(&sandbox), sandbox.level("pdf")), (json!([["pdf", 1, 1]]), "named".to_owned()));

    let mut second = sandbox.pi().start();
    let section = second.section().to_owned();
    second.prompt("<skill name=\"pdf\" location=\"anywhere\">\nSteps.\n</skill>");
    assert_eq!(second.prompt("Go on").section(), section);
    assert_eq!(sandbox.pi().start().listed(), ["pdf", "rust-style"]);
    sandbox.run(&["why", "pdf"]).ok().prints(&["used in 2 sessions here"]);
    assert_eq!(sandbox.pi().in_folder(&other_project(&sandbox, "other")).start().listed(), ["rust-style"]);

    sandbox.run(&["remove", "pdf"]).ok().prints(&["for you alone"]);
    assert_eq!((sandbox.level("pdf"), sandbox.selection()), ("off".to_owned(), team));
}

#[test]
fn earlier_sessions_count_once_and_for_sixty_days() {
    let sandbox = Sandbox::with_library();
    for name in ["one", "two", "three"] {
        past_session(&sandbox, name, &other_project(&sandbox, name), "pdf", 59);
        past_session(&sandbox, &format!("old-{name}"), &sandbox.project.join("src"), "slides", 61);
    }
    write(sandbox.agent_dir().join("sessions/--project--/damaged.jsonl"), b"\xff{\"id\":");
    let session = sandbox.pi().start();
    eventually("the sessions are read", || (sandbox.level("pdf") == "listed").then_some(()));
    drop(session);
    assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
    assert_eq!(usage(&sandbox), json!([["pdf", 3, 3], ["slides", 3, 1]]));
    assert_eq!(sandbox.run(&["usage", "--json"]).json()["neverUsed"], json!(["django-views", "rust-style"]));
}

#[test]
fn usage_reaches_neither_a_request_nor_the_teams_file() {
    let (used, fresh) = (Sandbox::with_library(), Sandbox::with_library());
    ["one", "two"].into_iter().for_each(|id| drop(past_session(&used, id, &used.project, "pdf", 1)));
    assert_eq!(usage(&used), json!([["pdf", 2, 1]]));
    let session = used.pi().start();
    assert_eq!(session.listed(), ["pdf", "rust-style"]);
    assert_eq!(session.requests, fresh.pi().start().requests);
    assert_eq!(used.selection(), fresh.selection());
}

#[test]
fn without_learning_nothing_is_recorded() {
    for settings in [json!({ "learn": false }), json!({ "learn": "no" }), json!({ "learning": false })] {
        let sandbox = Sandbox::with_library();
        sandbox.settings(settings);
        past_session(&sandbox, "earlier", &sandbox.project, "pdf", 1);
        sandbox.pi().start().read(&file_of(&sandbox, "pdf"));
        sandbox.run(&["usage"]).ok().prints(&["No use"]).warns(&["`learn` is off"]);
        assert!(!sandbox.state_dir().join("usage.jsonl").exists());
    }
}

#[test]
fn clearing_forgets_for_good_and_later_use_counts_again() {
    let sandbox = Sandbox::with_library();
    ["one", "two"].into_iter().for_each(|id| drop(past_session(&sandbox, id, &sandbox.project, "pdf", 1)));
    assert_eq!((usage(&sandbox), sandbox.level("pdf")), (json!([["pdf", 2, 1]]), "listed".to_owned()));
    sandbox.run(&["usage", "--clear"]).ok();
    assert!(files_below(&sandbox.state_dir()).iter().all(|(_, text)| !text.contains("pdf")));
    sandbox.pi().start().read(&file_of(&sandbox, "slides"));
    assert_eq!((usage(&sandbox), sandbox.level("pdf")), (json!([["slides", 1, 1]]), "named".to_owned()));
}

#[test]
fn a_new_skill_is_listed_and_announced_once_unless_it_is_for_another_stack() {
    let sandbox = Sandbox::with_library();
    sandbox.pi().start();
    let team = sandbox.selection();
    sandbox.skill("standup", "Write my notes for the daily meeting.");
    sandbox.skill("django-admin", "Customise the Django admin in Python.");
    sandbox.skill("pdf", "An old skill with new words.");
    let first = sandbox.pi().answering(true).start();
    assert_eq!(first.listed(), ["rust-style", "standup"]);
    assert_eq!(first.times_told("New, and listed for 7 days: standup."), 1);
    let second = sandbox.pi().answering(true).start();
    assert_eq!((second.listed(), second.times_told("New")), (first.listed(), 0));
    assert_eq!(sandbox.run(&["why", "standup", "--json"]).json()["state"], "new");
    sandbox.run(&["why", "django-admin"]).ok().prints(&["came after the last choice"]);

    sandbox.run(&["remove", "standup"]).ok().prints(&["for you alone"]);
    assert_eq!((sandbox.listed(), sandbox.selection()), (vec!["rust-style".to_owned()], team));
    assert_eq!(sandbox.pi().in_folder(&other_project(&sandbox, "other")).start().listed(), ["rust-style"]);
}

#[test]
fn of_many_new_skills_five_are_listed_and_the_rest_named() {
    let sandbox = Sandbox::with_library();
    sandbox.pi().start();
    (0..9).for_each(|number| drop(sandbox.skill(&format!("chore-{number}"), "Do a chore.")));
    let prompt = sandbox.run(&["prompt", "--json"]).ok().json();
    let chores = |field: &str| names(&prompt[field]).iter().filter(|name| name.starts_with("chore-")).count();
    assert_eq!((chores("selected"), chores("named")), (5, 4));
}
