//! Hidden skills are named in the prompt, within `maxNameTokens`, and can be opened from there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::json;

use crate::support::{Sandbox, Server, count_tokens, names, write};

/// The lines of the section that name skills.
fn name_lines(sandbox: &Sandbox) -> Vec<String> {
    let section = sandbox.run(&["prompt"]).ok().stdout;
    section.lines().filter(|line| line.contains("SKILL.md: ")).map(str::to_owned).collect()
}

/// The file of each named skill, as a reader of the section would work it out.
fn named_files(sandbox: &Sandbox) -> BTreeMap<String, PathBuf> {
    let entry = Regex::new(r#"(?:"([^"]+)"|([^ (]+))(?:\(([^)]+)\))?"#).unwrap();
    let mut files = BTreeMap::new();
    for line in name_lines(sandbox) {
        let (template, entries) = line.split_once(": ").unwrap();
        let folder = Path::new(template).ancestors().nth(2).unwrap();
        for parts in entry.captures_iter(entries) {
            let name = parts.get(1).or(parts.get(2)).unwrap().as_str();
            let file = parts.get(3).map_or(template.replace("NAME", name).into(), |own| folder.join(own.as_str()));
            files.insert(name.to_owned(), file);
        }
    }
    files
}

fn install_many(sandbox: &Sandbox, count: usize) {
    let topics = ["invoice", "genomics", "kubectl", "podcast", "x9q", "ledger", "手順", "warehouse", "sqlalchemy"];
    let kinds = ["review", "migrations", "best-practices", "v2", "troubleshooting", "ci", "export"];
    for number in 0..count {
        let name = format!("{}-{}-{number}", topics[number % topics.len()], kinds[number % kinds.len()]);
        sandbox.skill_in(&sandbox.skills_dir().join(["", "office", "lab"][number % 3]), &name, "Text");
    }
}

#[test]
fn each_skill_has_a_level_and_only_a_listed_one_is_selected() {
    let sandbox = Sandbox::with_library();
    sandbox.run(&["select"]).ok();
    sandbox.run(&["remove", "slides"]).ok();
    for (max_name_tokens, hidden) in [(1_000, "named"), (0, "searchable")] {
        sandbox.settings(json!({ "maxNameTokens": max_name_tokens }));
        let list = sandbox.run(&["list", "--json"]).ok().json();
        let rows = list["skills"].as_array().unwrap().iter().map(|it| json!([it["name"], it["level"], it["selected"]]));
        let expected = json!([
            ["django-views", hidden, false],
            ["pdf", hidden, false],
            ["rust-style", "listed", true],
            ["slides", "off", false]
        ]);
        assert_eq!(rows.collect::<serde_json::Value>(), expected);
    }
    sandbox.run(&["prompt"]).ok().prints(&["2 more can be found"]).omits(&["pdf", "slides"]);
}

#[test]
fn every_named_skill_can_be_opened_from_the_section_alone() {
    let sandbox = Sandbox::with_library();
    let root = sandbox.skills_dir();
    sandbox.skill_in(&root.join("pack/skills"), "nested", "Text");
    sandbox.skill_in(&sandbox.home.join(".claude/skills"), "claude", "Text");
    for (file, name) in [("folder/SKILL.md", "renamed"), ("note.md", "loose"), ("my notes/SKILL.md", "Two Words")] {
        write(root.join(file), format!("---\nname: {name}\ndescription: Text\n---\n"));
    }
    let list = sandbox.run(&["list", "--json"]).ok().json();
    let skills = list["skills"].as_array().unwrap().iter();
    let installed = skills.map(|it| (it["name"].as_str().unwrap().to_owned(), it["path"].as_str().unwrap().into()));
    assert_eq!(named_files(&sandbox), installed.collect());
    assert_eq!(named_files(&sandbox).len(), 9);
}

#[test]
fn the_names_fill_their_tokens_and_the_rest_are_counted() {
    let sandbox = Sandbox::new();
    install_many(&sandbox, 400);
    for most in [80, 200, 1_000] {
        sandbox.settings(json!({ "maxNameTokens": most }));
        let tokens = count_tokens(&name_lines(&sandbox).join("\n"));
        assert!((most / 2..=most).contains(&tokens), "{tokens} of {most}");
        let (files, prompt) = (named_files(&sandbox), sandbox.run(&["prompt", "--json"]).ok());
        assert!(files.values().all(|file| file.is_file()));
        assert_eq!(names(&prompt.json()["named"]).len(), files.len());
        prompt.prints(&[&format!("{} more can be found", 400 - files.len())]);
    }
}

#[test]
fn names_go_first_to_mentioned_skills_and_last_to_other_stacks() {
    let sandbox = Sandbox::with_library();
    (0..60).for_each(|number| drop(sandbox.skill(&format!("django-topic-{number}"), "Django, in Python.")));
    sandbox.skill("write-commits", "Write clear commit messages.");
    write(sandbox.skills_dir().join("rust-style/SKILL.md"), "---\ndescription: Rust\n---\nThen use django-topic-58.\n");
    write(sandbox.project.join("AGENTS.md"), "Always follow django-topic-59.");
    sandbox.settings(json!({ "maxNameTokens": 90 }));
    sandbox.run_with(&Server::choosing(&["rust-style"]), &["select"]).ok();
    let named = named_files(&sandbox);
    for name in ["django-topic-58", "django-topic-59", "write-commits", "pdf", "slides"] {
        assert!(named.contains_key(name), "{name} is not among {:?}", named.keys());
    }
    assert_eq!(sandbox.level("django-topic-57"), "searchable");
}

#[test]
fn search_prefers_the_projects_stack_unless_the_query_names_another() {
    let sandbox = Sandbox::with_library();
    sandbox.skill("golang-graphql", "Build a GraphQL API in Go: GraphQL schemas, resolvers and API tests.");
    sandbox.skill("django-graphene", "Serve a GraphQL API from Django, in Python, beside its admin and its forms.");
    let first = |file: &str, text: &str, query: &str| {
        let manifest = write(sandbox.base.join(file), text);
        names(&sandbox.run_in(manifest.parent().unwrap(), &["search", query, "--json"]).ok().json()["results"])
            .remove(0)
    };
    assert_eq!(first("site/requirements.txt", "django\n", "graphql api"), "django-graphene");
    assert_eq!(first("site/requirements.txt", "django\n", "golang graphql api"), "golang-graphql");
    assert_eq!(first("service/go.mod", "module example.com/service\n", "graphql api"), "golang-graphql");
}
