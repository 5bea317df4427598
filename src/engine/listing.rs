//! Gathers what the rules need, and gives each skill its level.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::context::Engine;
use super::new_skills;
use super::saved::SavedState;
use crate::policy::habits;
use crate::policy::levels::{Filtering, Rules, Signals};
use crate::policy::names::{self, Claims};
use crate::policy::section::Section;
use crate::policy::verdict::{Level, Verdict};
use crate::rank::{self, Relevance, Stack};
use crate::skills::{Skill, mentions};
use crate::store::usage::{UsageStore, Use};
use crate::{cache, clock, project};

/// How many listed skills have their files searched for the names of others.
const MAX_FILES_SEARCHED: usize = 100;

/// Every skill of the catalog with its verdict and its level, by position.
pub struct Listing<'a> {
    pub skills: &'a [Skill],
    pub verdicts: Vec<Verdict>,
    is_named: Vec<bool>,
    /// Where no selection applies, the model is told nothing of hidden skills.
    is_filtered: bool,
}

impl<'a> Listing<'a> {
    pub fn new(engine: &'a Engine, state: &SavedState) -> Self {
        let (skills, verdicts) = (&engine.catalog.skills, verdicts(engine, state));
        let known = LazyCell::new(|| {
            let used = uses(engine, state).into_iter().map(|used| used.skill);
            used.chain(new_skills::find(engine, state).into_keys()).collect::<BTreeSet<String>>()
        });
        let mentioned = || {
            let listed: Vec<&Skill> = listed(skills, &verdicts).take(MAX_FILES_SEARCHED).collect();
            let in_skills = listed.par_iter().flat_map_iter(|skill| mentions::in_skill(&engine.catalog, skill));
            in_skills.chain(required(engine)).collect()
        };
        let claims = Claims {
            mentioned: &mentioned,
            is_used_or_new: &|skill| known.contains(&skill.name),
            relevance: &|| relevance(engine, &stack(engine, state)),
        };
        let is_filtered = state.filtering == Filtering::On;
        let max_tokens = if is_filtered { state.settings.max_name_tokens } else { 0 };
        let mut is_named = vec![false; skills.len()];
        for at in names::pick(skills, &verdicts, &claims, engine.agent.opening(), max_tokens) {
            is_named[at] = true;
        }
        Self { skills, verdicts, is_named, is_filtered }
    }

    pub fn level(&self, position: usize) -> Level {
        self.verdicts[position].level(self.is_named[position])
    }

    /// The positions of the skills of one level.
    pub fn at_level(&self, level: Level) -> impl Iterator<Item = usize> {
        (0..self.skills.len()).filter(move |&at| self.level(at) == level)
    }

    pub fn section(&self) -> Section<'a> {
        let [listed, named] =
            [Level::Listed, Level::Named].map(|it| self.at_level(it).map(|at| &self.skills[at]).collect());
        Section {
            listed,
            named,
            searchable: if self.is_filtered { self.at_level(Level::Searchable).count() } else { 0 },
        }
    }
}

/// The verdict on each skill, for this person.
pub fn verdicts(engine: &Engine, state: &SavedState) -> Vec<Verdict> {
    let stack = LazyCell::new(|| stack(engine, state));
    let signals = Signals {
        updates: &state.personal.updates,
        usage: &habits::count_recent(&uses(engine, state), engine.store.key(), clock::now()),
        arrivals: &new_skills::find(engine, state),
        required: &|| required(engine),
        is_other_stack: &|skill| rank::relevance(std::slice::from_ref(skill), &stack)[0].is_other_stack,
        cost: &|skill| engine.agent.cost(skill),
    };
    state.rules(engine).verdicts(&engine.catalog, &signals)
}

/// The verdict on each skill for a teammate who has the same library, and nothing personal.
pub fn team_verdicts(engine: &Engine, state: &SavedState) -> Vec<Verdict> {
    let signals = Signals {
        updates: &[],
        usage: &BTreeMap::new(),
        arrivals: &BTreeMap::new(),
        required: &|| required(engine),
        is_other_stack: &|_| false,
        cost: &|skill| engine.agent.cost(skill),
    };
    Rules::of_team(&engine.catalog, &state.selection).verdicts(&engine.catalog, &signals)
}

pub fn listed<'a>(skills: &'a [Skill], verdicts: &[Verdict]) -> impl Iterator<Item = &'a Skill> {
    skills.iter().zip(verdicts).filter(|(_, verdict)| verdict.is_listed()).map(|(skill, _)| skill)
}

/// The project's stack. With a saved selection it never takes a walk of the project.
pub fn stack(engine: &Engine, state: &SavedState) -> Stack {
    let chosen = || state.selection.wanted_names().into_iter().filter_map(|name| engine.catalog.get(name));
    match (&state.personal.stack, &state.file) {
        (Some(stack), _) => stack.clone(),
        (None, Some(_)) => Stack::of_skills(&chosen().collect::<Vec<_>>()),
        (None, None) => engine.walked_stack().clone(),
    }
}

fn uses(engine: &Engine, state: &SavedState) -> Vec<Use> {
    if state.settings.learn { UsageStore::new(&engine.places).read() } else { Vec::new() }
}

/// The positions of the skills that the project's AGENTS.md names.
fn required(engine: &Engine) -> BTreeSet<usize> {
    let notes = if engine.reads_agent_notes { project::agent_notes(&engine.root) } else { String::new() };
    mentions::in_text(&engine.catalog, &notes)
}

/// Ranking a large library would take longer than the rest of a start, so the result is cached for each project.
fn relevance(engine: &Engine, stack: &Stack) -> Vec<Relevance> {
    let skills = &engine.catalog.skills;
    if skills.len() < cache::MIN_SKILLS {
        return rank::relevance(skills, stack);
    }
    let file = engine.places.cache_dir.join(format!("relevance/{}-{}", engine.agent.id(), engine.store.key()));
    let basis = FxBuildHasher.hash_one((engine.catalog_digest(), serde_json::json!(stack)));
    let cached =
        cache::load::<(u64, Vec<Relevance>)>(&file).filter(|(then, all)| (*then, all.len()) == (basis, skills.len()));
    let (_, relevance) = cached.unwrap_or_else(|| {
        let fresh = (basis, rank::relevance(skills, stack));
        let _ = cache::save(&file, &fresh);
        fresh
    });
    relevance
}
