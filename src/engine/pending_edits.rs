//! The unsaved state of a picker. Every picker draws this, so they all behave alike.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Engine;
use super::edit::{self, EditReport};
use super::saved::SavedState;
use super::{listing, search};
use crate::error::Result;
use crate::policy::edits::{self, Change, Edit, EditScope};
use crate::policy::levels::Filtering;
use crate::policy::patterns::NamePattern;
use crate::policy::verdict::Verdict;
use crate::rank::ProjectRanking;
use crate::skills::Skill;
use crate::store::settings_file::SettingsFile;

/// How many of a search's results lead the filtered rows.
const SEARCH_RESULTS: usize = 30;

/// Skills are named by their position in the catalog.
pub struct PendingEdits {
    pub engine: Engine,
    /// The saved files with the edits applied.
    pub current: SavedState,
    pub verdicts: Vec<Verdict>,
    base: SavedState,
    toggles: BTreeMap<usize, Vec<Edit>>,
    pins: BTreeMap<usize, Edit>,
    /// The skills that a pin had to toggle in order to list them.
    toggled_by_pin: BTreeSet<usize>,
    /// Listed skills, then likely ones, then the rest by name. It is fixed, so that rows do not jump.
    order: Vec<usize>,
    /// Why a skill that was not listed may fit.
    likely: FxHashMap<usize, String>,
    /// Each skill's name with its pack, and its description, in lower case.
    texts: Vec<(String, String)>,
}

/// Why a key changed nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum Unchanged {
    /// An earlier rule decides, as the skill's verdict says.
    Overruled(usize),
    /// The skill is pinned by a pattern that covers others too.
    PinnedByPattern(usize, String),
}

impl PendingEdits {
    pub fn open(engine: &Engine) -> Result<Self> {
        let base = SavedState::read(engine)?;
        let current = SavedState { filtering: Filtering::On, ..base.clone() };
        let (catalog, verdicts) = (&engine.catalog, listing::verdicts(engine, &current));
        let skills: Vec<&Skill> = catalog.skills.iter().collect();
        let summary = if engine.is_project() { engine.summary() } else { Default::default() };
        let picks = ProjectRanking::new(&summary, &skills).likely().into_iter().filter(|pick| !pick.skill.manual_only);
        let likely: Vec<_> = picks.filter_map(|pick| Some((catalog.position(&pick.skill.name)?, pick.why))).collect();
        let ranks: FxHashMap<usize, usize> = likely.iter().enumerate().map(|(rank, (at, _))| (*at, rank)).collect();
        let mut order: Vec<usize> = (0..skills.len()).collect();
        let rank = |at: usize| (!verdicts[at].is_listed()).then(|| ranks.get(&at).unwrap_or(&usize::MAX));
        order.sort_by_cached_key(|&at| (rank(at), &skills[at].name));
        let text = |skill: &&Skill| {
            let label = skill.pack.as_ref().map_or_else(|| skill.name.clone(), |pack| format!("{pack}/{}", skill.name));
            (label.to_lowercase(), skill.description.to_lowercase())
        };
        let (texts, likely) = (skills.iter().map(text).collect(), likely.into_iter().collect());
        let (toggles, pins, toggled_by_pin) = Default::default();
        Ok(Self {
            engine: engine.clone(),
            current,
            verdicts,
            base,
            toggles,
            pins,
            toggled_by_pin,
            order,
            likely,
            texts,
        })
    }

    pub fn skill(&self, position: usize) -> &Skill {
        &self.engine.catalog.skills[position]
    }

    /// Why a skill that is not listed may fit the project.
    pub fn likely(&self, position: usize) -> Option<&str> {
        self.likely.get(&position).filter(|_| !self.verdicts[position].is_listed()).map(String::as_str)
    }

    pub fn are_pinned(&self, positions: &[usize]) -> Vec<bool> {
        let rules = self.current.rules(&self.engine);
        positions.iter().map(|&at| rules.pin(self.skill(at)).is_some()).collect()
    }

