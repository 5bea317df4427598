//! What people see, pinned in `tests/fixtures/snapshots`. `UPDATE_SNAPSHOTS=1` writes those files anew.

use std::fs;
use std::path::Path;

use regex::Regex;
use serde_json::json;

use crate::habits::past_session;
use crate::support::{Sandbox, Server, with_slashes, write};

/// What differs between machines and days, and what stands for it.
const MASKS: [(&str, &str); 5] = [
    (r"\d{4}-\d\d-\d\d", "YYYY-MM-DD"),
    (r"(?m)^(  [a-z-]+ +)[ \d]\d\d  ", "${1}  N  "),
    (r", saving ~[\d,]+", ", saving ~N"),
    (r"skillsift\.exe", "skillsift"),
    (r"\[possible values: [^\]]*\]", "[possible values: …]"),
];

/// Runs each command, and compares all that they print with the snapshot. Lines on stderr begin with `!`.
#[track_caller]
fn assert_snapshot(name: &str, sandbox: &Sandbox, commands: &[&str]) {
    let mut seen = String::new();
    for command in commands {
        let run = sandbox.run(&command.split(' ').collect::<Vec<_>>());
        let stderr: String = run.stderr.lines().map(|line| format!("! {line}").trim_end().to_owned() + "\n").collect();
        let code = run.code.filter(|code| *code != 0).map(|code| format!("[exit {code}]\n")).unwrap_or_default();
        seen += &format!("$ skillsift {command}\n{stderr}{}{code}\n", run.stdout);
    }
    let seen = with_slashes(&seen.replace(sandbox.project.to_str().unwrap(), "PROJECT"));
    let seen =
        MASKS.iter().fold(seen, |text, (varying, mask)| Regex::new(varying).unwrap().replace_all(&text, *mask).into());
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/snapshots/{name}.txt"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write(&file, &seen);
    }
    let expected = fs::read_to_string(file).unwrap_or_default();
    assert!(seen == expected, "UPDATE_SNAPSHOTS=1 accepts this as {name}.txt:\n\n{seen}\nExpected:\n\n{expected}");
}

fn curated() -> Sandbox {
    let sandbox = Sandbox::with_library();
    sandbox.skill_in(&sandbox.skills_dir().join("powers"), "plan-work", "Plan the work before writing code.");
    sandbox.skill("aws-lambda", "Deploy functions to AWS.");
    sandbox.settings(json!({ "never": ["aws-*"] }));
    sandbox.run_with(&Server::choosing(&["rust-style"]), &["select"]).ok();
    sandbox.run(&["add", "pdf"]).ok();
    sandbox
}

#[test]
fn list() {
    assert_snapshot("list", &curated(), &["list", "list --all", "search plan"]);
}

#[test]
fn why() {
    assert_snapshot("why", &curated(), &["why rust-style", "why plan-work", "why aws-lambda", "why slids"]);
}

#[test]
fn select() {
    assert_snapshot("select", &Sandbox::with_library(), &["list", "select", "reset", "share"]);
}

#[test]
fn edits() {
    let commands = ["add powers", "remove --private pdf", "forget pdf", "add aws-lambda", "off", "on"];
    assert_snapshot("edits", &curated(), &commands);
}

#[test]
fn doctor() {
    let sandbox = curated();
    write(sandbox.skills_dir().join("bare/SKILL.md"), "---\nname: bare\n---\n");
    sandbox.settings(json!({ "always": ["slidse"], "selecter": "local" }));
    assert_snapshot("doctor", &sandbox, &["doctor"]);
}

#[test]
fn usage() {
    let sandbox = curated();
    ["one", "two"].into_iter().for_each(|id| drop(past_session(&sandbox, id, &sandbox.project, "slides", 1)));
    assert_snapshot("usage", &sandbox, &["usage", "why slides", "usage --clear", "usage"]);
}

#[test]
fn errors() {
    let sandbox = Sandbox::with_library();
    assert_snapshot("wrong-input", &sandbox, &["add rust-stlye", "remove gcp-*", "share", "edit", "add"]);
    write(sandbox.selection_path(), r#"{"version": 99}"#);
    assert_snapshot("newer-file", &sandbox, &["list"]);
}

#[test]
fn help() {
    assert_snapshot("help", &Sandbox::new(), &["--help"]);
}
