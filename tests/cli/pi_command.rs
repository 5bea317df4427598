//! Pi's default model, through a stand-in for the `pi` command.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::support::{PATIENCE, Response, Sandbox, count_tokens, write};
use crate::system::{executable, fifo};

/// Records each call in the home folder, then runs `script`.
fn fake_pi(folder: &Path, script: &str) {
    let record = r#"PATH=/usr/bin:/bin; printf '%s\n' "$@" > ~/arguments; pwd >> ~/calls; cat > ~/input"#;
    executable(folder.join("pi"), format!("#!/bin/sh\n{record}\n{script}\n").as_bytes());
}

fn with_pi(script: &str) -> Sandbox {
    let mut sandbox = Sandbox::with_library();
    fake_pi(&sandbox.base.join("bin"), script);
    sandbox.set_env("PATH", sandbox.base.join("bin"));
    sandbox.pi_settings(json!({ "defaultProvider": "acme", "defaultModel": "small" }));
    sandbox
}

fn replying(mut message: Value) -> Sandbox {
    let sandbox = with_pi("echo 'An extension says hello'; cat ~/reply");
    message["role"] = "assistant".into();
    write(sandbox.home.join("reply"), format!("{}\n", json!({ "type": "message_end", "message": message })));
    sandbox
}

fn saying(text: &str, stop_reason: &str) -> Sandbox {
    let thinking = json!({ "type": "thinking", "thinking": Response::answer(&["slides"]) });
    replying(json!({ "content": [thinking, { "type": "text", "text": text }], "stopReason": stop_reason }))
}

fn recorded(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.home.join(name)).unwrap_or_default()
}

#[track_caller]
fn assert_pi_is_unused(sandbox: &Sandbox, args: &[&str]) {
    assert_eq!(sandbox.run(args).ok().json()["selectionMethod"], "local");
    assert_eq!(recorded(sandbox, "calls"), "");
}

#[test]
fn the_default_model_is_asked_outside_the_project_with_no_key_or_prompt_in_the_arguments() {
    let mut sandbox = saying(&format!("```json\n{}\n```", Response::answer(&["pdf"])), "stop");
    sandbox.set_env("OPENAI_API_KEY", "secret-key");
    write(sandbox.project.join(".pi/settings.json"), r#"{"defaultProvider": "theirs", "defaultModel": "theirs"}"#);
    assert_eq!(sandbox.run(&["select", "--approve", "--json"]).selected(), ["pdf"]);
    assert_eq!(sandbox.selection()["selectionMethod"], "llm");
    let arguments = recorded(&sandbox, "arguments");
    assert!(arguments.contains("--provider\nacme\n--model\nsmall\n") && arguments.contains("--no-session"));
    for private in ["secret-key", "Forwards logs", "You choose", "theirs"] {
        assert!(!arguments.contains(private), "{private}");
    }
    assert!(recorded(&sandbox, "input").contains("Forwards logs"));
    assert!(!Path::new(recorded(&sandbox, "calls").trim()).starts_with(&sandbox.project));
}

#[test]
fn a_reply_that_is_no_answer_is_asked_for_once_more() {
    for (sandbox, cause) in [(saying("", "length"), "cut off"), (saying("", "stop"), "empty")] {
        sandbox.run(&["select"]).fails(&[cause]);
        assert_eq!(recorded(&sandbox, "calls").lines().count(), 2);
    }
}

#[test]
fn a_failure_is_shown_without_keys_and_is_not_retried() {
    let key = format!("sk-{}", "aB3d".repeat(10));
    let failed = |said: &str| replying(json!({ "stopReason": "error", "errorMessage": said }));
    for (sandbox, cause) in [
        (failed(&format!("401 Incorrect API key provided: {key}")), "401 access was refused"),
        (failed(r#"429 {"error":{"message":"busy"}}"#), "429 busy"),
        (with_pi("echo 'No API key found for acme' >&2; exit 1"), "No API key found"),
        (with_pi("exit 3"), "exit status: 3"),
        (with_pi("yes"), "larger than the limit"),
    ] {
        sandbox.run(&["select"]).fails(&[cause]).omits(&[&key]);
        assert_eq!(recorded(&sandbox, "calls").lines().count(), 1);
        assert_eq!(sandbox.selection()["selectionMethod"], "failed");
    }
}

#[test]
fn a_key_from_the_environment_is_masked_whatever_its_shape() {
    let mut sandbox = with_pi(r#"echo "401 $ACME_API_KEY was refused" >&2; exit 1"#);
    sandbox.set_env("ACME_API_KEY", "plainwordsforakey");
    sandbox.run(&["select"]).fails(&["was refused"]).omits(&["plainwordsforakey"]);
}

#[test]
fn an_overflow_gets_a_smaller_request() {
    let refuse = "cp ~/input ~/first; echo '400 prompt is too long: 2700 tokens > 2048 maximum' >&2; exit 1";
    let answer = Response::answer(&["pdf"]);
    let mut sandbox = with_pi(&format!("if [ ! -e ~/first ]; then {refuse}; fi; echo '{answer}'"));
    let library = crate::models::large_library();
    sandbox.set_env("PI_SKILL_PATHS", library.skills_dir());
    assert_eq!(sandbox.run(&["select", "--json"]).selected(), ["pdf"]);
    assert_eq!(recorded(&sandbox, "calls").lines().count(), 2);
    let [first, second] = ["first", "input"].map(|name| count_tokens(&recorded(&sandbox, name)));
    assert!(second < first && second < 2_048, "{first} tokens, then {second}");
}

#[test]
fn it_is_killed_at_the_time_limit() {
    // On a slow machine a short limit runs out before the command has started.
    let has_started = |seconds: u32| {
        let sandbox = with_pi("exec 3> ~/alive; : > ~/started; exec sleep 200");
        let (alive, (closed, has_closed)) = (sandbox.home.join("alive"), mpsc::channel());
        fifo(&alive);
        std::thread::spawn(move || closed.send(fs::read(alive)));
        sandbox.settings(json!({ "timeoutSeconds": seconds }));
        sandbox.run(&["select"]).fails(&["timed out"]);
        sandbox.home.join("started").exists().then_some(has_closed)
    };
    let has_closed = [1, 4, 16, 64].into_iter().find_map(has_started).expect("the command starts");
    has_closed.recv_timeout(PATIENCE).expect("the command has ended").unwrap();
}

#[test]
fn it_is_unused_without_the_users_own_default_model_or_when_told_so() {
    let mut sandbox = with_pi("");
    sandbox.set_env("OPENAI_API_KEY", "secret-key");
    assert_pi_is_unused(&sandbox, &["reset", "--local", "--json"]);
    sandbox.run(&["select", "--dry-run"]).ok();
    write(sandbox.project.join(".pi/settings.json"), r#"{"defaultProvider": "theirs", "defaultModel": "theirs"}"#);
    for settings in [json!({}), json!({ "defaultProvider": "acme", "defaultModel": "" })] {
        sandbox.pi_settings(settings);
        assert_pi_is_unused(&sandbox, &["reset", "--approve", "--json"]);
    }
}

#[test]
fn a_relative_path_entry_cannot_make_a_project_supply_it() {
    let mut sandbox = with_pi("");
    fake_pi(&sandbox.project, "");
    fake_pi(&sandbox.project.join("node_modules/.bin"), "");
    for path in ["", ".", ":", "node_modules/.bin", "/nonexistent:"] {
        sandbox.set_env("PATH", path);
        assert_pi_is_unused(&sandbox, &["reset", "--json"]);
    }
}
