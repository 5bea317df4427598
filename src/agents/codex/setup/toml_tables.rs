//! Edits of TOML that work however a person has written its tables.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

/// The edited text keeps its comments, its layout and its line endings.
pub fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<(), String>) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|cause: toml_edit::TomlError| invalid(cause.message()))?;
    let before = document.to_string();
    change(&mut document)?;
    Ok(match document.to_string() {
        after if after == before => text.to_owned(),
        after if text.contains("\r\n") => after.replace("\r\n", "\n").replace('\n', "\r\n"),
        after => after,
    })
}

pub fn parse(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|cause: toml::de::Error| invalid(cause.message()))
}

/// The table at these keys, which is made if it is missing. A new one is written only once it has a value.
pub fn table<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Result<&'a mut dyn TableLike, String> {
    keys.iter().try_fold(document.as_table_mut() as &mut dyn TableLike, |outer, key| {
        if !outer.contains_key(key) {
            let mut inner = Table::new();
            inner.set_implicit(true);
            outer.insert(key, Item::Table(inner));
        }
        outer.get_mut(key).and_then(Item::as_table_like_mut).ok_or_else(|| format!("`{key}` is not a table"))
    })
}

pub fn find<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Option<&'a mut Item> {
    keys.iter().try_fold(document.as_item_mut(), |outer, key| outer.as_table_like_mut()?.get_mut(key))
}

/// Removes a key. Its table's header goes too if that leaves it with neither values nor comments.
pub fn remove(document: &mut DocumentMut, keys: &[&str], key: &str) -> Option<Item> {
    let outer = find(document, keys)?;
    let removed = outer.as_table_like_mut()?.remove(key)?;
    if let Item::Table(table) = outer {
        let around = [table.decor().prefix(), table.decor().suffix()];
        let has_comment = around.into_iter().flatten().filter_map(|it| it.as_str()).any(|it| it.contains('#'));
        table.set_implicit(table.is_implicit() || !has_comment);
    }
    Some(removed)
}

/// The same value in TOML, which has neither `null` nor, here, fractions.
pub fn value(json: &Value) -> toml_edit::Value {
    match json {
        Value::Bool(yes) => (*yes).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Array(items) => items.iter().map(value).collect(),
        Value::Object(fields) => fields.iter().map(|(key, inner)| (key, value(inner))).collect(),
        text => text.as_str().unwrap_or_default().into(),
    }
}

/// An object as a table with a header of its own.
pub fn with_header(object: &Value) -> Table {
    object.as_object().into_iter().flatten().map(|(key, inner)| (key, value(inner))).collect()
}

fn invalid(cause: &str) -> String {
    format!("invalid TOML ({})", cause.trim())
}
