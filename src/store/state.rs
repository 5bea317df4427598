//! What one user keeps about one project. Each type is one file in the project's state folder.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::selection::{Choice, Edits};
use crate::clock::Millis;
use crate::rank::Stack;

pub trait StateFile: Serialize + DeserializeOwned + Default {
    const NAME: &str;
    /// Whether the contents can be worked out again, so that a damaged file may count as empty.
    const IS_DERIVED: bool = true;
}

/// What the person has decided for this project.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Private {
    #[serde(flatten)]
    pub edits: Edits,
    /// The person wants the agent's own list here.
    pub off: bool,
    /// Their answer to whether the project's skills may be read, where the agent did not ask.
    pub trusts_skills: Option<bool>,
    /// A copy of the edits in a selection file that Git ignores, and so may overwrite or delete without asking.
    pub backup: Option<Edits>,
}

impl StateFile for Private {
    const NAME: &str = "private.json";
    const IS_DERIVED: bool = false;
}

/// What skillsift has worked out for the person in this project.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Personal {
    /// Added by personal updates.
    pub updates: Vec<Choice>,
    /// Wanted by the model, but past `maxSkills` or `maxTokens`.
    pub over_budget: Vec<Choice>,
    /// The skills that a notice has suggested.
    pub suggested: BTreeSet<String>,
    /// When a model last timed out, in seconds since 1970.
    pub timed_out_at: Option<u64>,
    pub timed_out_model: Option<String>,
    /// The project's technologies when it was last read.
    pub stack: Option<Stack>,
    /// The manifests that were read then. While they stay the same, the project is not read again.
    pub manifests: Vec<String>,
    /// For each agent, a digest of its library and the project at the last check for a personal update.
    pub checked: BTreeMap<String, u64>,
    pub first_session_at: Option<Millis>,
    /// For each agent, a digest of its skills' names at its last session.
    pub libraries: BTreeMap<String, u64>,
    /// When each skill that came after the first session was installed.
    pub arrivals: BTreeMap<String, Millis>,
    /// The new skills that a notice has named.
    pub announced: BTreeSet<String>,
}

impl StateFile for Personal {
    const NAME: &str = "personal.json";
}

/// The skills and the technologies that a choice has already taken into account.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Considered {
    pub skills: BTreeSet<String>,
    pub technologies: BTreeSet<String>,
}

impl StateFile for Considered {
    const NAME: &str = "considered.json";
}

/// Every skill that a session here has seen installed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Installed {
    pub skills: BTreeSet<String>,
}

impl StateFile for Installed {
    const NAME: &str = "installed.json";
}
