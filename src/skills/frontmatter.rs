//! Reads the YAML that opens a skill file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{files, text};

pub const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_FRONTMATTER_BYTES: u64 = 64 << 10;
/// Holds nearly every real frontmatter, so that bodies are never read.
const FIRST_READ_BYTES: u64 = 2 << 10;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frontmatter {
    pub name: Option<String>,
    pub description: Option<String>,
    pub manual_only: bool,
    /// `when_to_use`, which some agents add to the description.
    pub when_to_use: Option<String>,
    /// The skill has `paths`, so some agents offer it only once a matching file has been read.
    pub waits_for_paths: bool,
    /// Why a strict reader would drop a file that could be read here all the same.
    pub strict_objection: Option<String>,
    /// What is valid, but may surprise the file's author.
    pub oddities: Vec<String>,
}

pub fn read(path: &Path) -> Result<Frontmatter, String> {
    let head = |bytes| files::read_head_bytes(path, bytes).map_err(|cause| cause.to_string());
    let (start, size) = head(FIRST_READ_BYTES)?;
    if size > MAX_FILE_BYTES {
        return Err(format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    }
    let mut text = files::decode(&start);
    if size > FIRST_READ_BYTES && split(&text).is_none() {
        text = files::decode(&head(MAX_FRONTMATTER_BYTES)?.0);
    }
    let mut frontmatter = parse(&text)?;
    if encoding_rs::Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        frontmatter.strict_objection = Some("saved as UTF-16".into());
    }
    Ok(frontmatter)
}

pub fn parse(text: &str) -> Result<Frontmatter, String> {
    let Some((yaml, _)) = split(text) else {
        return Err(if text.trim_start().starts_with("---") {
            format!("the frontmatter has no closing `---` within {} KiB", MAX_FRONTMATTER_BYTES >> 10)
        } else {
            "no frontmatter: the file must open with `---`".into()
        });
    };
    // YAML forbids control characters, which agents let through. Their stand-in is dropped later, as they would be.
    let yaml = &yaml.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), "\u{e0001}");
    // Even a strict agent accepts a closing bracket at the margin.
    let indentation =
        if yaml.contains("\n]") || yaml.contains("\n}") { Indentation::Relaxed } else { Indentation::Strict };
    let (fields, strict_objection) = match parse_yaml(yaml, indentation) {
        Ok(fields) => (fields, (!text.starts_with("---")).then(|| "blank space before the opening `---`".into())),
        Err(cause) => {
            let relaxed = |yaml: &str| parse_yaml(yaml, Indentation::Relaxed);
            let repaired = relaxed(yaml).or_else(|_| relaxed(&with_invalid_fields_as_blocks(yaml)));
            (repaired.map_err(|_| cause.clone())?, Some(cause))
        }
    };
    let text_of =
        |key: &str| fields[key].as_str().filter(|value| !text::inert(value).trim().is_empty()).map(str::to_owned);
    let (name, description) = (text_of("name"), text_of("description"));
    let goes_on = |description: &String| yaml.contains(&format!("{description} #"));
    let oddities = [
        (name.is_none(), "it has no `name`, so its folder's name is used"),
        (description.as_ref().is_some_and(goes_on), "YAML cuts the description at ` #`; put it in quotes"),
    ];
    let oddities = oddities.into_iter().filter(|(applies, _)| *applies).map(|(_, what)| what.to_owned()).collect();
    let manual_only = fields["disable-model-invocation"] == true;
    let waits_for_paths = text_of("paths").is_some() || fields["paths"].as_array().is_some_and(|it| !it.is_empty());
    Ok(Frontmatter {
        name,
        description,
        manual_only,
        when_to_use: text_of("when_to_use"),
        waits_for_paths,
        strict_objection,
        oddities,
    })
}

/// What follows the frontmatter.
pub fn body(text: &str) -> &str {
    split(text).map_or(text, |(_, body)| body).trim()
}

/// The YAML keeps the line break after the opening fence, so that its line numbers are the file's.
fn split(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start().strip_prefix("---")?.trim_start_matches(['-', ' ', '\t']);
    let end = memchr::memmem::find_iter(rest.as_bytes(), "---").find(|&at| rest[..at].ends_with(['\n', '\r']))?;
    // The cut comes before the last line break, which decides how a closing block scalar ends.
    let yaml = rest[..end].strip_suffix("\r\n").unwrap_or(&rest[..end - 1]);
    Some((yaml, &rest[end + 3..]))
}

/// A strict reader refuses a quoted text whose later lines are not indented.
#[derive(PartialEq)]
enum Indentation {
    Strict,
    Relaxed,
}

fn parse_yaml(yaml: &str, indentation: Indentation) -> Result<Value, String> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        strict_indentation: indentation == Indentation::Strict,
        with_snippet: false,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! { max_events: 20_000, max_nodes: 10_000, max_depth: 32, max_total_scalar_bytes: 1 << 20 },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 2_000 },
    };
    let fields: Value = serde_saphyr::from_str_with_options(yaml, options).map_err(|cause| {
        // That advice is for the library's callers.
        format!("invalid YAML ({cause})").replace(", set DuplicateKeyPolicy in Options if acceptable", "")
    })?;
    if fields["description"].is_object() {
        return Err("invalid YAML for a description (a colon makes it a mapping)".into());
    }
    Ok(fields)
}

/// Other agents accept `description: Deploy: staging first`. As a block scalar it is valid, and means the same.
fn with_invalid_fields_as_blocks(yaml: &str) -> String {
    // Text pasted from a web page has no-break spaces.
    let yaml = yaml.replace(":\u{a0}", ": ");
    let lines: Vec<&str> = yaml.lines().collect();
    let fields = lines.chunk_by(|_, next| next.is_empty() || next.starts_with([' ', '\t', '-']));
    fields.map(|lines| lines.join("\n")).map(|field| as_block(&field).unwrap_or(field) + "\n").collect()
}

/// `None` for a field that is valid, or whose writer plainly meant YAML's own syntax.
fn as_block(field: &str) -> Option<String> {
    let (key, value) = field.split_once(':').filter(|(key, _)| !key.contains(['\n', '#']))?;
    let value = value.trim();
    let text = match value.chars().next()? {
        '|' | '>' | '&' => return None,
        quote @ ('"' | '\'') if !value[1..].contains(quote) => return None,
        quote @ ('"' | '\'') => value[1..].strip_suffix(quote).unwrap_or(value),
        _ => value,
    };
    let block: String = text.lines().map(|line| format!("\n  {}", line.trim())).collect();
    parse_yaml(field, Indentation::Relaxed).is_err().then(|| format!("{key}: >-{block}"))
}
