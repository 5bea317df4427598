//! Which skills a person's use, or a recent install, is enough to list.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::clock::{DAY, Millis};
use crate::store::usage::Use;

pub const HABIT_DAYS: u64 = 60;
pub const MAX_HABITS: usize = 8;
const SESSIONS_FOR_A_HABIT: usize = 2;
const PROJECTS_FOR_A_HABIT: usize = 3;

pub const NEW_DAYS: u64 = 7;
pub const MAX_NEW: usize = 5;

/// How often one skill was used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct UsageCount {
    pub sessions: usize,
    pub sessions_here: usize,
    pub projects: usize,
    pub last_used: Millis,
}

impl UsageCount {
    pub fn is_a_habit(&self) -> bool {
        self.sessions_here >= SESSIONS_FOR_A_HABIT || self.projects >= PROJECTS_FOR_A_HABIT
    }

    /// Sorts the strongest habit first.
    pub fn rank(&self) -> impl Ord + use<> {
        Reverse((self.sessions_here + self.projects, self.last_used))
    }
}

/// Counts the uses of each skill. `here` is this project's key.
pub fn count<'a>(uses: impl IntoIterator<Item = &'a Use>, here: &str) -> BTreeMap<String, UsageCount> {
    let mut counts = BTreeMap::<String, UsageCount>::new();
    let mut projects = BTreeSet::new();
    for Use { skill, project, at, .. } in uses {
        let count = counts.entry(skill.clone()).or_default();
        count.sessions += 1;
        count.sessions_here += usize::from(project == here);
        count.projects += usize::from(projects.insert((skill, project)));
        count.last_used = count.last_used.max(*at);
    }
    counts
}

/// The same, for the uses that are recent enough to make a habit.
pub fn count_recent(uses: &[Use], here: &str, now: Millis) -> BTreeMap<String, UsageCount> {
    count(uses.iter().filter(|used| used.at + HABIT_DAYS * DAY >= now), here)
}

/// Whether a skill that was installed at this moment still counts as new.
pub fn is_new(installed_at: Millis, first_session_at: Millis, now: Millis) -> bool {
    installed_at >= first_session_at && installed_at + NEW_DAYS * DAY >= now
}
