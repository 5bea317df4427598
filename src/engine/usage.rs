//! Records which skills are used, learns the same from an agent's earlier sessions, and sums it up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::context::Engine;
use super::saved::SavedState;
use crate::agents::agent::SkillReference;
use crate::clock::{self, Millis};
use crate::error::Result;
use crate::places::{self, Places};
use crate::policy::habits::{self, UsageCount};
use crate::skills::Skill;
use crate::store::project::ProjectStore;
use crate::store::usage::{UsageStore, Use};
use crate::text;

/// The reading of earlier sessions is saved this often, since a short run may end in the middle of it.
const SAVE_EVERY: Duration = Duration::from_millis(100);

pub struct UsageReport<'a> {
    /// The most used first.
    pub used: Vec<UsedSkill>,
    pub never_used: Vec<&'a Skill>,
}

pub struct UsedSkill {
    pub name: String,
    pub count: UsageCount,
    /// The names of the projects' folders.
    pub folders: BTreeSet<String>,
}

/// The installed skill that an agent's event refers to.
pub fn skill_of<'a>(engine: &'a Engine, reference: &SkillReference) -> Option<&'a Skill> {
    let path = match reference {
        SkillReference::Name(name) => return engine.catalog.called(name).or_else(|| engine.catalog.find(name)),
        SkillReference::File(path) => places::resolve(&path.to_string_lossy(), &engine.places.cwd, &engine.places.home),
    };
    let skill = engine.catalog.get(engine.paths().name_at(&path)?)?;
    // A skill's folder may be reached by another path, but any other Markdown file may merely share a skill's name.
    (path.ends_with("SKILL.md") || skill.path == path).then_some(skill)
}

pub fn record(engine: &Engine, state: &SavedState, session: &str, skill: &Skill) {
    let store = UsageStore::new(&engine.places);
    if let Some(held) = state.settings.learn.then(|| store.lock().ok()).flatten() {
        let _ = store.add(&held, vec![new_use(skill, engine.store.key(), &engine.root, session, clock::now())]);
    }
}

/// Reads those of the agent's earlier sessions that are still unread, the newest first.
pub fn learn_from_history(engine: &Engine, state: &SavedState) {
    let (store, agent) = (UsageStore::new(&engine.places), engine.agent.id());
    let progress = store.progress();
    let unread_until = progress.unread_until.get(agent).copied().unwrap_or_else(clock::now);
    if !state.settings.learn || progress.cleared || unread_until == 0 || engine.catalog.skills.is_empty() {
        return;
    }
    let dated = |file: PathBuf| Some((clock::of(file.metadata().ok()?.modified().ok()?), file));
    let mut files: Vec<_> = engine.agent.past_session_files(&engine.places).into_iter().filter_map(dated).collect();
    files.retain(|(modified, _)| *modified <= unread_until);
    files.sort_by_key(|(modified, _)| Reverse(*modified));
    let save = |uses: Vec<Use>, unread_until: Millis| {
        let held = store.lock().ok()?;
        let mut progress = Some(store.progress()).filter(|progress| !progress.cleared)?;
        store.add(&held, uses).ok()?;
        progress.unread_until.insert(agent.to_owned(), unread_until);
        store.save_progress(&held, &progress).ok()
    };
    let (mut uses, mut saved_at, mut projects) = (Vec::new(), Instant::now(), BTreeMap::new());
    for (modified, file) in files {
        if let Some(session) = engine.agent.read_past_session(&file).filter(|session| !session.uses.is_empty()) {
            let (key, root) = projects.entry(session.folder).or_insert_with_key(|folder| project_at(engine, folder));
            let used = session.uses.iter().filter_map(|(reference, at)| Some((skill_of(engine, reference)?, *at)));
            uses.extend(used.rev().map(|(skill, at)| new_use(skill, key, root, &session.id, at)));
        }
        if saved_at.elapsed() > SAVE_EVERY {
            let Some(()) = save(std::mem::take(&mut uses), modified.max(1)) else { return };
            saved_at = Instant::now();
        }
    }
    save(uses, 0);
}

/// How often each skill was ever used.
pub fn counts(engine: &Engine) -> BTreeMap<String, UsageCount> {
    habits::count(&UsageStore::new(&engine.places).read(), engine.store.key())
}

pub fn report<'a>(engine: &'a Engine, state: &SavedState) -> UsageReport<'a> {
    learn_from_history(engine, state);
    let uses = UsageStore::new(&engine.places).read();
    let counts = habits::count(&uses, engine.store.key());
    let never_used = engine.catalog.skills.iter().filter(|skill| !counts.contains_key(&skill.name)).collect();
    let mut folders = BTreeMap::<String, BTreeSet<String>>::new();
    for Use { skill, folder, .. } in uses {
        folders.entry(skill).or_default().insert(folder);
    }
    let mut used: Vec<UsedSkill> = counts
        .into_iter()
        .zip(folders.into_values())
        .map(|((name, count), folders)| UsedSkill { name, count, folders })
        .collect();
    used.sort_by_key(|skill| Reverse(skill.count.sessions));
    UsageReport { used, never_used }
}

pub fn clear(engine: &Engine) -> Result<()> {
    UsageStore::new(&engine.places).clear()
}

/// The key and the root of the project that a folder is in, or was in.
fn project_at(engine: &Engine, folder: &Path) -> (String, PathBuf) {
    let cwd = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let root = Engine::find_root(&Places { cwd, ..engine.places.clone() });
    (ProjectStore::new(&engine.places, &root).key().to_owned(), root)
}

fn new_use(skill: &Skill, project: &str, root: &Path, session: &str, at: Millis) -> Use {
    let folder = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Use { skill: skill.name.clone(), project: project.to_owned(), folder, session: text::digest(session), at }
}
