//! Installs the drop-in into Pocket's folder of extensions. Only the owner can turn it on, in Pocket itself.

use std::path::PathBuf;

use crate::agents::agent::Agent;
use crate::agents::bridge::adapter;
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::Result;
use crate::places::Places;

const DROP_IN: &str = include_str!("../../../adapters/pocket/skillsift.ts");
const FILE_NAME: &str = "skillsift.ts";

pub struct PocketInstaller(pub &'static dyn Agent);

impl Installer for PocketInstaller {
    fn is_found(&self, places: &Places) -> bool {
        data_folder(places).is_dir()
    }

    fn is_set_up(&self, places: &Places) -> bool {
        folder(places).join(FILE_NAME).exists()
    }

    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let files = vec![(FILE_NAME, adapter::bundle(DROP_IN, self.0, setup))];
        Ok(setup.write(folder(&setup.places), files).into_iter().collect())
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        Ok(setup.delete(folder(&setup.places).join(FILE_NAME)).into_iter().collect())
    }

    fn advice(&self) -> Option<&'static str> {
        Some("A new drop-in is off until the owner turns it on, in Menu → Extensions.")
    }
}

fn data_folder(places: &Places) -> PathBuf {
    places.folder_from_env("PI_POCKET_DIR", ".pi-pocket")
}

fn folder(places: &Places) -> PathBuf {
    data_folder(places).join("extensions")
}
