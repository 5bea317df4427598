//! npm, pnpm and Deno.

use super::document::Document;
use super::source::before;
use crate::project::summary::Manifest;

pub fn package(text: &str) -> Option<Manifest> {
    let json = Document::json(text)?;
    let packages = |query| json.packages(query, |spec| spec.as_str()?.strip_prefix("npm:").map(without_version));
    let mut tools = packages("devDependencies catalog catalogs/* workspaces/catalog workspaces/catalogs/*");
    tools.extend(json.strings("packageManager").iter().map(|manager| without_version(manager)));
    tools.extend(json.keys("engines").into_iter().filter(|engine| !matches!(engine.as_str(), "node" | "npm")));
    Some(Manifest {
        dependencies: packages("dependencies peerDependencies optionalDependencies"),
        tools,
        scripts: json.keys("scripts"),
        ..json.identity("")
    })
}

/// A catalog pins versions for runtime and development alike; the members say which is which.
pub fn pnpm_workspace(text: &str) -> Option<Manifest> {
    Some(Manifest { tools: Document::yaml(text)?.keys("catalog catalogs/*"), ..Manifest::default() })
}

pub fn deno(text: &str) -> Option<Manifest> {
    let json = Document::json(text)?;
    let package = |target: &String| match target.split_once(':')? {
        ("npm" | "jsr", name) => Some(without_version(name.trim_start_matches('/'))),
        _ => Some(without_version(target.strip_prefix("https://deno.land/x/")?)),
    };
    let dependencies = json.strings("imports/*").iter().filter_map(package).collect();
    Some(Manifest { dependencies, scripts: json.keys("tasks"), ..json.identity("") })
}

fn without_version(package: &str) -> String {
    match package.strip_prefix('@') {
        Some(scoped) => format!("@{}", before(scoped, &['@'])),
        None => before(package, &['@']).to_owned(),
    }
}
