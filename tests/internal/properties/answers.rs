//! Whatever a model answers.

use crate::agents::pi::Pi;
use crate::choose::answer;
use crate::choose::job::SelectionJob;
use crate::model::Reply;
use crate::policy::budget::Budget;
use crate::policy::pool::Pool;
use crate::policy::section::{ListFormat, Section};
use crate::project::Summary;
use crate::skills::Skill;
use crate::store::settings::Settings;
use crate::{text, tokens};
use proptest::prelude::*;
use serde_json::json;

use super::{config, soup};

const WORDS: &[&str] =
    &["Use when the ", "bakoteli ", "of a ", "zqxjvkwp ", "\"<&>'", "技𠮷", "4f9A", "\n", "testing "];
const SYNTAX: &[&str] = &[
    "{\"skills\":[",
    "{\"name\":\"skill-1\",\"why\":\"",
    "\"}",
    "\"skill-2\"",
    "\"SKILL-3\"",
    "\"invented\"",
    ",",
    "]}",
    "{\"skills\":[\"skill-4\",\"skill-0\"]}",
    "{",
    "}",
    "<think>",
    "</think>",
    "```json\n",
    "\\u001b",
];

fn reply() -> impl Strategy<Value = String> {
    let entry =
        (0..14, any::<String>()).prop_map(|(number, why)| json!({ "name": format!("skill-{number}"), "why": why }));
    let well_formed = prop::collection::vec(entry, 0..30).prop_map(|skills| json!({ "skills": skills }).to_string());
    prop_oneof![well_formed, soup(SYNTAX, 16)]
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_answer_yields_an_unknown_skill_or_exceeds_the_budget(
        descriptions in prop::collection::vec(soup(WORDS, 60), 1..12),
        (max_skills, max_tokens) in (0..10_usize, 0..1_500_usize),
        text in reply(),
    ) {
        let skill = |(number, about): (usize, &String)| Skill::described(&format!("skill-{number}"), about);
        let installed: Vec<Skill> = descriptions.iter().enumerate().map(skill).collect();
        let offered = &installed[1..];
        let pool = Pool { installed: &installed, offered: offered.iter().collect(), already_listed: Vec::new() };
        let summary = Summary::default();
        let budget = Budget::new(&Settings { max_skills, max_tokens, ..Settings::default() }, &Pi);
        let names_one = serde_json::from_str::<serde_json::Value>(&text).is_ok_and(|answer| {
            let named = answer["skills"].as_array().into_iter().flatten();
            named.filter_map(|it| it["name"].as_str()).any(|name| offered.iter().any(|skill| skill.name == name))
        });
        let accepted = SelectionJob::new(&summary, pool, budget).accept(&Reply { text, ..Reply::default() });
        if names_one {
            prop_assert!(accepted.as_ref().is_ok_and(|it| it.skills.len() + it.over_budget.len() > 0), "{:?}", accepted);
        }
        let chosen = accepted.unwrap_or_default().skills;

        let listed: Vec<&Skill> = offered.iter().filter(|skill| chosen.iter().any(|it| it.name == skill.name)).collect();
        prop_assert_eq!(listed.len(), chosen.len(), "each is offered, and chosen once");
        prop_assert!(listed.len() <= max_skills);
        prop_assert!(tokens::count(&Pi.render(&Section::of_listed(&listed))) <= max_tokens);
        prop_assert!(chosen.iter().all(|it| it.why == text::one_line(&it.why) && it.why.chars().count() <= 160));
    }

    #[test]
    fn prose_around_an_answer_does_not_change_it(before in "[^<\\[]{0,40}", after in "[^<\\[]{0,40}", why in any::<String>()) {
        let reply = format!("{before}{}{after}", json!({ "skills": [{ "name": "pdf", "why": why }] }));
        prop_assert_eq!(answer::read(&reply, |name| name == "pdf"), Some(vec![answer::Mention { name: "pdf".into(), why }]));
    }
}
