//! Finds the answer in what a model wrote. Nothing is repaired, since repair would disguise a cut-off reply.

use serde_json::{Value, json};

use crate::{project, text};

const MAX_WHY_CHARS: usize = 160;
const THINKING_TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis", "<|channel|>final"),
];
/// Bounds the work on a reply that is all braces, where each try may read to the end.
const MAX_BYTES_TRIED: usize = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub why: String,
}

/// The skills that the reply names, in its order, or `None` if it holds no answer.
/// Prose may quote the format before the answer, so the first one that names a known skill is preferred.
pub fn read(reply: &str, is_known: impl Fn(&str) -> bool) -> Option<Vec<Mention>> {
    let reply = without_thinking(reply);
    let objects = reply.match_indices('{').map(|(at, _)| &reply[at..]);
    let objects =
        objects.filter(|rest| rest[1..].trim_start().starts_with('"')).take(MAX_BYTES_TRIED / (reply.len() + 1));
    let values = objects.filter_map(|rest| serde_json::Deserializer::from_str(rest).into_iter::<Value>().next()?.ok());
    let mut last = None;
    for answer in values.filter_map(|value| mentions(&value)) {
        if answer.iter().any(|mention| is_known(&mention.name)) {
            return Some(answer);
        }
        last = Some(answer);
    }
    last
}

/// A reason as it is saved: one short line, without secrets.
pub fn tidy_reason(why: &str) -> String {
    text::clip(&text::one_line(&project::redact(why)), MAX_WHY_CHARS).into_owned()
}

/// Small models answer validly only when the names and lengths are forced on them.
pub fn schema(names: &[String], max_skills: usize) -> Value {
    let object = |properties: Value, required: &[&str]| json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    let name = json!({ "type": "string", "enum": names });
    let entry = object(json!({ "name": name, "why": { "type": "string", "maxLength": 60 } }), &["name", "why"]);
    object(json!({ "skills": { "type": "array", "items": entry, "maxItems": max_skills } }), &["skills"])
}

fn mentions(answer: &Value) -> Option<Vec<Mention>> {
    let mention = |entry: &Value| Mention {
        name: entry["name"].as_str().or(entry.as_str()).unwrap_or_default().trim().to_owned(),
        why: entry["why"].as_str().or(entry["reason"].as_str()).unwrap_or_default().to_owned(),
    };
    Some(answer["skills"].as_array()?.iter().map(mention).collect())
}

/// Some servers drop the opening tag, and a reply cut off while thinking lacks the closing one.
fn without_thinking(mut reply: &str) -> &str {
    for (open, close) in THINKING_TAGS {
        reply = reply.rsplit(close).next().unwrap_or_default();
        if reply.trim_start().starts_with(open) {
            return "";
        }
    }
    reply
}
