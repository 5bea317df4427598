//! The hand-written parsers, on text that is nearly their format.

use std::fs;

use crate::engine::saved::SavedState;
use crate::error::Error;
use crate::model::ModelError;
use crate::policy::edits::{Change, EditScope};
use crate::skills::frontmatter;
use crate::text;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{config, open, soup};
use crate::tests::support::{Sandbox, write};

const YAML: &[&str] = &[
    "---",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "name: ",
    "description: ",
    "key:",
    "  ",
    "\t",
    ": ",
    "text",
    "\"",
    "'",
    ">",
    "|",
    "- ",
    "[",
    "]",
    "{",
    "&a ",
    "*a",
    " #",
    "<<: ",
    "!!binary ",
    "\\",
    "é",
];
const SERVER_TEXT: &[&str] = &[
    "401",
    "403 ",
    "429 ",
    "0",
    "{\"error\":",
    "{\"message\":",
    "\"",
    "}",
    "context length is ",
    "n_ctx: ",
    "99999999999",
    "\u{1b}[2J",
    "\n",
    " ",
    "é",
    "\\u009b",
];
const SOURCES: &[&str] = &[
    "npm:", "git:", "https://", "ssh://", "git@", "github", "host", ":", "/", "@", "#", ".git", "é", "!", "*", "{", "[",
];
const GAPS: &[&str] = &["", "", " ", "\n", "\r\n  ", " // note\n", "/* note */"];
const JSON: &[&str] = &[
    "\"skills\":[",
    "\"added\":[",
    "\"enabledSkillLocations\":[",
    "\"pdf\"",
    "\"/a/SKILL.md\"",
    "{\"name\":\"pdf\"}",
    "\"other\":",
    "],",
    "]",
    ",",
    "null",
    "1e999",
    "{",
    "}",
    "//",
    "\n",
    "\"\\ud800\"",
];

proptest! {
    #![proptest_config(config(1_000))]

    #[test]
    fn frontmatter_gives_real_text_or_a_cause(yaml in soup(YAML, 24)) {
        let file = format!("---\n{yaml}\n---\nBody");
        prop_assert!(frontmatter::body(&file).ends_with("Body"));
        match frontmatter::parse(&file) {
            Ok(fields) => prop_assert!(fields.name.iter().chain(&fields.description).all(|it| !text::one_line(it).is_empty())),
            Err(cause) => prop_assert!(cause.starts_with("invalid YAML"), "{}", cause),
        }
    }

    #[test]
    fn a_description_typed_without_quotes_is_read_as_typed(typed in "[A-Z][a-z]{5}( ?[a-zé:,\"'`*&\\[\\]{}|>@%-]){0,20}") {
        let fields = frontmatter::parse(&format!("---\ndescription: {typed}\nname: last\n---\n")).unwrap();
        prop_assert_eq!((fields.name, fields.description), (Some("last".into()), Some(typed)));
    }

    #[test]
    fn a_failure_is_one_short_inert_line(said in soup(SERVER_TEXT, 16), status in prop::option::of(100..600_u16)) {
        for failure in [ModelError::from_server(status, &said, None), ModelError::from_text(&said).without_refusal_text()] {
            let cause = Error::from(failure).cause;
            prop_assert!(cause == text::one_line(&cause) && cause.chars().count() < 320, "{:?}", cause);
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn odd_package_sources_and_patterns_leave_other_roots_alone(source in soup(SOURCES, 8), pattern in soup(SOURCES, 6)) {
        let sandbox = Sandbox::new();
        sandbox.skill_in(&sandbox.home.join(".claude/skills"), "pdf", "Text");
        // Without a scheme, a source is a path that could lead anywhere on this machine.
        let sources = ["npm:", "git:", "https://"].map(|scheme| format!("{scheme}{}", source.replace("..", "")));
        let packages = sources.map(|source| json!({ "source": source, "skills": [pattern] }));
        sandbox.pi_settings(json!({ "packages": packages, "skills": [format!("!{pattern}")] }));
        let catalog = open(&sandbox).catalog;
        prop_assert_eq!(catalog.skills.len(), 1);
    }

    #[test]
    fn a_selection_file_is_edited_or_left_alone(version in 1..=2, rest in soup(JSON, 8)) {
        let sandbox = Sandbox::new();
        sandbox.skill("slides", "Text");
        let text = format!("{{\"version\":{version},{rest}}}");
        write(sandbox.selection_path(), &text);
        let engine = open(&sandbox);
        match (SavedState::read(&engine), engine.edit(Change::Add, EditScope::Team, &["slides".into()])) {
            (Ok(before), Ok(_)) => {
                let mut wanted = before.selection.wanted_names();
                wanted.insert("slides");
                let after = SavedState::read(&engine).unwrap();
                prop_assert_eq!(after.selection.wanted_names(), wanted);
            }
            (read, edited) => {
                prop_assert!(read.is_err() && edited.is_err());
                prop_assert_eq!(fs::read_to_string(sandbox.selection_path()).unwrap(), text);
            }
        }
    }

    #[test]
    fn comments_anywhere_change_no_edit(
        gaps in prop::collection::vec(prop::sample::select(GAPS), 24),
        trailing in prop::sample::select(&["", ","]),
        change in prop::sample::select(&[Change::Add, Change::Remove, Change::Forget]),
    ) {
        let pieces = format!(r#"{{ "version" : 2 , "added" : [ "a" , "pdf" {trailing} ] , "removed" : [ "slides" ] {trailing} }} "#);
        let typed: String = pieces.split(' ').zip(&gaps).flat_map(|(piece, gap)| [*gap, piece]).collect();
        let sandbox = Sandbox::with_library();
        write(sandbox.selection_path(), &typed);
        let engine = open(&sandbox);
        engine.edit(change, EditScope::Team, &["pdf".into(), "slides".into()]).unwrap();
        let saved = SavedState::read(&engine).unwrap().selection.edits;
        let expected: Value = match change {
            Change::Add => json!([["a", "pdf", "slides"], []]),
            Change::Forget => json!([["a"], []]),
            Change::Remove => json!([["a"], ["pdf", "slides"]]),
        };
        prop_assert_eq!(json!([saved.added, saved.removed]), expected);
    }
}
