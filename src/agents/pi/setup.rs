//! Installs the extension into Pi's folder of extensions, which needs no change to Pi's settings.

use std::path::PathBuf;

use serde_json::json;

use super::settings::PiSettings;
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::Result;
use crate::places::{self, Places};

macro_rules! embedded {
    ($($name:literal),*) => { [$((concat!("extension/", $name), include_str!(concat!("../../../extension/", $name)))),*] };
}

const FILES: [(&str, &str); 16] = embedded![
    "binary.ts",
    "command.ts",
    "events.ts",
    "flags.ts",
    "head-start.ts",
    "host-skills.ts",
    "link.ts",
    "model.ts",
    "picker-dialogs.ts",
    "picker.ts",
    "prompt.ts",
    "protocol.ts",
    "report.ts",
    "search-tool.ts",
    "server.ts",
    "skillsift.ts"
];

pub struct PiInstaller;

impl Installer for PiInstaller {
    fn is_found(&self, places: &Places) -> bool {
        places::program("pi").is_some() || PiSettings::read(&places.settings_dir).file.exists()
    }

    fn is_set_up(&self, places: &Places) -> bool {
        folder(places).exists() || is_a_package(places)
    }

    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        // Pi updates a package by itself, and a second copy would only get in its way.
        if is_a_package(&setup.places) {
            return self.steps_to_remove(setup);
        }
        let manifest = json!({
            "name": "skillsift",
            "version": env!("CARGO_PKG_VERSION"),
            "type": "module",
            "pi": { "extensions": ["./extension/skillsift.ts"] },
            "skillsiftBinary": setup.binary.to_string_lossy(),
        });
        let files = FILES.into_iter().map(|(name, text)| (name, text.to_owned()));
        let files = files.chain([("package.json", format!("{manifest:#}\n"))]).collect();
        Ok(setup.write(folder(&setup.places), files).into_iter().collect())
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        Ok(setup.delete(folder(&setup.places)).into_iter().collect())
    }
}

fn folder(places: &Places) -> PathBuf {
    places.settings_dir.join("extensions").join("skillsift")
}

/// Whether skillsift was added with `pi install`.
fn is_a_package(places: &Places) -> bool {
    let settings = PiSettings::read(&places.settings_dir);
    let is_ours = |folder: PathBuf| {
        crate::files::read_json(&folder.join("package.json")).is_ok_and(|it| it["name"] == "skillsift")
    };
    super::packages::folders(&settings, &places.home).any(is_ours)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_extension_is_embedded() {
        let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/extension")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| format!("extension/{}", entry.unwrap().file_name().display())).collect();
        names.sort();
        assert_eq!(names, super::FILES.map(|(name, _)| name));
    }
}
