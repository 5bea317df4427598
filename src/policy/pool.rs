//! Which skills one choice is made among.

use std::collections::BTreeSet;

use super::verdict::Verdict;
use crate::skills::Skill;
use crate::skills::skill::ReadBy;

/// The catalog, as one choice sees it.
pub struct Pool<'a> {
    pub installed: &'a [Skill],
    pub offered: Vec<&'a Skill>,
    /// Listed whatever is chosen now, so not worth duplicating.
    pub already_listed: Vec<&'a Skill>,
}

impl<'a> Pool<'a> {
    /// The pool of the team's choice. The verdicts are a teammate's, so that nothing personal leaves a hole in it.
    pub fn for_team(installed: &'a [Skill], verdicts: &[Verdict]) -> Self {
        // Which of too many own skills are listed depends on the choice, so they are all offered.
        let has_too_many_own = verdicts.contains(&Verdict::OwnOverflow);
        let is_open = |skill: &Skill, verdict: &Verdict| match verdict {
            _ if skill.source.read_by == ReadBy::ThisRun => false,
            Verdict::Own => has_too_many_own,
            verdict => verdict.is_hidden() || matches!(verdict, Verdict::Chosen { .. }),
        };
        Self::new(installed, verdicts, is_open)
    }

    /// The pool of a personal update: hidden skills that are news, or that no choice has considered.
    pub fn for_update(
        installed: &'a [Skill],
        verdicts: &[Verdict],
        news: &BTreeSet<&str>,
        considered: &BTreeSet<String>,
    ) -> Self {
        let is_open = |skill: &Skill, verdict: &Verdict| {
            verdict.is_hidden() && (news.contains(&*skill.name) || !considered.contains(&skill.name))
        };
        Self::new(installed, verdicts, is_open)
    }

    fn new(installed: &'a [Skill], verdicts: &[Verdict], is_open: impl Fn(&Skill, &Verdict) -> bool) -> Self {
        let mut pool = Self { installed, offered: Vec::new(), already_listed: Vec::new() };
        for (skill, verdict) in installed.iter().zip(verdicts) {
            if is_open(skill, verdict) {
                pool.offered.push(skill);
            } else if verdict.is_listed() {
                pool.already_listed.push(skill);
            }
        }
        pool
    }
}
