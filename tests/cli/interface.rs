//! Streams, exit codes, `--json`, `prompt --rewrite` and completions.

use serde_json::json;

use crate::support::{Run, Sandbox, names, write};
use crate::system::feed;

#[test]
fn every_result_is_available_as_json() {
    let sandbox = Sandbox::with_library();
    for (args, fields) in [
        (&["select", "--dry-run"][..], &["/candidates/0", "/messages/0/role", "/messages/1/content"][..]),
        (&["select"], &["/selectionMethod", "/selected/0"]),
        (&["reset"], &["/selectionMethod", "/selected/0"]),
        (&["list"], &["/skills/3/name", "/skills/3/description", "/skills/3/path", "/skills/3/selected"]),
        (&["add", "pdf"], &["/gained/0"]),
        (&["remove", "pdf"], &["/lost/0"]),
        (&["why", "pdf"], &["/state", "/reason", "/path"]),
        (&["search", "pdf"], &["/results/0/name", "/results/0/description", "/results/0/path"]),
        (&["prompt"], &["/prompt"]),
        (&["doctor"], &["/roots/0/path", "/findings"]),
    ] {
        let result = sandbox.run(&[args, &["--json"]].concat()).ok().json();
        for field in fields {
            assert!(result.pointer(field).is_some_and(|value| !value.is_null()), "{args:?} lacks {field}");
        }
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::with_library();
    for args in [
        &[][..],
        &["choose"],
        &["add"],
        &["list", "--nope"],
        &["search", "pdf", "--limit", "many"],
        &["select", "--base-url", "http://127.0.0.1:1"],
        &["--model", "m", "--base-url", "http://127.0.0.1:1", "select", "--local"],
        &["select", "--local", "--model", "m", "--base-url", "http://127.0.0.1:1"],
    ] {
        let run = sandbox.run(args);
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""), "{args:?}");
    }
    sandbox.run(&["--help"]).ok().prints(&["select", "doctor"]);
    sandbox.run(&["--version"]).ok().prints(&[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn search_covers_hidden_skills_best_first_within_its_limit() {
    let sandbox = Sandbox::with_library();
    sandbox.skill("reports", "Write reports, which may be exported as PDF.");
    let found =
        |limit: &str| names(&sandbox.run(&["search", "pdf", "forms", "--limit", limit, "--json"]).json()["results"]);
    assert_eq!(found(&usize::MAX.to_string()), ["pdf", "reports"]);
    assert_eq!(found("1"), ["pdf"]);
    assert!(found("0").is_empty());
    sandbox.run(&["search", "zebra"]).ok().prints(&["No skill matches"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::with_library();
    for args in [&["list", "--all"][..], &["select"], &["completions", "bash"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(sandbox.command(args).stdout(writer.try_clone().unwrap()).stderr(writer)).ok();
    }
}

#[test]
fn every_shell_has_completions() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&["completions", shell]).ok().prints(&["skillsift", "doctor", "dry-run"]);
    }
}

/// A prompt of Pi's that lists everything, around its section, and the section for `pdf` alone.
fn prompts(sandbox: &Sandbox) -> (impl Fn(&str) -> String + use<>, String, String) {
    let section = || sandbox.run(&["prompt"]).ok().stdout.trim_end().to_owned();
    sandbox.settings(json!({ "always": ["*"] }));
    let all = section();
    sandbox.settings(json!({ "always": ["pdf"] }));
    let quoted = format!("<project_context>\n{all}\n</project_context>");
    let around = move |section: &str| format!("Be brief.  \n\n{quoted}\n\n{section}<cwd>\n/work\n</cwd>");
    (around, format!("<skills>\n{all}\n</skills>\n\n"), format!("<skills>\n{}\n</skills>\n\n", section()))
}

#[test]
fn rewriting_replaces_the_section_and_nothing_else() {
    let sandbox = Sandbox::with_library();
    let (around, all, only_pdf) = prompts(&sandbox);
    assert!(only_pdf.contains("<name>pdf</name>") && !only_pdf.contains("<name>slides"));
    assert!(only_pdf.contains("SKILL.md: django-views rust-style slides\n") && !only_pdf.contains("slide decks"));
    let rewrite =
        |prompt: String| feed(&mut sandbox.command(&["prompt", "--rewrite", "-"]), prompt.as_bytes()).ok().stdout;
    assert_eq!(rewrite(around(&all)), around(&only_pdf));
    assert_eq!(rewrite(around("")), around(&only_pdf));
    assert_eq!(rewrite(around(&all).replace('\n', "\r\n")), around(&only_pdf).replace('\n', "\r\n"));
    sandbox.settings(json!({ "never": ["*"] }));
    assert_eq!(rewrite(around(&all)), around(""));
}

#[test]
fn rewriting_a_file_leaves_it_alone_and_says_when_it_has_no_section() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["add", "pdf"]).ok();
    let text = "Mention <available_skills> and\n</available_skills> freely.";
    write(sandbox.project.join("prompt.txt"), text);
    assert_eq!(sandbox.run(&["prompt", "--rewrite", "prompt.txt"]).ok().warns(&["no skills section"]).stdout, text);
    sandbox.run(&["prompt", "--rewrite", "absent.txt"]).fails(&["absent.txt"]);
}
