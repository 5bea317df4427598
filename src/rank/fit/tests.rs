use super::*;
use crate::project::Manifest;
use crate::project::summary::Language;

fn project(language: &str, dependencies: &[&str], readme: &str) -> Summary {
    Summary {
        name: "ledger".into(),
        languages: vec![Language { name: language.into(), files: 40, share: 1.0 }],
        readme: readme.into(),
        manifests: vec![Manifest { ecosystem: ecosystem_of(language), ..manifest("manifest", dependencies) }],
        ..Summary::default()
    }
}

fn ecosystem_of(language: &str) -> &'static str {
    match language {
        "Dart" => "Dart",
        "Elixir" => "Elixir",
        "Go" => "Go",
        "Python" => "Python",
        "Ruby" => "Ruby",
        "Rust" => "Cargo",
        _ => "npm",
    }
}

fn manifest(path: &str, dependencies: &[&str]) -> Manifest {
    Manifest {
        path: path.into(),
        ecosystem: "npm",
        dependencies: dependencies.iter().map(|&it| it.into()).collect(),
        ..Manifest::default()
    }
}

fn library(skills: &[(&str, &str)]) -> Vec<Skill> {
    skills.iter().map(|(name, description)| Skill::described(name, description)).collect()
}

fn fit<'a>(summary: &Summary, skills: &'a [Skill]) -> ProjectRanking<'a> {
    ProjectRanking::new(summary, &skills.iter().collect::<Vec<_>>())
}

fn picked<'a>(picks: &[RankedSkill<'a>]) -> Vec<&'a str> {
    picks.iter().map(|pick| pick.skill.name.as_str()).collect()
}

fn names<'a>(skills: &[&'a Skill]) -> Vec<&'a str> {
    skills.iter().map(|skill| skill.name.as_str()).collect()
}

fn phoenix_app() -> Summary {
    project("Elixir", &["phoenix", "postgrex"], "A shared ledger.")
}

fn mixed_library() -> Vec<Skill> {
    library(&[
        ("elixir-handbook", "Idiomatic Elixir."),
        ("elixir-testing", "Test Elixir code."),
        ("elixir-upgrade", "Upgrade to a newer Elixir."),
        ("phoenix-guide", "Routers and contexts in Phoenix."),
        ("okta-phoenix", "Sign in to Phoenix with Okta."),
        ("postgres-handbook", "Tables and indexes in PostgreSQL."),
        ("haskell-handbook", "Idiomatic Haskell."),
        ("lease-review", "Review a lease before signing."),
        ("change-review", "Review a diff for bugs before the code is merged."),
        ("commit-messages", "Write a git commit message."),
    ])
}

#[test]
fn each_central_technology_gets_its_broadest_skill_and_workflows_come_last() {
    let skills = mixed_library();
    let picks = fit(&phoenix_app(), &skills).local(12);
    assert_eq!(
        picked(&picks),
        ["elixir-handbook", "phoenix-guide", "postgres-handbook", "change-review", "commit-messages"]
    );
    assert_eq!(picks[2].why, "Depends on postgrex");
    assert_eq!(picks[2].technologies, ["PostgreSQL"]);
    assert_eq!(picked(&fit(&phoenix_app(), &skills).local(1)), ["elixir-handbook"]);
}

#[test]
fn a_narrow_name_counts_against_a_skill_only_among_many() {
    let corners = [
        ("phoenix-uploads", "Uploads in Phoenix."),
        ("phoenix-mailers", "Mailers in Phoenix."),
        ("phoenix-geocoding", "Geocoding in Phoenix."),
    ];
    assert_eq!(picked(&fit(&phoenix_app(), &library(&corners[..1])).local(12)), ["phoenix-uploads"]);
    assert!(fit(&phoenix_app(), &library(&corners)).local(12).is_empty());
}

#[test]
fn likely_skills_include_runners_up_but_no_workflows() {
    let skills = mixed_library();
    let likely = fit(&phoenix_app(), &skills).likely();
    let mut likely = picked(&likely);
    likely.sort_unstable();
    assert_eq!(likely, ["elixir-handbook", "elixir-testing", "elixir-upgrade", "phoenix-guide", "postgres-handbook"]);
}

#[test]
fn a_project_that_nothing_fits_gets_nothing_but_is_offered_everything() {
    let skills = &mixed_library()[..8];
    let fit = fit(&project("Fortran", &[], "Faster than Haskell."), skills);
    assert!(fit.local(12).is_empty());
    assert_eq!(fit.shortlist(100).len(), skills.len());
}

