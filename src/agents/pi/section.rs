//! Renders the skills section of a system prompt in Pi's format, and rewrites it in place.

use std::ops::Range;

use serde::Deserialize;

use crate::agents::xml_list::{self, CLOSE, OPEN};
use crate::policy::names::Opening;
use crate::policy::section::Section;
use crate::present::for_model::{self, NAMES_CLOSE, NAMES_OPEN};

const INTRO: &str = include_str!("../../../prompts/skills-section.md");
/// Pi versions word the introduction differently, in a few lines.
const MAX_INTRO_LINES: usize = 6;

/// The tool with which Pi's model opens a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileReader {
    Read,
    Bash,
    /// It is reached through another tool.
    Indirect,
}

/// The section is empty where the model is to know of no skill, as in Pi.
pub fn render(section: &Section, reader: FileReader) -> String {
    let verb = match reader {
        FileReader::Read => "Use the read tool to load",
        FileReader::Bash => "Use bash to load",
        FileReader::Indirect => "Load",
    };
    if is_empty(section) { String::new() } else { format!("{}\n{}", INTRO.replace("{load}", verb), list(section)) }
}

pub fn is_in(prompt: &str) -> bool {
    !find_all(prompt).is_empty()
}

/// Makes `prompt` hold exactly the `wanted` section. A prompt of Pi's that has no section gains one; any other stays as it is.
pub fn rewrite(prompt: &str, wanted: &Section) -> String {
    let mut sections = find_all(prompt);
    let anchor = pi_anchor(prompt);
    let has_bare_lists = sections.iter().any(|section| section.whole.is_none());
    // Beside Pi's own section, a bare list is someone else's text.
    if anchor.is_some() || sections.iter().any(|section| section.whole.is_some()) {
        sections.retain(|section| section.whole.is_some());
    }
    let in_style_of = |model: &str, text: String| match model.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => text.replace('\n', "\r\n"),
        _ => text,
    };
    if let Some(at) = anchor.filter(|_| sections.is_empty() && !is_empty(wanted)) {
        let section =
            in_style_of(&prompt[at..], format!("<skills>\n{}\n</skills>\n\n", render(wanted, FileReader::Read)));
        return [&prompt[..at], &section, &prompt[at..]].concat();
    }
    let (mut rewritten, mut copied) = (String::new(), 0);
    for SectionSpan { list: span, whole } in sections {
        // Text that follows on the closing line would join the line before.
        let whole = whole.filter(|whole| prompt[whole.end..].lines().next().is_none_or(str::is_empty));
        let (span, text) = match whole.filter(|_| is_empty(wanted) && (anchor.is_some() || !has_bare_lists)) {
            Some(whole) => (whole, String::new()),
            None => (span.clone(), in_style_of(&prompt[span], list(wanted))),
        };
        rewritten.extend([&prompt[copied..span.start], &text]);
        copied = span.end;
    }
    rewritten + &prompt[copied..]
}

/// Where a prompt has a skills section.
struct SectionSpan {
    list: Range<usize>,
    /// With Pi's introduction and wrapping, if the list has them.
    whole: Option<Range<usize>>,
}

fn find_all(prompt: &str) -> Vec<SectionSpan> {
    let first_intro_line = INTRO.lines().next().unwrap_or_default();
    let mut sections: Vec<SectionSpan> = Vec::new();
    let (mut intro, mut open) = (None, None);
    for (number, (at, line)) in own_lines(prompt).enumerate() {
        match line {
            _ if line == first_intro_line => intro = intro.or(Some((number, at))),
            OPEN => {
                let close_by = intro.take().filter(|(intro_number, _)| number - intro_number <= MAX_INTRO_LINES);
                open = Some((at, close_by.map(|(_, intro_at)| intro_at)));
            }
            _ if line.starts_with(CLOSE) => {
                // A description may quote the introduction.
                intro = None;
                let Some((start, intro_at)) = open.take() else { continue };
                let list = start..with_names(prompt, at + CLOSE.len());
                let body = prompt[start + OPEN.len()..at].trim();
                if body.is_empty() || (body.starts_with("<skill>") && body.ends_with("</skill>")) {
                    sections.push(SectionSpan { whole: intro_at.map(|from| wrapped(prompt, from..list.end)), list });
                }
            }
            // Other parts of the prompt must not be replaced or removed with a section that seems to span them.
            "<cwd>" | "</project_context>" => (intro, open) = (None, None),
            _ if line.starts_with('<') => intro = None,
            _ => {}
        }
    }
    sections
}

/// Widens a section over its `<skills>` tags and the blank line before it.
fn wrapped(prompt: &str, section: Range<usize>) -> Range<usize> {
    let (before, after) = (&prompt[..section.start], &prompt[section.end..]);
    let tags = without_last_break(before).strip_suffix("<skills>").zip(after.trim_start().strip_prefix("</skills>"));
    let (before, after) = tags.unwrap_or((before, after));
    without_last_break(without_last_break(before)).len()..prompt.len() - after.len()
}

fn without_last_break(text: &str) -> &str {
    text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
}

/// Where Pi would put the section: before the model's name, else before the working directory.
fn pi_anchor(prompt: &str) -> Option<usize> {
    let last = |tag: &str| own_lines(prompt).filter(|(_, line)| *line == tag).last().map(|(at, _)| at);
    let cwd = last("<cwd>")?;
    Some(last("<model>").filter(|&at| at < cwd && prompt[..cwd].trim_end().ends_with("</model>")).unwrap_or(cwd))
}

/// Lines with their offsets, except those of AGENTS.md and its like, which may quote a skills section.
fn own_lines(prompt: &str) -> impl Iterator<Item = (usize, &str)> {
    let quoted = prompt.find("<project_context>").zip(prompt.rfind("</project_context>"));
    let offset = |line: &str| line.as_ptr() as usize - prompt.as_ptr() as usize;
    let lines = prompt.lines().map(move |line| (offset(line), line));
    lines.filter(move |(at, _)| !quoted.is_some_and(|(start, end)| (start..end).contains(at)))
}

/// Moves the end of a list past the names that follow it, if any do.
fn with_names(prompt: &str, end: usize) -> usize {
    let rest = &prompt[end..];
    let names = rest.trim_start().strip_prefix(NAMES_OPEN).and_then(|names| names.split_once(NAMES_CLOSE));
    names.filter(|(inside, _)| !inside.contains('<')).map_or(end, |(_, after)| prompt.len() - after.len())
}

fn is_empty(section: &Section) -> bool {
    section.listed.is_empty() && section.hidden() == 0
}

fn list(section: &Section) -> String {
    xml_list::render(&section.listed, &for_model::names(section, Opening::ByPath))
}
