//! What is particular to a personal update: finding the skills that newly fit, and keeping the result.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::context::Engine;
use super::saved::SavedState;
use super::{listing, new_skills};
use crate::choose::job::SelectionJob;
use crate::error::Result;
use crate::policy::budget::{Budget, Chosen};
use crate::policy::pool::Pool;
use crate::policy::verdict::Verdict;
use crate::policy::when_to_choose::Backend;
use crate::project::Summary;
use crate::rank::{ProjectRanking, RankedSkill, Stack};
use crate::skills::Skill;
use crate::store::selection::Choice;
use crate::store::state::{Considered, Personal};

const MAX_WATCHED_FILES: usize = 300;

/// What a personal update came to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Update {
    pub added: Vec<String>,
    pub suggested: Vec<String>,
    pub budget_is_full: bool,
}

/// The skills that have solid evidence, where the skill or that evidence is new since the last choice.
pub struct News<'a> {
    engine: &'a Engine,
    skills: Vec<&'a Skill>,
    verdicts: Vec<Verdict>,
    considered: Considered,
    technologies: BTreeSet<String>,
    budget: Budget<'a>,
}

impl<'a> News<'a> {
    pub fn find(engine: &'a Engine, state: &SavedState, summary: &Summary) -> Self {
        let catalog = &engine.catalog;
        // Usage reaches no request, and a skill that is listed only for being new still needs a choice.
        let mut basis = state.clone();
        (basis.settings.learn, basis.personal.first_session_at) = (false, None);
        let verdicts = listing::verdicts(engine, &basis);
        let considered: Considered = engine.store.read().unwrap_or_default();
        let ranking =
            ProjectRanking::new(summary, &catalog.skills.iter().filter(|it| !it.manual_only).collect::<Vec<_>>());
        let is_new = |pick: &RankedSkill| {
            !considered.skills.contains(&pick.skill.name)
                || pick.technologies.iter().any(|technology| !considered.technologies.contains(technology))
        };
        let verdict = |skill: &Skill| catalog.position(&skill.name).map(|at| &verdicts[at]);
        let mut skills: Vec<&Skill> = ranking.likely().into_iter().filter(is_new).map(|pick| pick.skill).collect();
        skills.retain(|skill| verdict(skill) == Some(&Verdict::NotChosen));
        let mut budget = Budget::new(&state.settings, engine.agent);
        let was_chosen =
            |skill: &&Skill| matches!(verdict(skill), Some(Verdict::Chosen { .. } | Verdict::Updated { .. }));
        budget.taken = catalog.skills.iter().filter(was_chosen).collect();
        Self { engine, skills, technologies: ranking.stack(), verdicts, considered, budget }
    }

    /// The choice to make, if there is news that the budget has room for and somebody to choose.
    pub fn job<'j>(&self, summary: &'j Summary, backend: Backend) -> Option<SelectionJob<'j>>
    where
        'a: 'j,
    {
        let news: BTreeSet<&str> = self.skills.iter().map(|skill| &*skill.name).collect();
        let mut pool = Pool::for_update(&self.engine.catalog.skills, &self.verdicts, &news, &self.considered.skills);
        // A model can judge any skill that it has not seen, but the local ranker needs evidence.
        pool.offered.retain(|skill| backend != Backend::Local || news.contains(&*skill.name));
        (backend != Backend::Suggestion && self.has_room())
            .then(|| SelectionJob::new(summary, pool, self.budget.clone()))
    }

    /// Saves what was chosen. Without a choice, each piece of news is suggested once, and stays news.
    pub fn conclude(self, state: &SavedState, chosen: Option<Chosen>, backend: Backend) -> Result<(Personal, Update)> {
        let names = |choices: &[Choice]| choices.iter().map(|choice| choice.name.clone()).collect();
        let untold = self.skills.iter().map(|it| it.name.clone()).filter(|it| !state.personal.suggested.contains(it));
        let update = match &chosen {
            Some(Chosen { skills, over_budget }) => {
                Update { added: names(skills), suggested: names(over_budget), budget_is_full: !over_budget.is_empty() }
            }
            None => Update { added: Vec::new(), suggested: untold.collect(), budget_is_full: !self.has_room() },
        };
        let (engine, held) = (self.engine, self.engine.store.lock()?);
        if chosen.is_some() {
            let judged = engine.catalog.skills.iter().zip(&self.verdicts).filter(|(_, verdict)| verdict.is_hidden());
            engine.store.update(&held, |considered: &mut Considered| {
                considered.skills.extend(judged.map(|(skill, _)| skill.name.clone()));
                considered.technologies.extend(self.technologies);
            })?;
        }
        let Chosen { skills, over_budget } = chosen.unwrap_or_default();
        let personal = engine.store.update(&held, |personal: &mut Personal| {
            personal.updates.extend(skills);
            personal.over_budget.extend(over_budget);
            personal.suggested.extend(update.suggested.iter().cloned());
            let basis = basis(engine, state, &personal.manifests, backend);
            personal.checked.insert(engine.agent.id().to_owned(), basis);
        })?;
        Ok((personal, update))
    }

    fn has_room(&self) -> bool {
        self.skills.iter().any(|skill| self.budget.admits(skill))
    }
}

/// Whether nothing that could bring news has changed since the last check, so that the project need not be walked.
pub fn is_up_to_date(engine: &Engine, state: &SavedState, backend: Backend) -> bool {
    state.personal.checked.get(engine.agent.id()) == Some(&basis(engine, state, &state.personal.manifests, backend))
}

/// Records that a choice for the team has taken the library and the project into account as they are.
pub fn mark_checked(engine: &Engine, state: &SavedState, backend: Backend) {
    engine.store.remember(|personal: &mut Personal| {
        personal.checked.insert(engine.agent.id().to_owned(), basis(engine, state, &personal.manifests, backend));
    });
}

/// Keeps what later starts need of the project.
pub fn remember_project(engine: &Engine, summary: &Summary) {
    let manifests = summary.manifests.iter().take(MAX_WATCHED_FILES).map(|manifest| manifest.path.clone()).collect();
    let stack = Some(Stack::of_project(summary));
    engine.store.remember(|personal: &mut Personal| (personal.stack, personal.manifests) = (stack, manifests));
}

/// A digest of the skills' names, the rules, the manifests, and what lies at the top of the project.
fn basis(engine: &Engine, state: &SavedState, manifests: &[String], backend: Backend) -> u64 {
    let entries = engine.root.read_dir().into_iter().flatten().flatten().take(MAX_WATCHED_FILES);
    let at_top = entries.filter(|entry| entry.file_name() != ".git" && entry.file_name() != ".pi").map(|entry| {
        // A folder's time tells of a new package in it. A file's would tell only of ordinary work.
        let modified = entry.metadata().ok().filter(|it| it.is_dir()).and_then(|it| it.modified().ok());
        FxBuildHasher.hash_one((entry.file_name(), modified))
    });
    let stamp = |path: &String| engine.root.join(path).metadata().ok().map(|it| (it.len(), it.modified().ok()));
    let project = (at_top.fold(0, u64::wrapping_add), manifests.iter().map(stamp).collect::<Vec<_>>());
    let rules = (serde_json::json!(state.settings), state.selection.wanted_names(), &state.private.edits);
    FxBuildHasher.hash_one((new_skills::names_digest(engine), project, rules, backend == Backend::Suggestion))
}
