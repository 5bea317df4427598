//! The steps of an install and of its removal. Codex's own list is off only while hooks are there to give ours.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::app_server::{self, KnownHook};
use super::hooks::{self, EVENTS, SCRIPT};
use super::{config_edits, toml_tables};
use crate::agents::codex::config::{self, CodexConfig};
use crate::agents::setup::{Installer, SetupContext, SetupStep};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{self, Places};
use crate::store::document;

const SCRIPT_TEXT: &str = include_str!("../../../../adapters/codex/hook.sh");
/// This empty file records that the person had set `skills.include_instructions = true` outright.
const LIST_WAS_SET: &str = "skillsift/list-was-set";

pub struct CodexInstaller;

impl Installer for CodexInstaller {
    fn is_found(&self, _places: &Places) -> bool {
        cfg!(unix) && places::program("codex").is_some()
    }

    fn is_set_up(&self, places: &Places) -> bool {
        config::home(places).join(SCRIPT).exists() || has_our_instruction(places)
    }

    fn steps_to_install(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let (places, binary) = (&setup.places, setup.binary.clone());
        let (home, config_file) = (config::home(places), config::file(places));
        let settings = toml_tables::parse(&read(&config_file)?).map_err(|cause| Error::at(&config_file, cause))?;
        let program = check_requirements(places, &settings)?;
        let quoted = shlex::try_quote(&binary.to_string_lossy()).unwrap_or_default().into_owned();
        let script = setup.write(home.clone(), vec![(SCRIPT, SCRIPT_TEXT.replace("@BINARY@", &quoted))]);

        // Codex warns at every start if both files hold hooks.
        let json_file = home.join("hooks.json");
        let in_config =
            hooks::has_any(&settings) && !hooks::has_ours(&files::read_json(&json_file).unwrap_or_default());
        let hooks_file = if in_config { config_file.clone() } else { json_file };
        let with_hooks = if in_config { hooks::in_toml } else { hooks::in_json };
        let script_file = home.join(SCRIPT);
        let hooks =
            edit(setup, "add four hooks that run it to", hooks_file, move |it| with_hooks(it, Some(&script_file)))?;
        let is_trusted = hooks.is_none() && our_hooks(&program, &home)?.iter().all(KnownHook::will_run);
        let trust = (!is_trusted).then(|| trust_step(places, program));

        let was_set = settings["skills"]["include_instructions"] == true;
        let record = setup.write(home, vec![(LIST_WAS_SET, String::new())]).filter(|_| was_set);
        let server = edit(setup, "add the MCP server skillsift to", config_file.clone(), move |text| {
            toml_tables::edit(text, |document| config_edits::add_server(document, &settings, &binary))
        })?;
        let switch = "switch Codex's own list of skills off, and tell its model where skills are if no hook runs, in";
        let switch = edit(setup, switch, config_file, |text| toml_tables::edit(text, config_edits::switch_list_off))?;
        Ok([script, hooks, trust, server, record, switch].into_iter().flatten().collect())
    }

    fn steps_to_remove(&self, setup: &SetupContext) -> Result<Vec<SetupStep>> {
        let (home, config_file) = (config::home(&setup.places), config::file(&setup.places));
        let json_file = home.join("hooks.json");
        let json = files::read_json(&json_file).map_err(|cause| Error::at(&json_file, cause))?;
        let has_json_hooks = hooks::has_ours(&json);
        let holders = [(json_file.clone(), json), (config_file.clone(), config::read_file(&config_file))];
        let (is_ours, was_set) = (self.is_set_up(&setup.places), home.join(LIST_WAS_SET).exists());
        let restore = "switch Codex's own list of skills on, and remove skillsift's settings from";
        let restore = edit(setup, restore, config_file, move |text| {
            toml_tables::edit(&hooks::in_toml(text, None)?, |document| {
                for (file, settings) in &holders {
                    let ours = EVENTS.iter().filter_map(|(event, key)| Some((key, hooks::position(settings, event)?)));
                    ours.for_each(|(event, group)| config_edits::forget_trust(document, file, event, group));
                }
                config_edits::remove_server(document);
                if is_ours { config_edits::switch_list_on(document, was_set) } else { Ok(()) }
            })
        })?;
        let unhook = || edit(setup, "remove skillsift's hooks from", json_file, |text| hooks::in_json(text, None));
        let unhook = has_json_hooks.then(unhook).transpose()?.flatten();
        Ok([restore, unhook, setup.delete(home.join("skillsift"))].into_iter().flatten().collect())
    }

