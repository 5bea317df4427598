//! One live session of any agent: a list that stays the same from turn to turn, hints, and the skills it uses.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::context::Engine;
use super::listing::{self, Listing};
use super::saved::SavedState;
use super::{new_skills, search, usage};
use crate::policy::levels::Filtering;
use crate::policy::search_and_hints::{may_hint, offers_search};
use crate::policy::section::Section;
use crate::policy::verdict::Verdict;
use crate::skills::{Skill, mentions};
use crate::store::sessions::{SentList, SessionFile, SessionMemory};
use crate::store::state::Personal;

/// The most skills to point out after one that mentions them.
const MAX_MENTIONED: usize = 8;

/// A session's memory. It is saved under the session's id, so any later process can go on with it.
pub struct Session {
    id: String,
    file: SessionFile,
    memory: SessionMemory,
}

/// A person's prompt, as far as it matters here.
pub struct UserPrompt<'a> {
    pub text: &'a str,
    pub invokes_a_skill: bool,
    /// Whether the model has a tool that opens skills.
    pub can_open_skills: bool,
}

/// What the model is to get in one turn.
pub struct Turn<'a> {
    pub section: Section<'a>,
    pub offers_search: bool,
    pub hints: Vec<&'a Skill>,
}

impl Session {
    /// Goes on with the session of this id, or begins it.
    pub fn open(engine: &Engine, id: &str) -> Self {
        Self::open_without(engine, id, &[])
    }

    /// The same for an agent that may not use some skills. Its memory is apart, so that it changes no other's list.
    pub fn open_without(engine: &Engine, id: &str, denied: &[String]) -> Self {
        let key = denied.iter().fold(id.to_owned(), |key, name| key + "\n" + name);
        let file = SessionFile::new(&engine.places, &key);
        Self { id: id.to_owned(), memory: file.read(), file }
    }

    /// Whether the model has been given a list.
    pub fn has_begun(&self) -> bool {
        self.memory.list.is_some()
    }

