//! JSON, TOML, YAML and INI as one tree, queried by paths such as `target/*/dependencies`.
//!
//! `*` stands for every entry of a table or a list. A query may hold several paths, with spaces between them.

use serde_json::{Map, Value};

use super::source::before;
use crate::project::summary::Manifest;

const MAX_YAML_NODES: usize = 50_000;

pub struct Document(Value);

impl Document {
    /// With comments and trailing commas, as editors allow them.
    pub fn json(text: &str) -> Option<Self> {
        jsonc_parser::parse_to_serde_value(text, &Default::default()).ok().map(Self)
    }

    pub fn toml(text: &str) -> Option<Self> {
        toml::from_str(text).ok().map(Self)
    }

    pub fn yaml(text: &str) -> Option<Self> {
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_nodes: MAX_YAML_NODES, max_events: 2 * MAX_YAML_NODES },
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            strict_booleans: true,
            with_snippet: false,
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_YAML_NODES },
        };
        serde_saphyr::from_str_with_options(&text.replace('\t', "  "), options).ok().map(Self)
    }

    /// `key = value` or `Key: value`, continued on indented lines. Keys are in lower case, under their `[section]`.
    pub fn ini(text: &str) -> Self {
        let mut entries: Vec<(&str, String, String)> = Vec::new();
        let mut section = "";
        for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
            let line = line.split_once(" # ").map_or(line, |(content, _)| content);
            if let Some(header) = line.strip_prefix('[') {
                section = before(header, &[']']);
            } else if let Some((_, _, value)) = entries.last_mut().filter(|_| line.starts_with([' ', '\t'])) {
                value.extend(["\n", line.trim()]);
            } else if !line.is_empty() {
                let (key, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
                entries.push((section, key.trim().to_lowercase(), value.trim().to_owned()));
            }
        }
        let mut sections = Value::Object(Map::new());
        for (section, key, value) in entries {
            sections[section][key] = value.into();
        }
        Self(sections)
    }

    /// The `name`, `description` and `keywords` under `table` (empty, or ending in `/`).
    pub fn identity(&self, table: &str) -> Manifest {
        Manifest {
            name: self.text(&format!("{table}name")),
            description: self.text(&format!("{table}description")),
            keywords: self.strings(&format!("{table}keywords")),
            ..Manifest::default()
        }
    }

    /// The first string, or an empty one.
    pub fn text(&self, query: &str) -> String {
        self.values(query).into_iter().find_map(Value::as_str).unwrap_or_default().to_owned()
    }

    /// Strings, and the strings in lists.
    pub fn strings(&self, query: &str) -> Vec<String> {
        let values = self.values(query).into_iter();
        let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        items.filter_map(Value::as_str).map(String::from).collect()
    }

    pub fn keys(&self, query: &str) -> Vec<String> {
        self.packages(query, |_| None)
    }

    /// The keys of a table of dependencies, or the `real_name` in a value where the key is only an alias.
    pub fn packages(&self, query: &str, real_name: impl Fn(&Value) -> Option<String>) -> Vec<String> {
        let entries = self.values(query).into_iter().filter_map(Value::as_object).flatten();
        entries.map(|(key, value)| real_name(value).unwrap_or_else(|| key.clone())).collect()
    }

    fn values(&self, query: &str) -> Vec<&Value> {
        let follow = |path: &str| {
            path.split('/')
                .fold(vec![&self.0], |values, step| values.into_iter().flat_map(|v| children(v, step)).collect())
        };
        query.split(' ').flat_map(follow).collect()
    }
}

fn children<'a>(value: &'a Value, step: &str) -> Vec<&'a Value> {
    match (step, value) {
        ("*", Value::Array(items)) => items.iter().collect(),
        ("*", Value::Object(entries)) => entries.values().collect(),
        _ => value.get(step).into_iter().collect(),
    }
}
