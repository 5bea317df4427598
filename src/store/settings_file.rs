//! `skillsift.json`, read key by key so that a slip in one voids no other.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::document;
use super::jsonc::Fields;
use super::lock::Lock;
use super::settings::Settings;
use crate::error::Result;
use crate::places::Places;
use crate::text;

const VERSION: u64 = 1;

/// A key that could not be used as it was typed.
#[derive(Debug, Clone, PartialEq)]
pub struct Slip {
    pub key: String,
    pub value: Value,
    pub kind: SlipKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SlipKind {
    /// The key is no setting. `likely` is the setting that it resembles.
    Unknown {
        likely: Option<String>,
    },
    WrongValue {
        cause: String,
    },
}

#[derive(Debug, Clone)]
pub struct SettingsFile {
    pub path: PathBuf,
}

impl SettingsFile {
    pub fn new(places: &Places) -> Self {
        Self { path: places.settings_dir.join("skillsift.json") }
    }

    /// The settings that could be read, and the keys that could not.
    pub fn read(&self) -> Result<(Settings, Vec<Slip>)> {
        let text = document::read_text(&self.path)?.unwrap_or_else(|| "{}".into());
        let (mut fields, repeats) = document::parse_with_repeats(&self.path, &text, VERSION)?;
        // Both copies of a list count. Of any other key, the first does.
        for (key, value) in &repeats {
            if let Some((first, more)) = fields[key].as_array_mut().zip(value.as_array()) {
                first.extend(more.iter().cloned());
            }
        }
        let (settings, mut slips) = interpret(&as_meant(fields));
        let kind = SlipKind::WrongValue { cause: "appears twice".into() };
        slips.extend(repeats.into_iter().map(|(key, value)| Slip { key, value, kind: kind.clone() }));
        Ok((settings, slips))
    }

    /// Writes only the keys that `change` changes, so that defaults stay defaults.
    pub fn update(&self, change: impl FnOnce(&mut Settings)) -> Result<Settings> {
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder).map_err(|cause| document::unsaved(&self.path, cause))?;
        let _held = Lock::take_folder(folder)?;
        let mut fields = as_meant(document::read(&self.path, VERSION)?);
        let (mut settings, slips) = interpret(&fields);
        let before = to_fields(&settings);
        change(&mut settings);
        let changed: Fields = to_fields(&settings).into_iter().filter(|(key, value)| before[key] != *value).collect();
        // Writing over a key that could not be read would lose what the person typed.
        if let Some(Slip { key, kind: SlipKind::WrongValue { cause }, .. }) =
            slips.iter().find(|slip| changed.contains_key(&slip.key))
        {
            return Err(document::unreadable(&self.path, format!("{key}: {cause}")));
        }
        if !changed.is_empty() {
            fields.extend(changed);
            document::write(&self.path, &fields).map_err(|cause| document::unsaved(&self.path, cause))?;
        }
        Ok(settings)
    }
}

/// A key in another case, or with underscores, can mean only one setting and is read as that.
fn as_meant(typed: Fields) -> Fields {
    let known = to_fields(&Settings::default());
    let meant = |key: &String| {
        let letters = key.trim().replace(['_', '-'], "");
        known.keys().find(|name| name.eq_ignore_ascii_case(&letters) && !typed.contains_key(*name))
    };
    typed.iter().map(|(key, value)| (meant(key).unwrap_or(key).clone(), value.clone())).collect()
}

fn interpret(fields: &Fields) -> (Settings, Vec<Slip>) {
    let mut usable = to_fields(&Settings::default());
    let mut slips = Vec::new();
    for (key, value) in fields.iter().filter(|(key, value)| *key != "version" && *key != "$schema" && !value.is_null())
    {
        let mut slip = |kind| slips.push(Slip { key: key.clone(), value: value.clone(), kind });
        if !usable.contains_key(key) {
            let likely = text::near_names(key, usable.keys().map(String::as_str)).first().map(|key| key.to_string());
            slip(SlipKind::Unknown { likely });
        } else if let Some(cause) = objection(key, value) {
            slip(SlipKind::WrongValue { cause });
            // A list keeps the entries that are text, and one text is a list of one.
            if usable[key].is_array() {
                let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                usable[key] = entries.iter().filter(|entry| entry.is_string()).cloned().collect();
            }
        } else {
            usable[key] = value.clone();
        }
    }
    (serde_json::from_value(Value::Object(usable)).unwrap_or_default(), slips)
}

fn objection(key: &str, value: &Value) -> Option<String> {
    match serde_json::from_value::<Settings>(json!({ key: value })) {
        Ok(settings) => (settings.timeout_seconds <= 0.0).then(|| "must be more than 0".to_owned()),
        Err(cause) => Some(document::in_plain_words(&cause.to_string())),
    }
}

fn to_fields(settings: &Settings) -> Fields {
    json!(settings).as_object().cloned().unwrap_or_default()
}
