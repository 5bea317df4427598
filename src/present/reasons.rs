//! Verdicts and problems in words.

use serde::Serialize;

use super::output::Audience;
use crate::engine::saved::SavedState;
use crate::policy::habits::{HABIT_DAYS, NEW_DAYS, UsageCount};
use crate::policy::levels::{Filtering, OWN_TOKENS};
use crate::policy::opt_outs::{self, OptOut};
use crate::policy::verdict::Verdict;
use crate::skills::Skill;
use crate::skills::problem::ProblemKind;
use crate::store::selection::{Choice, Origin};
use crate::store::settings_file::{SettingsFile, Slip, SlipKind};
use crate::text::{self, counted, thousands};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reason {
    /// A fixed word for programs.
    pub state: &'static str,
    pub reason: String,
}

pub fn of_verdict(state: &SavedState, skill: &Skill, verdict: &Verdict) -> Reason {
    let (word, reason) = match verdict {
        Verdict::ManualOnly => ("manual-only", "it sets disable-model-invocation, so only you can invoke it".into()),
        Verdict::Unfiltered if state.filtering == Filtering::Off => ("unfiltered", "skillsift is off here".into()),
        Verdict::Unfiltered => ("unfiltered", "no selection applies in this folder".into()),
        Verdict::Given => ("flag", "given with --skill".into()),
        Verdict::Never { pattern } => {
            ("never", format!("hidden everywhere by \"{}\" in your `never` setting", text::one_line(pattern)))
        }
        Verdict::RemovedPrivately => ("removed-privately", "removed from this project, for you alone".into()),
        Verdict::AddedPrivately => ("added-privately", "added to this project, for you alone".into()),
        Verdict::Removed => ("removed", "removed from this project".into()),
        Verdict::Added => ("added", "added to this project".into()),
        Verdict::Pinned { pattern } => {
            ("pinned", format!("pinned by \"{}\" in your `always` setting", text::one_line(pattern)))
        }
        Verdict::Own => ("own", "the project's own skill".into()),
        Verdict::OwnOverflow => (
            "over-budget",
            format!("the project's own skill, but its others fill the {} tokens", thousands(OWN_TOKENS)),
        ),
        Verdict::Chosen { why } => ("chosen", with_why("chosen", why)),
        Verdict::Updated { why } => ("updated", with_why("chosen by a personal update", why)),
        Verdict::Used(count) => ("used", format!("{}, within {HABIT_DAYS} days", usage(count))),
        Verdict::New => ("new", format!("new: installed in the last {NEW_DAYS} days")),
        Verdict::NotChosen => match (over_budget(state, skill), state.origin()) {
            (Some(choice), _) => {
                let (skills, tokens) = (state.settings.max_skills, state.settings.max_tokens);
                let label = format!("over budget (maxSkills {skills}, maxTokens {tokens}), though wanted");
                ("over-budget", with_why(&label, &choice.why))
            }
            (_, None) => ("not-chosen", "not chosen: there is no selection yet".into()),
            (_, Some(Origin::Failed)) => ("not-chosen", "not chosen: the last selection failed".into()),
            (_, Some(_)) => ("not-chosen", "not chosen for this project".into()),
        },
    };
    Reason { state: word, reason }
}

/// What a list shows beside a name. Being chosen goes without saying, and so does not being chosen.
pub fn in_a_list(state: &SavedState, skill: &Skill, verdict: &Verdict) -> String {
    let note = match verdict {
        Verdict::Chosen { why } if !why.trim().is_empty() => text::one_line(&text::clip(why, 300)),
        Verdict::NotChosen if over_budget(state, skill).is_none() => {
            text::one_line(&text::clip(&skill.description, 300))
        }
        _ => of_verdict(state, skill, verdict).reason,
    };
    with_pack(skill, note)
}

pub fn with_pack(skill: &Skill, note: String) -> String {
    skill.pack.as_ref().map_or_else(|| note.clone(), |pack| format!("[{pack}] {note}"))
}

pub fn usage(count: &UsageCount) -> String {
    format!("used in {} here, and in {}", counted(count.sessions_here, "session"), counted(count.projects, "project"))
}

/// The command that would list a hidden skill.
pub fn how_to_list(audience: Audience, verdict: &Verdict, name: &str) -> Option<String> {
    let flag = match verdict {
        // A pin beats only a shorter pattern.
        Verdict::Never { pattern } if !pattern.eq_ignore_ascii_case(name) && pattern.len() >= name.len() => {
            return Some("Change that pattern in skillsift.json to list it.".into());
        }
        Verdict::Never { .. } => " --global",
        Verdict::RemovedPrivately | Verdict::OwnOverflow => " --private",
        Verdict::Removed | Verdict::NotChosen => "",
        _ => return None,
    };
    Some(format!("`{} add{flag} {}` lists it.", audience.program, shlex::try_quote(name).ok()?))
}

pub fn of_problem(audience: Audience, kind: &ProblemKind) -> Reason {
    let agent = audience.engine.agent;
    let (state, reason) = match kind {
        ProblemKind::Broken(cause) => ("broken", format!("broken: {cause}")),
        ProblemKind::Rescued(cause) => {
            ("rescued", format!("loaded here, but {} alone would drop it: {cause}", agent.name()))
        }
        ProblemKind::Odd(what) => ("odd", format!("loaded, but {what}")),
        ProblemKind::ShadowedBy(winner) => ("shadowed", format!("shadowed by {}", audience.path(winner))),
        ProblemKind::Ignored { rule, file } => {
            ("ignored", format!("hidden by the ignore rule `{rule}` in {}", audience.path(file)))
        }
        ProblemKind::Excluded { rule, file } => {
            ("excluded", format!("switched off by `{rule}` in {}", audience.path(file)))
        }
        ProblemKind::Untrusted => {
            ("untrusted", format!("not read, because the project is not trusted. {}", agent.how_to_trust()))
        }
        ProblemKind::LeftToAgent => {
            ("skipped", format!("it has `paths`, so {} itself lists it once a matching file is read", agent.name()))
        }
        ProblemKind::Skipped(cause) => ("skipped", format!("skipped: {cause}")),
    };
    Reason { state, reason: text::clip(&text::one_line(&reason), 500).into_owned() }
}

pub fn of_slip(audience: Audience, slip: &Slip) -> String {
    let (file, key) = (audience.path(&SettingsFile::new(&audience.engine.places).path), text::clip(&slip.key, 80));
    let what = match &slip.kind {
        SlipKind::Unknown { likely: Some(likely) } => format!("`{key}` is not a setting. Did you mean {likely}?"),
        SlipKind::Unknown { likely: None } => format!("`{key}` is not a setting."),
        SlipKind::WrongValue { cause } => format!("{key}: {}.", text::clip(cause, 200)),
    };
    let effect = match opt_outs::of(slip) {
        Some(OptOut::Sending) => "Until that is fixed, nothing is sent to a model.",
        Some(OptOut::Learning) => "Until that is fixed, no usage is recorded.",
        None => "The other settings apply.",
    };
    text::one_line(&format!("{file}: {what} {effect}"))
}

fn over_budget<'a>(state: &'a SavedState, skill: &Skill) -> Option<&'a Choice> {
    state.personal.over_budget.iter().find(|choice| choice.name == skill.name)
}

fn with_why(label: &str, why: &str) -> String {
    match text::one_line(why) {
        why if why.is_empty() => label.to_owned(),
        why => format!("{label}: {}", text::clip(&why, 300)),
    }
}
