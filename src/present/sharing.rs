//! The results of `share` and `resolve`.

use serde_json::json;

use super::output::{Audience, Output};
use super::status::{self, Overview};
use crate::engine::saved::SavedState;
use crate::engine::saving::{self, Shared};
use crate::error::{Error, Result};

pub fn share(audience: Audience, shared: Shared) -> Result<Output> {
    let Shared::Visible { file, is_ignored } = shared else {
        return Err(
            Error::new("There is no selection to share").next(format!("`{} reset` makes one.", audience.program))
        );
    };
    let line = match is_ignored {
        true => {
            format!("An ignore rule of yours or the project's hides {}. `git add -f` adds it.", audience.path(&file))
        }
        false => format!("Git now sees {}. Commit it to share the selection.", audience.path(&file)),
    };
    Ok(audience.output(|| json!({ "file": file.to_string_lossy(), "ignored": is_ignored }), || vec![line]))
}

/// `resolved` is `None` if there was no conflict.
pub fn resolve(audience: Audience, resolved: Option<SavedState>) -> Output {
    let lines = || match resolved.as_ref().and_then(|state| Some((state, state.file.as_ref()?))) {
        Some((state, file)) => vec![
            format!("Wrote both sides to {}. `git add` marks it as resolved.", audience.path(&file.path)),
            status::sentence(audience, state, &Overview::of_state(audience, state)),
        ],
        None => vec!["The selection file has no conflict.".into()],
    };
    audience.output(|| json!({ "resolved": resolved.is_some() }), lines)
}

pub fn hidden_note(audience: Audience, state: &SavedState) -> Option<String> {
    let note = || format!("Git does not see the selection file until you run `{} share`.", audience.program);
    saving::is_hidden_from_git(state).then(note)
}

pub fn conflict_note(audience: Audience, file: &std::path::Path) -> String {
    let (file, program) = (audience.path(file), audience.program);
    format!("{file} has merge-conflict markers, so both sides count for now. `{program} resolve` writes that.")
}
