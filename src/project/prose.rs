//! The words of the README and of AGENTS.md, without markup, badges, addresses or code.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Captures;

use super::ascii_regex::ascii_regex;
use super::context_file;
use super::paths::split_path;
use super::walk::ProjectFiles;
use crate::redact::redact;
use crate::text;

const MAX_PROSE_FILE_BYTES: u64 = 64 * 1024;
const MAX_PROSE_CHARS: usize = 8_000;

/// Each in order of preference. GitHub shows a README from any of these folders.
const README_FOLDERS: [&str; 3] = ["", ".github", "docs"];
const README_EXTENSIONS: [&str; 9] = ["md", "markdown", "mdx", "rst", "adoc", "asciidoc", "org", "txt", "rmd"];

/// Sections that say nothing of what a project is made of, by how their headings begin.
#[rustfmt::skip]
const BOILERPLATE_HEADINGS: &[&str] = &[
    "license", "licence", "contribut", "sponsor", "backers", "donat", "acknowledg", "thanks", "credits", "authors",
    "maintainers", "citation", "citing", "code of conduct", "star history", "table of contents", "changelog",
];

pub fn is_readme(name: &str) -> bool {
    readme_rank(name).is_some()
}

/// The prose of the best-ranked README that has any.
pub fn readme(project: &ProjectFiles) -> String {
    let ranked = project.paths.iter().filter_map(|path| {
        let (folder, name) = split_path(path);
        Some((README_FOLDERS.iter().position(|known| *known == folder)?, readme_rank(name)?, path))
    });
    let ranked: BTreeSet<_> = ranked.collect();
    ranked.into_iter().filter_map(|(_, _, path)| extract(project, path)).find(|it| !it.is_empty()).unwrap_or_default()
}

/// The prose of the context file that Pi would load, unless that file is ignored.
pub fn agent_notes(project: &ProjectFiles) -> String {
    // Some file systems find `agents.md` under the name `AGENTS.md`.
    let listed = |name| project.paths.iter().find(|path| path.eq_ignore_ascii_case(name));
    context_file::name(&project.root).and_then(listed).and_then(|path| extract(project, path)).unwrap_or_default()
}

/// The plain name comes before translations such as `README.zh-CN.md`.
fn readme_rank(name: &str) -> Option<(bool, usize)> {
    let rest = name.get(..6).filter(|start| start.eq_ignore_ascii_case("readme")).map(|_| &name[6..])?;
    if rest.is_empty() {
        return Some((false, README_EXTENSIONS.len()));
    }
    let (variant, extension) = rest.rsplit_once('.')?;
    Some((!variant.is_empty(), README_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))?))
}

/// The words of a manifest's description, which registries show as Markdown.
pub fn description(source: &str) -> String {
    plain_line(&redact(&without_html(&without_markdown(&text::one_line(source)))))
}

/// `passage` as one line, without addresses, absolute paths and words such as `Phoenix2026!`, which name no technology.
/// An e-mail address leaves its `@`, since a password may stand beside it.
fn plain_line(passage: &str) -> String {
    let address = ascii_regex!(concat!(
        r"[!-~]*(?:://|\bwww\.|\?[!-~]+=|[A-Za-z][!#$_-]?[0-9]{3,}[!#$%&*])[!-~]*",
        r"|(^|[ (])`?(?:~|[A-Za-z]:)?[/\\]+[^ /\\`]+[/\\][!-~]*",
        r"|[!-~]*[0-9A-Za-z!#$%&*](@)[A-Za-z][!-~]*",
    ));
    text::one_line(&address.replace_all(&text::one_line(passage), "$1$2"))
}

