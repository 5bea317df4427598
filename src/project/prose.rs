//! The words of the README and of AGENTS.md, without markup, badges, addresses or code.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::walk::Listing;
use super::{redact, split_path};
use crate::{files, text};

const MAX_PROSE_FILE_BYTES: u64 = 64 * 1024;
const MAX_PROSE_CHARS: usize = 8_000;

/// Each in order of preference. GitHub shows a README from any of these folders.
const README_FOLDERS: [&str; 3] = ["", ".github", "docs"];
const README_EXTENSIONS: [&str; 9] = ["md", "markdown", "mdx", "rst", "adoc", "asciidoc", "org", "txt", "rmd"];
/// Pi reads the second where the first is missing.
const AGENT_NOTES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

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
    let mut texts = ranked.into_iter().filter_map(|((_, name), file)| {
        let (source, _) = files::read_head(&listing.locate(file)?, MAX_PROSE_FILE_BYTES).ok()?;
        Some(extract(name, &source))
    });
    texts.find(|prose| !prose.is_empty()).unwrap_or_default()
}

/// One line for each paragraph, heading, list item or table row.
fn extract(name: &str, source: &str) -> String {
    let source = text::inert(source);
    // Before the markup goes, while a key's block and a quoted password are still whole.
    let source = redact::redact(&source);
    let markdown = match name.to_ascii_lowercase().rsplit('.').next() {
        Some("rst") => from_restructured_text(&source).into(),
        Some("adoc" | "asciidoc" | "org") => from_asciidoc_or_org(&source).into(),
        _ => source,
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
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. } | Tag::MetadataBlock(_)) => hidden_depth += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image | TagEnd::MetadataBlock(_)) => hidden_depth -= 1,
            _ if hidden_depth > 0 => {}
            Event::Text(words) | Event::Code(words) => plain.push_str(&words),
            Event::Html(markup) => html.push_str(&markup),
            Event::End(TagEnd::HtmlBlock) => plain.push_str(&html_text(&std::mem::take(&mut html))),
            Event::InlineHtml(tag) if tag.starts_with("<br") => plain.push(' '),
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            Event::End(TagEnd::TableCell) => plain.push_str(" | "),
            Event::Start(Tag::List(_))
            | Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow,
            ) => {
                plain.push('\n');
            }
            _ => {}
        }
    }
    plain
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
