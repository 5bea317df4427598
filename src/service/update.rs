//! Personal updates: skills that have come to fit since the selection was made. They never touch the project.

use std::time::Instant;

use super::choose::is_resting;
use super::{Chooser, Snapshot, Workspace};
use crate::error::Result;
use crate::rank::{ProjectRanking, RankedSkill};
use crate::select::{Budget, Chosen, Pool, Task, Verdict};
use crate::skills::{Scope, Skill};
use crate::store::{Considered, Selector};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Update {
    pub added: Vec<String>,
    pub suggested: Vec<String>,
    pub budget_is_full: bool,
}

impl Workspace {
    /// Asks the model only if a skill has solid evidence, and the skill or that evidence is new.
    pub async fn update(&self, chooser: Chooser<'_>) -> Result<Update> {
        // Whoever holds the lock is doing this already.
        let turn = self.store.choosing_lock()?;
        if !self.is_project() || !turn.try_take()? {
            return Ok(Update::default());
        }
        let snapshot = self.thawed().snapshot()?;
        if snapshot.file.is_none() {
            return Ok(Update::default());
        }
        let rules = self.rules(&snapshot);
        let considered = self.store.considered();
        let summary = self.summary();
        let visible: Vec<&Skill> = self.catalog.skills.iter().filter(|skill| !skill.manual_only).collect();
        let fit = ProjectRanking::new(&summary, &visible);
        let mut news = fit.likely();
        // The project's own skills need no evidence. They come to this once there are too many to list them all.
        let is_unseen_own = |skill: &&&Skill| {
            skill.scope == Scope::Project && !news.iter().any(|pick| std::ptr::eq(pick.skill, **skill))
        };
        let own = visible.iter().filter(is_unseen_own);
        let own: Vec<RankedSkill> =
            own.map(|skill| RankedSkill { skill, why: String::new(), technologies: Vec::new() }).collect();
        news.extend(own);
        news.retain(|pick| rules.verdict(pick.skill) == Verdict::NotChosen && is_new(pick, &considered));
        if news.is_empty() {
            return Ok(Update::default());
        }

        let mut budget = Budget::new(&snapshot.settings);
        let was_chosen =
            |skill: &&Skill| matches!(rules.verdict(skill), Verdict::Chosen { .. } | Verdict::Updated { .. });
        budget.taken = visible.iter().copied().filter(was_chosen).collect();
        let budget_is_full = !news.iter().any(|pick| budget.admits(pick.skill));
        let locally = || {
            let picks = fit.local(budget.max_skills).into_iter();
            let fresh = picks.filter(|pick| news.iter().any(|new| new.skill.name == pick.skill.name));
            budget.clone().spend(fresh.map(|pick| (pick.skill, pick.why)))
        };
        let may_go_local = snapshot.settings.selector != Selector::Model;
        let chosen = match chooser.under(snapshot.settings.selector) {
            _ if budget_is_full || !snapshot.settings.auto_update => {
                return self.suggest(&snapshot, &news, budget_is_full);
            }
            Chooser::Model(model) if !is_resting(&snapshot.personal) => {
                let is_open = |skill: &&Skill| {
                    let is_news = news.iter().any(|pick| std::ptr::eq(pick.skill, *skill));
                    rules.verdict(skill) == Verdict::NotChosen && (is_news || !considered.skills.contains(&skill.name))
                };
                let pool = Pool {
                    installed: &self.catalog.skills,
                    offered: visible.iter().copied().filter(is_open).collect(),
                    already_listed: self.listed(&snapshot).iter().map(|skill| skill.name.clone()).collect(),
                };
                let task = Task::new(&summary, pool, budget.clone());
                let answered = self.ask(&task, model, snapshot.settings.time_limit(), Instant::now()).await;
                answered.or_else(|cause| if may_go_local { Ok(locally()) } else { Err(cause) })?
            }
            Chooser::Local => locally(),
            _ if may_go_local => locally(),
            _ => return self.suggest(&snapshot, &news, false),
        };
        self.keep(chosen, &fit, &snapshot)
    }

    fn keep(&self, chosen: Chosen, fit: &ProjectRanking, snapshot: &Snapshot) -> Result<Update> {
        self.store.update_personal(|personal| {
            personal.updates.extend(chosen.skills.iter().cloned());
            personal.over_budget.extend(chosen.over_budget.iter().cloned());
        })?;
        self.store.update_considered(|considered| {
            considered.skills.extend(self.judged_names(snapshot));
            considered.technologies.extend(fit.stack());
        })?;
        Ok(Update {
            added: chosen.skills.into_iter().map(|choice| choice.name).collect(),
            budget_is_full: !chosen.over_budget.is_empty(),
            suggested: chosen.over_budget.into_iter().map(|choice| choice.name).collect(),
        })
    }

    /// Names each skill once. It stays unconsidered, so an update takes it up when one can run.
    fn suggest(&self, snapshot: &Snapshot, news: &[RankedSkill], budget_is_full: bool) -> Result<Update> {
        let names = news.iter().map(|pick| pick.skill.name.clone());
        let suggested: Vec<String> = names.filter(|name| !snapshot.personal.suggested.contains(name)).collect();
        self.store.update_personal(|personal| personal.suggested.extend(suggested.iter().cloned()))?;
        Ok(Update { added: Vec::new(), suggested, budget_is_full })
    }
}

fn is_new(pick: &RankedSkill, considered: &Considered) -> bool {
    !considered.skills.contains(&pick.skill.name)
        || pick.technologies.iter().any(|technology| !considered.technologies.contains(technology))
}
