//! Which files and manifests the walk sees.

use super::*;

#[test]
fn ignore_files_hold_without_a_repository() {
    let summary = summary_of(&[
        (".gitignore", "\u{feff}*.log\r\n[z-a]\r\n/private/\r\n"),
        ("a.log", ""),
        ("private/package.json", "{}"),
        ("app/.gitignore", "!keep.log\n/local.ts"),
        ("app/keep.log", ""),
        ("app/local.ts", ""),
        ("app/private/local.ts", ""),
    ]);
    assert_eq!(summary.files, [".gitignore", "app/.gitignore", "app/keep.log", "app/private/local.ts"]);
    assert_eq!(summary.manifests, []);
}

#[test]
fn a_package_obeys_its_repository_and_nothing_above() {
    let outer = folder(&[
        (".gitignore", "*.ts"),
        ("repo/.git/info/exclude", "mine.txt"),
        ("repo/.gitignore", "/apps/web/generated\n*.log"),
        ("repo/apps/web/generated/a.js", ""),
        ("repo/apps/web/a.log", ""),
        ("repo/apps/web/mine.txt", ""),
        ("repo/apps/web/main.ts", ""),
    ]);
    assert_eq!(summarise(&outer.path().join("repo/apps/web")).files, ["main.ts"]);
}

#[test]
fn a_folder_that_its_repository_disowns_stands_alone() {
    let home = folder(&[(".git/HEAD", ""), (".gitignore", "*"), ("code/app/main.go", "")]);
    assert_eq!(summarise(&home.path().join("code/app")).files, ["main.go"]);
}

#[test]
fn a_very_long_ignore_file_still_holds() {
    let rules: String = (0..5_000).map(|n| format!("**/out{n}/*.t[a-z]p\n")).collect();
    let summary = summary_of(&[(".gitignore", &rules), ("out4999/a.tmp", ""), ("main.c", "")]);
    assert_eq!(summary.files, [".gitignore", "main.c"]);
}

#[test]
fn a_linked_worktree_and_a_submodule_obey_their_excludes() {
    let outer = folder(&[
        ("main/.git/info/exclude", "mine.txt"),
        ("main/.git/worktrees/linked/commondir", "../..\n"),
        ("main/.git/modules/part/info/exclude", "mine.txt"),
        ("linked/.git", "gitdir: ../main/.git/worktrees/linked\n"),
        ("main/part/.git", "gitdir: ../.git/modules/part\n"),
    ]);
    for root in ["linked", "main/part"].map(|path| outer.path().join(path)) {
        ["mine.txt", "main.c"].iter().for_each(|name| write(&root, name, ""));
        assert_eq!(summarise(&root).files, ["main.c"]);
    }
}

#[test]
fn nothing_is_named_under_rules_that_are_too_long_to_read() {
    let rules = format!("{}mine.txt", "# padding\n".repeat(60_000));
    let root = folder(&[(".git/HEAD", ""), ("a/.gitignore", &rules), ("a/b/mine.txt", ""), ("main.c", "")]);
    for (below, files) in [("", &["main.c"][..]), ("a", &[]), ("a/b", &[])] {
        let summary = summarise(&root.path().join(below));
        assert_eq!(summary.files, files, "{below}");
        let [problem] = &summary.problems[..] else { panic!("{:?}", summary.problems) };
        assert!(problem.cause.contains(".gitignore") && problem.cause.contains("512 KiB"), "{problem}");
        assert!(problem.next_step.is_some() && !summary.is_empty());
    }
}

#[test]
fn a_manifest_in_mid_merge_is_a_problem() {
    let merging = "{\n<<<<<<< HEAD\n\"name\": \"a\"\n=======\n\"name\": \"b\"\n>>>>>>> theirs\n}";
    let summary = summary_of(&[("package.json", merging), ("examples/a/package.json", merging)]);
    let [problem] = &summary.problems[..] else { panic!("{:?}", summary.problems) };
    assert!(problem.to_string().ends_with("package.json: it has merge conflict markers. Resolve the conflict"));
}

#[test]
fn dependencies_output_and_skills_change_nothing() {
    let root = folder(&[("Cargo.toml", ""), (".github/CODEOWNERS", ""), ("src/target/mod.rs", "")]);
    let before = summarise(root.path());
    assert_eq!(before.files, [".github/CODEOWNERS", "Cargo.toml", "src/target/mod.rs"]);
    for path in [
        "node_modules/left-pad/package.json",
        "vendor/lib/go.mod",
        "target/debug/build.rs",
        "any-name/pyvenv.cfg",
        "any-name/bin/activate.py",
        ".pi/skills-selection.json",
        ".agents/skills/pdf/SKILL.md",
        "app/.claude/skills/pdf/scripts/fill.py",
    ] {
        write(root.path(), path, "{}");
    }
    assert_eq!(summarise(root.path()), before);
}

