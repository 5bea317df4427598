//! What one user keeps about one project. All of it can be worked out again, so a damaged file counts as empty.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Choice;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Personal {
    /// Added by personal updates.
    pub updates: Vec<Choice>,
    /// Wanted by the model, but past `maxSkills` or `maxTokens`.
    pub over_budget: Vec<Choice>,
    /// Already named in a notice.
    pub suggested: BTreeSet<String>,
    /// Seconds since 1970.
    pub timed_out_at: Option<u64>,
}

/// The library and the project as they were when last judged. Large, so it has a file of its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Considered {
    pub skills: BTreeSet<String>,
    pub technologies: BTreeSet<String>,
}
