//! Many processes at once, and processes that die.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use serde_json::json;

use crate::support::{Response, Run, Sandbox, Server, eventually, write};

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

/// Holds back the answer to its first request until the returned sender is dropped.
fn slow_server(names: &'static [&'static str]) -> (Server, Sender<()>) {
    let (hold, released) = mpsc::channel();
    let released = Mutex::new(released);
    let server = Server::new(move |request| {
        if request.index == 0 {
            let _ = released.lock().unwrap().recv();
        }
        Response::chooses(names)
    });
    (server, hold)
}

/// Starts a command, and returns once it is waiting for the model.
fn start_asking(sandbox: &Sandbox, server: &Server, args: &[&str]) -> Child {
    let mut child = start(sandbox.command_with(server, args));
    eventually("the model is asked", || {
        assert_eq!(child.try_wait().unwrap(), None, "{args:?} ended before its request");
        server.requests().pop()
    });
    child
}

#[test]
fn fifty_writers_at_once_lose_nothing() {
    for reach in [&[][..], &["--private"], &["--global"]] {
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
fn writers_with_different_state_folders_share_one_lock() {
    for has_repository in [true, false] {
        let sandbox = Sandbox::with_repository();
        if !has_repository {
            fs::rename(sandbox.project.join(".git"), sandbox.base.join("old.git")).unwrap();
        }
        let skills = numbered_skills(&sandbox, 40);
        let add = |(number, name): (usize, &String)| {
            let mut command = sandbox.command(&["add", name]);
            command.env("XDG_STATE_HOME", sandbox.base.join(format!("state-{}", number % 2)));
            start(command)
        };
        for writer in skills.iter().enumerate().map(add).collect::<Vec<_>>() {
            finish(writer).ok();
        }
        assert_eq!(sandbox.selection()["added"], json!(skills));
    }
}

#[cfg(unix)]
#[test]
fn two_hundred_kills_during_saves_lose_nothing() {
    use std::time::Instant;

    use crate::support::{PATIENCE, names};
    use crate::system::files_below;

    let sandbox = Sandbox::new();
    let skills = numbered_skills(&sandbox, 10);
    // Padding makes a save long enough to aim at.
    let padding = "x".repeat(100_000);
    write(sandbox.selection_path(), json!({ "version": 2, "added": [], "padding": padding }).to_string());
    let entries = || fs::read_dir(sandbox.project.join(".pi")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut kills = 0;
    for name in skills.iter().cycle().take(2_000) {
        let (before, old_entries) = (names(&sandbox.selection()["added"]), entries().collect::<Vec<_>>());
        let mut after: Vec<String> = before.iter().filter(|other| *other != name).cloned().collect();
        let command = if after == before { "add" } else { "remove" };
        after.extend((command == "add").then(|| name.clone()));
        after.sort();
        let mut writer = start(sandbox.command(&[command, name]));
        let deadline = Instant::now() + PATIENCE;
        while writer.try_wait().unwrap().is_none() && entries().all(|entry| old_entries.contains(&entry)) {
            assert!(Instant::now() < deadline, "the writer hangs");
        }
        writer.kill().unwrap();
        let (run, saved) = (finish(writer), sandbox.selection());
        assert!(saved["padding"] == padding);
        assert!(names(&saved["added"]) == after || (run.code.is_none() && names(&saved["added"]) == before), "{run:?}");
        kills += usize::from(run.code.is_none());
        if kills == 200 {
            break;
        }
    }
    assert_eq!(kills, 200, "too few kills came during a save");
    assert_eq!(sandbox.run(&["add", "*", "--json"]).selected(), skills);
    assert_eq!(files_below(&sandbox.project.join(".pi")).len(), 1);
}

#[test]
fn edits_that_land_while_the_model_answers_survive() {
    for args in [&["select"][..], &["reset", "--all"]] {
        let sandbox = Sandbox::with_library();
        let (server, hold) = slow_server(&["rust-style", "slides"]);
        let choosing = start_asking(&sandbox, &server, args);
        sandbox.run(&["add", "pdf"]).ok();
        sandbox.run(&["remove", "slides"]).ok();
        drop(hold);
        finish(choosing).ok();
        assert_eq!(sandbox.listed(), ["pdf", "rust-style"]);
        assert_eq!(sandbox.selection()["selectionMethod"], "llm");
    }
}

#[test]
fn an_edit_during_a_first_choice_that_comes_to_nothing_leaves_the_choice_open() {
    let sandbox = Sandbox::with_library();
    let (server, _hold) = slow_server(&["rust-style"]);
    let mut choosing = start_asking(&sandbox, &server, &["select"]);
    sandbox.run(&["add", "pdf"]).ok().omits(&["manual"]);
    choosing.kill().unwrap();
    finish(choosing);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf", "rust-style"]);
}

#[test]
fn a_teammates_choice_that_arrives_while_the_model_answers_stands() {
    for method in ["llm", "manual"] {
        let sandbox = Sandbox::with_library();
        let (server, hold) = slow_server(&["rust-style"]);
        let choosing = start_asking(&sandbox, &server, &["select"]);
        let theirs = json!({ "version": 2, "selectionMethod": method, "skills": [{ "name": "pdf" }] }).to_string();
        write(sandbox.selection_path(), &theirs);
        drop(hold);
        finish(choosing).ok().warns(&["stands"]);
        assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), theirs);
    }
}

#[test]
fn a_conflict_that_arrives_while_the_model_answers_is_not_overwritten() {
    let sandbox = Sandbox::with_library();
    let (server, hold) = slow_server(&["pdf"]);
    let choosing = start_asking(&sandbox, &server, &["select"]);
    write(sandbox.selection_path(), "<<<<<<< HEAD\n");
    drop(hold);
    finish(choosing).fails(&["merge-conflict"]);
    assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), "<<<<<<< HEAD\n");
}

