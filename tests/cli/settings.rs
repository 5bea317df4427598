//! A slip in the settings sends nothing that the person may have refused, and voids no other key.

use serde_json::json;

use crate::support::{Sandbox, Server, write};

#[test]
fn a_mistyped_opt_out_sends_nothing_and_is_named() {
    for (settings, words) in [
        (json!({ "selecter": "local" }), "`selecter` is not a setting. Did you mean selector?"),
        (json!({ "selector": "locale" }), "selector: unknown variant"),
        (json!({ "selector": ["local"] }), "selector: "),
        (json!({ "selector": false }), "selector: "),
        (json!({ "selectionMethod": "local" }), "`selectionMethod`"),
        (json!({ "skillsift": { "selector": "local" } }), "`skillsift`"),
        (json!({ "useModel": "No" }), "`useModel`"),
        (json!({ "local": true }), "`local`"),
        (json!({ "mode": "local" }), "`mode`"),
        (json!({ "offline": true }), "`offline`"),
        (json!({ "enabled": false }), "`enabled`"),
        (json!({ "autoUpdate": "no" }), "autoUpdate: "),
    ] {
        let (sandbox, server) = (Sandbox::with_library(), Server::choosing(&["pdf"]));
        sandbox.settings(settings.clone());
        let session = sandbox.pi().choosing(&["pdf"]).start();
        assert_eq!((session.requests.len(), session.times_told(words)), (0, 1), "{settings} {:?}", session.notices);
        assert_eq!(session.listed(), ["rust-style"]);
        sandbox.run_with(&server, &["reset"]).ok().warns(&[words, "nothing is sent"]);
        assert!(server.requests().is_empty());
    }
}

#[test]
fn settings_that_cannot_be_read_at_all_send_nothing() {
    let sandbox = Sandbox::with_library();
    write(sandbox.agent_dir().join("skillsift.json"), "{ selector: local }");
    let session = sandbox.pi().start();
    assert_eq!((session.requests.len(), session.times_told("skillsift.json")), (0, 1));
    assert!(session.section().contains("django-views pdf rust-style slides"));
}

#[test]
fn never_holds_beside_any_slip() {
    for settings in [
        json!({ "maxSkills": "10", "never": ["pdf"] }),
        json!({ "colour": "green", "always": 7, "never": ["pdf"] }),
        json!({ "never": "pdf" }),
        json!({ "never": [null, 3, " pdf "] }),
        json!({ "Never": ["PDF"] }),
    ] {
        let sandbox = Sandbox::with_library();
        sandbox.settings(settings.clone());
        let mut session = sandbox.pi().choosing(&["pdf", "rust-style"]).start();
        assert_eq!(session.listed(), ["rust-style"], "{settings}");
        assert!(session.section().contains("django-views slides\n"));
        assert!(!session.call("search", json!({ "text": "pdf" })).to_string().contains("PDF forms"));
    }
}

#[test]
fn never_ignores_case_and_holds_outside_projects() {
    let sandbox = Sandbox::with_library();
    sandbox.skill("stripe-payments", "Text");
    for pattern in ["Stripe-Payments", "STRIPE-*"] {
        sandbox.settings(json!({ "never": [pattern] }));
        assert_eq!(sandbox.level("stripe-payments"), "off");
        let session = sandbox.pi().in_folder(&sandbox.home).start();
        assert_eq!(session.listed(), ["django-views", "pdf", "rust-style", "slides"]);
        sandbox.run(&["doctor"]).ok().prints(&["0 warnings"]);
    }
}

#[test]
fn paths_add_roots_and_doctor_points_to_the_skills_of_other_agents() {
    let sandbox = Sandbox::with_library();
    let (codex, plugin) = (sandbox.home.join(".codex/skills"), sandbox.home.join(".claude/plugins/cache/tools"));
    sandbox.skill_in(&codex, "from-codex", "Text");
    sandbox.skill_in(&plugin.join("skills"), "from-plugin", "Text");
    sandbox.skill_in(&sandbox.agent_dir().join("more"), "relative", "Text");
    let installed = json!({ "version": 2, "plugins": { "tools@shop": [{ "installPath": plugin }] } });
    write(sandbox.home.join(".claude/plugins/installed_plugins.json"), installed.to_string());
    let unread = ["~/.codex/skills holds skills that Pi does not read", "cache/tools/skills holds", "`paths`"];
    sandbox.run(&["doctor"]).ok().prints(&unread).prints(&["4 skills"]);

    sandbox.settings(json!({ "paths": ["~/.codex/skills", plugin, "more", ""], "always": ["from-*", "relative"] }));
    sandbox.run(&["doctor"]).ok().prints(&["7 skills"]).omits(&["does not read"]);
    assert_eq!(sandbox.pi().start().listed(), ["from-codex", "from-plugin", "relative", "rust-style"]);
}

#[test]
fn off_leaves_the_agents_list_alone_here_until_on() {
    let mut sandbox = Sandbox::with_library();
    sandbox.settings(json!({ "never": ["pdf"] }));
    assert_eq!(sandbox.run(&["off", "--json"]).ok().json(), json!({ "on": false }));
    let session = sandbox.pi().start();
    assert!(session.plan["skills"].is_null() && session.plan["searchTool"].is_null() && session.requests.is_empty());
    assert!(sandbox.listed().len() == 4 && !sandbox.project.join(".pi").exists());
    let other = write(sandbox.base.join("other/Cargo.toml"), "[package]\nname = \"other\"\n");
    assert_eq!(sandbox.pi().in_folder(other.parent().unwrap()).start().listed(), ["rust-style"]);

    assert_eq!(sandbox.run(&["on", "--json"]).ok().json(), json!({ "on": true }));
    assert_eq!(sandbox.pi().start().listed(), ["rust-style"]);
    sandbox.set_env("SKILLSIFT_OFF", "1");
    assert!(sandbox.pi().start().plan["skills"].is_null());
    sandbox.set_env("SKILLSIFT_OFF", "0");
    assert_eq!(sandbox.pi().start().listed(), ["rust-style"]);
}

#[test]
fn a_repeated_key_voids_no_other_and_both_copies_of_a_list_count() {
    let sandbox = Sandbox::with_library();
    let typed =
        r#"{ "never": ["pdf"], "selector": "model", "always": ["*"], "never": ["slides"], "selector": "local" }"#;
    let file = write(sandbox.agent_dir().join("skillsift.json"), typed);
    let session = sandbox.pi().choosing(&["pdf"]).start();
    assert_eq!((session.requests.len(), session.times_told("never: appears twice")), (0, 1));
    assert_eq!(session.listed(), ["django-views", "rust-style"]);
    sandbox.run(&["add", "--global", "pdf"]).fails(&["`never` appears twice"]);
    assert_eq!(std::fs::read_to_string(file).unwrap(), typed);
}
