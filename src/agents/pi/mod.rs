//! The Pi coding agent.

mod command_model;
mod history;
mod loaded;
mod packages;
mod patterns;
mod reply;
mod roots;
pub mod section;
mod server;
mod settings;
mod setup;
pub mod sources;
pub mod trust;

use std::path::{Path, PathBuf};

use super::agent::{Agent, PastSession, Trust};
use super::setup::Installer;
use super::xml_list;
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::{ListFormat, Section};
use crate::skills::Skill;
use crate::skills::discovery::DiscoveredFiles;

pub struct Pi;

impl ListFormat for Pi {
    fn render(&self, section: &Section) -> String {
        section::render(section, section::FileReader::Read)
    }

    fn cost(&self, skill: &Skill) -> usize {
        xml_list::cost(skill)
    }

    fn opening(&self) -> Opening {
        Opening::ByPath
    }
}

impl Agent for Pi {
    fn id(&self) -> &'static str {
        "pi"
    }

    fn name(&self) -> &'static str {
        "Pi"
    }

    fn trust(&self, places: &Places) -> Trust {
        trust::decide(places, None)
    }

    fn how_to_trust(&self) -> &'static str {
        "/trust in Pi changes that, and so does --approve for one run."
    }

    fn discover(&self, places: &Places, project: &Path, trust: Trust) -> DiscoveredFiles {
        roots::discover(places, project, trust)
    }

    fn unread_roots(&self, places: &Places) -> Vec<PathBuf> {
        roots::of_other_agents(places)
    }

    fn default_model(&self, places: &Places) -> Option<Box<dyn Model>> {
        Some(Box::new(command_model::PiCommand::find(places)?))
    }

    fn describes_every_skill(&self) -> bool {
        true
    }

    fn past_session_files(&self, places: &Places) -> Vec<PathBuf> {
        history::session_files(places)
    }

    fn read_past_session(&self, file: &Path) -> Option<PastSession> {
        history::read(file)
    }

    fn installer(&self) -> &dyn Installer {
        &setup::PiInstaller
    }

    fn serve(&self) -> Result<()> {
        server::serve(&Pi)
    }
}
