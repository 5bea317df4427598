//! Maven, Gradle, sbt, Clojure and MSBuild. JVM packages are spelled `group:artifact`.

use roxmltree::Node;

use super::document::Document;
use super::source::{Comments, all, before, first, uncommented};
use crate::project::ascii_regex::ascii_regex;
use crate::project::summary::Manifest;

pub fn maven(text: &str) -> Option<Manifest> {
    let text = without_dtd(text);
    let xml = roxmltree::Document::parse(&text).ok()?;
    let project = xml.root_element();
    let mut manifest = Manifest {
        name: child_text(project, "artifactId").into(),
        description: child_text(project, "description").into(),
        ..Manifest::default()
    };
    for node in project.descendants() {
        let list = match node.tag_name().name() {
            "dependency" if child_text(node, "scope") == "test" => &mut manifest.tools,
            "dependency" | "parent" => &mut manifest.dependencies,
            "plugin" => &mut manifest.tools,
            _ => continue,
        };
        list.push(match (child_text(node, "groupId"), child_text(node, "artifactId")) {
            (group, artifact) if group.is_empty() || group.contains('$') => artifact.to_owned(),
            (group, artifact) => format!("{group}:{}", before(artifact, &['$']).trim_end_matches('_')),
        });
    }
    Some(manifest)
}

/// Without a DOCTYPE and the entities that it would define, which could expand without end.
fn without_dtd(xml: &str) -> String {
    let declared = ascii_regex!(r"(&(?:lt|gt|amp|quot|apos);)|&[\w.-]+;|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]?\s*)?>?");
    declared.replace_all(xml.trim_start(), "$1").into_owned()
}

fn child_text<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    let child = node.children().find(|child| child.tag_name().name() == name);
    child.and_then(|child| child.text()).unwrap_or_default().trim()
}

/// References to a version catalog are left to the catalog, which has the real names.
pub fn gradle(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Slashes);
    let mut manifest = Manifest {
        name: first(ascii_regex!(r#"rootProject\.name\s*=\s*["']([^"'\n]+)"#), &code),
        tools: all(ascii_regex!(r#"\b(?:id|apply[ (]plugin\s*[:=])[ \t(]*["']([\w.-]+)["']"#), &code),
        ..Manifest::default()
    };
    let kotlin_plugins = all(ascii_regex!(r#"^\s*(?:plugins\s*\{\s*)?kotlin\("([\w.-]+)"#), &code);
    manifest.tools.extend(kotlin_plugins.iter().map(|plugin| format!("org.jetbrains.kotlin.{plugin}")));
    let declaration = ascii_regex!(concat!(
        r#"\b(\w*(?:mplementation|Api|api|ompile|Only|rocessor)|classpath|kapt|ksp|mavenBom)[\s(\[]+(?:\w*latform[ (]+)?"#,
        r#"((?:(?:\w+\s*[:=]\s*)?["'][^"'\n]*["']?(?:\s*,\s*)?)+)"#
    ));
    let package =
        ascii_regex!(r#"["']([\w.-]+):([\w.-]+)|group\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)"#);
    for (configuration, arguments) in all(declaration, &code).iter().filter_map(|found| found.split_once(':')) {
        let is_tool = configuration == "classpath" || configuration.to_lowercase().contains("test");
        if is_tool { &mut manifest.tools } else { &mut manifest.dependencies }.extend(all(package, arguments));
    }
    Some(manifest)
}

pub fn version_catalog(text: &str) -> Option<Manifest> {
    let toml = Document::toml(text)?;
    let library = |alias: &String| {
        let field = |name: &str| toml.text(&format!("libraries/{alias}/{name}"));
        let notation = toml.text(&format!("libraries/{alias} libraries/{alias}/module"));
        match notation.split(':').collect::<Vec<_>>()[..] {
            [group, artifact, ..] => format!("{group}:{artifact}"),
            _ => format!("{}:{}", field("group"), field("name")),
        }
    };
    Some(Manifest {
        dependencies: toml.keys("libraries").iter().map(library).collect(),
        tools: toml.strings("plugins/* plugins/*/id").iter().map(|id| before(id, &[':']).to_owned()).collect(),
        ..Manifest::default()
    })
}

pub fn sbt(text: &str) -> Option<Manifest> {
    let code = uncommented(text, Comments::Slashes);
    let mut manifest =
        Manifest { name: first(ascii_regex!(r#"\bname\s*:=\s*"([^"]+)"#), &code), ..Manifest::default() };
    for line in code.lines() {
        let is_tool = ["addSbtPlugin", "% Test", "% \"test\""].iter().any(|mark| line.contains(mark));
        let packages = all(ascii_regex!(r#""([\w.-]+)"\s*%+\s*"([\w.-]+)"\s*%"#), line);
        if is_tool { &mut manifest.tools } else { &mut manifest.dependencies }.extend(packages);
    }
    Some(manifest)
}

pub fn clojure(text: &str) -> Option<Manifest> {
    let code: Vec<_> = text.lines().map(|line| before(line, &[';'])).collect();
    let dependencies = all(ascii_regex!(r#"([\w./-]+)\s+\{:(?:mvn|git)/|\[([\w./-]+)\s+"[0-9]"#), &code.join("\n"));
    Some(Manifest { dependencies, ..Manifest::default() })
}

pub fn msbuild(text: &str) -> Option<Manifest> {
    let text = without_dtd(text);
    let xml = roxmltree::Document::parse(&text).ok()?;
    let mut manifest = Manifest::default();
    for node in xml.descendants() {
        let content = node.text().unwrap_or_default().trim();
        let package = ["Include", "Update", "id"].iter().find_map(|name| node.attribute(*name));
        let package = package.map(|name| before(name, &[',']).to_owned());
        match node.tag_name().name() {
            "Project" | "Sdk" => {
                let sdks = node.attribute("Sdk").or(node.attribute("Name")).unwrap_or_default();
                manifest.dependencies.extend(sdks.split(';').map(|sdk| before(sdk, &['/']).to_owned()));
            }
            "PackageReference" if node.has_attribute("PrivateAssets") => manifest.tools.extend(package),
            "PackageReference" | "PackageVersion" | "FrameworkReference" | "Reference" | "package" => {
                manifest.dependencies.extend(package)
            }
            "GlobalPackageReference" => manifest.tools.extend(package),
            "AssemblyName" | "PackageId" if !content.contains('$') => manifest.name = content.into(),
            "Description" => manifest.description = content.into(),
            "PackageTags" => manifest.keywords.extend(content.split([';', ',', ' ']).map(String::from)),
            framework @ ("UseWPF" | "UseWindowsForms" | "UseMaui" | "UseWinUI")
                if content.eq_ignore_ascii_case("true") =>
            {
                manifest.dependencies.push(framework.trim_start_matches("Use").into());
            }
            _ => {}
        }
    }
    Some(manifest)
}
