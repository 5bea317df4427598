//! Notices the skills that were installed after a person's first session in a project.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::context::Engine;
use super::saved::SavedState;
use crate::clock::{self, Millis};
use crate::policy::habits;
use crate::skills::Skill;
use crate::store::state::{Installed, Personal};

/// When each skill that still counts as new was installed.
pub fn find(engine: &Engine, state: &SavedState) -> BTreeMap<String, Millis> {
    let Some(first_session_at) = state.personal.first_session_at else { return BTreeMap::new() };
    let mut arrivals = state.personal.arrivals.clone();
    if !is_library_known(engine, &state.personal) {
        let known = engine.store.read::<Installed>().unwrap_or_default().skills;
        let unknown = engine.catalog.skills.iter().filter(|skill| !known.contains(&skill.name));
        arrivals.extend(unknown.filter_map(|skill| Some((skill.name.clone(), installed_at(skill)?))));
    }
    let now = clock::now();
    arrivals.retain(|_, &mut installed_at| habits::is_new(installed_at, first_session_at, now));
    arrivals
}

/// Records the library as it is, so that later changes to a skill's file do not make it new.
pub fn take_stock(engine: &Engine, state: &SavedState) {
    if is_library_known(engine, &state.personal) {
        return;
    }
    let arrivals = find(engine, state);
    let names = engine.catalog.skills.iter().map(|skill| skill.name.clone());
    engine.store.remember(|installed: &mut Installed| installed.skills.extend(names));
    engine.store.remember(|personal: &mut Personal| {
        personal.first_session_at.get_or_insert_with(clock::now);
        personal.libraries.insert(engine.agent.id().to_owned(), names_digest(engine));
        personal.announced.retain(|name| arrivals.contains_key(name));
        personal.arrivals = arrivals;
    });
}

/// Whether a session of this agent here has had just these skills before.
pub fn is_library_known(engine: &Engine, personal: &Personal) -> bool {
    personal.libraries.get(engine.agent.id()) == Some(&names_digest(engine))
}

pub(super) fn names_digest(engine: &Engine) -> u64 {
    engine.catalog.skills.iter().map(|skill| FxBuildHasher.hash_one(&skill.name)).fold(0, u64::wrapping_add)
}

/// The last time that the skill's file, or its folder or link, was written or moved.
fn installed_at(skill: &Skill) -> Option<Millis> {
    let own = skill.path.ancestors().take(1 + usize::from(skill.path.ends_with("SKILL.md")));
    own.filter_map(|path| clock::changed_at(&path.symlink_metadata().ok()?)).max().map(clock::of)
}
