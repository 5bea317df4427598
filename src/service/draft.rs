//! The unsaved state of a picker. Every picker draws this, so they all behave alike.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Snapshot, Standing, Workspace};
use crate::error::{Error, Result};
use crate::rank::ProjectRanking;
use crate::section;
use crate::select::Edit;
use crate::skills::Skill;
use crate::text::{self, thousands};

const NEAR_MISSES: usize = 10;

/// Skills are named by their position in the catalog.
pub struct Draft {
    workspace: Workspace,
    base: Snapshot,
    /// `base` with the edits.
    current: Snapshot,
    toggles: BTreeMap<usize, Edit>,
    pins: BTreeMap<usize, Edit>,
    /// Listed skills, then likely ones, then the rest by name. Fixed, so that rows do not jump.
    order: Vec<usize>,
    /// Why a skill that was not listed may fit.
    likely: FxHashMap<usize, String>,
    /// Each name and description in lower case.
    texts: Vec<(String, String)>,
    listed: Vec<usize>,
}

pub struct Row<'a> {
    pub position: usize,
    pub skill: &'a Skill,
    pub standing: Standing,
    pub pinned: bool,
    pub likely: Option<&'a str>,
}

impl Row<'_> {
    /// What a list shows beside the name.
    pub fn note(&self) -> String {
        match (self.likely, self.standing.state) {
            (Some(why), "not-chosen") => format!("likely: {}", text::one_line(why)),
            (None, "not-chosen") => text::one_line(&text::clip(&self.skill.description, 200)),
            _ => self.standing.short_reason().to_owned(),
        }
    }
}

impl Draft {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        if workspace.catalog.skills.is_empty() {
            let advice = format!("`{} doctor` shows where they are looked for.", workspace.program);
            return Err(Error::new("No skills are installed").next(advice));
        }
        let base = Snapshot { unfiltered: false, ..workspace.snapshot()? };
        let catalog = &workspace.catalog;
        let skills: Vec<&Skill> = catalog.skills.iter().collect();
        let summary = if workspace.is_project() { workspace.summary() } else { Default::default() };
        let picks = ProjectRanking::new(&summary, &skills).likely().into_iter().filter(|pick| !pick.skill.manual_only);
        let likely: Vec<_> = picks.filter_map(|pick| Some((catalog.position(&pick.skill.name)?, pick.why))).collect();
        let ranks: FxHashMap<usize, usize> = likely.iter().enumerate().map(|(rank, (at, _))| (*at, rank)).collect();
        let rules = workspace.rules(&base);
        let mut order: Vec<usize> = (0..skills.len()).collect();
        order.sort_by_cached_key(|&at| {
            let rank =
                if rules.verdict(skills[at]).is_listed() { None } else { Some(ranks.get(&at).unwrap_or(&usize::MAX)) };
            (rank, &skills[at].name)
        });
        let mut draft = Self {
            workspace: workspace.clone(),
            current: base.clone(),
            base,
            toggles: BTreeMap::new(),
            pins: BTreeMap::new(),
            order,
            likely: likely.into_iter().collect(),
            texts: skills.iter().map(|skill| (skill.name.to_lowercase(), skill.description.to_lowercase())).collect(),
            listed: Vec::new(),
        };
        draft.refresh();
        Ok(draft)
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Skills that hold every word, those that hold them in their name first. Failing that, what a search finds.
    pub fn filter(&self, query: &str) -> Vec<usize> {
        let query = query.trim().to_lowercase();
        let words: Vec<&str> = query.split([' ', '-', ',']).filter(|word| !word.is_empty()).collect();
        let closeness = |at: usize| {
            let (name, description) = &self.texts[at];
            let in_name = words.iter().all(|word| name.contains(word));
            let anywhere = in_name || words.iter().all(|word| name.contains(word) || description.contains(word));
            anywhere.then(|| (*name != query, !in_name))
        };
        let mut found: Vec<_> = self.order.iter().filter_map(|&at| Some((closeness(at)?, at))).collect();
        found.sort_by_key(|(closeness, _)| *closeness);
        if found.is_empty() {
            let near = self.workspace.search(&query, NEAR_MISSES).into_iter();
            return near.filter_map(|skill| self.workspace.catalog.position(&skill.name)).collect();
        }
        found.into_iter().map(|(_, at)| at).collect()
    }

