//! Every manifest format: as written, as Windows saves it, and damaged.

use std::fs;

use crate::project::{Manifest, summarise};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Samples, each under a header: `=== path | name | dependencies | tools | scripts`.
const SAMPLES: &str = include_str!("manifests.txt");

struct Sample {
    path: &'static str,
    expected: Vec<&'static str>,
    text: &'static str,
}

fn samples() -> Vec<Sample> {
    let sample = |block: &'static str| {
        let (header, text) = block.split_once('\n').unwrap();
        let mut fields = header.split('|').map(str::trim);
        Sample { path: fields.next().unwrap(), expected: fields.collect(), text }
    };
    SAMPLES.split("=== ").skip(1).map(sample).collect()
}

fn read(path: &str, bytes: impl AsRef<[u8]>) -> Manifest {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
    summarise(root.path()).manifests.pop().unwrap_or_else(|| panic!("{path} is not taken for a manifest"))
}

#[test]
fn each_format_gives_its_names() {
    let mut wrong = Vec::new();
    for Sample { path, expected, text } in samples() {
        let Manifest { name, dependencies, tools, scripts, .. } = read(path, text);
        let found = [name, dependencies.join(" "), tools.join(" "), scripts.join(" ")];
        if found[..] != expected[..] {
            wrong.push(format!("{path}\n  expected {expected:?}\n  found    {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn files_as_people_save_them_read_the_same() {
    for Sample { path, text, .. } in samples() {
        let clean = read(path, text);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(path, &windows), clean, "with a byte-order mark and CRLF");
        assert_eq!(read(path, utf16), clean, "in UTF-16");
        assert_eq!(read(path, format!("\n{}\n\n", text.replace('\n', "  \n"))), clean, "with stray white space");
        assert_eq!(read(path, text.replace(' ', "\u{a0}")), clean, "pasted with no-break spaces");
        assert_eq!(read(path, text.replace("  ", "\t")), clean, "indented with tabs");
        assert_eq!(read(path, text.trim_end()), clean, "without a final line break");
    }
}

#[test]
fn descriptions_and_keywords_are_kept() {
    let npm =
        read("package.json", r#"{"description": "A web\n shop", "keywords": ["e-commerce", "point of sale", 7]}"#);
    assert_eq!(npm.description, "A web shop");
    assert_eq!(npm.keywords, ["e-commerce", "point of sale"]);
    let marked = read("package.json", r#"{"description": "A **web** <b>shop</b> for [tea](tea.md)"}"#);
    assert_eq!(marked.description, "A web shop for tea");
    let r = read("DESCRIPTION", "Title: Tide Tables\nDescription: Predicts\n    tides.\n");
    assert_eq!(r.description, "Tide Tables. Predicts tides.");
}

#[test]
fn deep_nesting_and_expansion_bombs_give_no_names() {
    let mut aliases = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        aliases += &format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9));
    }
    let bombs = [
        ("pubspec.yaml", aliases),
        ("pubspec.yaml", "[".repeat(100_000)),
        ("pubspec.yaml", "- ".repeat(100_000)),
        ("package.json", "[".repeat(100_000)),
        ("Cargo.toml", format!("a = {}", "[".repeat(100_000))),
        ("Cargo.toml", format!("{}a = 1", "a.".repeat(100_000))),
        ("pom.xml", "<a>".repeat(100_000)),
        ("app.csproj", "<a b='/>'><!-- </a> -->".repeat(20_000)),
        ("pom.xml", r#"<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a><artifactId>&e;</artifactId></a>"#.into()),
        ("Dockerfile", format!("ARG A=$\n{}FROM $A", "ARG A=$A$A$A\n".repeat(100))),
        ("build.gradle", r#"\"/**/"#.repeat(80_000)),
    ];
    for (path, text) in bombs {
        let manifest = read(path, text);
        assert_eq!((manifest.name.as_str(), manifest.dependencies.len()), ("", 0), "{path}");
    }
}

fn damage() -> impl Strategy<Value = Vec<u8>> {
    let syntax = r#"[\[\]{}()<>"'`:=,;#@/*&!|%\\ \n\té技-]{0,12}"#.prop_map(String::into_bytes);
    prop_oneof![syntax, prop::collection::vec(any::<u8>(), 0..40)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_files_yield_only_plain_names(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..60_usize, damage()), 1..6),
    ) {
        let root = tempfile::tempdir().unwrap();
        let samples = samples();
        let readme = "# A\n\n<p>b</p>\n\n## [License](#c)\n\n- [d](README.md) ![e](f)\n\n.. g::\n\n|h|i|\n|-|-|\n|j|k|\n";
        let files = samples.iter().map(|sample| (sample.path, sample.text));
        for (path, text) in files.chain([("README.rst", readme), ("AGENTS.md", readme)]) {
            let mut bytes = text.as_bytes().to_vec();
            for (place, removed, inserted) in &edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), inserted.iter().copied());
            }
            let file = root.path().join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, bytes).unwrap();
        }

        let manifests = summarise(root.path()).manifests;
        prop_assert_eq!(manifests.len(), samples.len());
        for name in manifests.iter().flat_map(|m| m.dependencies.iter().chain(&m.tools).chain(&m.scripts)) {
            prop_assert!(!name.is_empty() && !name.contains([' ', '\n', '<', '=', '"']), "{name:?}");
        }
    }
}
