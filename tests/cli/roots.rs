//! Which folder is the project, whether it is trusted, and where its selection goes.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Response, Run, Sandbox, Server, write};
#[cfg(unix)]
use crate::system::{set_mode, unprivileged};

fn root_from(sandbox: &Sandbox, folder: &Path) -> serde_json::Value {
    fs::create_dir_all(folder).unwrap();
    sandbox.run_in(folder, &["list", "--json"]).ok().json()["project"].take()
}

#[test]
fn a_subfolder_shares_the_repositorys_selection() {
    let sandbox = Sandbox::with_library();
    sandbox.run_in(&sandbox.project.join("src"), &["select"]).ok();
    assert_eq!(sandbox.listed(), ["rust-style"]);
    assert!(!sandbox.project.join("src/.pi").exists());
}

#[test]
fn the_search_stops_at_a_repository_and_below_the_home_folder() {
    let sandbox = Sandbox::with_library();
    for above in [&sandbox.project, &sandbox.home] {
        write(above.join(".pi/skills-selection.json"), r#"{"version": 2}"#);
    }
    let submodule = sandbox.project.join("vendor").join("lib");
    write(submodule.join(".git"), "gitdir: ../../.git/modules/lib\n");
    assert_eq!(root_from(&sandbox, &submodule.join("src")), json!(submodule));
    write(sandbox.home.join(".git/HEAD"), "");
    assert_eq!(root_from(&sandbox, &sandbox.home.join("notes")), json!(sandbox.home.join("notes")));
}

#[test]
fn a_package_of_a_monorepo_can_have_a_selection_of_its_own() {
    for flags in [&["reset", "--here"][..], &["select", "--project", "."]] {
        let sandbox = Sandbox::with_library();
        sandbox.run(&["add", "pdf"]).ok();
        let package = sandbox.project.join("site");
        let server = Server::choosing(&["django-views"]);
        write(package.join("app/views.py"), "");
        Run::of(sandbox.command_with(&server, flags).current_dir(&package)).ok();
        assert_eq!(sandbox.run_in(&package.join("app"), &["prompt", "--json"]).selected(), ["django-views"]);
        assert_eq!(sandbox.listed(), ["pdf"]);
    }
}

#[test]
fn a_failed_reset_here_leaves_the_outer_selection_in_force() {
    let sandbox = Sandbox::with_library();
    let (server, inner) = (Server::scripted([Response::error(402, "no")]), sandbox.project.join("src"));
    sandbox.run_in(&inner, &["reset", "--here", "--model", "m", "--base-url", &server.url]).fails(&["402"]);
    assert_eq!(root_from(&sandbox, &inner), json!(sandbox.project));
}

#[test]
fn a_wrong_project_path_is_named() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["list", "--project", "nowhere"]).fails(&["nowhere"]);
    sandbox.run(&["list", "--project", "README.md"]).fails(&["README.md: not a folder"]);
}

#[test]
fn outside_a_project_nothing_is_sent_or_hidden_until_a_reset() {
    let (sandbox, server) = (Sandbox::with_library(), Server::choosing(&["pdf"]));
    write(sandbox.home.join("README.md"), "Dotfiles");
    write(sandbox.home.join("downloads/photo.jpg"), "");
    for folder in [sandbox.home.clone(), sandbox.home.join("downloads")] {
        let select = ["select", "--model", "m", "--base-url", &server.url];
        sandbox.run_in(&folder, &select).fails(&["`skillsift reset` chooses for it anyway"]);
        assert!(server.requests().is_empty() && !folder.join(".pi/skills-selection.json").exists());
        assert_eq!(sandbox.run_in(&folder, &["prompt", "--json"]).selected().len(), 4);
        sandbox.run_in(&folder, &["reset"]).ok();
        assert!(sandbox.run_in(&folder, &["prompt", "--json"]).selected().is_empty());
    }
}

fn with_own_skills(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_library();
    for folder in folders {
        sandbox.skill_in(&sandbox.project.join(format!(".{folder}/skills")), folder, "Text");
    }
    sandbox
}

fn save_trust(sandbox: &Sandbox, folder: &Path, trusted: bool) {
    write(sandbox.agent_dir().join("trust.json"), json!({ folder.to_str().unwrap(): trusted }).to_string());
}

#[test]
fn an_untrusted_project_contributes_no_skills() {
    let all = ["agents", "claude", "pi"];
    let sandbox = with_own_skills(&all);
    assert!(sandbox.listed().is_empty());
    sandbox.run(&["why", "pi"]).ok().prints(&["not trusted"]);
    assert_eq!(sandbox.run(&["prompt", "--approve", "--json"]).selected(), all);
    save_trust(&sandbox, &sandbox.base, true);
    assert_eq!(sandbox.listed(), all);
}

