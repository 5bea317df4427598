//! Absurd sizes are refused with a clear cause, under a cap on memory and processor time.

use std::fs::File;
use std::io::Write;

use serde_json::json;

use crate::habits::past_session;
use crate::support::{Response, Run, Sandbox, Server, names, write};
#[cfg(unix)]
use crate::system::link;
use crate::system::{capped, feed};

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    Run::of(&mut capped(sandbox, args))
}

fn grow_to_a_gigabyte(path: &std::path::Path) {
    File::options().write(true).open(path).unwrap().set_len(1 << 30).unwrap();
}

#[test]
fn absurd_skill_files_are_reported_and_the_others_load() {
    let sandbox = Sandbox::with_library();
    grow_to_a_gigabyte(&sandbox.skill("huge", "Text"));
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, vec![format!("*a{n}"); 9].join(","));
    for (name, yaml) in [
        ("bomb", format!("a0: &a0 lol\n{}", (0..12).map(level).collect::<String>())),
        ("wide-bomb", format!("a: &a {}\nb: [{}]\n", "x".repeat(50_000), ["*a"; 3_000].join(","))),
        ("deep", format!("a: {}{}\n", "[".repeat(20_000), "]".repeat(20_000))),
        ("endless", "# more\n".repeat(20_000)),
    ] {
        write(sandbox.skills_dir().join(name).join("SKILL.md"), format!("---\ndescription: Text\n{yaml}---\n"));
    }
    let doctor = run(&sandbox, &["doctor"]).fails(&[]).prints(&[
        "huge/SKILL.md: broken: larger than the limit of 8 MiB",
        "endless/SKILL.md: broken: the frontmatter has no closing `---` within 64 KiB",
        "/bomb/SKILL.md: broken",
        "wide-bomb/SKILL.md: loaded here, but",
        "deep/SKILL.md: loaded here, but",
    ]);
    doctor.prints(&["6 skills, 3 errors"]);
}

#[cfg(unix)]
#[test]
fn deep_folders_and_fans_of_links_end() {
    let sandbox = Sandbox::with_library();
    let root = sandbox.skills_dir();
    sandbox.skill_in(&root.join("d/".repeat(100)), "buried", "Text");
    for number in 0..4_000 {
        link(".", root.join(format!("loops/{number}")));
    }
    // Ten links a level give 10^20 paths to the last one.
    let level = |number: usize| sandbox.base.join(format!("level-{number}"));
    for number in 0..200 {
        link(level(number / 10 + 1), level(number / 10).join(number.to_string()));
    }
    sandbox.skill_in(&level(20), "far", "Text");
    link(level(0), root.join("fan"));
    run(&sandbox, &["doctor"]).ok().prints(&["past the limit of 32 levels", "a link loop", "5 skills"]);
}

#[test]
fn an_absurd_selection_file_is_refused() {
    let sandbox = Sandbox::with_library();
    let with = |value: String| write(sandbox.selection_path(), format!(r#"{{"version": 2, "skills": {value}}}"#));
    grow_to_a_gigabyte(&with("[]".into()));
    run(&sandbox, &["list"]).fails(&["skills-selection.json", "larger than the limit"]);
    with(format!("[{}\"a\"]", "\"a\",".repeat(3_000_000)));
    run(&sandbox, &["list"]).fails(&["larger than the limit of 500,000 values"]);
    with("[".repeat(100_000));
    run(&sandbox, &["list"]).fails(&["nesting depth"]);
    with(format!("\"{}\"", "a".repeat(1_000_000)));
    assert!(run(&sandbox, &["list"]).fails(&["skills: invalid type"]).stderr.len() < 1_000);
}

#[test]
fn a_selection_of_very_many_names_still_works() {
    let sandbox = Sandbox::with_library();
    (0..500).for_each(|number| drop(sandbox.skill(&format!("here-{number}"), "Text")));
    let locations: Vec<String> = (0..60_000).map(|number| format!("/skills/absent-{number}/SKILL.md")).collect();
    write(sandbox.selection_path(), json!({ "version": 1, "enabledSkillLocations": locations }).to_string());
    assert_eq!(run(&sandbox, &["reset", "--json"]).selected(), ["rust-style"]);
    assert_eq!(names(&sandbox.selection()["skills"]).len(), 60_001);
}

#[test]
fn an_absurd_glob_matches_nothing() {
    let sandbox = Sandbox::with_library();
    let globs =
        [format!("{}a{}", "{".repeat(5_000), "}".repeat(5_000)), format!("{}a", "{a,".repeat(300)) + &"}".repeat(300)];
    sandbox.settings(json!({ "always": ["pdf"], "never": globs }));
    sandbox.pi_settings(json!({ "skills": globs.iter().map(|glob| format!("!{glob}")).collect::<Vec<_>>() }));
    write(sandbox.skills_dir().join(".gitignore"), globs.join("\n"));
    assert_eq!(run(&sandbox, &["prompt", "--json"]).selected(), ["pdf"]);
}

#[test]
fn absurd_replies_are_refused() {
    let nested = format!("{}[{}", "{\"a\":".repeat(100), "0,".repeat(1_000_000));
    for (response, cause) in [
        (Response::says(&"x".repeat(5 << 20)), "larger than the limit of 4 MiB"),
        (Response::says(&"{".repeat(1 << 20)), "not the JSON"),
        (Response::says(&nested), "not the JSON"),
        (Response::status(200, "[".repeat(1 << 20)), "did not answer with JSON"),
        (Response::status(402, "word ".repeat(800_000)), "402 word"),
    ] {
        let server = Server::scripted([response]);
        let select = run(&Sandbox::with_library(), &["select", "--model", "m", "--base-url", &server.url]);
        assert!(select.fails(&[cause]).stderr.len() < 1_000);
    }
}

#[test]
fn an_absurd_prompt_is_refused_and_a_repetitive_one_is_rewritten() {
    let sandbox = Sandbox::with_library();
    grow_to_a_gigabyte(&write(sandbox.project.join("prompt.txt"), ""));
    run(&sandbox, &["prompt", "--rewrite", "prompt.txt"]).fails(&["prompt.txt", "larger than the limit of 128 MiB"]);
    sandbox.settings(json!({ "never": ["*"] }));
    let lists = |entry: &str| format!("<available_skills>\n{entry}</available_skills>\n").repeat(200_000);
    let rewritten = feed(&mut capped(&sandbox, &["prompt", "--rewrite", "-"]), lists("<skill></skill>\n").as_bytes());
    assert!(rewritten.code == Some(0) && rewritten.stdout == lists(""));
}

#[test]
fn a_past_session_of_a_gigabyte_is_read_in_little_memory() {
    let sandbox = Sandbox::with_library();
    let file = past_session(&sandbox, "long", &sandbox.project, "pdf", 1);
    let ending = std::fs::read(past_session(&sandbox, "short", &sandbox.project, "slides", 1)).unwrap();
    grow_to_a_gigabyte(&file);
    File::options().append(true).open(file).unwrap().write_all(&ending).unwrap();
    let used = run(&sandbox, &["usage", "--json"]).ok().json()["skills"].take();
    assert_eq!((names(&used), &used[0]["sessions"]), (vec!["slides".into(), "pdf".into()], &json!(2)));
}
