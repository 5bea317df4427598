//! Tells whether a phrase is the name of a technology or a field.

use super::technologies::TABLE;
use crate::rank::terms;

/// Whether all of `phrase` is a known spelling. An everyday word such as `go` counts only with its capital.
pub fn is_technology(phrase: &str) -> bool {
    let words = terms::words(phrase).join(" ");
    let whole = TABLE.leading(&words).filter(|(_, length)| *length == words.len());
    // The table passes over a version, but `vue3` is a name where `phoenix2026` is more likely a password.
    let name = words.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_long_number = words.len() - name.len() > 1 && TABLE.leading(name).is_some_and(|it| it.1 == name.len());
    !has_long_number && whole.is_some_and(|(spelling, _)| spelling.capitalised.as_ref().is_none_or(|it| it == phrase))
}
