//! The results of `select` and `reset`.

use serde_json::json;

use super::edit::Difference;
use super::output::{Audience, Output, names};
use super::{list, sharing, status};
use crate::choose::request::SelectionRequest;
use crate::engine::choose::{ChoiceFailure, ChoiceReport, Outcome, Step};
use crate::engine::listing;
use crate::engine::saved::SavedState;
use crate::error::{Error, Result};
use crate::model::Prompt;
use crate::policy::opt_outs::{self, OptOut};
use crate::policy::when_to_choose::Skip;
use crate::project::Summary;
use crate::store::selection::Origin;
use crate::store::settings::SelectorSetting;
use crate::text::{counted, thousands};

pub fn command(audience: Audience, ChoiceReport { before, after, outcome }: &ChoiceReport) -> Result<Output> {
    let (engine, program) = (audience.engine, audience.program);
    let (over_budget, note) = match outcome {
        Outcome::Failed(_, cause) => {
            let error = failure(audience, cause);
            let kept = if before.file.is_some() { " The selection stays as it was." } else { "" };
            let step = error.next_step.as_deref().unwrap_or("`skillsift select --local` needs no model.");
            return Err(Error { next_step: Some(format!("{step}{kept}")), ..error });
        }
        Outcome::Skipped(reason @ (Skip::NoProject | Skip::EmptyProject)) => {
            let cause = match reason {
                Skip::NoProject => "is your home folder, or has neither a repository nor a manifest",
                _ => "has nothing in it to judge yet",
            };
            return Err(Error::at(&engine.root, cause).next(format!("`{program} reset` chooses for it anyway.")));
        }
        Outcome::Skipped(Skip::NothingOpen) => {
            (&[][..], Some("Nothing is left to choose: a rule lists or hides every skill, or maxSkills is 0.".into()))
        }
        Outcome::Skipped(Skip::NoSkills) => (
            &[][..],
            Some(format!("There are no skills to choose from. `{program} doctor` shows where they are looked for.")),
        ),
        Outcome::Skipped(_) | Outcome::Updated(_) => {
            (&[][..], Some(format!("The saved selection stands. `{program} reset` chooses again.")))
        }
        Outcome::Chosen { over_budget, fell_back_after: Some(cause), .. } => {
            (&over_budget[..], Some(fallback(audience, cause)))
        }
        Outcome::Chosen { over_budget, origin, .. } => {
            (&over_budget[..], (*origin == Origin::Local).then(|| local_note(audience, before)))
        }
    };
    let verdicts = listing::verdicts(engine, after);
    let difference = Difference::between(audience, before, &verdicts);
    let json = || {
        json!({
            "selectionMethod": after.origin(),
            "selected": difference.selected,
            "gained": difference.gained,
            "lost": difference.lost,
            "overBudget": over_budget,
            "file": after.file.as_ref().map(|file| file.path.to_string_lossy()),
        })
    };
    let lines = || {
        let mut lines = list::listed_lines(audience, after, &verdicts);
        lines.extend((!over_budget.is_empty()).then(|| format!("Left out as over budget: {}", names(over_budget))));
        match (outcome, &before.file, &after.file) {
            (Outcome::Chosen { .. }, Some(_), _) => lines.extend(difference.lines()),
            (Outcome::Chosen { .. }, None, Some(file)) => {
                lines.push(format!("Saved in {}. `{program} edit` changes it.", audience.path(&file.path)));
            }
            _ => {}
        }
        lines.extend(sharing::hidden_note(audience, after));
        lines
    };
    Ok(audience.output(json, lines).warning(note.into_iter().chain(status::whereabouts(audience, after))))
}

/// `select --dry-run`.
pub fn preview(audience: Audience, summary: &Summary, request: &SelectionRequest, prompt: &Prompt) -> Output {
    let json = || json!({ "candidates": request.candidates, "messages": prompt.messages(), "tokens": request.tokens });
    let lines = || vec!["[system]".into(), prompt.system.clone(), "\n[user]".into(), prompt.user.clone()];
    let (candidates, tokens) = (counted(request.candidates.len(), "candidate"), thousands(request.tokens));
    let note = format!("{candidates} in {tokens} tokens. Nothing was sent or saved.");
    audience.output(json, lines).warning(summary.problems.iter().map(ToString::to_string).chain([note]))
}

pub fn failure(audience: Audience, failure: &ChoiceFailure) -> Error {
    let program = audience.program;
    match failure {
        ChoiceFailure::NoModel => Error::new(format!("{} has no model to choose skills", audience.engine.agent.name()))
            .next("Set one up with /login or /model."),
        ChoiceFailure::Resting => Error::new("The model timed out within the last hour, so it was not asked again")
            .next(format!("`{program} reset` asks it now.")),
        ChoiceFailure::Model { name, error } => {
            let error = Error::from(error.clone());
            Error { cause: format!("{name} could not choose skills: {}", error.cause), ..error }
        }
        ChoiceFailure::EmptyAnswer => Error::new("The model chose no skill at all")
            .next(format!("If none fits, `{program} reset --all` starts from nothing.")),
        ChoiceFailure::BlindSummary(problems) => {
            let causes: Vec<&str> = problems.iter().take(3).map(|problem| &*problem.cause).collect();
            let cause = format!("Nothing was chosen, because the project could not be read: {}", causes.join("; "));
            Error { cause, next_step: problems.first().and_then(|problem| problem.next_step.clone()) }
        }
    }
}

pub fn fallback(audience: Audience, cause: &ChoiceFailure) -> String {
    format!("The local ranker chose instead. {}", failure(audience, cause))
}

pub fn step(step: &Step) -> String {
    match step {
        Step::WaitingForAnother => "Waiting for another process that is choosing skills".into(),
        Step::ReadingProject => "Reading the project".into(),
        Step::Asking { model, skills } => format!("Asking {model} to choose among {}", counted(*skills, "skill")),
    }
}

fn local_note(audience: Audience, state: &SavedState) -> String {
    let is_by_mistake = state.slips.iter().any(|slip| opt_outs::of(slip) == Some(OptOut::Sending));
    match state.settings.selector {
        _ if is_by_mistake => "Chosen by the local ranker, because of a mistake in your settings.".into(),
        SelectorSetting::Local => "Chosen by the local ranker, as your `selector` setting says.".into(),
        _ => format!(
            "No model was asked, so the local ranker chose. {}'s next session asks its model; --model ID asks one now.",
            audience.engine.agent.name()
        ),
    }
}