    /// What the model has been given. It holds until a rule, the selection or the library changes.
    pub fn sent<'a>(&self, engine: &'a Engine, state: &SavedState) -> Option<Section<'a>> {
        let sent = self.memory.list.as_ref().filter(|sent| sent.basis == basis(engine, state))?;
        let [listed, named] =
            [&sent.listed, &sent.named].map(|it| it.iter().filter_map(|it| engine.catalog.get(it)).collect());
        Some(Section { listed, named, searchable: sent.searchable })
    }

    fn section<'a>(&self, engine: &'a Engine, state: &SavedState) -> Section<'a> {
        self.sent(engine, state).unwrap_or_else(|| Listing::new(engine, state).section())
    }

    /// Prepares a turn. The result is `None` where the agent's own list is to stay as it is.
    pub fn turn<'a>(&mut self, engine: &'a Engine, state: &SavedState, prompt: &UserPrompt) -> Option<Turn<'a>> {
        if state.filtering == Filtering::Off || engine.catalog.skills.is_empty() {
            return None;
        }
        let section = self.section(engine, state);
        if state.filtering == Filtering::NoProject {
            // Only the person's own patterns and edits can change the agent's list here.
            let verdicts = listing::verdicts(engine, state);
            verdicts.iter().find(|it| {
                !matches!(it, Verdict::Unfiltered | Verdict::NotChosen | Verdict::ManualOnly | Verdict::Given)
            })?;
        }
        let before = self.memory.clone();
        let [listed, named] = [&section.listed, &section.named].map(|it| it.iter().map(|it| it.name.clone()).collect());
        self.memory.list =
            Some(SentList { basis: basis(engine, state), listed, named, searchable: section.searchable });
        self.save_if_changed(&before);
        let offers_search = offers_search(section.hidden(), prompt.can_open_skills);
        Some(Turn { hints: self.hints_beside(&section, engine, state, prompt), section, offers_search })
    }

    /// Only the hints of a turn, for an agent that reports a prompt before it asks for the list.
    pub fn hints<'a>(&mut self, engine: &'a Engine, state: &SavedState, prompt: &UserPrompt) -> Vec<&'a Skill> {
        self.hints_beside(&self.section(engine, state), engine, state, prompt)
    }

    /// Records that a skill was used, and returns the hidden skills that its file refers to.
    pub fn use_skill<'a>(&mut self, engine: &'a Engine, state: &SavedState, skill: &Skill) -> Vec<&'a Skill> {
        usage::record(engine, state, &self.id, skill);
        if state.filtering != Filtering::On {
            return Vec::new();
        }
        let (rules, listed) = (state.rules(engine), self.section(engine, state).listed);
        let mentioned = mentions::in_skill(&engine.catalog, skill).into_iter().map(|at| &engine.catalog.skills[at]);
        let is_hidden = |other: &&Skill| other.name != skill.name && rules.allow(other) && !listed.contains(other);
        mentioned.filter(is_hidden).take(MAX_MENTIONED).collect()
    }

    /// Starts from the list of the session that this one was forked from, so that the model's cache still holds.
    pub fn inherit_list(&mut self, engine: &Engine, parent_id: &str) {
        if !self.has_begun() {
            let before = self.memory.clone();
            self.memory.list = SessionFile::new(&engine.places, parent_id).read().list;
            self.save_if_changed(&before);
        }
    }

    /// Notes the skills that the agent has turned out not to offer in this session.
    pub fn leave_out(&mut self, names: Vec<String>) {
        let before = self.memory.clone();
        self.memory.left_out.extend(names);
        self.save_if_changed(&before);
    }

    pub fn without_left_out(&self, engine: Engine) -> Engine {
        let offered = engine.catalog.skills.iter().filter(|skill| !self.memory.left_out.contains(&skill.name)).cloned();
        if self.memory.left_out.is_empty() { engine } else { engine.with_catalog(engine.catalog.with_skills(offered)) }
    }

    /// Counts these skills as hinted already, for a session that was forked from another.
    pub fn inherit_hints(&mut self, names: impl IntoIterator<Item = String>) {
        self.memory.hinted.extend(names);
    }

    fn hints_beside<'a>(
        &mut self,
        section: &Section,
        engine: &'a Engine,
        state: &SavedState,
        prompt: &UserPrompt,
    ) -> Vec<&'a Skill> {
        let offers_search = offers_search(section.hidden(), prompt.can_open_skills);
        if prompt.text.is_empty() || !may_hint(offers_search, prompt.invokes_a_skill, &state.settings) {
            return Vec::new();
        }
        let (mut hints, before) = (search::hints(engine, state, &section.listed, prompt.text), self.memory.clone());
        // Filtering before the search would hand a repeated prompt to the runners-up.
        hints.retain(|skill| self.memory.hinted.insert(skill.name.clone()));
        self.save_if_changed(&before);
        hints
    }

    /// Without a usable state folder the memory lasts as long as the process.
    fn save_if_changed(&self, before: &SessionMemory) {
        if self.memory != *before {
            let _ = self.file.write(&self.memory);
        }
    }
}

/// Notes the library at a session's start, so that skills which come later are known to be new.
pub fn begin(engine: &Engine, state: &SavedState) {
    if state.filtering == Filtering::On && !engine.catalog.skills.is_empty() {
        new_skills::take_stock(engine, state);
    }
}

/// The skills that are listed for being new, and that the person has not been told of. Each is returned only once.
pub fn take_announcements(engine: &Engine, state: &SavedState) -> Vec<String> {
    if new_skills::find(engine, state).keys().all(|name| state.personal.announced.contains(name)) {
        return Vec::new();
    }
    let verdicts = listing::verdicts(engine, state);
    let new = engine.catalog.skills.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Verdict::New);
    let mut names: Vec<String> = new.map(|(skill, _)| skill.name.clone()).collect();
    engine.store.remember(|personal: &mut Personal| names.retain(|name| personal.announced.insert(name.clone())));
    names
}

/// A digest of what may change a running session's list. Updates, usage and time may not.
fn basis(engine: &Engine, state: &SavedState) -> u64 {
    let settings = &state.settings;
    let rules = (&settings.always, &settings.never, settings.max_name_tokens, &state.private.edits, state.filtering);
    FxBuildHasher.hash_one((
        engine.catalog_digest(),
        &engine.root,
        rules,
        &state.selection.skills,
        &state.selection.edits,
    ))
}