#[test]
fn the_order_of_discovery_changes_nothing() {
    let mut skills = mixed_library();
    let forward = names(&fit(&phoenix_app(), &skills).shortlist(100)).join(" ");
    skills.reverse();
    assert_eq!(names(&fit(&phoenix_app(), &skills).shortlist(100)).join(" "), forward);
}

#[test]
fn one_technology_cannot_fill_the_shortlist() {
    let mut skills = mixed_library();
    skills.extend((0..200).map(|n| Skill::described(&format!("elixir-guide-{n}"), "Idiomatic Elixir.")));
    let shortlist = names(&fit(&phoenix_app(), &skills).shortlist(8));
    for name in ["phoenix-guide", "postgres-handbook", "change-review"] {
        assert!(shortlist.contains(&name), "{name} is not in {shortlist:?}");
    }
}

#[test]
fn the_projects_own_skills_are_first_in_line() {
    let mut skills = mixed_library();
    skills.push(Skill { scope: Scope::Project, ..Skill::described("month-end", "Close the books.") });
    assert_eq!(names(&fit(&phoenix_app(), &skills).shortlist(1)), ["month-end"]);
    let own = (0..300).map(|n| Skill { scope: Scope::Project, ..Skill::described(&format!("chore-{n}"), "A chore.") });
    skills.extend(own);
    assert!(names(&fit(&phoenix_app(), &skills).shortlist(100)).contains(&"phoenix-guide"));
}

#[test]
fn a_package_outside_the_table_finds_its_skill() {
    let skills = library(&[("quillbase-guide", "Store rows with Quillbase."), ("inkwell-guide", "Use Inkwell.")]);
    let picks = fit(&project("Elixir", &["@quillbase/client"], ""), &skills).local(12);
    assert_eq!(picked(&picks), ["quillbase-guide"]);
    assert_eq!(picks[0].why, "Depends on @quillbase/client");
}

#[test]
fn an_everyday_word_in_a_name_is_not_a_technology() {
    let skills = library(&[("go-to-market", "Plan a launch."), ("go-handbook", "Idiomatic code.")]);
    assert_eq!(picked(&fit(&project("Go", &[], ""), &skills).likely()), ["go-handbook"]);
}

#[test]
fn a_publishers_name_is_not_a_requirement() {
    let skills = library(&[
        ("netlify-svelte-guide", "Svelte advice from Netlify."),
        ("heroku-svelte-guide", "Run Svelte on Heroku."),
    ]);
    assert_eq!(picked(&fit(&project("Svelte", &[], ""), &skills).likely()), ["netlify-svelte-guide"]);
}

#[test]
fn a_prefix_on_a_whole_pack_changes_nothing() {
    let plain = mixed_library();
    let pack: Vec<_> = plain.iter().map(|it| Skill::described(&format!("acme:{}", it.name), &it.description)).collect();
    let chosen = |skills| picked(&fit(&phoenix_app(), skills).local(12)).join(" ").replace("acme:", "");
    assert_eq!(chosen(&pack), chosen(&plain));
}

#[test]
fn a_package_that_is_only_named_after_a_platform_is_thin_evidence() {
    let skills = library(&[("shopify-guide", "Build Shopify apps.")]);
    assert!(fit(&project("TypeScript", &["@shopify/fancy-list"], ""), &skills).local(12).is_empty());
    assert_eq!(picked(&fit(&project("TypeScript", &["@shopify/cli"], ""), &skills).local(12)), ["shopify-guide"]);
}

#[test]
fn the_stack_holds_neither_prose_nor_examples() {
    let mut summary = project("Elixir", &["phoenix"], "Unlike Django, it needs no Redis.");
    summary.manifests.push(Manifest { is_example: true, ..manifest("examples/web/package.json", &["vue"]) });
    summary.files = vec!["Dockerfile".into(), "examples/infra/main.tf".into()];
    assert_eq!(Vec::from_iter(fit(&summary, &[]).stack()), ["Docker", "Elixir", "OTP", "Phoenix"]);
}

#[test]
fn workflow_skills_are_about_software_in_any_stack() {
    let workflows: Vec<_> = mixed_library().into_iter().filter(is_workflow).map(|skill| skill.name).collect();
    assert_eq!(workflows, ["change-review", "commit-messages"]);
}

#[test]
fn a_name_may_spell_a_package_with_its_language_and_owner() {
    let skills = library(&[
        ("golang-handbook", "Idiomatic Go."),
        ("golang-acme-cobra", "Command trees with acme/cobra."),
        ("golang-globex-cobra", "Command trees with globex/cobra."),
    ]);
    let summary = project("Go", &["example.org/acme/cobra"], "A shared ledger.");
    assert_eq!(picked(&fit(&summary, &skills).local(12)), ["golang-handbook", "golang-acme-cobra"]);
}