#[test]
fn claude_skills_need_the_same_trust_as_pis_own() {
    let sandbox = with_own_skills(&["claude"]);
    assert!(sandbox.listed().is_empty());
    sandbox.run(&["why", "claude"]).ok().prints(&["not trusted"]);
    assert_eq!(sandbox.run(&["prompt", "--approve", "--json"]).selected(), ["claude"]);
    sandbox.pi_settings(json!({ "defaultProjectTrust": "never" }));
    assert!(sandbox.listed().is_empty());
    sandbox.pi_settings(json!({ "defaultProjectTrust": "always" }));
    assert_eq!(sandbox.listed(), ["claude"]);
    save_trust(&sandbox, &sandbox.project, false);
    assert!(sandbox.run_in(&sandbox.project.join("src"), &["prompt", "--json"]).selected().is_empty());
}

#[test]
fn an_untrusted_projects_selection_is_personal_until_it_is_trusted() {
    let sandbox = with_own_skills(&["pi"]);
    sandbox.run(&["select"]).ok().warns(&["kept outside the project", "does not trust"]);
    assert_eq!(sandbox.listed(), ["rust-style"]);
    assert!(!sandbox.selection_path().exists());
    save_trust(&sandbox, &sandbox.project, true);
    assert_eq!(sandbox.run(&["add", "pdf", "--json"]).selected(), ["pdf", "pi", "rust-style"]);
    fs::remove_file(sandbox.selection_path()).unwrap();
    assert_eq!(sandbox.listed(), ["pdf", "pi"], "the old choice does not come back, and the edit is not lost");
    assert_eq!(sandbox.run(&["why", "pdf", "--json"]).json()["state"], "added-privately");
}

#[test]
fn personal_edits_outlast_the_arrival_of_a_teams_file() {
    let sandbox = with_own_skills(&["pi"]);
    sandbox.run(&["add", "pdf"]).ok();
    sandbox.run(&["remove", "slides", "rust-style"]).ok();
    write(sandbox.selection_path(), r#"{"version": 2, "skills": ["rust-style"], "added": ["slides"]}"#);
    assert_eq!(sandbox.listed(), ["pdf"], "the edits are private now, and so come first");
    assert_eq!(sandbox.run(&["add", "rust-style", "--json"]).selected(), ["pdf", "rust-style"]);
    assert_eq!(sandbox.selection()["added"], json!(["rust-style", "slides"]), "nothing private reaches the file");
    assert_eq!(sandbox.run(&["forget", "slides", "--json"]).selected(), ["pdf", "rust-style", "slides"]);
}

#[test]
fn a_personal_selection_marks_a_root_without_a_repository() {
    let sandbox = Sandbox::with_library();
    let notes = sandbox.home.join("notes");
    write(notes.join("drafts/a.txt"), "");
    save_trust(&sandbox, &notes, false);
    sandbox.run_in(&notes, &["add", "pdf"]).ok().warns(&["kept outside the project"]).omits(&["next session"]);
    assert_eq!(sandbox.run_in(&notes.join("drafts"), &["prompt", "--json"]).selected(), ["pdf"]);
}

#[cfg(unix)]
#[test]
fn a_read_only_projects_selection_is_personal_unless_it_has_one() {
    let sandbox = Sandbox::with_library();
    let run = unprivileged(&sandbox);
    set_mode(&sandbox.project, 0o555);
    run(&["select"]).ok().warns(&["kept outside the project", "could not be written"]);
    assert_eq!(run(&["add", "pdf", "--json"]).selected(), ["pdf", "rust-style"]);
    set_mode(&sandbox.project, 0o755);

    write(sandbox.selection_path(), r#"{"version": 2, "added": ["slides"]}"#);
    set_mode(&sandbox.project.join(".pi"), 0o555);
    run(&["add", "rust-style"]).fails(&["could not be saved", "permissions"]);
    assert_eq!(run(&["prompt", "--json"]).selected(), ["pdf", "slides"]);
    set_mode(&sandbox.project.join(".pi"), 0o755);
}

#[test]
fn an_unusable_state_folder_stops_neither_choosing_nor_editing() {
    let mut sandbox = Sandbox::with_library();
    sandbox.set_env("XDG_STATE_HOME", write(sandbox.base.join("a file"), ""));
    sandbox.run_with(&Server::choosing(&["pdf"]), &["select"]).ok();
    sandbox.run(&["add", "--global", "rust-style"]).ok();
    assert_eq!(sandbox.run(&["add", "slides", "--json"]).selected(), ["pdf", "rust-style", "slides"]);
}
