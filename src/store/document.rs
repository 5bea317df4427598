//! JSON files that are read with a clear error and replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::jsonc::{self, Fields, Repeats};
use crate::error::{Error, Result};
use crate::{files, text};

const MAX_FILE_BYTES: u64 = 16 << 20;
/// A parsed value takes a hundred times the bytes of the shortest text for one.
const MAX_VALUES: usize = 500_000;
const MAX_CAUSE_CHARS: usize = 300;
const TEMP_PREFIX: &str = ".skillsift-draft-";

/// A missing or blank file has no fields. A file of a version after `newest` is refused.
pub fn read(path: &Path, newest: u64) -> Result<Fields> {
    read_text(path)?.map_or(Ok(Fields::new()), |text| parse(path, &text, newest))
}

/// `None` for a missing or blank file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match files::read_text(path, MAX_FILE_BYTES) {
        Ok(text) => Ok(Some(text).filter(|text| !text.trim().is_empty())),
        Err(cause) if files::is_missing(&cause) => Ok(None),
        Err(cause) => Err(unreadable(path, cause)),
    }
}

pub fn parse(path: &Path, text: &str, newest: u64) -> Result<Fields> {
    jsonc::without_repeats(parse_with_repeats(path, text, newest)?).map_err(|cause| unreadable(path, cause))
}

pub fn parse_with_repeats(path: &Path, text: &str, newest: u64) -> Result<(Fields, Repeats)> {
    check_size(text).map_err(|cause| unreadable(path, cause))?;
    let (fields, repeats) = jsonc::parse_with_repeats(text).map_err(|cause| unreadable(path, cause))?;
    match fields.get("version").and_then(Value::as_u64) {
        Some(version) if version > newest => {
            let cause = format!("has version {version}, and this skillsift reads up to version {newest}");
            Err(Error::at(path, cause).next("Update skillsift; the file was left as it is."))
        }
        _ => Ok((fields, repeats)),
    }
}

/// An error names the field at fault.
pub fn interpret<T: DeserializeOwned>(path: &Path, mut fields: Fields) -> Result<T> {
    fields.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(fields))
        .map_err(|cause| unreadable(path, in_plain_words(&cause.to_string())))
}

/// A parser's message without Rust's names for types.
pub fn in_plain_words(cause: &str) -> String {
    cause.replace("expected usize", "expected a whole number from 0 up").replace("expected f64", "expected a number")
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    let cause = text::one_line(&text::clip(&cause.to_string(), MAX_CAUSE_CHARS));
    Error::at(path, cause).next("Mend the file or delete it; it was left as it is.")
}

fn check_size(text: &str) -> io::Result<()> {
    let values = memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes()).count();
    if text.len() as u64 <= MAX_FILE_BYTES && values <= MAX_VALUES {
        return Ok(());
    }
    let (values, size) = (text::thousands(MAX_VALUES), MAX_FILE_BYTES >> 20);
    Err(io::Error::other(format!("larger than the limit of {values} values or {size} MiB")))
}

/// The caller holds the file's lock.
pub fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let old = files::read_text(path, MAX_FILE_BYTES).unwrap_or_default();
    let text = jsonc::render(&serde_json::from_value(serde_json::to_value(value)?)?, &old);
    if old.lines().eq(text.lines()) {
        return Ok(());
    }
    check_size(&text)?;
    replace(path, &text)
}

/// Gives a file a new text all at once, and keeps its permissions.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Writing through a link keeps a file that a dotfile manager owns linked.
    let path = &dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    remove_abandoned_temps(folder);
    let mut temp = tempfile::Builder::new().prefix(TEMP_PREFIX).make_in(folder, |path| fs::File::create_new(path))?;
    temp.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        temp.as_file().set_permissions(old.permissions())?;
    }
    temp.as_file().sync_all()?;
    temp.persist(path).map(drop).map_err(|failure| failure.error)
}

pub fn unsaved(path: &Path, cause: io::Error) -> Error {
    Error::at(path, format!("could not be saved: {cause}")).next("Check the folder's permissions and free space.")
}

/// A killed writer leaves its temporary file behind, where it would end up in a commit.
fn remove_abandoned_temps(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
