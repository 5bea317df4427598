//! The words of the README and of AGENTS.md, without markup, badges, addresses or code.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::walk::Listing;
use super::{redact, split_path};
use crate::text;

const MAX_PROSE_FILE_BYTES: u64 = 64 * 1024;
const MAX_PROSE_CHARS: usize = 8_000;

/// Each in order of preference. GitHub shows a README from any of these folders.
const README_FOLDERS: [&str; 3] = ["", ".github", "docs"];
const README_EXTENSIONS: [&str; 9] = ["md", "markdown", "mdx", "rst", "adoc", "asciidoc", "org", "txt", "rmd"];
/// Pi reads the second where the first is missing.
const AGENT_NOTES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// Sections that say nothing of what a project is made of, by how their headings begin.
#[rustfmt::skip]
const BOILERPLATE_HEADINGS: &[&str] = &[
    "license", "licence", "contribut", "sponsor", "backers", "donat", "acknowledg", "thanks", "credits", "authors",
    "maintainers", "citation", "citing", "code of conduct", "star history", "table of contents", "changelog",
];

pub fn is_read(name: &str) -> bool {
    is_readme(name) || agent_notes_rank(name).is_some()
}

pub fn is_readme(name: &str) -> bool {
    readme_rank(name).is_some()
}

pub fn readme(listing: &Listing) -> String {
    best(listing, |folder, name| Some((README_FOLDERS.iter().position(|f| *f == folder)?, readme_rank(name)?)))
}

pub fn agent_notes(listing: &Listing) -> String {
    best(listing, |folder, name| agent_notes_rank(name).filter(|_| folder.is_empty()))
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

fn agent_notes_rank(name: &str) -> Option<usize> {
    AGENT_NOTES.iter().position(|known| known.eq_ignore_ascii_case(name))
}

/// The prose of the best-ranked file that has any.
fn best<Rank: Ord>(listing: &Listing, rank: impl Fn(&str, &str) -> Option<Rank>) -> String {
    let ranked = listing.files.iter().filter_map(|file| {
        let (folder, name) = split_path(&file.path);
        Some(((rank(folder, name)?, name), file))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    let mut texts = ranked
        .into_iter()
        .filter_map(|((_, name), file)| Some(extract(name, &listing.read(file, MAX_PROSE_FILE_BYTES)?)));
    texts.find(|prose| !prose.is_empty()).unwrap_or_default()
}

/// One line for each paragraph, heading, list item or table row.
fn extract(name: &str, source: &str) -> String {
    let markdown = match name.to_ascii_lowercase().rsplit('.').next() {
        Some("rst") => from_restructured_text(source),
        Some("adoc" | "asciidoc" | "org") => from_asciidoc_or_org(source),
        _ => source.to_owned(),
    };
    let plain = plain_text(&markdown);
    let lines = plain.lines().map(|line| {
        let words = line.split_whitespace().filter(|word| !word.contains("://"));
        words.collect::<Vec<_>>().join(" ").trim_matches([' ', '|']).to_owned()
    });
    let lines: Vec<_> = lines.filter(|line| line.contains(char::is_alphabetic)).collect();
    text::clip(&redact::redact(&text::inert(&lines.join("\n"))), MAX_PROSE_CHARS).into_owned()
}

fn plain_text(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_GFM
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let (mut plain, mut html) = (String::new(), String::new());
    let mut hidden_depth = 0_usize;
    let (mut heading_start, mut link_start) = (0, None);
    // The level and the start of the boilerplate section that is being read.
    let mut boilerplate = None;
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::MetadataBlock(_)) => hidden_depth += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::MetadataBlock(_)) => hidden_depth -= 1,
            _ if hidden_depth > 0 => {}
            Event::Start(Tag::Heading { level, .. }) => {
                if let Some((_, start)) = boilerplate.take_if(|(outer, _)| level <= *outer) {
                    plain.truncate(start);
                }
                heading_start = plain.len();
            }
            Event::End(TagEnd::Heading(level)) => {
                // The first heading is the project's name, whatever it begins with.
                if boilerplate.is_none() && heading_start > 0 && is_boilerplate(&plain[heading_start..]) {
                    boilerplate = Some((level, heading_start));
                }
                plain.push('\n');
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                link_start = is_navigation(&dest_url, &plain).then_some(plain.len());
            }
            Event::End(TagEnd::Link) => plain.truncate(link_start.take().unwrap_or(plain.len())),
            Event::Text(words) | Event::Code(words) => plain.push_str(&words),
            Event::Html(markup) => html.push_str(&markup),
            Event::End(TagEnd::HtmlBlock) => plain.push_str(&html_text(&std::mem::take(&mut html))),
            Event::InlineHtml(tag) if tag.starts_with("<br") => plain.push(' '),
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            Event::End(TagEnd::TableCell) => plain.push_str(" | "),
            Event::Start(Tag::List(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => {
                plain.push('\n');
            }
            _ => {}
        }
    }
    plain.truncate(boilerplate.map_or(plain.len(), |(_, start)| start));
    plain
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
fn html_text(html: &str) -> String {
    const HIDDEN: [(&str, &str); 4] =
        [("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>"), ("<pre", "</pre>")];
    let mut words = String::new();
    let mut rest = html;
    while let Some(start) = rest.find('<') {
        words.extend([&rest[..start], " "]);
        let tag = &rest[start..];
        let end = HIDDEN.iter().find(|(opening, _)| tag.starts_with(opening)).map_or(">", |(_, closing)| closing);
        rest = tag.split_once(end).map_or("", |(_, after)| after);
    }
    words.push_str(rest);
    // Badges in Markdown sit inside such blocks too.
    let lines: Vec<_> = words.lines().filter(|line| !line.contains("![")).collect();
    text::one_line(&html_escape::decode_html_entities(&lines.join(" "))) + "\n"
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
        let is_directive = line.trim_start().starts_with("..");
        in_block = is_directive || line.ends_with("::");
        if !is_directive && line.contains(char::is_alphanumeric) {
            let is_badge = |word: &&str| word.starts_with('|') && word.trim_end_matches('_').ends_with('|');
            let words: Vec<_> = line.split_whitespace().filter(|word| !is_badge(word)).collect();
            markdown.push_str(&words.join(" ").replace("`__", "`").replace("`_", "`"));
        }
        markdown.push('\n');
    }
    markdown
}

fn from_asciidoc_or_org(source: &str) -> String {
    const SETTINGS: [&str; 7] = [":", "[", "//", "image:", "ifdef::", "endif::", "#+"];
    let lines = source.lines().map(|line| match line.trim_end().to_ascii_lowercase().as_str() {
        "----" | "...." | "////" => "```",
        other if other.starts_with("#+begin_src") || other.starts_with("#+end_src") => "```",
        other if SETTINGS.iter().any(|start| other.starts_with(start)) => "",
        _ => line.trim_start_matches('='),
    });
    lines.collect::<Vec<_>>().join("\n")
}
