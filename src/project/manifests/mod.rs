//! Reads names out of manifests: never a version, an address, a setting's value or a script's text.

mod document;
mod infrastructure;
mod javascript;
mod jvm_dotnet;
mod native;
mod python;
mod scripting;
mod source;

use rustc_hash::FxHashSet;

use self::source::MAX_NAMES_IN_A_LIST;
use super::paths::{clean_path, split_path};
use super::prose;
use super::summary::Manifest;
use super::walk::ProjectFiles;
use crate::error::Error;
use crate::{redact, text};

const MAX_MANIFEST_BYTES: u64 = 512 * 1024;
const MAX_TOTAL_BYTES: usize = 6 * 1024 * 1024;
const MAX_MANIFESTS: usize = 5_000;
const MAX_EXAMPLE_MANIFESTS: usize = 12;
const MAX_NAME_CHARS: usize = 120;
const MAX_DESCRIPTION_CHARS: usize = 300;

const EXAMPLE_FOLDERS: &[&str] =
    &["example", "examples", "sample", "samples", "demo", "demos", "template", "templates", "playground", "starters"];
const FIXTURE_FOLDERS: &[&str] =
    &["fixture", "fixtures", "__fixtures__", "test-fixtures", "testdata", "test-data", "test_data", "__mocks__"];

/// Reads one format. The result is `None` if the text does not parse.
type ManifestParser = fn(&str) -> Option<Manifest>;

pub fn is_manifest(name: &str) -> bool {
    format_of("", name).is_some()
}

/// The ecosystem and the reader for a file.
fn format_of(folder: &str, name: &str) -> Option<(&'static str, ManifestParser)> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let in_folder = |wanted: &str| split_path(folder).1 == wanted;
    Some(match (stem, extension) {
        ("package", "json") => ("npm", javascript::package),
        ("pnpm-workspace", "yaml") => ("npm", javascript::pnpm_workspace),
        ("deno", "json" | "jsonc") => ("Deno", javascript::deno),

        ("pyproject", "toml") => ("Python", python::pyproject),
        ("setup", "py") => ("Python", python::setup_script),
        ("setup", "cfg") => ("Python", python::setup_config),
        ("Pipfile", "") => ("Python", python::pipfile),
        ("pixi", "toml") => ("Python", python::pixi),
        ("environment" | "conda", "yml" | "yaml") => ("Python", python::conda),
        (_, "txt" | "in") if stem.contains("requirements") || in_folder("requirements") => {
            let for_development = python::is_for_development(stem);
            ("Python", if for_development { python::development_requirements } else { python::requirements })
        }

        ("Cargo", "toml") => ("Cargo", native::cargo),
        ("go", "mod" | "work") => ("Go", native::go),
        ("Package", "swift") => ("Swift", native::swift_package),
        ("project", "pbxproj") => ("Swift", native::xcode_project),
        ("Podfile", "") | (_, "podspec") => ("CocoaPods", native::pods),
        ("pubspec", "yaml") => ("Dart", native::pubspec),
        ("CMakeLists", "txt") => ("C/C++", native::cmake),
        ("conanfile", "txt" | "py") => ("C/C++", native::conan),
        ("vcpkg", "json") => ("C/C++", native::vcpkg),
        ("meson", "build") => ("C/C++", native::meson),
        ("platformio", "ini") => ("PlatformIO", native::platformio),
        ("MODULE", "bazel") => ("Bazel", native::bazel),
        (_, "cabal") => ("Haskell", native::cabal),

        ("pom", "xml") => ("JVM", jvm_dotnet::maven),
        ("build" | "settings", "gradle") | ("build.gradle" | "settings.gradle", "kts") => ("JVM", jvm_dotnet::gradle),
        (_, "toml") if stem.ends_with(".versions") => ("JVM", jvm_dotnet::version_catalog),
        (_, "sbt") => ("JVM", jvm_dotnet::sbt),
        ("deps", "edn") | ("project", "clj") => ("JVM", jvm_dotnet::clojure),
        (_, "csproj" | "fsproj" | "vbproj")
        | ("Directory.Packages" | "Directory.Build", "props")
        | ("packages", "config") => (".NET", jvm_dotnet::msbuild),

        ("Gemfile", "") => ("Ruby", scripting::gemfile),
        (_, "gemspec") => ("Ruby", scripting::gemspec),
        ("composer", "json") => ("PHP", scripting::composer),
        ("mix", "exs") => ("Elixir", scripting::mix),
        ("gleam", "toml") => ("Gleam", scripting::gleam),
        ("DESCRIPTION", "") => ("R", scripting::r_description),
        ("Project", "toml") => ("Julia", scripting::julia),
        ("Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile", "") | ("", "justfile") => {
            ("Make", scripting::targets)
        }
        ("Taskfile", "yml" | "yaml") => ("Task", scripting::taskfile),

        (_, "yml" | "yaml") if stem.starts_with("docker-compose") || stem.split('.').next() == Some("compose") => {
            ("Docker", infrastructure::compose)
        }
        ("Dockerfile" | "Containerfile", _) | (_, "Dockerfile" | "dockerfile") => {
            ("Docker", infrastructure::dockerfile)
        }
        (_, "tf" | "tofu") => ("Terraform", infrastructure::terraform),
        (_, "yml" | "yaml") if folder.ends_with(".github/workflows") => ("GitHub Actions", infrastructure::workflow),
        ("Chart", "yaml") => ("Helm", infrastructure::helm_chart),
        ("galaxy" | "requirements", "yml" | "yaml") => ("Ansible", infrastructure::ansible),
        ("Pulumi", "yml" | "yaml") => ("Pulumi", infrastructure::pulumi),
        ("serverless", "yml" | "yaml") => ("Serverless", infrastructure::serverless),
        ("dbt_project" | "packages", "yml") => ("dbt", infrastructure::dbt),
        ("foundry", "toml") => ("Foundry", infrastructure::foundry),
        _ => return None,
    })
}

