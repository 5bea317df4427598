//! `prompt`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::json;

use crate::commands::{Context, Output};
use crate::error::{Error, Result};
use crate::{files, section};

const MAX_PROMPT_BYTES: u64 = 128 << 20;

pub fn run(context: Context, rewrite: Option<&Path>) -> Result<Output> {
    let snapshot = context.workspace.snapshot()?;
    let listed = context.workspace.listed(&snapshot);
    let mut warnings = Vec::new();
    if snapshot.file.is_none() && !snapshot.unfiltered {
        warnings.push("This project has no selection yet. `skillsift select` makes one.".to_owned());
    }
    let prompt = match rewrite {
        None => section::render(&listed),
        Some(file) => section::rewrite(&read(file).map_err(|cause| Error::at(file, cause))?, &listed),
    };
    if !listed.is_empty() && !section::is_in(&prompt) {
        warnings.push("That prompt has no skills section, so it is unchanged.".to_owned());
    }
    let selected: Vec<&str> = listed.iter().map(|skill| skill.name.as_str()).collect();
    let result = if context.json { json!({ "prompt": prompt, "selected": selected }).to_string() } else { prompt };
    Ok(Output { result, warnings, failed: false })
}

/// The user named this file, so it may be a pipe.
fn read(file: &Path) -> io::Result<String> {
    let source: Box<dyn Read> = if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    if source.take(MAX_PROMPT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_PROMPT_BYTES {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", MAX_PROMPT_BYTES >> 20)));
    }
    Ok(files::decode(&bytes))
}
