//! Codex. Its own list of skills is switched off, and hooks give ours.

mod background;
mod command;
mod command_model;
mod config;
mod history;
mod hook;
mod list;
mod plugins;
mod roots;
mod setup;

use std::path::{Path, PathBuf};

use self::command::CodexCommand;
use self::command_model::CodexModel;
use self::config::CodexConfig;
use super::agent::{Agent, PastSession, Trust};
use super::setup::Installer;
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::{ListFormat, Section};
use crate::skills::Skill;
use crate::skills::discovery::DiscoveredFiles;

pub struct Codex;

impl ListFormat for Codex {
    fn render(&self, section: &Section) -> String {
        list::render("", section)
    }

    fn cost(&self, skill: &Skill) -> usize {
        list::cost(skill)
    }

    fn opening(&self) -> Opening {
        Opening::ByPath
    }
}

impl Agent for Codex {
    fn id(&self) -> &'static str {
        "codex"
    }

    fn name(&self) -> &'static str {
        "Codex"
    }

    fn trust(&self, places: &Places) -> Trust {
        CodexConfig::read(places).trust(&places.cwd)
    }

    fn how_to_trust(&self) -> &'static str {
        "The project's `trust_level` in Codex's config.toml changes that."
    }

    fn discover(&self, places: &Places, _project: &Path, trust: Trust) -> DiscoveredFiles {
        roots::discover(places, trust)
    }

    fn default_model(&self, places: &Places) -> Option<Box<dyn Model>> {
        let command = CodexCommand::find(places, None)?;
        let model = command.config.get(&["model"]).as_str().map(str::to_owned);
        Some(Box::new(CodexModel { command, model }))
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
        &setup::installer::CodexInstaller
    }

    fn serve(&self) -> Result<()> {
        hook::serve(&Codex)
    }
}