/// The manifests, shallowest first, and an error for each that is in mid-merge.
/// One that cannot be read or parsed keeps its path, which is evidence too.
pub fn read_all(project: &ProjectFiles) -> (Vec<Manifest>, Vec<Error>) {
    let found = project.paths.iter().filter_map(|path| {
        let (folder, name) = split_path(path);
        let format = format_of(folder, name).filter(|_| !lies_in(folder, FIXTURE_FOLDERS))?;
        Some((path, format, lies_in(folder, EXAMPLE_FOLDERS)))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_cached_key(|(path, ..)| path.matches('/').count());

    let (mut bytes, mut own, mut examples) = (0, 0, 0);
    let (mut manifests, mut conflicts) = (Vec::new(), Vec::new());
    for (path, (ecosystem, parse), is_example) in found {
        let (count, limit) =
            if is_example { (&mut examples, MAX_EXAMPLE_MANIFESTS) } else { (&mut own, MAX_MANIFESTS) };
        *count += 1;
        if *count > limit {
            continue;
        }
        let source = (bytes < MAX_TOTAL_BYTES).then(|| project.read(path, MAX_MANIFEST_BYTES)).flatten();
        let source = source.unwrap_or_default();
        bytes += source.len();
        if !is_example && ["<<<<<<<", ">>>>>>>"].iter().all(|mark| source.lines().any(|line| line.starts_with(mark))) {
            let file = project.root.join(clean_path(path));
            conflicts.push(Error::at(&file, "it has merge conflict markers").next("Resolve the conflict"));
        }
        manifests.push(Manifest {
            path: clean_path(path),
            ecosystem,
            is_example,
            ..cleaned(parse(&source).unwrap_or_default())
        });
    }
    (manifests, conflicts)
}

fn lies_in(folder: &str, names: &[&str]) -> bool {
    folder.split('/').any(|part| names.iter().any(|name| name.eq_ignore_ascii_case(part)))
}

fn cleaned(manifest: Manifest) -> Manifest {
    let phrase = |raw: &str, max_chars| text::clip(&prose::description(raw), max_chars).into_owned();
    let keywords = manifest.keywords.iter().map(|keyword| phrase(keyword, MAX_NAME_CHARS));
    Manifest {
        name: text::clip(&redact::clean_line(&manifest.name), MAX_NAME_CHARS).into_owned(),
        description: phrase(&manifest.description, MAX_DESCRIPTION_CHARS),
        keywords: distinct(keywords.filter(|keyword| !keyword.is_empty())),
        dependencies: names(manifest.dependencies),
        tools: names(manifest.tools),
        scripts: names(manifest.scripts),
        ..manifest
    }
}

/// Drops whatever a reader took for a name but is an address, a variable, a command or a secret.
fn names(raw: Vec<String>) -> Vec<String> {
    distinct(raw.into_iter().filter(|name| {
        name.len() <= MAX_NAME_CHARS
            && name.contains(char::is_alphabetic)
            && name.strip_prefix('@').unwrap_or(name).chars().all(|c| c.is_alphanumeric() || "-_./:+".contains(c))
            && !name.starts_with(['.', '/', '-', ':'])
            && !name.contains("//")
            && redact::redact(name) == name.as_str()
    }))
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    names.filter(|name| seen.insert(name.clone())).take(MAX_NAMES_IN_A_LIST).collect()
}
