//! Completes the arguments of `/skills`, and `/skill:name` for the skills that Pi has not loaded.

use clap::CommandFactory;

use super::slash::Slash;
use super::state::PiSession;
use super::wire::Completion;
use crate::engine::context::Engine;
use crate::engine::listing;
use crate::engine::saved::SavedState;
use crate::policy::verdict::Verdict;
use crate::skills::Skill;
use crate::text;

const MAX_ITEMS: usize = 50;

pub fn complete(session: &PiSession, typed: &str) -> Vec<Completion> {
    let engine = session.engine();
    let Some(start) = typed.strip_prefix("/skill:") else { return arguments(&engine, typed) };
    let loaded = &session.library().loaded_names;
    let items = names(&engine, "skill:", start, |_, skill| !loaded.contains(&skill.name));
    items.into_iter().map(|item| Completion { label: item.value.clone(), ..item }).collect()
}

fn arguments(engine: &Engine, typed: &str) -> Vec<Completion> {
    let (done, word) = typed.split_at(typed.rfind(' ').map_or(0, |space| space + 1));
    let item = |label: String, help: Option<&clap::builder::StyledStr>| Completion {
        value: format!("{done}{label}"),
        description: help.map(ToString::to_string).unwrap_or_default(),
        label,
    };
    let slash = Slash::command();
    let mut items: Vec<Completion> = match done.split_whitespace().next() {
        None => slash.get_subcommands().map(|command| item(command.get_name().into(), command.get_about())).collect(),
        Some(command @ ("add" | "remove" | "forget" | "why")) if !word.starts_with('-') => {
            let verdicts = listing::verdicts(engine, &SavedState::read_despite_faults(engine));
            let would_change = |verdict: &Verdict| match command {
                "forget" => verdict.is_off() || matches!(verdict, Verdict::Added | Verdict::AddedPrivately),
                _ => verdict.is_listed() == (command == "remove"),
            };
            let takes_any = command == "why" || done.contains(" -");
            names(engine, done, word, |at, _| takes_any || would_change(&verdicts[at]))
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
fn names(engine: &Engine, done: &str, word: &str, keep: impl Fn(usize, &Skill) -> bool) -> Vec<Completion> {
    let word = word.to_lowercase();
    let skills =
        engine.catalog.skills.iter().enumerate().filter(|(at, skill)| keep(*at, skill)).map(|(_, skill)| skill);
    let mut found: Vec<_> =
        skills.filter_map(|skill| Some((skill.name.to_lowercase().find(&word)? > 0, skill))).collect();
    found.sort_unstable_by_key(|(is_inside, skill)| (*is_inside, &skill.name));
    let item = |(_, skill): (bool, &Skill)| Completion {
        value: format!("{done}{}", shlex::try_quote(&skill.name).unwrap_or_default()),
        label: skill.name.clone(),
        description: text::one_line(&text::clip(&skill.description, 100)),
    };
    found.into_iter().take(MAX_ITEMS).map(item).collect()
}