    /// What a search finds, in its order, and then the other skills that hold every word. A search needs whole
    /// words, so those are what half a word finds. `PACK/` gives just that pack.
    pub fn filter(&self, query: &str) -> Vec<usize> {
        let query = query.trim().trim_end_matches('*').to_lowercase();
        if query.ends_with(['/', ':']) {
            let pack = NamePattern::new(&query, &self.engine.catalog);
            return self.order.iter().copied().filter(|&at| pack.matches(self.skill(at))).collect();
        }
        let words: Vec<&str> = query.split([' ', '-', ',']).filter(|word| !word.is_empty()).collect();
        let is_only_in_description = |at: usize| {
            let (label, description) = &self.texts[at];
            let in_label = words.iter().all(|word| label.contains(word));
            (in_label || words.iter().all(|word| label.contains(word) || description.contains(word)))
                .then_some(!in_label)
        };
        let mut holding: Vec<_> = self.order.iter().filter_map(|&at| Some((is_only_in_description(at)?, at))).collect();
        holding.sort_by_key(|(is_only_in_description, _)| *is_only_in_description);
        let holding = holding.into_iter().map(|(_, at)| at);
        let is_whole = |word: &&str| {
            let has_it = |text: &str| text.split(|c: char| !c.is_alphanumeric()).any(|other| other == *word);
            holding.clone().take(SEARCH_RESULTS).any(|at| has_it(&self.texts[at].0) || has_it(&self.texts[at].1))
        };
        let searches = words.last().is_some_and(|word| holding.len() == 0 || is_whole(word));
        let found =
            if searches { search::for_person(&self.engine, &self.current, &query, SEARCH_RESULTS) } else { Vec::new() };
        let first: FxHashSet<usize> = found.iter().copied().collect();
        found.into_iter().chain(holding.filter(|at| !first.contains(at))).collect()
    }

    /// Lists or hides a skill in this project, for the team or privately.
    pub fn toggle(&mut self, position: usize, scope: EditScope) -> std::result::Result<(), Unchanged> {
        let was_listed = self.verdicts[position].is_listed();
        let undone = self.toggles.remove(&position);
        if undone.is_some() {
            self.refresh();
        }
        if self.verdicts[position].is_listed() == was_listed {
            let change = if was_listed { Change::Remove } else { Change::Add };
            let (name, verdict) = (&self.skill(position).name, Some(&self.verdicts[position]));
            self.toggles.insert(position, edits::plan(change, scope, name, verdict, &self.base.private.edits));
            self.refresh();
        }
        if self.verdicts[position].is_listed() != was_listed {
            return Ok(());
        }
        self.toggles.remove(&position);
        self.toggles.extend(undone.map(|edits| (position, edits)));
        self.refresh();
        Err(Unchanged::Overruled(position))
    }

    /// Pins a skill for all projects, or unpins it.
    pub fn toggle_pin(&mut self, position: usize) -> std::result::Result<(), Unchanged> {
        let name = self.skill(position).name.clone();
        if self.pins.remove(&position).is_none() {
            let change = match self.current.rules(&self.engine).pin(self.skill(position)) {
                Some(pattern) if !pattern.eq_ignore_ascii_case(&name) => {
                    return Err(Unchanged::PinnedByPattern(position, pattern.to_owned()));
                }
                Some(_) => Change::Forget,
                None => Change::Add,
            };
            self.pins.insert(position, Edit { change, scope: EditScope::Global, name });
        }
        self.refresh();
        let is_pinned = self.pins.get(&position).is_some_and(|edit| edit.change == Change::Add);
        let stays_hidden = is_pinned && !self.verdicts[position].is_listed();
        let stays_listed = self.toggled_by_pin.remove(&position) && self.verdicts[position].is_listed();
        if stays_hidden || stays_listed {
            self.toggle(position, EditScope::Private).inspect_err(|_| {
                self.pins.remove(&position);
                self.refresh();
            })?;
        }
        self.toggled_by_pin.extend(stays_hidden.then_some(position));
        Ok(())
    }

    pub fn toggle_widget(&mut self) {
        self.current.settings.widget ^= true;
    }

    pub fn unsaved_changes(&self) -> usize {
        self.toggles.len() + self.pins.len() + usize::from(self.current.settings.widget != self.base.settings.widget)
    }

    pub fn save(&self) -> Result<EditReport> {
        let edits: Vec<Edit> = self.edits().cloned().collect();
        let after = edit::apply(&self.engine, &self.base, &edits)?;
        let widget = self.current.settings.widget;
        if widget != self.base.settings.widget {
            SettingsFile::new(&self.engine.places).update(|settings| settings.widget = widget)?;
        }
        Ok(EditReport { before: self.base.clone(), after, edits, affected: Vec::new() })
    }

    fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.toggles.values().flatten().chain(self.pins.values())
    }

    fn refresh(&mut self) {
        let mut current = SavedState { filtering: Filtering::On, ..self.base.clone() };
        current.settings.widget = self.current.settings.widget;
        for edit in self.edits() {
            match edit.scope {
                EditScope::Team => edit.apply(&mut current.selection.edits),
                EditScope::Private => edit.apply(&mut current.private.edits),
                EditScope::Global => edit.apply_to_settings(&mut current.settings),
            }
        }
        self.verdicts = listing::verdicts(&self.engine, &current);
        self.current = current;
    }
}
