//! When the model gets the search tool, and when a prompt may get a hint.
//!
//! A prompt that may get one does so if a hidden skill matches it clearly, which `rank/search/hints.rs` measures.

use crate::store::settings::Settings;

/// The tool is offered while some skill is hidden, unless the model could not open what it finds.
pub fn offers_search(hidden_skills: usize, can_open_skills: bool) -> bool {
    hidden_skills > 0 && can_open_skills
}

/// A prompt that invokes a skill has named the one it wants, and gets no hint.
pub fn may_hint(offers_search: bool, invokes_a_skill: bool, settings: &Settings) -> bool {
    offers_search && settings.hints && !invokes_a_skill
}
