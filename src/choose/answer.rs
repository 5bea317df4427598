//! Finds the answer in what a model wrote. Nothing is repaired, since repair would disguise a cut-off reply.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use crate::{redact, text};

const MAX_WHY_CHARS: usize = 160;
/// What opens an object, and what models close and open their thinking with.
static LANDMARK: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"(?:\w+:)?(?:think(?:ing)?|thought|reasoning)\|?(?:>|▷)";
    let close = format!(r"(?:<|◁)\|?(?:/|end_(?:of_)?){word}|\[/think\]|<\|channel\|>final");
    let open = format!(r"(?:<|◁)\|?(?:start_|begin_of_)?{word}|\[think\]|<\|channel\|>analysis");
    Regex::new(&format!(r#"(?i-u)\{{\s*"|(?<close>{close})|(?<open>{open})"#)).expect("a valid pattern")
});
/// Bounds the work on a reply that is all braces, where each try may read to the end.
const MAX_BYTES_TRIED: usize = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    pub why: String,
}

/// An object in the reply that has, or sets out to have, `skills`.
struct Attempt {
    /// `None` if it is malformed.
    mentions: Option<Vec<Mention>>,
    place: Place,
}

/// From the least likely place for the answer to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Prose,
    Fence,
    Opening,
}

/// The skills that the reply names, in its order, or `None` if it holds no answer.
///
/// Prose may quote the format or try a draft. Of the answers that name a known skill, the last in the likeliest place
/// counts. An empty answer counts only if nothing else in the reply tries to name a skill.
pub fn read(reply: &str, is_known: impl Fn(&str) -> bool) -> Option<Vec<Mention>> {
    let attempts = attempts(reply);
    let naming = |is_wanted: &dyn Fn(&str) -> bool| {
        let names_one = |attempt: &&Attempt| attempt.mentions.iter().flatten().any(|it| is_wanted(&it.name));
        attempts.iter().filter(names_one).max_by_key(|attempt| attempt.place)
    };
    let malformed = || attempts.iter().find(|attempt| attempt.mentions.is_none());
    let unknown = || naming(&|name| name.contains(char::is_alphanumeric));
    naming(&is_known).or_else(malformed).or_else(unknown).or(attempts.last())?.mentions.clone()
}

/// Leaves out thinking. Some servers drop its opening tag, and a reply cut off while thinking lacks the closing one.
fn attempts(reply: &str) -> Vec<Attempt> {
    let (mut attempts, mut before_thinking) = (Vec::new(), None);
    let (mut position, mut tries_left) = (0, MAX_BYTES_TRIED / (reply.len() + 1));
    while let Some(found) = LANDMARK.captures_at(reply, position) {
        let (before, rest) = reply.split_at(found.get_match().start());
        position = found.get_match().end();
        if found.name("open").is_some() {
            before_thinking.get_or_insert(attempts.len());
        } else if found.name("close").is_some() {
            attempts.truncate(before_thinking.take().unwrap_or(0));
        } else if tries_left > 0 {
            tries_left -= 1;
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            let mentions = values.next().and_then(|value| mentions(&value.ok()?));
            let place = match before.trim_end() {
                "" => Place::Opening,
                lead if lead.trim_end_matches("json").ends_with("```") => Place::Fence,
                _ => Place::Prose,
            };
            if mentions.is_some() {
                position = before.len() + values.byte_offset();
            } else if !sets_out_to_answer(&reply[position..]) {
                continue;
            }
            attempts.push(Attempt { mentions, place });
        }
    }
    attempts.truncate(before_thinking.unwrap_or(usize::MAX));
    attempts
}

/// `rest` follows an object's `{"`. A list of dots only quotes the format.
fn sets_out_to_answer(rest: &str) -> bool {
    let list = rest.strip_prefix("skills\"").map(|list| list.trim_start_matches([':', ' ', '[']));
    list.is_some_and(|list| !list.starts_with(['.', '…']))
}

/// A reason as it is saved: one short line, without secrets.
pub fn tidy_reason(why: &str) -> String {
    text::clip(&text::one_line(&redact::redact(why)), MAX_WHY_CHARS).into_owned()
}

/// The answer's JSON schema. Small models answer validly only when the names and lengths are forced on them.
///
/// A server in strict mode needs every object to be closed and every property to be required.
pub fn schema(names: &[String], max_skills: usize) -> Value {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(Map::keys).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    let name = json!({ "type": "string", "enum": names });
    let entry = object(json!({ "name": name, "why": { "type": "string", "maxLength": 60 } }));
    object(json!({ "skills": { "type": "array", "items": entry, "maxItems": max_skills } }))
}

fn mentions(answer: &Value) -> Option<Vec<Mention>> {
    let mention = |entry: &Value| Mention {
        name: entry["name"].as_str().or(entry.as_str()).unwrap_or_default().trim().to_owned(),
        why: entry["why"].as_str().or(entry["reason"].as_str()).unwrap_or_default().to_owned(),
    };
    Some(answer["skills"].as_array()?.iter().map(mention).collect())
}
