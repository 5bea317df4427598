//! A project's own skills: their trust, and their bound.

use std::path::PathBuf;

use serde_json::json;

use crate::support::{Sandbox, count_tokens, names, write};

fn with_own(count: usize, description: &str) -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::with_library();
    let root = sandbox.project.join(".claude/skills");
    (0..count).for_each(|number| drop(sandbox.skill_in(&root, &format!("own-{number:02}"), description)));
    (sandbox, root)
}

#[test]
fn print_mode_withholds_them_with_one_line() {
    let (sandbox, _) = with_own(1, "Text");
    let mut session = sandbox.pi().start();
    session.prompt("Again");
    assert_eq!((session.times_told("not trusted"), session.questions), (1, 0));
    assert!(!session.plan.to_string().contains("own-00") && !session.requests[0].contains("own-00"));
}

#[test]
fn the_terminal_asks_once_and_the_answer_is_remembered() {
    for (answer, listed) in [(true, &["own-00", "rust-style"][..]), (false, &["rust-style"])] {
        let (sandbox, _) = with_own(1, "Text");
        let mut first = sandbox.pi().answering(answer).start();
        assert_eq!(first.hears("listed (llm)").prompt("Again").listed(), listed);
        let second = sandbox.pi().answering(!answer).start();
        assert_eq!((first.questions, second.questions), (1, 0));
        assert!(second.listed() == listed && sandbox.listed() == listed);
    }
}

#[test]
fn nineteen_are_all_listed_beside_the_choice() {
    let (sandbox, _) = with_own(19, "Follow this procedure when closing the books at the end of a month.");
    sandbox.trust();
    assert_eq!(sandbox.pi().start().listed().len(), 20);
}

#[test]
fn each_description_is_cut_to_the_formats_limit() {
    let (sandbox, _) = with_own(12, &"word ".repeat(10_000));
    sandbox.trust();
    let section = sandbox.run(&["prompt"]).ok().stdout;
    let descriptions = section.lines().filter_map(|line| line.trim().strip_prefix("<description>"));
    let lengths: Vec<_> = descriptions.map(|it| it.trim_end_matches("</description>").chars().count()).collect();
    assert!(lengths.len() == 12 && lengths.iter().all(|length| (1_000..=1_024).contains(length)), "{lengths:?}");
}

#[test]
fn past_their_tokens_the_required_and_the_chosen_come_first_and_the_rest_are_named() {
    let (sandbox, _) = with_own(60, &"Follow this procedure. ".repeat(40));
    sandbox.trust();
    write(sandbox.project.join("AGENTS.md"), "Before a release, run own-59.");
    let listed = sandbox.pi().choosing(&["own-58"]).start().listed();
    assert!(listed.len() > 15 && listed.ends_with(&["own-58".into(), "own-59".into()]), "{listed:?}");
    let prompt = sandbox.run(&["prompt", "--json"]).ok().json();
    assert_eq!(listed.len() + names(&prompt["named"]).len(), 64);
    sandbox.run(&["why", "own-57"]).ok().prints(&["6,000 tokens", "add --private own-57"]);
}

#[test]
fn no_project_puts_an_unbounded_text_into_the_prompt() {
    // The bound rests on an estimate, which text that is no language exceeds by a fixed factor.
    for (text, factor) in [("Follow this procedure. ", 1), ("<&>\"", 1), ("技𠮷龘", 3), ("zqxjv kwp ", 3), ("a1b2 ", 3)]
    {
        let (sandbox, root) = with_own(90, &text.repeat(300));
        sandbox.trust();
        write(root.join("long/SKILL.md"), format!("---\nname: {}\ndescription: Text\n---\n", "word-".repeat(12_500)));
        let all: Vec<_> = (0..90).map(|number| format!("own-{number:02}")).collect();
        for (added, most) in [(&[][..], 6_000), (&all, 12_000)] {
            write(sandbox.selection_path(), json!({ "version": 2, "added": added }).to_string());
            let tokens = count_tokens(&sandbox.run(&["prompt"]).ok().stdout);
            assert!((most / 2..most * factor + 1_200).contains(&tokens), "{text}: {tokens}");
        }
    }
}

#[test]
fn they_are_found_as_claude_code_finds_them() {
    let (mut sandbox, _) = with_own(1, "Text");
    let (web, config) = (sandbox.project.join("apps/web"), sandbox.base.join("claude config"));
    sandbox.skill_in(&web.join(".claude/skills"), "web", "Text");
    sandbox.skill_in(&config.join("skills"), "configured", "Text");
    sandbox.skill_in(&sandbox.home.join(".claude/skills"), "default", "Text");
    sandbox.set_env("CLAUDE_CONFIG_DIR", config);
    sandbox.settings(json!({ "always": ["configured", "default"], "never": ["rust-style"] }));
    sandbox.trust();
    assert_eq!(sandbox.listed(), ["configured", "own-00"]);
    assert_eq!(sandbox.listed_in(&web), ["configured", "own-00", "web"]);
    sandbox.run_in(&web, &["reset", "--here"]).ok();
    assert!(web.join(".pi/skills-selection.json").exists());
    assert_eq!(sandbox.listed_in(&web), ["configured", "own-00", "web"]);
}
