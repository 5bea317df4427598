//! `why` and `doctor`.

use serde_json::json;

use crate::support::{Sandbox, Server, write};

#[test]
fn why_always_has_the_answer() {
    let sandbox = Sandbox::with_library();
    let root = sandbox.skills_dir();
    for name in ["added", "removed", "pin-me", "ban-me", "ignored", "excluded"] {
        sandbox.skill(name, "Text");
    }
    sandbox.skill_in(&sandbox.project.join(".claude/skills"), "own", "Text");
    sandbox.trust();
    write(root.join("manual/SKILL.md"), "---\ndescription: Text\ndisable-model-invocation: true\n---\n");
    write(root.join("broken/SKILL.md"), "---\ndescription: \"Text\n---\n");
    write(root.join("z-copy/SKILL.md"), "---\nname: pdf\ndescription: Text\n---\n");
    write(root.join("folder/SKILL.md"), "---\nname: renamed\ndescription: Text\n---\n");
    write(root.join(".gitignore"), "ignored/\n");
    sandbox.pi_settings(json!({ "skills": ["!exclud*"] }));
    sandbox.settings(json!({ "maxSkills": 1, "always": ["pin-*"], "never": ["ban-*"] }));
    sandbox.run(&["why", "pdf"]).ok().prints(&["there is no selection yet"]);
    write(sandbox.selection_path(), r#"{"version": 2, "added": ["added", "theirs"], "removed": ["removed"]}"#);
    sandbox.run_with(&Server::choosing(&["rust-style", "slides"]), &["reset"]).ok();
    for (name, state, words) in [
        ("rust-style", "chosen", "is listed (chosen: It fits)"),
        ("added", "added", "is listed (added to this project)"),
        ("pin-me", "pinned", "is listed (pinned by \"pin-*\""),
        ("own", "own", "is listed (the project's own skill)"),
        ("removed", "removed", "`skillsift add removed` lists it"),
        ("ban-me", "never", "is hidden (hidden everywhere by \"ban-*\""),
        ("pdf", "not-chosen", "is hidden (not chosen for this project)"),
        ("slides", "over-budget", "over budget (maxSkills 1"),
        ("manual", "manual-only", "disable-model-invocation"),
        ("z-copy", "shadowed", "shadowed by ~/.pi/agent/skills/pdf/SKILL.md"),
        ("ignored", "ignored", "`ignored/` in ~/.pi/agent/skills/.gitignore"),
        ("excluded", "excluded", "`!exclud*` in ~/.pi/agent/settings.json"),
        ("broken", "broken", "is missing (broken: invalid YAML"),
        ("theirs", "not-installed", "the selection names it, and keeps it"),
        ("folder", "not-installed", "holds the skill renamed"),
        ("slids", "not-installed", "Did you mean slides?"),
    ] {
        sandbox.run(&["why", name]).ok().prints(&[words]);
        assert_eq!(sandbox.run(&["why", name, "--json"]).ok().json()["state"], state);
    }
}

#[test]
fn doctor_shows_each_root_with_its_count() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["doctor"]).ok().prints(&["4  ~/.pi/agent/skills", "-  ~/.claude/skills", "4 skills, 0 errors"]);
    let report = sandbox.run(&["doctor", "--json"]).ok().json();
    let root = json!({ "path": sandbox.skills_dir(), "source": "pi", "scope": "user", "skills": 4 });
    assert!(report["roots"].as_array().unwrap().contains(&root));
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn doctor_warns_of_broken_rules_and_likely_typing_mistakes_without_failing() {
    let sandbox = Sandbox::with_library();
    for name in ["Upper_Case", "two--hyphens", &"n".repeat(65)] {
        sandbox.skill(name, "Text");
    }
    sandbox.skill("wordy", &"é".repeat(1_025));
    sandbox.skill("just-short", &"é".repeat(1_024));
    write(sandbox.skills_dir().join("folder/SKILL.md"), "---\nname: renamed\ndescription: Text\n---\n");
    write(sandbox.agent_dir().join("settings.json"), "{ // Pi takes no comments\n}");
    sandbox.settings(json!({ "always": ["slidse"], "never": ["gcp-*"], "maxSkill": 3 }));
    sandbox.run(&["doctor"]).ok().omits(&["just-short"]).prints(&[
        "(Upper_Case): the name may hold only lowercase",
        "(two--hyphens): the name may not",
        "the name has 65 characters",
        "(wordy): the description has 1025 characters",
        "(renamed): the name differs from its folder's",
        "settings.json: skipped: invalid JSON",
        "\"slidse\" in `always` matches no skill. Did you mean slides?",
        "\"gcp-*\" in `never` matches no skill",
        "`maxSkill` is not a setting. Did you mean maxSkills?",
    ]);
}

#[test]
fn why_explains_each_skill_of_a_pack_or_a_glob() {
    let sandbox = Sandbox::new();
    for name in ["plan-work", "plan-tests"] {
        sandbox.skill_in(&sandbox.skills_dir().join("powers"), name, "Text");
    }
    sandbox.run(&["add", "plan-work"]).ok();
    for pattern in ["powers", "plan-*"] {
        sandbox.run(&["why", pattern]).ok().prints(&["stands for 2 skills", "added to this project", "not chosen"]);
    }
    assert_eq!(sandbox.run(&["why", "powers", "--json"]).ok().json()["skills"][1]["name"], "plan-work");
    sandbox.run(&["why", "aws-*"]).ok().prints(&["not installed", "none of Pi's folders"]);
}

#[test]
fn list_gives_the_agents_own_list_one_line_unless_asked_for_all() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["off"]).ok();
    sandbox.run(&["list"]).ok().prints(&["Pi uses its own list", "`skillsift on`"]).omits(&["rust-style"]);
    sandbox.run(&["list", "--all"]).ok().prints(&["rust-style"]);
}

#[test]
fn a_skill_that_claude_code_lists_by_itself_is_no_warning() {
    let sandbox = Sandbox::new();
    let skill = "---\nname: go-style\ndescription: Go.\npaths: '*.go'\n---\n";
    write(sandbox.home.join(".claude/skills/go-style/SKILL.md"), skill);
    sandbox.run(&["--agent", "claude", "doctor"]).ok().prints(&["Claude Code itself lists it", "0 warnings"]);
}
