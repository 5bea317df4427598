//! Where a skill came from, and editing by that.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, names, write};

/// With the pack `powers`, whose `plan-work` calls for its `finish-branch`.
fn with_pack() -> Sandbox {
    let sandbox = Sandbox::with_library();
    let pack = sandbox.skills_dir().join("powers");
    sandbox.skill_in(&pack, "finish-branch", "Finish a branch.");
    let text = "---\ndescription: Plan the work.\n---\nREQUIRED SUB-SKILL: powers:finish-branch\n";
    write(pack.join("plan-work/SKILL.md"), text);
    sandbox
}

#[test]
fn a_pack_is_a_package_a_plugin_a_locked_source_or_a_folder() {
    let sandbox = with_pack();
    let package = sandbox.agent_dir().join("npm/node_modules/@acme/tools");
    write(package.join("package.json"), r#"{"name": "@acme/tools"}"#);
    sandbox.skill_in(&package.join("skills"), "packaged", "Text");
    sandbox.pi_settings(json!({ "packages": ["npm:@acme/tools@1"] }));
    write(sandbox.home.join("plugin/.claude-plugin/plugin.json"), r#"{"name": "office"}"#);
    sandbox.skill_in(&sandbox.home.join("plugin/skills"), "plugged", "Text");
    sandbox.settings(json!({ "paths": ["~/plugin/skills"] }));
    let lock = |name: &str, source: &str| json!({ "version": 3, "skills": { name: { "source": source } } }).to_string();
    write(sandbox.home.join(".agents/.skill-lock.json"), lock("pdf", "acme/documents"));
    sandbox.skill_in(&sandbox.project.join(".agents/skills"), "own", "Text");
    write(sandbox.project.join("skills-lock.json"), lock("own", "acme/procedures.git"));
    sandbox.trust();

    let list = sandbox.run(&["list", "--json"]).ok().json();
    for (name, pack) in [
        ("plan-work", json!("powers")),
        ("packaged", json!("@acme/tools")),
        ("plugged", json!("office")),
        ("pdf", json!("acme/documents")),
        ("own", json!("acme/procedures")),
        ("slides", Value::Null),
    ] {
        let skill = list["skills"].as_array().unwrap().iter().find(|skill| skill["name"] == name).unwrap();
        assert_eq!(skill.get("pack"), Some(&pack), "{name}");
    }
    sandbox.run(&["list", "--all"]).ok().prints(&["[acme/documents]", "[office]"]);
    sandbox.run(&["why", "documents:pdf"]).ok().prints(&["pdf is hidden", "in the pack acme/documents"]);
    sandbox.run(&["select", "--dry-run"]).ok().prints(&["powers"]);
    let added = sandbox.run(&["add", "acme/documents", "@acme/tools/*", "office", "--json"]).selected();
    assert_eq!(added, ["own", "packaged", "pdf", "plugged"]);
}

#[test]
fn a_pack_is_edited_by_its_pattern_or_its_bare_name() {
    for typed in ["powers/*", "powers", "Powers", "powers:*", "pow*/*", "powers/"] {
        let sandbox = with_pack();
        assert_eq!(sandbox.run(&["add", typed, "--json"]).selected(), ["finish-branch", "plan-work"]);
        assert_eq!(names(&sandbox.selection()["added"]), ["finish-branch", "plan-work"]);
        assert_eq!(sandbox.run(&["remove", "powers:plan-work", "--json"]).selected(), ["finish-branch"]);
    }
}

#[test]
fn a_skills_name_beats_a_packs() {
    let sandbox = with_pack();
    sandbox.skill_in(&sandbox.home.join(".agents/skills"), "powers", "Text");
    assert_eq!(sandbox.run(&["add", "powers", "--json"]).selected(), ["powers"]);
}

#[test]
fn a_pinned_pack_covers_later_skills_and_one_name_beats_it() {
    let sandbox = with_pack();
    sandbox.run(&["add", "--global", "powers"]).ok();
    sandbox.skill_in(&sandbox.skills_dir().join("powers"), "go", "Text");
    assert_eq!(sandbox.listed(), ["finish-branch", "go", "plan-work"]);
    assert_eq!(sandbox.run(&["remove", "--global", "go", "--json"]).selected(), ["finish-branch", "plan-work"]);
    assert!(sandbox.run(&["forget", "--global", "powers", "go", "--json"]).selected().is_empty());
    let saved = fs::read(sandbox.agent_dir().join("skillsift.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&saved).unwrap(), json!({ "always": [], "never": [] }));

    sandbox.settings(json!({ "never": ["powers"], "always": ["go"] }));
    assert_eq!(["go", "plan-work"].map(|name| sandbox.level(name)), ["listed", "off"]);
}

#[test]
fn a_skill_that_is_read_brings_the_paths_of_those_that_it_calls_for() {
    let sandbox = with_pack();
    let (pack, mut session) = (sandbox.skills_dir().join("powers"), sandbox.pi().start());
    let [caller, called] = ["plan-work", "finish-branch"].map(|name| pack.join(name).join("SKILL.md"));
    assert!(session.read(&caller).as_str().unwrap().contains(called.to_str().unwrap()));
    let expanded = session.call("expand", json!({ "text": "/skill:powers:finish-branch now" }));
    assert!(expanded.as_str().unwrap().starts_with("<skill name=\"finish-branch\""));
    sandbox.run(&["remove", "finish-branch"]).ok();
    assert_eq!(session.read(&caller), Value::Null);
}
