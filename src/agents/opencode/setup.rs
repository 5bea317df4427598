//! Installs the plugin into OpenCode's folder of plugins, which needs no change to its settings.

use std::io;
use std::path::{Path, PathBuf};

use super::{config, npm};
use crate::agents::agent::Agent;
use crate::agents::bridge::adapter;
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::{Error, Result};
use crate::places::{self, Places};
use crate::skills::Scope;

const PLUGIN: &str = include_str!("../../../adapters/opencode/skillsift.ts");
const FILE_NAME: &str = "skillsift.ts";

pub struct OpenCodeInstaller(pub &'static dyn Agent);

impl Installer for OpenCodeInstaller {
    fn is_found(&self, places: &Places) -> bool {
        places::program("opencode").is_some() || config::user_folder(places).is_dir()
    }

    fn is_set_up(&self, places: &Places) -> bool {
        folder(places).join(FILE_NAME).exists()
    }

    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let own = config::folders(&setup.places).into_iter().filter(|(_, scope)| *scope == Scope::User);
        let waiting = own.map(|(folder, _)| folder).filter(|folder| npm::may_wait_in(folder));
        let plugin = setup.write(folder(&setup.places), vec![(FILE_NAME, adapter::bundle(PLUGIN, self.0, setup))]);
        Ok(waiting.map(|folder| npm_step("write", npm::shorten_wait, folder, setup)).chain(plugin).collect())
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let restored =
            npm::changed_folders(&setup.places).into_iter().map(|it| npm_step("delete", npm::restore, it, setup));
        Ok(setup.delete(folder(&setup.places).join(FILE_NAME)).into_iter().chain(restored).collect())
    }

    fn obstacles(&self, _setup: &SetupContext) -> Vec<Error> {
        let pure = || Error::new("OPENCODE_PURE is set, so OpenCode loads no plugin").next("Unset it.");
        config::is_on("OPENCODE_PURE").then(pure).into_iter().collect()
    }

    fn advice(&self) -> Option<&'static str> {
        Some("Restart OpenCode if it is running.")
    }
}

fn folder(places: &Places) -> PathBuf {
    config::user_folder(places).join("plugins")
}

fn npm_step(
    verb: &str,
    change: fn(&Path, &Places) -> io::Result<()>,
    folder: PathBuf,
    setup: &SetupContext,
) -> SetupStep {
    let (file, places) = (folder.join(".npmrc"), setup.places.clone());
    SetupStep::new(format!("{verb} {}", places.shorten(&file)), move || {
        change(&folder, &places).map_err(|cause| Error::at(&file, format!("could not be changed: {cause}")))
    })
}
