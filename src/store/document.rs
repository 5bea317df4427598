//! JSON files that are read with a clear error and replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::files;

const MAX_FILE_BYTES: u64 = 16 << 20;
const DRAFT_PREFIX: &str = ".skillsift-draft-";

pub type Fields = Map<String, Value>;

/// `None` for a missing or blank file. A file of a version after `newest` is refused.
pub fn read(path: &Path, newest: u64) -> Result<Option<Fields>> {
    let text = match files::read_text(path, MAX_FILE_BYTES) {
        Ok(text) if text.trim().is_empty() => return Ok(None),
        Ok(text) => text,
        Err(cause) if files::is_missing(&cause) => return Ok(None),
        Err(cause) => return Err(unreadable(path, cause)),
    };
    if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        let cause = format!("has merge-conflict markers at line {}", line + 1);
        return Err(Error::at(path, cause).next("Resolve the conflict; the file was left as it is."));
    }
    let fields: Fields =
        serde_json::from_str(&text).map_err(|cause| unreadable(path, format!("invalid JSON ({cause})")))?;
    match fields.get("version").and_then(Value::as_u64) {
        Some(version) if version > newest => {
            let cause = format!("has version {version}, and this skillsift reads up to version {newest}");
            Err(Error::at(path, cause).next("Update skillsift; the file was left as it is."))
        }
        _ => Ok(Some(fields)),
    }
}

/// An error names the field at fault.
pub fn interpret<T: DeserializeOwned>(path: &Path, mut fields: Fields) -> Result<T> {
    fields.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|cause| unreadable(path, cause))
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::at(path, cause).next("Mend the file or delete it; it was left as it is.")
}

/// The caller holds the file's lock.
pub fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    // Writing through a link keeps a file that a dotfile manager owns linked.
    let path = &dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(path);
    let text = serde_json::to_string_pretty(value)? + "\n";
    if files::read_text(path, MAX_FILE_BYTES).is_ok_and(|old| old.lines().eq(text.lines())) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

pub fn unsaved(path: &Path, cause: io::Error) -> Error {
    Error::at(path, format!("could not be saved: {cause}")).next("Check the folder's permissions and free space.")
}

/// A killed writer leaves its draft behind, where it would end up in a commit.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