#[test]
fn what_is_listed_anyway_is_not_duplicated() {
    let listed = library(&[
        ("our-phoenix-guide", "How we write Phoenix."),
        ("pr-review", "Review the code in a diff."),
        ("elixir-security", "Audit Elixir."),
    ]);
    let skills = mixed_library();
    let picks = fit(&phoenix_app(), &skills).beside(&listed.iter().collect::<Vec<_>>()).local(12);
    assert_eq!(picked(&picks), ["elixir-handbook", "postgres-handbook", "commit-messages"]);
}

#[test]
fn workflow_skills_of_one_pack_are_preferred() {
    let of_pack =
        |pack: &str, name, description| Skill { pack: Some(pack.into()), ..Skill::described(name, description) };
    let skills = [
        of_pack("lone", "review", "Review the code in a diff."),
        of_pack("whole", "requesting-code-review", "Review the code in a diff."),
        of_pack("whole", "systematic-debugging", "Find a bug in the code."),
    ];
    assert_eq!(picked(&fit(&phoenix_app(), &skills).local(12)), ["requesting-code-review", "systematic-debugging"]);
    let listed = of_pack("lone", "commit", "Write a git commit message.");
    assert_eq!(picked(&fit(&phoenix_app(), &skills).beside(&[&listed]).local(12)), ["review", "systematic-debugging"]);
}

#[test]
fn a_skill_named_after_a_job_serves_the_companion_that_does_it() {
    let skills = library(&[
        ("rust-handbook", "Idiomatic Rust."),
        ("rust-async-patterns", "Tasks and channels."),
        ("python-async-patterns", "Tasks and queues."),
    ]);
    let picks = fit(&project("Rust", &["tokio"], ""), &skills).local(12);
    assert_eq!(picked(&picks), ["rust-handbook", "rust-async-patterns"]);
    assert_eq!(picks[1].why, "Depends on tokio");
    assert!(fit(&project("Rust", &["regex"], ""), &skills[1..]).local(12).is_empty());
}

#[test]
fn a_package_with_an_everyday_name_finds_no_skill() {
    let skills = library(&[("image", "Make an image for a poster."), ("quillbase", "Store rows in Quillbase.")]);
    assert_eq!(picked(&fit(&project("Rust", &["image", "quillbase"], ""), &skills).likely()), ["quillbase"]);
}

#[test]
fn what_a_skill_is_not_for_does_not_count() {
    let likely = |description| {
        fit(&phoenix_app(), &library(&[("web-guide", description)]))
            .matches
            .iter()
            .any(|it| technologies::TABLE.all[it.topic].name == "Phoenix")
    };
    assert!(likely("Pages in Rails. Also for Phoenix."));
    assert!(!likely("Pages in Rails. Do not use for Phoenix."));
}

fn stack_of(summary: &Summary) -> Vec<String> {
    fit(summary, &[]).stack().into_iter().collect()
}

#[test]
fn a_package_shows_a_technology_only_in_that_technologys_ecosystem() {
    assert_eq!(stack_of(&project("Ruby", &["chroma", "mocha"], "")), ["Ruby"]);
    assert_eq!(stack_of(&project("JavaScript", &["chroma-js", "mocha"], "")), ["JavaScript", "Mocha"]);
    assert_eq!(stack_of(&project("Python", &["chromadb", "next"], "")), ["Chroma", "Python"]);
    assert_eq!(stack_of(&project("TypeScript", &["@supabase/phoenix"], "")), ["PostgreSQL", "Supabase", "TypeScript"]);
    assert_eq!(stack_of(&project("Ruby", &["stripe"], "")), ["Ruby", "Stripe"]);
}

#[test]
fn side_folders_are_no_part_of_the_stack() {
    let mut summary = project("Dart", &["flutter"], "");
    summary.manifests.extend([
        manifest("apps/guide/package.json", &["@docusaurus/core", "react"]),
        manifest("apps/user-docs/package.json", &["vue"]),
        manifest("e2e/package.json", &["@playwright/test", "express"]),
    ]);
    summary.files = ["lib/main.dart", "linux/CMakeLists.txt", "scripts/Dockerfile"].map(String::from).into();
    assert_eq!(stack_of(&summary), ["Dart", "Flutter", "Playwright"]);
}

#[test]
fn a_folder_that_holds_nearly_everything_is_the_product_whatever_its_name() {
    let mut summary = project("Go", &[], "");
    summary.files = ["tools/Dockerfile", "tools/main.go"].map(String::from).into();
    assert_eq!(stack_of(&summary), ["Docker", "Go"]);
}
