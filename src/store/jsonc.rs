//! JSON as people type it, with comments and trailing commas, which survive a save.

use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstRootNode};
use rustc_hash::FxHashSet;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub type Fields = serde_json::Map<String, Value>;

/// The entries whose key an earlier entry has, with another value.
pub type Repeats = Vec<(String, Value)>;

pub fn parse(text: &str) -> Result<Fields, String> {
    parse_with_repeats(text).and_then(without_repeats)
}

pub fn without_repeats((fields, repeats): (Fields, Repeats)) -> Result<Fields, String> {
    repeats.first().map_or(Ok(fields), |(key, _)| Err(format!("`{key}` appears twice")))
}

pub fn parse_with_repeats(text: &str) -> Result<(Fields, Repeats), String> {
    let parsed = jsonc_parser::parse_to_serde_value(text, &options());
    parsed.map(|Distinct(fields, repeats)| (fields, repeats)).map_err(|cause| format!("invalid JSON ({cause})"))
}

/// The text that replaces `old`. Plain JSON is written afresh, and anything else is edited where it differs.
pub fn render(new: &Fields, old: &str) -> String {
    let edited = serde_json::from_str::<IgnoredAny>(old).is_err().then(|| edit(old, new)).flatten();
    edited.unwrap_or_else(|| afresh(new))
}

/// An empty list takes two lines, so that Git can merge one person's first `added` with another's first `removed`.
fn afresh(fields: &Fields) -> String {
    let pretty = serde_json::to_string_pretty(fields).expect("JSON values are JSON");
    let opened = |line: &str| match line.trim_end_matches(',').strip_suffix("[]") {
        Some(start) if line.starts_with("  \"") => format!("{start}[\n  {}\n", &line[start.len() + 1..]),
        _ => format!("{line}\n"),
    };
    pretty.lines().map(opened).collect()
}

fn options() -> ParseOptions {
    ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    }
}

fn edit(old: &str, new: &Fields) -> Option<String> {
    let root = CstRootNode::parse(old, &options()).ok()?;
    let object = root.object_value()?;
    for property in object.properties() {
        if !new.contains_key(&property.decoded_name()?) {
            property.remove();
        }
    }
    for (key, value) in new {
        match object.get(key) {
            None => drop(object.append(key, input(value))),
            Some(property) if property.to_serde_value().as_ref() == Some(value) => {}
            Some(property) => match property.array_value().zip(value.as_array()) {
                Some((array, items)) => edit_array(&array, items),
                None => property.set_value(input(value)),
            },
        }
    }
    Some(root.to_string())
}

/// What stays keeps its place, and so its comments.
fn edit_array(array: &CstArray, items: &[Value]) {
    let mut missing: FxHashSet<&Value> = items.iter().collect();
    let is_unwanted = |element: &CstNode| !element.to_serde_value().is_some_and(|value| missing.remove(&value));
    array.elements().into_iter().filter(is_unwanted).for_each(CstNode::remove);
    let new_items = items.iter().enumerate().filter(|(_, item)| missing.remove(item));
    for ((place, item), length) in new_items.zip(array.elements().len()..) {
        array.insert(place.min(length), input(item));
    }
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// Keeping both sides of a merge repeats a key, and a plain map would silently drop one side.
struct Distinct(Fields, Repeats);

impl<'de> Deserialize<'de> for Distinct {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Fields::new(), Repeats::new()))
    }
}

impl<'de> Visitor<'de> for Distinct {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, Value>()? {
            if self.0.get(&key).is_some_and(|earlier| *earlier != value) {
                self.1.push((key, value));
            } else {
                self.0.insert(key, value);
            }
        }
        Ok(self)
    }
}