    fn advice(&self) -> Option<&'static str> {
        Some("Codex runs only hooks that are trusted, so setup has them trusted for you. /hooks in Codex shows them.")
    }
}

/// Gives the `codex` command, if hooks can take the place of its list.
fn check_requirements(places: &Places, settings: &Value) -> Result<PathBuf> {
    let file = config::file(places);
    if !cfg!(unix) {
        return Err(Error::new("The hooks need a Unix shell").next("Use WSL, or add `skillsift mcp` to Codex."));
    } else if CodexConfig::read(places).get(&["features", "hooks"]) == false {
        let next = "Set `features.hooks = true`, or run `skillsift setup codex --remove`.";
        return Err(Error::at(&file, "hooks are switched off, and skillsift needs them").next(next));
    } else if settings["skills"]["include_instructions"] == false && !CodexInstaller.is_set_up(places) {
        let next = "Remove `skills.include_instructions` if you want a list.";
        return Err(Error::at(&file, "you have switched the list of skills off").next(next));
    }
    places::program("codex").ok_or_else(|| Error::new("`codex` is not on the PATH").next("Install its command."))
}

fn has_our_instruction(places: &Places) -> bool {
    read(&config::file(places)).is_ok_and(|text| text.contains(config_edits::OPEN))
}

/// Only Codex can tell the digest that it wants to see for each hook.
fn trust_step(places: &Places, program: PathBuf) -> SetupStep {
    let (home, file) = (config::home(places), config::file(places));
    SetupStep::new(
        format!("mark skillsift's four hooks, and no others, as trusted in {}", places.shorten(&file)),
        move || {
            let ours = our_hooks(&program, &home)?;
            save(&file, |text| toml_tables::edit(text, |document| config_edits::trust(document, &ours)))?;
            let will_run = our_hooks(&program, &home)?.iter().all(KnownHook::will_run);
            will_run
                .then_some(())
                .ok_or_else(|| Error::new("Codex does not trust the hooks").next("See /hooks in Codex."))
        },
    )
}

fn our_hooks(program: &Path, home: &Path) -> Result<Vec<KnownHook>> {
    let commands = EVENTS.map(|(event, _)| Some(hooks::command(&home.join(SCRIPT), event)));
    let mut known = app_server::hooks(program, home)?;
    known.retain(|hook| commands.contains(&hook.command));
    if known.len() < EVENTS.len() {
        let next = "Update Codex, or ask whether your organisation allows hooks.";
        return Err(Error::new("Codex does not load skillsift's hooks").next(next));
    }
    Ok(known)
}

/// The step that changes a file, unless it would stay as it is.
fn edit(
    setup: &SetupContext,
    what: &str,
    file: PathBuf,
    change: impl Fn(&str) -> std::result::Result<String, String> + 'static,
) -> Result<Option<SetupStep>> {
    let text = read(&file)?;
    let is_needed = change(&text).map_err(|cause| Error::at(&file, cause))? != text;
    Ok(is_needed
        .then(|| SetupStep::new(format!("{what} {}", setup.places.shorten(&file)), move || save(&file, change))))
}

/// Changes the file as it is now, since an earlier step may have changed it. One that is left empty is deleted.
fn save(file: &Path, change: impl Fn(&str) -> std::result::Result<String, String>) -> Result<()> {
    let text = change(&read(file)?).map_err(|cause| Error::at(file, cause))?;
    let saved =
        if text.is_empty() && !file.is_symlink() { fs::remove_file(file) } else { document::replace(file, &text) };
    saved.map_err(|cause| document::unsaved(file, cause))
}

fn read(file: &Path) -> Result<String> {
    match files::read_text(file, config::MAX_FILE_BYTES) {
        Err(cause) if files::is_missing(&cause) => Ok(String::new()),
        read => read.map_err(|cause| Error::at(file, cause)),
    }
}
