//! Containers, cloud resources, pipelines and the like.

use regex::Captures;
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::source::{Comments, all, before, repository_name, uncommented};
use crate::project::ascii_regex::ascii_regex;
use crate::project::summary::Manifest;

/// Keeps variables that are made of variables from growing without end.
const MAX_REFERENCE_BYTES: usize = 255;

pub fn dockerfile(text: &str) -> Option<Manifest> {
    let text = text.replace("\\\n", " ");
    let mut stages = FxHashSet::from_iter(["scratch"]);
    let mut arguments = FxHashMap::default();
    let mut dependencies = Vec::new();
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().filter(|word| !word.starts_with("--")).collect();
        // Counting the words tells the instruction from `from x import y` in an embedded script.
        match words[..] {
            [from, base] | [from, base, "AS" | "as" | "As", _] if from.eq_ignore_ascii_case("from") => {
                let base = expand(base, &arguments);
                if !stages.contains(base.as_str()) {
                    dependencies.push(image_name(&base));
                }
                stages.extend(words.get(3));
            }
            [arg, ref settings @ ..] if arg.eq_ignore_ascii_case("arg") => {
                for (name, value) in settings.iter().filter_map(|setting| setting.split_once('=')) {
                    arguments.insert(name, expand(value, &arguments));
                }
            }
            _ => {}
        }
    }
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn compose(text: &str) -> Option<Manifest> {
    let images = Document::yaml(text)?.strings("services/*/image");
    let dependencies = images.iter().map(|image| image_name(&expand(image, &FxHashMap::default()))).collect();
    Some(Manifest { dependencies, ..Manifest::default() })
}

/// Unquoted, with each variable's value, else its default as in `${NAME:-default}`, else a bare `$`.
fn expand(word: &str, values: &FxHashMap<&str, String>) -> String {
    let value = |found: &Captures| {
        let known = values.get(&found[1]).map(String::as_str);
        known.or(found.get(2).map(|default| default.as_str())).unwrap_or("$").to_owned()
    };
    let word = word[..word.floor_char_boundary(MAX_REFERENCE_BYTES)].trim_matches(['"', '\'']);
    let mut expanded = ascii_regex!(r"\$\{?(\w+)(?::?-([^}]*)\}|[^${}]*\})?").replace_all(word, value).into_owned();
    expanded.truncate(expanded.floor_char_boundary(MAX_REFERENCE_BYTES));
    expanded
}

/// Without its registry, which may be private, and without its tag.
fn image_name(reference: &str) -> String {
    let path = match reference.split_once('/') {
        Some((host, path)) if host.contains(['.', ':', '$']) => path,
        _ => reference,
    };
    before(path.trim_start_matches("library/"), &[':', '@']).to_owned()
}

/// Providers, registry modules and the types of resources.
pub fn terraform(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Hcl);
    let mut dependencies = all(ascii_regex!(r#"^\s*provider\s+"?([\w-]+)"?\s*\{"#), &code);
    dependencies.extend(all(ascii_regex!(r#"(?:^|[{,])\s*source\s*=\s*"([\w-]+/[\w-]+(?:/[\w-]+)?)(?:"|//)"#), &code));
    dependencies.extend(all(ascii_regex!(r#"^[ \t]*resource\s+"?([\w-]+)"?\s+"?[\w-]+"?\s*\{"#), &code));
    Some(Manifest { dependencies, ..Manifest::default() })
}

/// Line by line, which is many times faster than parsing the dozens of workflows that a project may have.
pub fn workflow(text: &str) -> Option<Manifest> {
    let actions = text.lines().filter_map(|line| line.trim_start_matches([' ', '\t', '-']).strip_prefix("uses:"));
    let tools = actions.map(|action| before(action.trim_matches([' ', '"', '\'']), &['@', ' ']).to_owned()).collect();
    Some(Manifest { tools, ..Manifest::default() })
}

pub fn helm_chart(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    Some(Manifest { dependencies: yaml.strings("dependencies/*/name"), ..yaml.identity("") })
}

/// A collection's `galaxy.yml`, or the roles and collections in a `requirements.yml`.
pub fn ansible(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    let required = yaml.strings("collections collections/*/name roles roles/*/name roles/*/src */name */src");
    let mut dependencies: Vec<_> = required.iter().map(|source| repository_name(source)).collect();
    dependencies.extend(yaml.keys("dependencies"));
    Some(Manifest { dependencies, keywords: yaml.strings("tags"), ..yaml.identity("") })
}

pub fn pulumi(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    let dependencies = yaml.strings("resources/*/type").iter().map(|kind| before(kind, &[':']).to_owned()).collect();
    Some(Manifest { dependencies, tools: yaml.strings("runtime runtime/name"), ..yaml.identity("") })
}

pub fn serverless(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    Some(Manifest {
        name: yaml.text("service service/name"),
        dependencies: yaml.strings("provider/name"),
        tools: yaml.strings("plugins plugins/modules"),
        ..Manifest::default()
    })
}

pub fn dbt(text: &str) -> Option<Manifest> {
    let yaml = Document::yaml(text)?;
    let mut dependencies = yaml.strings("packages/*/package");
    dependencies.extend(yaml.strings("packages/*/git").iter().map(|address| repository_name(address)));
    Some(Manifest { dependencies, ..yaml.identity("") })
}

pub fn foundry(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    let mut dependencies = toml.keys("dependencies");
    let remappings = toml.strings("profile/*/remappings");
    dependencies.extend(remappings.iter().map(|remapping| before(remapping, &['=']).trim_end_matches('/').to_owned()));
    Some(Manifest { dependencies, ..Manifest::default() })
}
