//! What a live session tells the person without being asked.

use serde::Serialize;

use super::output::{Audience, names};
use super::status::{self, Overview};
use super::{choice, reasons, sharing};
use crate::engine::choose::{ChoiceReport, Outcome};
use crate::engine::saved::SavedState;
use crate::engine::update::Update;
use crate::policy::habits::NEW_DAYS;
use crate::policy::when_to_choose::{Skip, Target};
use crate::skills::problem::ProblemKind;

const MAX_SUGGESTIONS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Notice {
    pub level: Urgency,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Urgency {
    Info,
    Warning,
    Error,
}

impl Urgency {
    pub fn of(self, text: impl ToString) -> Notice {
        Notice { level: self, text: text.to_string() }
    }
}

/// What is wrong with the files.
pub fn of_files(audience: Audience, state: &SavedState) -> Vec<Notice> {
    let faults = state.faults.iter().map(|fault| Urgency::Error.of(fault));
    let conflict = state.file.iter().filter(|file| file.is_in_conflict);
    let conflict = conflict.map(|file| Urgency::Warning.of(sharing::conflict_note(audience, &file.path)));
    let slips = state.slips.iter().map(|slip| Urgency::Warning.of(reasons::of_slip(audience, slip)));
    faults.chain(conflict).chain(slips).collect()
}

/// The project's folders of skills that wait for trust.
pub fn withheld_folders(audience: Audience) -> Option<String> {
    let withheld = audience.engine.catalog.problems.iter().filter(|problem| problem.kind == ProblemKind::Untrusted);
    let inside = withheld.map(|it| it.path.strip_prefix(&audience.engine.root).unwrap_or(&it.path).to_string_lossy());
    Some(names(inside)).filter(|folders| !folders.is_empty())
}

pub fn of_withheld_skills(audience: Audience) -> Option<Notice> {
    let (folders, how) = (withheld_folders(audience)?, audience.engine.agent.how_to_trust());
    Some(
        Urgency::Warning
            .of(format!("The skills in this project's {folders} are not read, because it is not trusted. {how}")),
    )
}

pub fn of_new_skills(audience: Audience, new: &[String]) -> Option<Notice> {
    let keep = format!("`{} add NAME` keeps one here, and `--global` keeps it everywhere.", audience.program);
    (!new.is_empty()).then(|| Urgency::Info.of(format!("New, and listed for {NEW_DAYS} days: {}. {keep}", names(new))))
}

/// What a session's own choice came to. `has_begun` says that the model has been given a list already.
pub fn of_choice(audience: Audience, report: &ChoiceReport, has_begun: bool) -> Vec<Notice> {
    let (program, state) = (audience.program, &report.after);
    let sentence = || status::sentence(audience, state, &Overview::of_state(audience, state));
    match &report.outcome {
        Outcome::Chosen { fell_back_after, .. } => {
            let advice = format!(
                "The model can still open the others. `{program} edit` changes this list.\n\
                 `{program} add --global NAME` keeps a skill listed in every project."
            );
            let place = sharing::hidden_note(audience, state).or_else(|| status::whereabouts(audience, state));
            let text = [sentence(), advice].into_iter().chain(place).collect::<Vec<_>>().join("\n");
            let fallback = fell_back_after.iter().map(|cause| Urgency::Warning.of(choice::fallback(audience, cause)));
            fallback.chain([Urgency::Info.of(text)]).collect()
        }
        Outcome::Failed(Target::Team, failure) => {
            let advice = format!("The model can still open the others. `{program} reset` tries again.");
            vec![Urgency::Warning.of(format!("{}\n{}. {advice}", choice::failure(audience, failure), sentence()))]
        }
        Outcome::Failed(Target::Personal, failure) => {
            vec![
                Urgency::Warning
                    .of(format!("The check for newly fitting skills failed. {}", choice::failure(audience, failure))),
            ]
        }
        Outcome::Updated(update) => of_update(update, program, has_begun).into_iter().collect(),
        Outcome::Skipped(Skip::EmptyProject) => {
            vec![
                Urgency::Info
                    .of("There is nothing to judge here yet. A later session will choose this project's skills."),
            ]
        }
        Outcome::Skipped(_) => Vec::new(),
    }
}

fn of_update(update: &Update, program: &str, has_begun: bool) -> Option<Notice> {
    let added = (!update.added.is_empty()).then(|| {
        let when = if has_begun { ", from the next session" } else { "" };
        format!("Added for you{when}: {}. `{program} remove NAME` hides one.", names(&update.added))
    });
    let suggested = (!update.suggested.is_empty()).then(|| {
        let but = if update.budget_is_full { ", but the budget is full" } else { "" };
        let best = names(update.suggested.iter().take(MAX_SUGGESTIONS));
        format!("These may fit this project{but}: {best}. `{program} add NAME` lists one, and `{program} reset` chooses again.")
    });
    added
        .into_iter()
        .chain(suggested)
        .reduce(|first, second| format!("{first} {second}"))
        .map(|it| Urgency::Info.of(it))
}
