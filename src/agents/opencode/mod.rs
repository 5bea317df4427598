//! OpenCode, through one plugin.

mod command_model;
mod config;
mod npm;
mod permissions;
mod roots;
mod section;
mod setup;

use std::path::Path;

use serde_json::Value;

use super::agent::{Agent, Trust};
use super::setup::Installer;
use super::{bridge, xml_list};
use crate::error::Result;
use crate::model::Model;
use crate::places::Places;
use crate::policy::names::Opening;
use crate::policy::section::{ListFormat, Section};
use crate::skills::Skill;
use crate::skills::discovery::DiscoveredFiles;

pub struct OpenCode;

impl ListFormat for OpenCode {
    fn render(&self, section: &Section) -> String {
        section::render(section)
    }

    fn cost(&self, skill: &Skill) -> usize {
        xml_list::cost(skill)
    }

    fn opening(&self) -> Opening {
        Opening::ByName
    }
}

impl Agent for OpenCode {
    fn id(&self) -> &'static str {
        "opencode"
    }

    fn name(&self) -> &'static str {
        "OpenCode"
    }

    fn trust(&self, _places: &Places) -> Trust {
        Trust::Trusted
    }

    fn how_to_trust(&self) -> &'static str {
        "OpenCode trusts every project."
    }

    fn discover(&self, places: &Places, _project: &Path, _trust: Trust) -> DiscoveredFiles {
        roots::discover(places)
    }

    fn denied(&self, skills: &[Skill], permissions: &Value) -> Vec<String> {
        let rules = permissions::SkillRules::of_session(permissions);
        skills.iter().map(|skill| &skill.name).filter(|name| rules.denying(name).is_some()).cloned().collect()
    }

    fn default_model(&self, places: &Places) -> Option<Box<dyn Model>> {
        Some(Box::new(command_model::OpenCodeCommand::find(places)?))
    }

    fn describes_every_skill(&self) -> bool {
        true
    }

    fn installer(&self) -> &dyn Installer {
        &setup::OpenCodeInstaller(&OpenCode)
    }

    fn serve(&self) -> Result<()> {
        npm::follow_installs(&Places::from_env(Path::new("."))?);
        bridge::serve::serve(&OpenCode, |session, original, wanted| section::rewrite(&session.engine, original, wanted))
    }
}
