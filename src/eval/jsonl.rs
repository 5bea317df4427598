//! Files with one JSON value a line, whose faults are reported by file and line.

use std::fmt::Display;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files;

const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn read_text(path: &Path) -> Result<String> {
    files::read_text(path, MAX_FILE_BYTES).map_err(|cause| Error::at(path, cause))
}

/// Every object in the file, with its line number.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<(usize, T)>> {
    let text = read_text(path)?;
    let filled = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    filled.map(|(number, line)| Ok((number, parse(line).map_err(|cause| fault(path, number, cause))?))).collect()
}

pub fn fault(path: &Path, line: usize, cause: impl Display) -> Error {
    Error::new(format!("{}:{line}: {cause}", path.display()))
}

fn parse<T: DeserializeOwned>(line: &str) -> std::result::Result<T, String> {
    match serde_json::from_str(line) {
        Ok(object @ Value::Object(_)) => serde_path_to_error::deserialize(object).map_err(|cause| cause.to_string()),
        Ok(_) => Err("each line must be one JSON object".to_owned()),
        Err(cause) => {
            let cause = cause.to_string().replace("line 1 column", "column");
            Err(format!("each line must be one JSON object ({cause})"))
        }
    }
}
