//! The result of `usage`.

use serde_json::json;

use super::output::{Audience, Output, names};
use super::table;
use crate::clock;
use crate::engine::saved::SavedState;
use crate::engine::usage::{UsageReport, UsedSkill};
use crate::text::{counted, thousands};

pub fn report(audience: Audience, state: &SavedState, UsageReport { used, never_used }: &UsageReport) -> Output {
    let never_used = || never_used.iter().map(|skill| &skill.name);
    let json = || {
        let skill = |UsedSkill { name, count, folders }: &UsedSkill| {
            json!({
                "name": name,
                "sessions": count.sessions,
                "sessionsHere": count.sessions_here,
                "projects": count.projects,
                "folders": folders,
                "lastUsed": clock::date(count.last_used),
            })
        };
        json!({ "skills": used.iter().map(skill).collect::<Vec<_>>(), "neverUsed": never_used().collect::<Vec<_>>() })
    };
    let lines = || {
        let row = |UsedSkill { name, count, folders }: &UsedSkill| {
            let sessions = format!("{} ({} here)", thousands(count.sessions), thousands(count.sessions_here));
            [name.clone(), sessions, format!("{}; used in {}", clock::date(count.last_used), names(folders))]
        };
        let head = ["SKILL", "SESSIONS", "LAST USED"].map(String::from);
        let rows: Vec<_> = [head].into_iter().chain(used.iter().map(row)).collect();
        let mut lines = if used.is_empty() {
            vec!["No use of a skill is recorded.".into()]
        } else {
            table::lines(&rows, audience.width)
        };
        let count = never_used().len();
        lines.extend((count > 0).then(|| format!("{} never used: {}", counted(count, "skill"), names(never_used()))));
        lines
    };
    let is_off = (!state.settings.learn).then(|| "`learn` is off, so no use is recorded or listed.".to_owned());
    audience.output(json, lines).warning(is_off)
}

pub fn cleared(audience: Audience) -> Output {
    let line = "The record of usage is empty, and earlier sessions will not be read again.";
    audience.output(|| json!({ "skills": [] }), || vec![line.into()])
}
