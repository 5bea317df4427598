//! Installs the mod as a plugin, with Claude Code's own commands, from a marketplace that is a folder of ours.
//!
//! Claude Code reads such a plugin in place, so an upgrade only writes the files again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::plugins;
use super::settings::{self, ClaudeSettings};
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{self, Places};

const MARKETPLACE: &str = "skillsift";
const PLUGIN: &str = "skillsift@skillsift";
const FIRST_VERSION_WITH_MODS: [u32; 3] = [2, 1, 287];
/// Claude Code's commands add these to the settings, and leave them behind empty.
const ADDED_KEYS: [&str; 2] = ["enabledPlugins", "extraKnownMarketplaces"];

pub struct ClaudeInstaller;

impl Installer for ClaudeInstaller {
    fn is_found(&self, _places: &Places) -> bool {
        places::program("claude").is_some()
    }

    fn is_set_up(&self, places: &Places) -> bool {
        folder(places).exists()
    }

    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let (places, marketplace) = (&setup.places, marketplace_folder(&setup.places));
        let (file, marketplace_path) = (settings::user_file(places), marketplace.to_string_lossy().into_owned());
        let settings = files::read_json(&file).map_err(|cause| Error::at(&file, cause).next("Mend it first."))?;
        let known_at = &plugins::marketplaces(places)[MARKETPLACE]["installLocation"];
        let mut commands: Vec<Vec<&str>> = Vec::new();
        if *known_at != marketplace_path {
            commands.extend(known_at.is_string().then(|| vec!["plugin", "marketplace", "remove", MARKETPLACE]));
            commands.push(vec!["plugin", "marketplace", "add", &marketplace_path]);
        }
        if !commands.is_empty() || plugins::installations(places)[PLUGIN].is_null() {
            commands.push(vec!["plugin", "install", PLUGIN]);
        } else if settings["enabledPlugins"][PLUGIN] != true {
            commands.push(vec!["plugin", "enable", PLUGIN, "--scope", "user"]);
        }
        let mut steps: Vec<SetupStep> = setup.write(marketplace, contents(setup)).into_iter().collect();
        if known_at.is_null() && file.exists() {
            let copy = settings_copy(places);
            let description = format!("copy {} to {}", places.shorten(&file), places.shorten(&copy));
            steps.push(SetupStep::new(description, move || {
                fs::copy(&file, &copy).map(drop).map_err(|cause| Error::at(&copy, cause))
            }));
        }
        for args in commands {
            steps.push(setup.run(&program()?, &args));
        }
        Ok(steps)
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let (places, mut steps) = (&setup.places, Vec::new());
        if !plugins::marketplaces(places)[MARKETPLACE].is_null() {
            // This uninstalls the marketplace's plugin too.
            steps.push(setup.run(&program()?, &["plugin", "marketplace", "remove", MARKETPLACE]));
            let (file, copy) = (settings::user_file(places), settings_copy(places));
            let description = format!("put {} back as it was, unless it has been changed since", places.shorten(&file));
            steps.push(SetupStep::new(description, move || restore(&file, &copy)));
        }
        steps.extend(setup.delete(plugins::folder(places).join("cache").join(MARKETPLACE)));
        steps.extend(setup.delete(folder(places)));
        Ok(steps)
    }

    fn obstacles(&self, setup: &SetupContext) -> Vec<Error> {
        let (places, settings) = (&setup.places, ClaudeSettings::read(&setup.places));
        let no_hooks = settings.disabling_hooks();
        let no_hooks =
            no_hooks.map(|file| Error::at(file, "`disableAllHooks` keeps skillsift from running").next("Remove it."));
        let disabled =
            settings.plugin_switch(PLUGIN).filter(|(is_on, file)| !is_on && *file != settings::user_file(places));
        let disabled =
            disabled.map(|(_, file)| Error::at(file, format!("`enabledPlugins` switches {PLUGIN} off here")));
        let too_old = version().filter(|version| version[..] < FIRST_VERSION_WITH_MODS[..]);
        let too_old =
            too_old.map(|_| Error::new("This Claude Code is too old to run mods").next("Run `claude update`."));
        [no_hooks, disabled, too_old].into_iter().flatten().collect()
    }

    fn advice(&self) -> Option<&'static str> {
        Some("It takes effect in new sessions.")
    }
}

fn folder(places: &Places) -> PathBuf {
    places.data_dir.join("claude")
}

fn marketplace_folder(places: &Places) -> PathBuf {
    folder(places).join("marketplace")
}

/// Claude Code's commands reorder and reformat the settings, so their first form is kept.
fn settings_copy(places: &Places) -> PathBuf {
    folder(places).join("settings-before.json")
}

fn program() -> Result<PathBuf> {
    places::program("claude")
        .ok_or_else(|| Error::new("`claude` is not on the PATH").next("Install Claude Code first."))
}

fn version() -> Option<Vec<u32>> {
    let output = files::decode(&Command::new(program().ok()?).arg("--version").output().ok()?.stdout);
    output.split_whitespace().next()?.split('.').map(|part| part.parse().ok()).collect()
}

fn contents(setup: &SetupContext) -> Vec<(&'static str, String)> {
    let description = "Describes only the skills that fit the project";
    let plugins = json!([{ "name": "skillsift", "source": "./plugin", "description": description }]);
    let marketplace = json!({ "name": MARKETPLACE, "owner": { "name": "skillsift" }, "plugins": plugins });
    let installed = json!({ "binary": setup.binary.to_string_lossy(), "version": env!("CARGO_PKG_VERSION") });
    vec![
        (".claude-plugin/marketplace.json", format!("{marketplace:#}\n")),
        (
            "plugin/.claude-plugin/plugin.json",
            format!("{:#}\n", json!({ "name": "skillsift", "description": description })),
        ),
        ("plugin/hooks/hooks.json", format!("{:#}\n", json!({ "modules": ["./register.ts"] }))),
        ("plugin/hooks/register.ts", include_str!("../../../adapters/claude/register.ts").to_owned()),
        ("plugin/hooks/installed.js", format!("export const installed = {installed:#};\n")),
    ]
}

/// Gives the settings their first form again, or deletes them if there were none, provided that they mean the same.
fn restore(file: &Path, copy: &Path) -> Result<()> {
    let meaning = |path: &Path| {
        let mut settings = files::read_json(path).ok()?.as_object().cloned().unwrap_or_default();
        settings.retain(|key, value| !ADDED_KEYS.contains(&key.as_str()) || *value != json!({}));
        Some(Value::Object(settings))
    };
    if !file.exists() || meaning(file).is_none_or(|now| Some(now) != meaning(copy)) {
        return Ok(());
    }
    let restored =
        if copy.exists() { fs::read(copy).and_then(|bytes| fs::write(file, bytes)) } else { fs::remove_file(file) };
    restored.map_err(|cause| Error::at(file, format!("could not be put back: {cause}")))
}
