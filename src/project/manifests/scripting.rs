//! Ruby, PHP, Elixir, Gleam, R, Julia and task runners.

use super::document::Document;
use super::source::{Comments, all, before, first, uncommented};
use crate::project::ascii_regex::ascii_regex;
use crate::project::summary::Manifest;

pub fn gemfile(text: &str) -> Option<Manifest> {
    let for_development = |line: &str| {
        line.split_once("group").is_some_and(|(_, groups)| {
            (groups.contains("development") || groups.contains("test")) && !groups.contains("production")
        })
    };
    let mut manifest = Manifest::default();
    // For each open block, whether it lies in a development group.
    let mut blocks = Vec::new();
    for line in uncommented(text, Comments::Ruby).lines().map(str::trim) {
        let is_tool = blocks.last() == Some(&true) || for_development(line);
        if line.ends_with(" do") || line.contains(" do |") || line.starts_with("if ") || line.starts_with("unless ") {
            blocks.push(is_tool);
        } else if line == "end" {
            blocks.pop();
        }
        let gems = all(ascii_regex!(r#"^gem[ \t(]+["']([^"']+)"#), line);
        if is_tool { &mut manifest.tools } else { &mut manifest.dependencies }.extend(gems);
    }
    Some(manifest)
}

pub fn gemspec(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Ruby);
    Some(Manifest {
        name: first(ascii_regex!(r#"\.name\s*=\s*["']([^"'\n]+)"#), &code),
        description: first(ascii_regex!(r#"\.summary\s*=\s*(?:"([^"\n]+)|'([^'\n]+))"#), &code),
        dependencies: all(ascii_regex!(r#"\.add_(?:runtime_)?dependency[\s(]+(?:["']|%q<)([\w.-]+)"#), &code),
        tools: all(ascii_regex!(r#"\.add_development_dependency[\s(]+(?:["']|%q<)([\w.-]+)"#), &code),
        ..Manifest::default()
    })
}

pub fn composer(text: &str) -> Option<Manifest> {
    let json = Document::json(text)?;
    // The names without a vendor are PHP itself and its extensions.
    let packages = |query| json.keys(query).into_iter().filter(|name| name.contains('/')).collect();
    Some(Manifest {
        dependencies: packages("require"),
        tools: packages("require-dev"),
        scripts: json.keys("scripts"),
        ..json.identity("")
    })
}

pub fn mix(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Hash);
    let mut manifest = Manifest {
        name: first(ascii_regex!(r"\bapp:\s*:(\w+)"), &code),
        description: first(ascii_regex!(r#"\bdescription:?\s*"([^"\n]+)"#), &code),
        ..Manifest::default()
    };
    let entries =
        all(ascii_regex!(r#"\{\s*:(\w+)\s*,\s*((?:"[~>=< ]*[0-9]|@|git:|github:|path:|in_umbrella:)[^{}]*)"#), &code);
    for (name, options) in
        entries.iter().filter_map(|entry| entry.split_once(':')).filter(|(name, _)| !matches!(*name, "ok" | "error"))
    {
        let is_tool = options.contains("only:") && !options.contains(":prod");
        if is_tool { &mut manifest.tools } else { &mut manifest.dependencies }.push(name.to_owned());
    }
    Some(manifest)
}

pub fn gleam(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    let tools = toml.keys("dev-dependencies dev_dependencies");
    Some(Manifest { dependencies: toml.keys("dependencies"), tools, ..toml.identity("") })
}

pub fn r_description(text: &str) -> Option<Manifest> {
    let fields = Document::ini(text);
    let packages = |query| {
        let lists = fields.strings(query).join(",");
        lists.split(',').map(|item| before(item, &['(']).trim().to_owned()).filter(|name| name != "R").collect()
    };
    Some(Manifest {
        name: fields.text("/package"),
        description: fields.strings("/title /description").join(". "),
        keywords: fields.text("/biocviews").split(',').map(String::from).collect(),
        dependencies: packages("/depends /imports /linkingto"),
        tools: packages("/suggests"),
        ..Manifest::default()
    })
}

pub fn julia(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    Some(Manifest { dependencies: toml.keys("deps"), tools: toml.keys("extras"), ..toml.identity("") })
}

/// Make's targets and just's recipes, without those that name a file or a pattern.
pub fn targets(text: &str) -> Option<Manifest> {
    let rules = ascii_regex!(r"^define\s(?s:.*?)(?:^endef|\z)").replace_all(text, "");
    let scripts = all(ascii_regex!(r"^@?([A-Za-z][\w-]*)(?:[ \t]+[\w*+$][^:\n]*)?[ \t]*:(?:[^=:]|\z)"), &rules);
    Some(Manifest { scripts, ..Manifest::default() })
}

pub fn taskfile(text: &str) -> Option<Manifest> {
    Some(Manifest { scripts: Document::yaml(text)?.keys("tasks"), ..Manifest::default() })
}
