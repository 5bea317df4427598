//! Many processes at once, and processes that die.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Barrier};

use serde_json::json;

use crate::support::{Response, Run, Sandbox, Server, names, write};
use crate::system::files_below;

fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

fn numbered_skills(sandbox: &Sandbox, count: usize) -> Vec<String> {
    let names: Vec<String> = (0..count).map(|number| format!("skill-{number:03}")).collect();
    names.iter().for_each(|name| drop(sandbox.skill(name, "Text")));
    names
}

/// The first request passes the barrier when it arrives, and again before it is answered.
fn slow_server(names: &'static [&'static str]) -> (Server, Arc<Barrier>) {
    let barrier = Arc::new(Barrier::new(2));
    let held = barrier.clone();
    let server = Server::new(move |request| {
        if request.index == 0 {
            held.wait();
            held.wait();
        }
        Response::chooses(names)
    });
    (server, barrier)
}

#[test]
fn fifty_writers_at_once_lose_nothing() {
    for reach in [&[][..], &["--global"]] {
        let sandbox = Sandbox::new();
        let skills = numbered_skills(&sandbox, 50);
        let add = |name: &String| start(sandbox.command(&[&["add", name], reach].concat()));
        for writer in skills.iter().map(add).collect::<Vec<_>>() {
            finish(writer).ok();
        }
        assert_eq!(sandbox.listed(), skills);
    }
}

#[test]
fn two_hundred_kills_during_saves_lose_nothing() {
    let sandbox = Sandbox::new();
    let skills = numbered_skills(&sandbox, 10);
    // Padding makes a save long enough to aim at.
    let padding = "x".repeat(100_000);
    write(sandbox.selection_path(), json!({ "version": 2, "added": [], "padding": padding }).to_string());
    let entries = || fs::read_dir(sandbox.project.join(".pi")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut kills = 0;
    for name in skills.iter().cycle() {
        let (before, old_entries) = (names(&sandbox.selection()["added"]), entries().collect::<Vec<_>>());
        let mut after: Vec<String> = before.iter().filter(|other| *other != name).cloned().collect();
        let command = if after == before { "add" } else { "remove" };
        after.extend((command == "add").then(|| name.clone()));
        after.sort();
        let mut writer = start(sandbox.command(&[command, name]));
        while writer.try_wait().unwrap().is_none() && entries().all(|entry| old_entries.contains(&entry)) {}
        writer.kill().unwrap();
        let (run, saved) = (finish(writer), sandbox.selection());
        assert!(saved["padding"] == padding);
        assert!(names(&saved["added"]) == after || (run.code.is_none() && names(&saved["added"]) == before), "{run:?}");
        kills += usize::from(run.code.is_none());
        if kills == 200 {
            break;
        }
    }
    assert_eq!(sandbox.run(&["add", "*", "--json"]).selected(), skills);
    assert_eq!(files_below(&sandbox.project.join(".pi")).len(), 1);
}

#[test]
fn edits_that_land_while_the_model_answers_survive() {
    for args in [&["select"][..], &["reset", "--all"]] {
        let sandbox = Sandbox::with_library();
        let (server, barrier) = slow_server(&["rust-style", "slides"]);
        let choosing = start(sandbox.command_with(&server, args));
        barrier.wait();
        sandbox.run(&["add", "pdf"]).ok();
        sandbox.run(&["remove", "slides"]).ok();
        barrier.wait();
        finish(choosing).ok();
        assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
        assert_eq!(sandbox.selection()["selectionMethod"], "llm");
    }
}

#[test]
fn an_edit_during_a_first_choice_that_comes_to_nothing_leaves_the_choice_open() {
    let sandbox = Sandbox::with_library();
    let (server, barrier) = slow_server(&["rust-style"]);
    let mut choosing = start(sandbox.command_with(&server, &["select"]));
    barrier.wait();
    sandbox.run(&["add", "pdf"]).ok().omits(&["manual"]);
    choosing.kill().unwrap();
    finish(choosing);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf", "rust-style"]);
}

#[test]
fn a_teammates_choice_that_arrives_while_the_model_answers_stands() {
    for method in ["llm", "manual"] {
        let sandbox = Sandbox::with_library();
        let (server, barrier) = slow_server(&["rust-style"]);
        let choosing = start(sandbox.command_with(&server, &["select"]));
        barrier.wait();
        let theirs = json!({ "version": 2, "selectionMethod": method, "skills": [{ "name": "pdf" }] }).to_string();
        write(sandbox.selection_path(), &theirs);
        barrier.wait();
        finish(choosing).ok().warns(&["stands"]);
        assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), theirs);
    }
}

#[test]
fn a_conflict_that_arrives_while_the_model_answers_is_not_overwritten() {
    let sandbox = Sandbox::with_library();
    let (server, barrier) = slow_server(&["pdf"]);
    let choosing = start(sandbox.command_with(&server, &["select"]));
    barrier.wait();
    write(sandbox.selection_path(), "<<<<<<< HEAD\n");
    barrier.wait();
    finish(choosing).fails(&["merge-conflict"]);
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), "<<<<<<< HEAD\n");
}

#[test]
fn several_selects_at_once_make_one_request() {
    let sandbox = Sandbox::with_library();
    let (server, barrier) = slow_server(&["pdf"]);
    let selects: Vec<Child> = (0..6).map(|_| start(sandbox.command_with(&server, &["select", "--json"]))).collect();
    barrier.wait();
    barrier.wait();
    for select in selects {
        assert_eq!(finish(select).selected(), ["pdf"]);
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_process_killed_while_choosing_holds_no_one_up() {
    let sandbox = Sandbox::with_library();
    let (server, barrier) = slow_server(&["pdf"]);
    let mut first = start(sandbox.command_with(&server, &["select"]));
    barrier.wait();
    first.kill().unwrap();
    finish(first);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf"]);
}