    pub fn rows(&self, positions: &[usize]) -> Vec<Row<'_>> {
        let rules = self.workspace.rules(&self.current);
        let row = |&position: &usize| {
            let skill = &self.workspace.catalog.skills[position];
            let standing = self.current.standing(skill, rules.verdict(skill));
            let likely = self.likely.get(&position).filter(|_| !standing.selected).map(String::as_str);
            Row { position, skill, standing, pinned: rules.pin(&skill.name).is_some(), likely }
        };
        positions.iter().map(row).collect()
    }

    /// The description, the reason, the origin and the path.
    pub fn details(&self, row: &Row) -> [String; 4] {
        let skill = row.skill;
        let likely = row.likely.map(|why| format!("; likely: {}", text::one_line(why))).unwrap_or_default();
        [
            text::one_line(&text::clip(&skill.description, 1_024)),
            format!("Why: {}{likely}", row.standing.reason),
            format!(
                "Source: {} · Scope: {} · ~{} tokens",
                skill.source.label(),
                skill.scope.label(),
                section::cost(skill)
            ),
            format!("Path: {}", self.workspace.places.shorten(&skill.path)),
        ]
    }

    /// Lists or hides a skill in this project. An error says which rule decides instead.
    pub fn toggle(&mut self, position: usize) -> std::result::Result<(), String> {
        let was_listed = self.listed.contains(&position);
        let undone = self.toggles.remove(&position);
        self.refresh();
        if self.listed.contains(&position) == was_listed {
            let name = self.name(position);
            self.toggles.insert(position, if was_listed { Edit::Remove(name) } else { Edit::Add(name) });
            self.refresh();
        }
        if self.listed.contains(&position) != was_listed {
            return Ok(());
        }
        self.toggles.remove(&position);
        self.toggles.extend(undone.map(|edit| (position, edit)));
        self.refresh();
        Err(format!("{} stays as it is: {}", self.name(position), self.rows(&[position])[0].standing.reason))
    }

    /// Pins a skill for all projects, or unpins it.
    pub fn toggle_pin(&mut self, position: usize) -> std::result::Result<(), String> {
        let name = self.name(position);
        if self.pins.remove(&position).is_none() {
            let edit = match self.workspace.rules(&self.current).pin(&name) {
                Some(pattern) if pattern != name => {
                    return Err(format!("{name} is pinned by \"{pattern}\": change `always` in skillsift.json"));
                }
                Some(_) => Edit::Unpin(name),
                None => Edit::Pin(name),
            };
            self.pins.insert(position, edit);
        }
        self.refresh();
        let is_hidden_pin = matches!(self.pins.get(&position), Some(Edit::Pin(_))) && !self.listed.contains(&position);
        let outcome = if is_hidden_pin { self.toggle(position) } else { Ok(()) };
        outcome.inspect_err(|_| {
            self.pins.remove(&position);
            self.refresh();
        })
    }

    pub fn shows_widget(&self) -> bool {
        self.current.settings.widget
    }

    pub fn toggle_widget(&mut self) {
        self.current.settings.widget ^= true;
    }

    /// The running count and cost.
    pub fn totals(&self) -> String {
        let skills = &self.workspace.catalog.skills;
        let cost = self.listed.iter().map(|&at| section::cost(&skills[at])).sum();
        let changes = match self.edits().len() {
            0 => String::new(),
            count => format!(" · {}", text::counted(count, "unsaved change")),
        };
        format!("{} of {} listed · ~{} tokens{changes}", self.listed.len(), thousands(skills.len()), thousands(cost))
    }

    /// Applies the edits to the files as they are now, so that what others saved meanwhile survives.
    pub fn save(&self) -> Result<bool> {
        let edits = self.edits();
        self.workspace.apply(&edits)?;
        Ok(!edits.is_empty())
    }

    fn edits(&self) -> Vec<Edit> {
        let widget = (self.shows_widget() != self.base.settings.widget).then(|| Edit::ShowWidget(self.shows_widget()));
        self.toggles.values().chain(self.pins.values()).cloned().chain(widget).collect()
    }

    fn refresh(&mut self) {
        let mut current = self.base.clone();
        for edit in self.edits() {
            edit.apply_to_project(&mut current.selection);
            edit.apply_to_user(&mut current.settings);
        }
        let (rules, skills) = (self.workspace.rules(&current), &self.workspace.catalog.skills);
        self.listed = (0..skills.len()).filter(|&at| rules.verdict(&skills[at]).is_listed()).collect();
        self.current = current;
    }

    fn name(&self, position: usize) -> String {
        self.workspace.catalog.skills[position].name.clone()
    }
}
