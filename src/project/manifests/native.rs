//! Compiled languages: Rust, Go, Swift, Dart, C, C++ and Haskell.

use super::document::Document;
use super::source::{Comments, all, before, first, repository_name, uncommented};
use crate::project::ascii_regex::ascii_regex;
use crate::project::summary::Manifest;

pub fn cargo(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    let table = if toml.keys("package").is_empty() { "workspace/package/" } else { "package/" };
    let crates = |query| toml.packages(query, |spec| spec["package"].as_str().map(String::from));
    Some(Manifest {
        dependencies: crates("dependencies target/*/dependencies workspace/dependencies"),
        tools: crates("dev-dependencies build-dependencies target/*/dev-dependencies target/*/build-dependencies"),
        ..toml.identity(table)
    })
}

pub fn go(text: &str) -> Option<Manifest> {
    let mut manifest = Manifest::default();
    let mut block = None;
    for line in text.lines().filter(|line| !line.contains("// indirect")) {
        let code = line.split("//").next().unwrap_or_default().replace('(', " ( ").replace('"', "");
        let words: Vec<_> = block.as_deref().into_iter().chain(code.split_whitespace()).collect();
        match words[..] {
            [directive, "("] => block = Some(directive.to_owned()),
            [_, ")"] => block = None,
            ["module", path] => manifest.name = path.to_owned(),
            ["require", path, ..] => manifest.dependencies.push(without_major_version(path)),
            ["tool", path] => manifest.tools.push(without_major_version(path)),
            _ => {}
        }
    }
    Some(manifest)
}

fn without_major_version(module: &str) -> String {
    let versioned = module.rsplit_once("/v").filter(|(_, major)| major.parse::<u32>().is_ok());
    versioned.map_or(module, |(path, _)| path).to_owned()
}

pub fn swift_package(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Slashes);
    Some(Manifest {
        name: first(ascii_regex!(r#"\bPackage\s*\(\s*name:\s*"([^"]+)"#), &code),
        dependencies: repositories(all(ascii_regex!(r#"\.package\s*\([^)]*?\b(?:url|id):\s*"([^"]+)"#), &code)),
        ..Manifest::default()
    })
}

pub fn xcode_project(text: &str) -> Option<Manifest> {
    let dependencies = repositories(all(ascii_regex!(r#"repositoryURL = "([^"]+)"#), text));
    Some(Manifest { dependencies, ..Manifest::default() })
}

fn repositories(addresses: Vec<String>) -> Vec<String> {
    addresses.iter().map(|address| repository_name(address)).collect()
}

pub fn pods(text: &str) -> Option<Manifest> {
    let dependencies =
        all(ascii_regex!(r#"^\s*(?:pod|\w+\.dependency)[ \t(]+["']([^"'/]+)"#), &uncommented(text, Comments::Ruby));
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn pubspec(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    Some(Manifest {
        keywords: yaml.strings("topics"),
        dependencies: yaml.keys("dependencies"),
        tools: yaml.keys("dev_dependencies"),
        ..yaml.identity("")
    })
}

pub fn cmake(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::CMake);
    let packages = ascii_regex!(concat!(
        r#"\b(?i-u:find_package|FetchContent_Declare|ExternalProject_Add)\s*\(\s*"?([\w+-]+)"#,
        r#"|\bpkg_(?:check_modules|search_module)\s*\((?:\s*[A-Z0-9_]+\s)+\s*"?([a-z][\w.+-]*)"#,
        r#"|\bCPMAddPackage\s*\(\s*(?:NAME\s+|"\w+:[\w.-]+/)([\w+-]+)"#
    ));
    Some(Manifest {
        name: first(ascii_regex!(r#"^\s*(?i-u:project)\s*\(\s*"?([\w.+-]+)"#), &code),
        description: first(ascii_regex!(r#"\bDESCRIPTION\s+"([^"$]+)""#), &code),
        dependencies: all(packages, &code),
        ..Manifest::default()
    })
}

/// Both `conanfile.txt` and `conanfile.py` refer to a package as `name/version`.
pub fn conan(text: &str) -> Option<Manifest> {
    let dependencies =
        all(ascii_regex!(r#"(?:^\s*|["'])([a-z][\w.+-]*)/(?:[0-9\[]|cci\.)"#), &uncommented(text, Comments::Hash));
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn vcpkg(text: &str) -> Option<Manifest> {
    let json = Document::json(text)?;
    Some(Manifest { dependencies: json.strings("dependencies dependencies/*/name"), ..json.identity("") })
}

pub fn meson(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Hash);
    Some(Manifest {
        name: first(ascii_regex!(r"\bproject\s*\(\s*'([^']+)"), &code),
        dependencies: all(ascii_regex!(r"\b(?:dependency|subproject)\s*\(\s*'([^']+)"), &code),
        ..Manifest::default()
    })
}

pub fn platformio(text: &str) -> Option<Manifest> {
    let lists = Document::ini(text).strings("*/framework */platform */lib_deps");
    let items = lists.iter().flat_map(|list| list.split([',', '\n'])).filter(|item| !item.contains(':'));
    let dependencies = items.map(|item| before(item, &['@', ';']).trim().replace(' ', "-")).collect();
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn bazel(text: &str) -> Option<Manifest> {
    let dependencies = all(ascii_regex!(r#"^bazel_dep\(\s*name\s*=\s*"([^"]+)"#), text);
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn cabal(text: &str) -> Option<Manifest> {
    let fields = Document::ini(text);
    // The list runs on until a line that holds another field.
    let lists = all(ascii_regex!(r"(?i-u:build-depends):(.*(?:\n[ \t]+[^:\n]*$)*)"), text);
    let items = lists.iter().flat_map(|list| list.split(','));
    Some(Manifest {
        name: fields.text("/name"),
        description: fields.text("/synopsis"),
        dependencies: items.map(|item| before(item.trim(), &[' ', '\n', '<', '>', '=', '^']).to_owned()).collect(),
        ..Manifest::default()
    })
}
