//! Why a skill is listed, hidden or off. The first rule that matches decides, for every command and every agent.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::habits::{MAX_HABITS, MAX_NEW, UsageCount};
use super::patterns::NamePatterns;
use super::verdict::Verdict;
use crate::clock::Millis;
use crate::skills::{Catalog, Scope, Skill};
use crate::store::selection::{Choice, Edits, Selection};
use crate::store::settings::Settings;

/// The most that a project's own skills may add to a prompt.
pub const OWN_TOKENS: usize = 6_000;
/// The same for those in the project's `added`, which a person has asked for but a stranger may have written.
const ADDED_OWN_TOKENS: usize = 2 * OWN_TOKENS;

/// Whether a selection applies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Filtering {
    #[default]
    On,
    /// The folder is no project and has no selection. Only the person's own patterns and edits apply.
    NoProject,
    /// The person has switched skillsift off, so nothing of it applies.
    Off,
}

/// What people have said about skills.
pub struct Rules<'a> {
    always: NamePatterns<'a>,
    never: NamePatterns<'a>,
    private: Option<&'a Edits>,
    selection: &'a Selection,
    filtering: Filtering,
}

/// What skillsift has found out by itself.
pub struct Signals<'a> {
    pub updates: &'a [Choice],
    /// The recent use of each skill.
    pub usage: &'a BTreeMap<String, UsageCount>,
    /// When each new skill was installed.
    pub arrivals: &'a BTreeMap<String, Millis>,
    /// The positions of the skills that the project's AGENTS.md names.
    pub required: &'a dyn Fn() -> BTreeSet<usize>,
    pub is_other_stack: &'a dyn Fn(&Skill) -> bool,
    /// The tokens that listing a skill takes.
    pub cost: &'a dyn Fn(&Skill) -> usize,
}

impl<'a> Rules<'a> {
    pub fn new(
        catalog: &Catalog,
        settings: &'a Settings,
        private: &'a Edits,
        selection: &'a Selection,
        filtering: Filtering,
    ) -> Self {
        let [always, never] = [&settings.always, &settings.never].map(|list| NamePatterns::new(list, catalog));
        Self { always, never, private: Some(private), selection, filtering }
    }

    /// The rules as a teammate has them, without anything personal.
    pub fn of_team(catalog: &Catalog, selection: &'a Selection) -> Self {
        let [always, never] = [(); 2].map(|()| NamePatterns::new(&[], catalog));
        Self { always, never, private: None, selection, filtering: Filtering::On }
    }

    /// The verdict of the rules that look at one skill alone, if one of them matches.
    pub fn explicit(&self, skill: &Skill) -> Option<Verdict> {
        let name = &skill.name;
        let pin = self.always.longest_match(skill);
        let ban = self.never.longest_match(skill).filter(|ban| pin.is_none_or(|pin| pin.length() <= ban.length()));
        let unfiltered = if skill.is_extra { Verdict::NotChosen } else { Verdict::Unfiltered };
        Some(match (ban, pin) {
            _ if skill.manual_only => Verdict::ManualOnly,
            _ if skill.is_given && self.private.is_some() => Verdict::Given,
            _ if self.filtering == Filtering::Off => unfiltered,
            (Some(ban), _) => Verdict::Never { pattern: ban.written.to_owned() },
            _ if self.private.is_some_and(|edits| edits.removed.contains(name)) => Verdict::RemovedPrivately,
            _ if self.private.is_some_and(|edits| edits.added.contains(name)) => Verdict::AddedPrivately,
            (_, Some(pin)) => Verdict::Pinned { pattern: pin.written.to_owned() },
            _ if self.filtering == Filtering::NoProject => unfiltered,
            _ if self.selection.edits.removed.contains(name) => Verdict::Removed,
            _ if self.selection.edits.added.contains(name) => Verdict::Added,
            _ => return None,
        })
    }

    /// Whether the model may find the skill by a search or a hint.
    pub fn allow(&self, skill: &Skill) -> bool {
        !self.explicit(skill).is_some_and(|verdict| verdict.is_off())
    }