#[test]
fn edits_survive_a_pull_over_the_hidden_file_while_the_model_answers() {
    let sandbox = Sandbox::with_repository();
    sandbox.pi().start();
    sandbox.run(&["add", "pdf"]).ok();
    let (clone, (server, hold)) = (sandbox.teammates_clone(), slow_server(&["rust-style"]));
    sandbox.run_in(&clone, &["add", "slides"]).ok();
    let choosing = start_asking(&sandbox, &server, &["reset", "--json"]);
    sandbox.pull(&clone).ok();
    drop(hold);
    assert_eq!(finish(choosing).selected(), ["pdf", "rust-style", "slides"]);
}

#[test]
fn several_selects_at_once_make_one_request() {
    let sandbox = Sandbox::with_library();
    let (server, hold) = slow_server(&["pdf"]);
    let args = ["select", "--json"];
    let mut selects: Vec<Child> = (0..5).map(|_| start(sandbox.command_with(&server, &args))).collect();
    selects.push(start_asking(&sandbox, &server, &args));
    // One with little patience gives up while the answer is held back, so the lock is known to have been met.
    let impatient = sandbox.base.join("impatient");
    sandbox.skill_in(&impatient.join("skills"), "pdf", "Text");
    write(impatient.join("skillsift.json"), r#"{"timeoutSeconds": 0.2}"#);
    Run::of(sandbox.command_with(&server, &args).env("PI_CODING_AGENT_DIR", impatient))
        .fails(&["Another process is still choosing"]);
    drop(hold);
    for select in selects {
        assert_eq!(finish(select).selected(), ["pdf"]);
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_process_killed_while_choosing_holds_no_one_up() {
    let sandbox = Sandbox::with_library();
    let (server, _hold) = slow_server(&["pdf"]);
    let mut first = start_asking(&sandbox, &server, &["select"]);
    first.kill().unwrap();
    finish(first);
    assert_eq!(sandbox.run_with(&server, &["select", "--json"]).selected(), ["pdf"]);
}
