//! Completes the arguments of `/skills`, and `/skill:name` for the skills that Pi has not loaded.

use clap::CommandFactory;
use serde::Serialize;

use super::session::Session;
use super::slash::Slash;
use crate::service::Workspace;
use crate::skills::Skill;
use crate::text;

const MAX_ITEMS: usize = 50;

#[derive(Debug, Serialize)]
pub struct Item {
    /// Replaces all that was typed.
    value: String,
    label: String,
    description: String,
}

impl Session {
    pub fn complete(&self, typed: &str) -> Vec<Item> {
        let workspace = self.workspace();
        let Some(start) = typed.strip_prefix("/skill:") else { return arguments(&workspace, typed) };
        let state = self.state();
        let items = names(&workspace, "skill:", start, |skill| !state.host_names.contains(&skill.name));
        items.into_iter().map(|item| Item { label: item.value.clone(), ..item }).collect()
    }
}

fn arguments(workspace: &Workspace, typed: &str) -> Vec<Item> {
    let (done, word) = typed.split_at(typed.rfind(' ').map_or(0, |space| space + 1));
    let item = |label: String, help: Option<&clap::builder::StyledStr>| Item {
        value: format!("{done}{label}"),
        description: help.map(ToString::to_string).unwrap_or_default(),
        label,
    };
    let slash = Slash::command();
    let mut items: Vec<Item> = match done.split_whitespace().next() {
        None => slash.get_subcommands().map(|command| item(command.get_name().into(), command.get_about())).collect(),
        Some(command @ ("add" | "remove" | "why")) if !word.starts_with('-') => {
            let (snapshot, _) = workspace.snapshot_despite_faults();
            let rules = workspace.rules(&snapshot);
            let takes_any = command == "why" || done.contains(" -");
            let would_change = |skill: &Skill| rules.verdict(skill).is_listed() == (command == "remove");
            names(workspace, done, word, |skill| takes_any || would_change(skill))
        }
        Some(command) if word.starts_with('-') => {
            let arguments = slash.find_subcommand(command).into_iter().flat_map(|command| command.get_arguments());
            arguments.filter_map(|flag| Some(item(format!("--{}", flag.get_long()?), flag.get_help()))).collect()
        }
        Some(_) => Vec::new(),
    };
    items.retain(|item| item.label.to_lowercase().contains(&word.to_lowercase()));
    // With a list open, Enter would take its first item instead of running what was typed in full.
    if items.iter().any(|item| item.label == word) { Vec::new() } else { items }
}

/// Names that start with `word`, then names that hold it.
fn names(workspace: &Workspace, done: &str, word: &str, keep: impl Fn(&Skill) -> bool) -> Vec<Item> {
    let word = word.to_lowercase();
    let skills = workspace.catalog.skills.iter().filter(|skill| keep(skill));
    let mut found: Vec<_> =
        skills.filter_map(|skill| Some((skill.name.to_lowercase().find(&word)? > 0, skill))).collect();
    found.sort_unstable_by_key(|(is_inside, skill)| (*is_inside, &skill.name));
    let item = |(_, skill): (bool, &Skill)| Item {
        value: format!("{done}{}", shlex::try_quote(&skill.name).unwrap_or_default()),
        label: skill.name.clone(),
        description: text::one_line(&text::clip(&skill.description, 100)),
    };
    found.into_iter().take(MAX_ITEMS).map(item).collect()
}