    /// The `always` pattern that matches, even where another rule decides.
    pub fn pin(&self, skill: &Skill) -> Option<&'a str> {
        self.always.longest_match(skill).map(|pin| pin.written)
    }

    /// A verdict for each skill of the catalog, in its order.
    pub fn verdicts(&self, catalog: &Catalog, signals: &Signals) -> Vec<Verdict> {
        let skills = &catalog.skills;
        let updated = signals.updates.iter().map(|it| (&it.name, Verdict::Updated { why: it.why.clone() }));
        let chosen = self.selection.skills.iter().map(|it| (&it.name, Verdict::Chosen { why: it.why.clone() }));
        let chosen: FxHashMap<&String, Verdict> = updated.chain(chosen).collect();
        let verdict = |skill: &Skill| match self.explicit(skill) {
            Some(verdict) => verdict,
            None if skill.scope == Scope::Project => Verdict::Own,
            None => chosen.get(&skill.name).cloned().unwrap_or(Verdict::NotChosen),
        };
        let mut verdicts: Vec<Verdict> = skills.iter().map(verdict).collect();
        bound_own(skills, &mut verdicts, signals, |skill| chosen.contains_key(&skill.name));
        if self.filtering != Filtering::On {
            return verdicts;
        }

        let mut habits: Vec<_> = signals.usage.iter().filter(|(_, count)| count.is_a_habit()).collect();
        habits.sort_by_key(|(_, count)| count.rank());
        let habits = habits.into_iter().map(|(name, count)| (name, Verdict::Used(*count)));
        list_first(MAX_HABITS, habits, catalog, &mut verdicts);

        let mut new: Vec<_> = signals.arrivals.iter().collect();
        new.sort_by_key(|(_, installed_at)| Reverse(**installed_at));
        let suits = |name: &&String| catalog.get(name).is_some_and(|skill| !(signals.is_other_stack)(skill));
        let new = new.into_iter().map(|(name, _)| name).filter(suits).map(|name| (name, Verdict::New));
        list_first(MAX_NEW, new, catalog, &mut verdicts);
        verdicts
    }
}

/// Keeps the project's own skills within their tokens. Added ones come first, then required and chosen ones.
fn bound_own(skills: &[Skill], verdicts: &mut [Verdict], signals: &Signals, is_chosen: impl Fn(&Skill) -> bool) {
    let is_own =
        |&at: &usize| skills[at].scope == Scope::Project && matches!(verdicts[at], Verdict::Own | Verdict::Added);
    let mut own: Vec<_> = (0..skills.len()).filter(is_own).map(|at| (at, (signals.cost)(&skills[at]))).collect();
    if own.iter().map(|(_, cost)| cost).sum::<usize>() <= OWN_TOKENS {
        return;
    }
    let required = (signals.required)();
    own.sort_by_key(|&(at, _)| {
        let is_used = signals.usage.contains_key(&skills[at].name);
        Reverse((verdicts[at] == Verdict::Added, required.contains(&at), is_chosen(&skills[at]), is_used))
    });
    let mut spent = 0;
    for (at, cost) in own {
        if spent + cost <= if verdicts[at] == Verdict::Added { ADDED_OWN_TOKENS } else { OWN_TOKENS } {
            spent += cost;
        } else {
            verdicts[at] = Verdict::OwnOverflow;
        }
    }
}

/// Gives their verdicts to the first `most` candidates that no earlier rule has decided.
fn list_first<'a>(
    most: usize,
    candidates: impl Iterator<Item = (&'a String, Verdict)>,
    catalog: &Catalog,
    verdicts: &mut [Verdict],
) {
    let installed = candidates.filter_map(|(name, verdict)| Some((catalog.position(name)?, verdict)));
    let open: Vec<_> = installed.filter(|(at, _)| verdicts[*at] == Verdict::NotChosen).take(most).collect();
    open.into_iter().for_each(|(at, verdict)| verdicts[at] = verdict);
}
