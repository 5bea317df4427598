//! The rules that decide what is listed, and their order.

use serde_json::{Value, json};

use crate::support::{Sandbox, Server, names, write};

/// The state of `aws-s3`, on which `why`, `list` and the prompt must agree.
fn state(sandbox: &Sandbox, settings: Value, mut selection: Value) -> String {
    sandbox.settings(settings);
    selection["version"] = 2.into();
    write(sandbox.selection_path(), selection.to_string());
    let why = sandbox.run(&["why", "aws-s3", "--json"]).ok().json();
    let row = &sandbox.run(&["list", "--json"]).ok().json()["skills"][0];
    assert_eq!((&row["state"], &row["selected"]), (&why["state"], &why["selected"]));
    assert_eq!(why["selected"], sandbox.listed().contains(&"aws-s3".to_owned()));
    format!("{} {}", if why["selected"] == true { "listed" } else { "hidden" }, why["state"].as_str().unwrap())
}

#[test]
fn the_first_matching_rule_decides() {
    let sandbox = Sandbox::new();
    sandbox.skill("aws-s3", "Text");
    let it = ["aws-s3"];
    for (settings, selection, expected) in [
        (json!({ "never": ["aws-*"] }), json!({ "added": it, "skills": it }), "hidden never"),
        (json!({ "never": ["aws-*"], "always": it }), json!({}), "listed pinned"),
        (json!({ "never": it, "always": ["aws-*"] }), json!({}), "hidden never"),
        (json!({ "never": it, "always": it }), json!({}), "hidden never"),
        (json!({ "always": it }), json!({ "removed": it }), "listed pinned"),
        (json!({ "always": it }), json!({ "added": it }), "listed pinned"),
        (json!({}), json!({ "removed": it, "added": it, "skills": it }), "hidden removed"),
        (json!({}), json!({ "added": it, "skills": it }), "listed added"),
        (json!({ "always": ["{gcp,aws}-s?"] }), json!({ "skills": it }), "listed pinned"),
        (json!({ "never": ["aws", "["] }), json!({ "skills": it }), "listed chosen"),
        (json!({}), json!({ "added": ["aws-*"] }), "hidden not-chosen"),
    ] {
        assert_eq!(state(&sandbox, settings.clone(), selection.clone()), expected, "{settings} {selection}");
    }
}

#[test]
fn the_projects_own_skills_are_listed_unless_removed() {
    let sandbox = Sandbox::new();
    sandbox.skill_in(&sandbox.project.join(".claude/skills"), "aws-s3", "Text");
    sandbox.trust();
    assert_eq!(state(&sandbox, json!({ "maxSkills": 1 }), json!({})), "listed own");
    assert_eq!(state(&sandbox, json!({}), json!({ "removed": ["aws-s3"] })), "hidden removed");
}

#[test]
fn own_skills_are_listed_outside_the_budget_and_not_offered() {
    let sandbox = Sandbox::with_library();
    sandbox.trust();
    sandbox.settings(json!({ "maxSkills": 1 }));
    for name in ["own-a", "own-b"] {
        sandbox.skill_in(&sandbox.project.join(".claude/skills"), name, "Close the books.");
    }
    assert_eq!(sandbox.listed(), ["own-a", "own-b"]);
    let offered = names(&sandbox.run(&["select", "--dry-run", "--json"]).json()["candidates"]);
    assert!(offered.len() == 4 && !offered.iter().any(|name| name.starts_with("own-")), "{offered:?}");
    let chosen = sandbox.run_with(&Server::choosing(&["pdf"]), &["select", "--json"]).selected();
    assert_eq!(chosen, ["own-a", "own-b", "pdf"]);
}

#[test]
fn a_skill_closed_to_the_model_is_never_offered_or_listed() {
    let sandbox = Sandbox::with_library();
    write(
        sandbox.skills_dir().join("aws-s3/SKILL.md"),
        "---\ndescription: Rust\ndisable-model-invocation: true\n---\n",
    );
    let server = Server::choosing(&["aws-s3", "pdf"]);
    sandbox.run_with(&server, &["select"]).ok();
    assert!(!server.requests()[0].body.to_string().contains("aws-s3"));
    assert_eq!(names(&sandbox.selection()["skills"]), ["pdf"]);
    assert_eq!(state(&sandbox, json!({ "always": ["*"] }), json!({ "added": ["aws-s3"] })), "hidden manual-only");
}

#[test]
fn list_shows_listed_skills_with_reasons_and_sums_up_the_rest() {
    let sandbox = Sandbox::with_library();
    (0..20).for_each(|number| drop(sandbox.skill(&format!("extra-{number}"), "Rarely needed.")));
    sandbox.run_with(&Server::choosing(&["pdf"]), &["select"]).ok();
    let summary = ["1 of 24 listed (llm)", "pdf", "It fits", "23 skills available"];
    sandbox.run(&["list"]).ok().prints(&summary).omits(&["extra-7"]);
    sandbox.run(&["list", "--all"]).ok().prints(&summary).prints(&["extra-7", "Rarely needed."]);
}
