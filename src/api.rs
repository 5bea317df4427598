//! The library's use cases, as methods of [`Engine`].

use std::path::Path;

use crate::engine::choose::{self, Chooser, Outcome};
use crate::engine::context::Engine;
use crate::engine::listing::Listing;
use crate::engine::saved::SavedState;
use crate::engine::{edit, search};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::places::Places;
use crate::policy::edits::{Change, EditScope};
use crate::policy::verdict::Level;
use crate::policy::when_to_choose::Trigger;
use crate::present::output::Audience;
use crate::skills::Skill;
use crate::{agents, present};

impl Engine {
    /// Opens the project that `folder` is in, with the skills of an agent such as `"pi"`.
    pub fn open(agent: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let agent = agents::named(agent).ok_or_else(|| Error::new(format!("No agent is named \"{agent}\"")))?;
        let places = Places::from_env(folder.as_ref())?;
        let (root, trust) = (Self::find_root(&places), agent.trust(&places));
        Ok(Self::at(agent, places, root, trust))
    }

    /// Every installed skill with its level.
    pub fn levels(&self) -> Result<Vec<(&Skill, Level)>> {
        let listing = Listing::new(self, &SavedState::read(self)?);
        Ok(listing.skills.iter().enumerate().map(|(at, skill)| (skill, listing.level(at))).collect())
    }

    /// The skills section of the agent's prompt.
    pub fn section(&self) -> Result<String> {
        Ok(self.agent.render(&Listing::new(self, &SavedState::read(self)?).section()))
    }

    /// The best matches among the skills that are not off.
    pub fn search(&self, query: &str) -> Result<Vec<&Skill>> {
        Ok(search::for_model(self, &SavedState::read(self)?, query))
    }

    /// Chooses the project's skills afresh and saves them. Without a model, the local ranker chooses.
    /// It needs a tokio runtime with timers.
    pub async fn choose(&self, model: Option<&dyn Model>) -> Result<()> {
        let (trigger, chooser) =
            (Trigger::Reset { all: false, here: false }, model.map_or(Chooser::Local, Chooser::Model));
        match choose::choose(self, trigger, chooser, &drop).await?.outcome {
            Outcome::Failed(_, failure) => Err(present::choice::failure(self.audience(), &failure)),
            _ => Ok(()),
        }
    }

    /// Changes every skill that these names, packs or globs match, and returns the skills' names.
    pub fn edit(&self, change: Change, scope: EditScope, patterns: &[String]) -> Result<Vec<String>> {
        let report = edit::edit(self, change, scope, patterns);
        report.map(|report| report.affected).map_err(|error| present::edit::error(self.audience(), error))
    }

    fn audience(&self) -> Audience<'_> {
        Audience { engine: self, program: "skillsift", json: false, width: 0 }
    }
}
