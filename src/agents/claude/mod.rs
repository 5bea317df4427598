//! Claude Code.

mod command_model;
mod history;
mod listing;
pub mod plugins;
mod roots;
pub mod settings;
mod setup;

use std::path::{Path, PathBuf};

use super::agent::{Agent, PastSession, Trust};
use super::bridge;
use super::setup::Installer;
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::{ListFormat, Section};
use crate::skills::discovery::DiscoveredFiles;
use crate::skills::{Catalog, Skill};

pub struct ClaudeCode;

impl ListFormat for ClaudeCode {
    fn render(&self, section: &Section) -> String {
        listing::render(section)
    }

    fn cost(&self, skill: &Skill) -> usize {
        listing::cost(skill)
    }

    fn opening(&self) -> Opening {
        Opening::ByName
    }
}

impl Agent for ClaudeCode {
    fn id(&self) -> &'static str {
        "claude"
    }

    fn name(&self) -> &'static str {
        "Claude Code"
    }

    /// Claude Code reads a project's skills in every session. In a terminal, a folder that is not trusted has none.
    fn trust(&self, _places: &Places) -> Trust {
        Trust::Trusted
    }

    fn how_to_trust(&self) -> &'static str {
        "Claude Code asks about that when it starts."
    }

    fn discover(&self, places: &Places, project: &Path, _trust: Trust) -> DiscoveredFiles {
        roots::discover(places, project)
    }

    fn left_out(&self, catalog: &Catalog, list: &str) -> Vec<String> {
        listing::left_out(catalog, list)
    }

    fn default_model(&self, _places: &Places) -> Option<Box<dyn Model>> {
        Some(Box::new(command_model::ClaudeCommand::find()?))
    }

    fn describes_every_skill(&self) -> bool {
        false
    }

    fn past_session_files(&self, places: &Places) -> Vec<PathBuf> {
        history::session_files(places)
    }

    fn read_past_session(&self, file: &Path) -> Option<PastSession> {
        history::read(file)
    }

    fn installer(&self) -> &dyn Installer {
        &setup::ClaudeInstaller
    }

    fn serve(&self) -> Result<()> {
        bridge::serve::serve(&ClaudeCode, listing::rewrite)
    }
}
