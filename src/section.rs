//! Renders the skills section of a system prompt in Pi's format, and rewrites it in place.

use std::borrow::Cow;
use std::ops::Range;

use crate::skills::Skill;
use crate::{text, tokens};

const INTRO: &str = include_str!("../prompts/skills-section.md");
const OPEN: &str = "<available_skills>";
const CLOSE: &str = "</available_skills>";
/// Pi versions word the introduction differently, in a few lines.
const MAX_INTRO_LINES: usize = 6;

/// Empty where there are no skills, as in Pi.
pub fn render(skills: &[&Skill]) -> String {
    if skills.is_empty() { String::new() } else { format!("{INTRO}\n{}", list(skills)) }
}

pub fn entry(skill: &Skill) -> String {
    let [name, description, location] = [&skill.name, &skill.description, &*location(skill)].map(escape);
    format!(
        "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    \
         <location>{location}</location>\n  </skill>\n"
    )
}

pub fn location(skill: &Skill) -> String {
    text::inert(&skill.path.to_string_lossy()).into_owned()
}

/// About how many tokens listing the skill adds to every request.
pub fn cost(skill: &Skill) -> usize {
    const MARKUP_TOKENS: usize = 26;
    let parts = [&skill.name, &skill.description, &*skill.path.to_string_lossy()];
    MARKUP_TOKENS + parts.into_iter().map(|part| tokens::estimate(&escaped(part))).sum::<usize>()
}

pub fn is_in(prompt: &str) -> bool {
    !find_all(prompt).is_empty()
}

/// Makes `prompt` list exactly `skills`. A prompt of Pi's that has no section gains one; any other stays as it is.
pub fn rewrite(prompt: &str, skills: &[&Skill]) -> String {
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
    if let Some(at) = anchor.filter(|_| sections.is_empty() && !skills.is_empty()) {
        let section = in_style_of(&prompt[at..], format!("<skills>\n{}\n</skills>\n\n", render(skills)));
        return [&prompt[..at], &section, &prompt[at..]].concat();
    }
    let (mut rewritten, mut copied) = (String::new(), 0);
    for Section { list: span, whole } in sections {
        // Text that follows on the closing line would join the line before.
        let whole = whole.filter(|whole| prompt[whole.end..].lines().next().is_none_or(str::is_empty));
        let (span, text) = match whole.filter(|_| skills.is_empty() && (anchor.is_some() || !has_bare_lists)) {
            Some(whole) => (whole, String::new()),
            None => (span.clone(), in_style_of(&prompt[span], list(skills))),
        };
        rewritten.extend([&prompt[copied..span.start], &text]);
        copied = span.end;
    }
    rewritten + &prompt[copied..]
}

struct Section {
    list: Range<usize>,
    /// With Pi's introduction and wrapping, if the list has them.
    whole: Option<Range<usize>>,
}

fn find_all(prompt: &str) -> Vec<Section> {
    let first_intro_line = INTRO.lines().next().unwrap_or_default();
    let mut sections: Vec<Section> = Vec::new();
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
                let list = start..at + CLOSE.len();
                let body = prompt[start + OPEN.len()..at].trim();
                if body.is_empty() || (body.starts_with("<skill>") && body.ends_with("</skill>")) {
                    sections.push(Section { whole: intro_at.map(|from| wrapped(prompt, from..list.end)), list });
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

fn list(skills: &[&Skill]) -> String {
    format!("{OPEN}\n{}{CLOSE}", skills.iter().map(|skill| entry(skill)).collect::<String>())
}

pub fn escape(text: &str) -> String {
    escaped(text).into_owned()
}

fn escaped(text: &str) -> Cow<'_, str> {
    let markup = html_escape::encode_text(text);
    if memchr::memchr2(b'"', b'\'', text.as_bytes()).is_none() {
        return markup;
    }
    markup.replace('"', "&quot;").replace('\'', "&apos;").into()
}
