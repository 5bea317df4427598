//! What the rules say of one skill.

use serde::Serialize;

use super::habits::UsageCount;

/// How much of a skill the model is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Its name, description and path.
    Listed,
    /// Its name.
    Named,
    /// Nothing, until it searches or a hint fires.
    Searchable,
    /// Nothing. A person can still invoke the skill.
    Off,
}

/// The first rule that matches a skill. `levels.rs` has the rules in their order.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    ManualOnly,
    /// It was named on the agent's command line.
    Given,
    Never {
        pattern: String,
    },
    RemovedPrivately,
    AddedPrivately,
    Pinned {
        pattern: String,
    },
    /// No selection applies here, so the agent's own list is used.
    Unfiltered,
    Removed,
    Added,
    Own,
    /// It is the project's own, but the project has more than a prompt can hold.
    OwnOverflow,
    Chosen {
        why: String,
    },
    Updated {
        why: String,
    },
    Used(UsageCount),
    New,
    NotChosen,
}

impl Verdict {
    pub fn is_listed(&self) -> bool {
        !self.is_off() && !self.is_hidden()
    }

    /// Whether the skill is named or searchable.
    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::NotChosen | Self::OwnOverflow)
    }

    /// Whether the model may not even find the skill.
    pub fn is_off(&self) -> bool {
        matches!(self, Self::ManualOnly | Self::Never { .. } | Self::RemovedPrivately | Self::Removed)
    }

    /// Whether the skill is listed for a reason that teammates do not share.
    pub fn is_listed_personally(&self) -> bool {
        use Verdict::{AddedPrivately, Given, New, Pinned, Updated, Used};
        matches!(self, Given | AddedPrivately | Pinned { .. } | Updated { .. } | Used(_) | New)
    }

    /// The level, given whether the skill's name found a place in the prompt.
    pub fn level(&self, is_named: bool) -> Level {
        match self {
            _ if self.is_off() => Level::Off,
            _ if self.is_listed() => Level::Listed,
            _ if is_named => Level::Named,
            _ => Level::Searchable,
        }
    }
}
