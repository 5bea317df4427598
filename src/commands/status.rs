//! The selection in a sentence or two, for the status line and for commands.

use crate::section;
use crate::service::{Snapshot, Update, Workspace};
use crate::skills::{Scope, Skill, Source};
use crate::store::Method;
use crate::text::{self, thousands};

const MAX_NAMES: usize = 24;

/// `7 of 1,200 listed (llm), saving ~136,000 tokens per request`
pub fn headline(workspace: &Workspace, snapshot: &Snapshot) -> String {
    let listed = workspace.listed(snapshot);
    let method = match snapshot.method() {
        Some(Method::Llm) if snapshot.selection.inherited => "pi-context-skills",
        Some(Method::Llm) => "llm",
        Some(Method::Local) => "local",
        Some(Method::Manual) => "manual",
        Some(Method::Failed) => "failed",
        None if snapshot.unfiltered => "not a project",
        None => "nothing chosen yet",
    };
    let counts =
        format!("{} of {} listed ({method})", thousands(listed.len()), thousands(workspace.catalog.skills.len()));
    match workspace.cost_of_all() - cost(&listed) {
        saved if saved == 0 || snapshot.unfiltered => counts,
        saved => format!("{counts}, saving ~{} tokens per request", thousands(rounded(saved))),
    }
}

/// The headline, then the names. Skills that a clone brought along without any question are pointed out.
pub fn sentence(workspace: &Workspace, snapshot: &Snapshot) -> String {
    if workspace.catalog.skills.is_empty() {
        return "No skills are installed".into();
    } else if snapshot.unfiltered {
        return format!("Not a project, so Pi's list is unchanged. `{} reset` would choose anyway", workspace.program);
    }
    let is_unasked = |skill: &&Skill| (skill.source, skill.scope) == (Source::Claude, Scope::Project);
    let (unasked, others): (Vec<_>, Vec<_>) = workspace.listed(snapshot).into_iter().partition(is_unasked);
    let mut sentence = headline(workspace, snapshot);
    for (lead, skills) in [(": ", others), (". From this project's .claude/skills: ", unasked)] {
        if !skills.is_empty() {
            sentence += &format!("{lead}{}", names(skills.iter().map(|skill| &skill.name)));
        }
    }
    sentence
}

pub fn update_notice(update: &Update, program: &str, applies_now: bool) -> Option<String> {
    const MAX_SUGGESTIONS: usize = 5;
    let added = (!update.added.is_empty()).then(|| {
        let when = if applies_now { "" } else { ", from the next session" };
        format!(
            "Added for you{when}: {}. `{program} remove NAME` hides one for the whole project.",
            names(&update.added)
        )
    });
    let suggested = (!update.suggested.is_empty()).then(|| {
        let but = if update.budget_is_full { ", but the budget is full" } else { "" };
        let best = names(update.suggested.iter().take(MAX_SUGGESTIONS));
        format!("These may fit this project{but}: {best}. `{program} add NAME` lists one, and `{program} reset` chooses again.")
    });
    added.into_iter().chain(suggested).reduce(|first, second| format!("{first} {second}"))
}

/// Says where the selection is, if that is not the project.
pub fn whereabouts(workspace: &Workspace, snapshot: &Snapshot) -> Option<String> {
    let (reason, file) = (workspace.why_kept_personal(snapshot)?, snapshot.file.as_ref()?);
    Some(format!("The selection is kept outside the project, because {reason}: {}", workspace.places.shorten(file)))
}

pub fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MAX_NAMES).map(|name| text::clip(&text::one_line(name.as_ref()), 80).into_owned());
    let shown = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {} more", thousands(more)),
    }
}

pub fn cost(skills: &[&Skill]) -> usize {
    skills.iter().map(|skill| section::cost(skill)).sum()
}

/// To three figures, since it is an estimate.
fn rounded(number: usize) -> usize {
    let unit = 10_usize.pow(number.max(1).ilog10().saturating_sub(2));
    (number + unit / 2) / unit * unit
}
