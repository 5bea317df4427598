//! `prompt`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::json;

use crate::agents::pi::section;
use crate::engine::listing::Listing;
use crate::error::{Error, Result};
use crate::policy::levels::Filtering;
use crate::present::output::{Audience, Output};
use crate::{commands, files};

const MAX_PROMPT_BYTES: u64 = 128 << 20;

/// `rewrite` names a prompt in Pi's format.
pub fn run(audience: Audience, rewrite: Option<&Path>) -> Result<Output> {
    let original = rewrite.map(|file| read(file).map_err(|cause| Error::at(file, cause))).transpose()?;
    commands::with_state(audience, |state| {
        let wanted = Listing::new(audience.engine, state).section();
        let mut warnings = Vec::new();
        if state.file.is_none() && state.filtering == Filtering::On {
            warnings.push(format!("This project has no selection yet. `{} select` makes one.", audience.program));
        }
        let prompt =
            original.as_ref().map_or_else(|| audience.engine.agent.render(&wanted), |it| section::rewrite(it, &wanted));
        if original.is_some() && !wanted.listed.is_empty() && !section::is_in(&prompt) {
            warnings.push("That prompt has no skills section, so it is unchanged.".to_owned());
        }
        let [selected, named] =
            [&wanted.listed, &wanted.named].map(|it| it.iter().map(|it| &it.name).collect::<Vec<_>>());
        let result = if audience.json {
            json!({ "prompt": prompt, "selected": selected, "named": named }).to_string()
        } else {
            prompt
        };
        Output { result, warnings, failed: false }
    })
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