/// One line for each paragraph, heading, list item or table row. Cells end in `|`, and inline code is in backticks.
fn extract(project: &ProjectFiles, name: &str) -> Option<String> {
    let source = &project.read(name, MAX_PROSE_FILE_BYTES)?;
    let markdown = match name.to_ascii_lowercase().rsplit('.').next() {
        Some("rst") => from_restructured_text(source),
        Some("adoc" | "asciidoc" | "org") => from_asciidoc_or_org(source),
        _ => source.to_owned(),
    };
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    // HTML ends at a blank line, so that a fence directly inside `<details>` is one too.
    let markdown = markdown.split_inclusive('\n').flat_map(|line| [if is_fence(line) { "\n" } else { "" }, line]);
    let markdown: String = markdown.collect();
    let prose = redact(&text::inert(&without_html(&without_markdown(&markdown))));
    let lines: Vec<_> = prose.lines().map(plain_line).filter(|line| line.contains(char::is_alphabetic)).collect();
    Some(text::clip(&lines.join("\n"), MAX_PROSE_CHARS).into_owned())
}

/// The result is still HTML, since an element may span several blocks. A line break that does not end a passage is `\r`.
fn without_markdown(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_GFM
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut plain = String::new();
    let (mut hidden_depth, mut list_depth) = (0_usize, 0_usize);
    let (mut heading_start, mut link_start) = (0, None);
    // The level and the start of the boilerplate section that is being read.
    let mut boilerplate = None;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Start(_) if hidden_depth > 0 => hidden_depth += 1,
            Event::End(_) if hidden_depth > 0 => hidden_depth -= 1,
            _ if hidden_depth > 0 => {}
            Event::Start(Tag::Image { .. } | Tag::MetadataBlock(_)) => hidden_depth = 1,
            // A doctest looks like a quotation.
            Event::Start(Tag::BlockQuote(_)) if markdown[range].starts_with(">>>") => hidden_depth = 1,
            Event::Start(Tag::CodeBlock(_)) => {
                hidden_depth = 1;
                end_passage(&mut plain, list_depth);
            }
            Event::Start(Tag::Heading { level, .. }) => {
                if let Some((_, start)) = boilerplate.take_if(|(outer, _)| level <= *outer) {
                    plain.truncate(start);
                }
                heading_start = plain.len();
            }
            Event::End(TagEnd::Heading(level)) => {
                // The first heading is the project's name, whatever it begins with.
                if boilerplate.is_none() && heading_start > 0 && is_boilerplate(&without_html(&plain[heading_start..]))
                {
                    boilerplate = Some((level, heading_start));
                }
                end_passage(&mut plain, list_depth);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                link_start = is_navigation(&dest_url, &plain).then_some(plain.len());
            }
            Event::End(TagEnd::Link) => plain.truncate(link_start.take().unwrap_or(plain.len())),
            Event::Text(words) => plain.push_str(&escaped(&words)),
            Event::Code(words) => plain.extend(["`", &escaped(&words), "`"]),
            // Badges in Markdown sit inside HTML too.
            Event::Html(line) if line.trim_start().trim_start_matches('[').starts_with("![") => {}
            Event::Html(markup) | Event::InlineHtml(markup) => plain.push_str(&markup.replace('\n', "\r")),
            Event::SoftBreak | Event::HardBreak => plain.push('\r'),
            Event::End(TagEnd::TableCell) => plain.push_str(" | "),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => plain.push('\n'),
            Event::Start(Tag::List(_)) => list_depth += 1,
            Event::Start(Tag::Item) | Event::End(TagEnd::Paragraph | TagEnd::Table | TagEnd::HtmlBlock) => {
                end_passage(&mut plain, list_depth);
            }
            Event::End(TagEnd::List(_)) => {
                list_depth -= 1;
                end_passage(&mut plain, list_depth);
            }
            _ => {}
        }
    }
    plain.truncate(boilerplate.map_or(plain.len(), |(_, start)| start));
    plain
}

/// A line break within a list, and a blank line elsewhere.
fn end_passage(plain: &mut String, list_depth: usize) {
    let ending = if list_depth > 0 { "\n" } else { "\n\n" };
    while !plain.is_empty() && !plain.ends_with(ending) {
        plain.push('\n');
    }
}

/// Leaves `>`, which may end a comment that began in an earlier block.
fn escaped(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;")
}

fn is_boilerplate(heading: &str) -> bool {
    let heading = heading.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    BOILERPLATE_HEADINGS.iter().any(|start| heading.starts_with(start))
}

