//! Whether to choose now, for whom, and with what: a model, or the local ranker in its place.

use std::time::Duration;

use crate::clock::Millis;
use crate::project::Summary;
use crate::store::selection::{Origin, Selection};
use crate::store::settings::{SelectorSetting, Settings};
use crate::store::state::Personal;

/// After a time-out, sessions leave that model alone for this long, or each would start with the same wait.
const REST_AFTER_TIMEOUT: Duration = Duration::from_secs(3_600);

/// What prompts a choice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// An agent's session has started.
    Session {
        /// Whether the session may also make a personal update.
        may_update: bool,
    },
    /// A person asks for a choice, unless a final one is saved.
    Select {
        /// The person named the folder, so it counts as a project.
        is_named: bool,
    },
    /// A person asks for a new choice.
    Reset {
        /// Edits are dropped too.
        all: bool,
        /// The folder is to get a selection of its own.
        here: bool,
    },
}

/// Whether the caller has a model to ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelState {
    Ready,
    /// It timed out a short while ago.
    Resting,
    /// One is wanted, but the agent has none.
    Missing,
    NotWanted,
}

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub settings: &'a Settings,
    pub saved: Option<&'a Selection>,
    pub model: ModelState,
    pub has_skills: bool,
    pub is_project: bool,
    pub is_off: bool,
    /// One of skillsift's files is unreadable or in conflict.
    pub has_faults: bool,
    /// Whether Git tracks the selection file. Asking Git takes a moment.
    pub is_tracked: &'a dyn Fn() -> bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Skip(Skip),
    Choose { target: Target, backend: Backend },
}

/// Why nothing is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Off,
    Faults,
    NoProject,
    NoSkills,
    /// A rule lists or hides every skill, or `maxSkills` is 0.
    NothingOpen,
    /// The saved selection is final.
    Final,
    /// There is nothing in the project to judge yet.
    EmptyProject,
    /// The project could not be read as it is.
    BlindSummary,
}

/// Whose choice it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Team,
    Personal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    /// The model chooses, and its failure is the choice's.
    Model,
    /// The model chooses, and the local ranker stands in if it fails.
    ModelOrLocal,
    Local,
    /// Nobody chooses. Skills that may fit are pointed out to the person.
    Suggestion,
}

/// Whether only a command may replace the selection.
///
/// A stand-in is not final: edits that no choice has completed, a choice from a version 1 file, which saw few of the
/// roots, and the local ranker's choice where a model is wanted.
pub fn is_final(selection: &Selection, selector: SelectorSetting) -> bool {
    match selection.origin {
        Origin::Manual => !selection.awaits_choice,
        Origin::Llm => !selection.inherited,
        Origin::Local => selector == SelectorSetting::Local,
        Origin::Failed => false,
    }
}

pub fn decide(trigger: Trigger, now: &Situation) -> Action {
    let has_final = now.saved.is_some_and(|saved| is_final(saved, now.settings.selector));
    let choose = |target| Action::Choose { target, backend: backend(target, has_final, now) };
    match trigger {
        Trigger::Session { .. } if now.is_off => Action::Skip(Skip::Off),
        _ if now.has_faults => Action::Skip(Skip::Faults),
        Trigger::Session { .. } if !now.is_project => Action::Skip(Skip::NoProject),
        Trigger::Select { is_named: false } if !now.is_project && now.saved.is_none() => Action::Skip(Skip::NoProject),
        Trigger::Session { may_update: false } | Trigger::Select { .. } if has_final => Action::Skip(Skip::Final),
        _ if !now.has_skills => Action::Skip(Skip::NoSkills),
        // Nobody has asked, so a file that Git tracks stays as it is even if it is not final.
        Trigger::Session { .. } if has_final || (now.saved.is_some() && (now.is_tracked)()) => choose(Target::Personal),
        _ => choose(Target::Team),
    }
}

/// What stops a choice once the project has been read.
pub fn objection(trigger: Trigger, summary: &Summary) -> Option<Skip> {
    match trigger {
        _ if !summary.problems.is_empty() => Some(Skip::BlindSummary),
        Trigger::Session { .. } | Trigger::Select { .. } if summary.is_empty() => Some(Skip::EmptyProject),
        _ => None,
    }
}

/// A command always asks the model, and so does a session with another model than the one that timed out.
pub fn is_resting(trigger: Trigger, model: &str, personal: &Personal, now: Millis) -> bool {
    let is_recent = |then: u64| (now / 1_000).abs_diff(then) < REST_AFTER_TIMEOUT.as_secs();
    matches!(trigger, Trigger::Session { .. })
        && personal.timed_out_model.as_deref() == Some(model)
        && personal.timed_out_at.is_some_and(is_recent)
}

fn backend(target: Target, has_final: bool, now: &Situation) -> Backend {
    match (now.settings.selector, target) {
        (_, Target::Personal) if !now.settings.auto_update => Backend::Suggestion,
        (SelectorSetting::Local, _) => Backend::Local,
        _ if now.model == ModelState::NotWanted => Backend::Local,
        // The local ranker never replaces a final selection unless the person asks for it.
        (SelectorSetting::ModelOrLocal, Target::Team) if has_final => Backend::Model,
        (SelectorSetting::ModelOrLocal, _) => Backend::ModelOrLocal,
        (SelectorSetting::Model, Target::Personal) if now.model != ModelState::Ready => Backend::Suggestion,
        (SelectorSetting::Model, _) => Backend::Model,
    }
}