#[test]
fn languages_go_by_share_and_headers_by_their_company() {
    let names = ["a.cpp", "a.h", "b.H", "run.py", "data.json", "chart.min.js"];
    let languages = summary_of(&names.map(|name| (name, ""))).languages;
    let found: Vec<_> = languages.iter().map(|l| (l.name.as_str(), l.files, l.share)).collect();
    assert_eq!(found, [("C++", 3, 0.75), ("Python", 1, 0.25)]);
    assert_eq!(summary_of(&[("a.h", "")]).languages[0].name, "C");
}

#[test]
fn a_crowded_folder_is_listed_alike_whatever_its_order() {
    let names: Vec<_> = (0..3_000).map(|n| format!("data/{n}.{}", if n % 4 == 0 { "sql" } else { "py" })).collect();
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
    files.extend([("data/requirements.txt", "polars"), ("zoo/main.go", "")]);
    let summary = summary_of(&files);
    files.reverse();
    assert_eq!(summary_of(&files).files, summary.files);

    assert!(!summary.has_more_files && summary.files.contains(&"zoo/main.go".into()));
    assert_eq!(summary.files.len(), 3_002);
    assert_eq!(summary.manifests[0].dependencies, ["polars"]);
    assert!((summary.languages[0].share - 0.75).abs() < 0.05, "{:?}", summary.languages);
}

#[test]
fn a_sprawling_area_does_not_hide_the_others() {
    let root = folder(&[("zoo/a/b/c/d/e/Main.java", "")]);
    for n in 0..16_900 {
        write(root.path(), &format!("archive/{}/{}/page.html", n / 130, n % 130), "");
    }
    (0..130).for_each(|n| write(root.path(), &format!("archive/{n}/go.mod"), ""));
    for n in 0..100 {
        write(root.path(), &format!("packages/{n}/package.json"), "{}");
        write(root.path(), &format!("packages/{n}/src/index.ts"), "");
    }
    let summary = summarise(root.path());
    let counts: Vec<_> = summary.languages.iter().map(|l| (l.name.as_str(), l.files)).collect();
    assert!(summary.has_more_files && summary.files.len() < 16_900, "the walk was not cut short");
    assert!(matches!(counts[..], [("HTML", 14_000..), ("TypeScript", 100), ("Java", 1)]), "{counts:?}");
    assert_eq!(summary.manifests.len(), 230, "every member's manifest is found, in the sprawling area too");
}

#[test]
fn examples_and_fixtures_do_not_crowd_out_real_manifests() {
    let root = folder(&[("tests/fixtures/old/package.json", "{}"), ("z/y/x/w/go.mod", "")]);
    (0..50).for_each(|n| write(root.path(), &format!("examples/{n}/package.json"), "{}"));
    let (examples, own): (Vec<_>, Vec<_>) = summarise(root.path()).manifests.into_iter().partition(|m| m.is_example);
    assert_eq!((examples.len(), own.len()), (12, 1));
    assert_eq!(own[0].path, "z/y/x/w/go.mod");
}

#[test]
fn a_broken_manifest_spoils_nothing_else() {
    let summary = summary_of(&[("package.json", "{ <<<<<<< HEAD"), ("api/requirements.txt", "flask")]);
    let found: Vec<_> = summary.manifests.iter().map(|m| (m.path.as_str(), m.dependencies.join(" "))).collect();
    assert_eq!(found, [("package.json", String::new()), ("api/requirements.txt", "flask".into())]);
    assert_eq!(summary.problems, []);
}

#[test]
fn huge_files_are_read_only_at_their_start() {
    let root = folder(&[("README.md", "Tide tables.\n"), ("requirements.txt", "flask\n")]);
    for name in ["README.md", "requirements.txt"] {
        fs::File::options().write(true).open(root.path().join(name)).unwrap().set_len(200 << 20).unwrap();
    }
    let summary = summarise(root.path());
    assert_eq!(summary.readme, "Tide tables.");
    assert_eq!(summary.manifests[0].dependencies, ["flask"]);
}

#[test]
fn a_crowded_root_hides_no_manifest_and_no_folder() {
    let root = folder(&[("requirements.txt", "polars"), ("zoo/main.go", "")]);
    (0..6_000).for_each(|n| write(root.path(), &format!("{n}.csv"), ""));
    let summary = summarise(root.path());
    assert!(summary.has_more_files && summary.files.contains(&"zoo/main.go".into()));
    assert_eq!(summary.manifests[0].dependencies, ["polars"]);
}
