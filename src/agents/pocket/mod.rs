//! Pi Pocket, through a drop-in extension. Its skills, trust and logins are Pi's.

mod roots;
mod section;
mod setup;

use std::path::Path;

use super::agent::{Agent, Trust};
use super::bridge;
use super::pi::Pi;
use super::setup::Installer;
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::{ListFormat, Section};
use crate::skills::Skill;
use crate::skills::discovery::DiscoveredFiles;

pub struct Pocket;

impl ListFormat for Pocket {
    fn render(&self, section: &Section) -> String {
        section::render(section)
    }

    fn cost(&self, skill: &Skill) -> usize {
        section::cost(skill)
    }

    fn opening(&self) -> Opening {
        Opening::ByPath
    }
}

impl Agent for Pocket {
    fn id(&self) -> &'static str {
        "pocket"
    }

    fn name(&self) -> &'static str {
        "Pi Pocket"
    }

    fn trust(&self, places: &Places) -> Trust {
        Pi.trust(places)
    }

    fn how_to_trust(&self) -> &'static str {
        "The owner's answer in Pocket changes that, and so does /trust in Pi."
    }

    fn discover(&self, places: &Places, project: &Path, trust: Trust) -> DiscoveredFiles {
        roots::discover(places, project, trust)
    }

    fn default_model(&self, places: &Places) -> Option<Box<dyn Model>> {
        Pi.default_model(places)
    }

    fn describes_every_skill(&self) -> bool {
        true
    }

    fn installer(&self) -> &dyn Installer {
        &setup::PocketInstaller(&Pocket)
    }

    fn serve(&self) -> Result<()> {
        bridge::serve::serve(&Pocket, |session, original, wanted| {
            Some(section::rewrite(&session.engine.catalog, original, wanted))
        })
    }
}
