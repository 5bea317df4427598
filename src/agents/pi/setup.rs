//! Installs the extension into Pi's folder of extensions, which needs no change to Pi's settings.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::settings::PiSettings;
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::{Error, Result};
use crate::files;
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
        let folder = folder(&setup.places);
        if is_someone_elses(&folder) {
            let in_the_way = Error::at(&folder, "was not written by setup, and was left as it is");
            return if is_skillsift(&folder) { Ok(Vec::new()) } else { Err(in_the_way.next("Move it away.")) };
        }
        let manifest = json!({
            "name": "skillsift",
            "version": env!("CARGO_PKG_VERSION"),
            "type": "module",
            "pi": { "extensions": ["./extension/skillsift.ts"] },
            "skillsiftBinary": setup.binary.to_string_lossy(),
        });
        let files = FILES.into_iter().map(|(name, text)| (name, text.to_owned()));
        // The manifest comes first, so that even a half-written folder is known to be ours.
        let files = [("package.json", format!("{manifest:#}\n"))].into_iter().chain(files).collect();
        Ok(setup.write(folder, files).into_iter().collect())
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let ours = Some(folder(&setup.places)).filter(|folder| !is_someone_elses(folder));
        Ok(ours.and_then(|folder| setup.delete(folder)).into_iter().collect())
    }
}

fn folder(places: &Places) -> PathBuf {
    places.settings_dir.join("extensions").join("skillsift")
}

/// Whether skillsift was added with `pi install`.
fn is_a_package(places: &Places) -> bool {
    super::packages::folders(&PiSettings::read(&places.settings_dir), &places.home).any(|folder| is_skillsift(&folder))
}

fn is_skillsift(folder: &Path) -> bool {
    manifest_in(folder)["name"] == "skillsift"
}

/// Whether the folder holds files that `setup` did not write, as a person's own checkout does.
fn is_someone_elses(folder: &Path) -> bool {
    manifest_in(folder)["skillsiftBinary"].is_null() && folder.read_dir().is_ok_and(|mut it| it.next().is_some())
}

fn manifest_in(folder: &Path) -> Value {
    files::read_json(&folder.join("package.json")).unwrap_or_default()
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