/// A link to a section or a translation that is no part of a sentence.
fn is_navigation(address: &str, text_before: &str) -> bool {
    let starts_line =
        text_before.chars().rev().take(200).find(|c| *c == '\n' || c.is_alphabetic()).is_none_or(|c| c == '\n');
    starts_line && (address.starts_with('#') || split_path(address).1.starts_with("README"))
}

/// A project's tagline is often centred with HTML, so the text between tags is kept.
fn without_html(html: &str) -> String {
    let words = if html.contains('<') { &without_tags(html) } else { html };
    html_escape::decode_html_entities(&words.replace('\r', " ")).into_owned()
}

fn without_tags(html: &str) -> String {
    let markup = ascii_regex!(concat!(
        r"(?i-u:<code\b)[^<>]*>(?<inline>[^<\r\n]*)(?i-u:</code>)|<!--(?s:.*?)(?:-->|\z)",
        r"|(?i-u:<pre\b)(?s:.*?)(?:(?i-u:</pre>)|\z)",
        r"|(?i-u:<(?:code|script|style|textarea))[ \r>](?s:.*?)(?:(?i-u:</(?:code|script|style|textarea)>)|\z)",
        r"|(?<cell>(?i-u:</(?:t[dh]|dt)>))|(?<row>(?i-u:</tr>))|<[^<>\n]*>",
    ));
    let words = markup.replace_all(html, |found: &Captures| match found.name("inline") {
        Some(code) => format!("`{}`", code.as_str()),
        None if found.name("cell").is_some() => " | ".into(),
        None if found.name("row").is_some() => "\n".into(),
        None => " ".into(),
    });
    words.into_owned()
}

/// Markdown's parser copes with the rest once directives, literal blocks, badges and underlines are gone.
fn from_restructured_text(source: &str) -> String {
    let mut markdown = String::new();
    let mut in_block = false;
    for line in source.lines().map(str::trim_end) {
        if in_block && (line.is_empty() || line.starts_with([' ', '\t'])) {
            markdown.push('\n');
            continue;
        }
        let is_directive = line.split_whitespace().next() == Some("..");
        in_block = is_directive || line.ends_with("::");
        if !is_directive && line.contains(char::is_alphanumeric) {
            let is_badge = |word: &&str| word.starts_with('|') && word.trim_end_matches('_').ends_with('|');
            let words: Vec<_> = line.split_whitespace().filter(|word| !is_badge(word)).collect();
            // Double backticks mark code, and single ones a link or a role.
            markdown.push_str(&ascii_regex!("(`)`|`_*").replace_all(&words.join(" "), "$1"));
        }
        markdown.push('\n');
    }
    markdown
}

fn from_asciidoc_or_org(source: &str) -> String {
    const SETTINGS: [&str; 7] = [":", "[", "//", "image:", "ifdef::", "endif::", "#+"];
    let mut markdown = String::new();
    // The line that will end the code that is being read.
    let mut closing: Option<String> = None;
    let mut previous = String::new();
    for line in source.lines() {
        let key = line.trim().to_ascii_lowercase();
        let is_delimiter = key.len() >= 4 && ['-', '.', '/', '+'].iter().any(|mark| key.chars().all(|c| c == *mark));
        let is_underline = previous.starts_with(char::is_alphanumeric) && previous.len() == key.len();
        if closing.is_some() {
            closing.take_if(|closing| *closing == key);
        } else if let Some(kind) = key.strip_prefix("#+begin_") {
            closing = Some(format!("#+end_{}", kind.split_whitespace().next().unwrap_or_default()));
        } else if is_delimiter {
            closing = (!is_underline).then(|| key.clone());
        } else if ["[source", "[listing", "[literal"].iter().any(|style| previous.starts_with(style)) {
            // Without delimiters, the code is one paragraph. A title may come before them.
            closing = (!key.is_empty() && !key.starts_with('.')).then(String::new);
        } else if !SETTINGS.iter().any(|start| key.starts_with(start)) {
            markdown.push_str(line.trim_start_matches('='));
        }
        markdown.push('\n');
        previous = key;
    }
    markdown
}
