//! Python's packaging formats, and conda's.

use rustc_hash::FxHashSet;

use super::document::Document;
use super::source::{Comments, MAX_NAMES_IN_A_LIST, all, before, first, repository_name, uncommented};
use crate::project::ascii_regex::ascii_regex;
use crate::project::summary::Manifest;

pub fn pyproject(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    let mut dependencies = packages(toml.strings("project/dependencies"));
    dependencies.extend(toml.keys("tool/poetry/dependencies tool/pixi/dependencies tool/pixi/pypi-dependencies"));
    let mut tools = packages(toml.strings(
        "dependency-groups/* tool/uv/dev-dependencies tool/pdm/dev-dependencies/* tool/hatch/envs/*/dependencies \
         build-system/requires",
    ));
    tools.extend(toml.keys("tool/poetry/dev-dependencies tool/poetry/group/*/dependencies tool"));
    for extra in toml.keys("project/optional-dependencies").iter().take(MAX_NAMES_IN_A_LIST) {
        let list = if is_for_development(extra) { &mut tools } else { &mut dependencies };
        list.extend(packages(toml.strings(&format!("project/optional-dependencies/{extra}"))));
    }
    dependencies.retain(|name| name != "python");
    let scripts = toml.keys("project/scripts tool/poetry/scripts tool/poe/tasks tool/pdm/scripts");
    let table = if toml.text("project/name").is_empty() { "tool/poetry/" } else { "project/" };
    Some(Manifest { dependencies, tools, scripts, ..toml.identity(table) })
}

/// Of an extra's or a requirements file's name.
pub fn is_for_development(name: &str) -> bool {
    ascii_regex!(r"(?:^|[-_.])(?:test|lint|typing|develop|document|(?:dev|docs?)(?:$|[-_.]))").is_match(name)
}

/// `None` for a file of which half is no requirement: it is prose that happens to bear the name.
pub fn requirements(text: &str) -> Option<Manifest> {
    let mut lines = direct_requirements(text);
    lines.retain(|line| line.trim_start().starts_with(|c: char| c.is_alphanumeric()) || line.starts_with("-e "));
    let understood = lines.iter().filter(|line| line.contains('/') || line.starts_with('-') || package(line).is_some());
    (understood.count() * 2 > lines.len()).then(|| Manifest { dependencies: packages(lines), ..Manifest::default() })
}

pub fn development_requirements(text: &str) -> Option<Manifest> {
    Some(Manifest { tools: requirements(text)?.dependencies, ..Manifest::default() })
}

/// A compiled file notes under each package what asked for it. Those that only other packages need are left out.
fn direct_requirements(text: &str) -> Vec<&str> {
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match entries.last_mut() {
            Some((_, notes)) if line.starts_with([' ', '\t']) && line.trim_start().starts_with(['#', '-']) => {
                notes.push_str(line)
            }
            _ => entries.push((line, line[before(line, &['#']).len()..].to_owned())),
        }
    }
    let is_direct = |notes: &str| !notes.contains("# via") || notes.contains("-r ") || notes.contains('(');
    let any_direct = entries.iter().any(|(_, notes)| notes.contains("# via") && is_direct(notes));
    entries.into_iter().filter(|(_, notes)| !any_direct || is_direct(notes)).map(|(line, _)| line).collect()
}

pub fn setup_script(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Hash);
    // A name and its value: a sum of variables, lists and tuples.
    let assignment = ascii_regex!(concat!(
        r#"(\w+)(?:["']\s*:|(?::[ \w\[\]]+)?\s*\+?=)\s*"#,
        r#"((?:(?:\w+\b|[\[(](?:"[^"\n]*"|'[^'\n]*'|[^\[\]()"'])*[\])]?)(?:\s*\+\s*)?)+)"#
    ));
    let assignments = all(assignment, &code);
    let values = |names: &FxHashSet<&str>| -> Vec<&str> {
        let pairs = assignments.iter().filter_map(|found| found.split_once(':'));
        pairs.filter(|(name, _)| names.contains(name.to_lowercase().as_str())).map(|(_, value)| value).collect()
    };
    let listed = |keywords: &[&str]| {
        let direct = values(&keywords.iter().copied().collect()).join(" ").to_lowercase();
        let variables = direct.split(|c: char| !c.is_alphanumeric() && !"_\"'".contains(c));
        let lists = values(&variables.chain(keywords.iter().copied()).collect());
        packages(lists.iter().flat_map(|list| all(ascii_regex!(r#""([^"\n]*)"|'([^'\n]*)'"#), list)))
    };
    Some(Manifest {
        name: first(ascii_regex!(r#"\bname\s*=\s*["']([^"'\n]+)"#), &code),
        description: first(ascii_regex!(r#"\bdescription\s*=[\s(]*(?:"([^"\n]+)|'([^'\n]+))"#), &code),
        dependencies: listed(&["install_requires", "requirements", "required", "requires"]),
        tools: listed(&["tests_require", "setup_requires"]),
        ..Manifest::default()
    })
}

pub fn setup_config(text: &str) -> Option<Manifest> {
    let ini = Document::ini(text);
    let listed = |query| packages(ini.strings(query).iter().flat_map(|list| list.lines()));
    Some(Manifest {
        keywords: ini.text("metadata/keywords").split([',', '\n']).map(String::from).collect(),
        dependencies: listed("options/install_requires"),
        tools: listed("options.extras_require/* options/tests_require"),
        ..ini.identity("metadata/")
    })
}

pub fn pipfile(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    Some(Manifest {
        dependencies: toml.keys("packages"),
        tools: toml.keys("dev-packages"),
        scripts: toml.keys("scripts"),
        ..Manifest::default()
    })
}

pub fn pixi(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    Some(Manifest {
        dependencies: toml.keys("dependencies pypi-dependencies"),
        tools: toml.keys("feature/*/dependencies feature/*/pypi-dependencies"),
        scripts: toml.keys("tasks"),
        ..toml.identity("workspace/")
    })
}

pub fn conda(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    let specs = yaml.strings("dependencies dependencies/*/pip");
    let mut dependencies =
        packages(specs.iter().filter_map(|spec| spec.trim_start_matches("-e ").rsplit("::").next()?.split(' ').next()));
    dependencies.retain(|name| name != "python" && name != "pip");
    Some(Manifest { dependencies, ..yaml.identity("") })
}

fn packages(requirements: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    requirements.into_iter().filter_map(|requirement| package(requirement.as_ref())).collect()
}

/// The name in `uvicorn[standard]>=0.30` or `git+https://host/org/name.git@main`.
fn package(requirement: &str) -> Option<String> {
    let requirement = requirement.trim().trim_start_matches("-e ");
    if requirement.starts_with("git+") {
        let named = requirement.split_once("#egg=").map(|(_, egg)| egg.to_owned());
        return Some(before(&named.unwrap_or_else(|| repository_name(requirement)), &['@', '&', '[', ' ', '.']).into());
    }
    // After the name and its extras come only a version, an address, a marker, a comment or an option.
    let grammar =
        ascii_regex!(r"\A(\w(?:[\w.-]*\w)?)\s*(?:\[[\w., -]*\]\s*)?(?:\z|[;@#\\]|--\w|\(?\s*(?:[<>=]|[!~]=))");
    Some(grammar.captures(requirement)?[1].to_owned())
}
