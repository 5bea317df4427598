//! `select` and `reset`.

use serde_json::json;

use super::edit::Difference;
use super::{Context, Output, list, status};
use crate::error::{Error, Result};
use crate::model;
use crate::service::{Chooser, Occasion, Outcome};
use crate::text::{counted, thousands};

pub fn choose(context: Context, occasion: Occasion, chooser: Chooser) -> Result<Output> {
    let workspace = context.workspace;
    let program = workspace.program;
    let before = workspace.snapshot()?;
    let outcome = model::block_on(workspace.choose(occasion, chooser, context.progress)).map_err(|error| {
        let kept = if before.file.is_some() { " The selection stays as it was." } else { "" };
        Error {
            next_step: Some(format!(
                "{}{kept}",
                error.next_step.as_deref().unwrap_or("`skillsift select --local` needs no model.")
            )),
            ..error
        }
    })?;
    let after = workspace.snapshot()?;
    let difference = Difference::between(workspace, &before, &after);
    let (over_budget, warning) = match &outcome {
        Outcome::Stood => (&[][..], Some(format!("The saved selection stands. `{program} reset` chooses again."))),
        Outcome::NothingToChoose if !workspace.catalog.skills.is_empty() => {
            (&[][..], Some("Nothing is left to choose: a rule lists or hides every skill, or maxSkills is 0.".into()))
        }
        Outcome::NothingToChoose => (
            &[][..],
            Some(format!("There are no skills to choose from. `{program} doctor` shows where they are looked for.")),
        ),
        Outcome::Chosen { over_budget, fell_back_after } => {
            (&over_budget[..], fell_back_after.as_ref().map(|cause| format!("The local ranker chose instead. {cause}")))
        }
    };
    let json = || {
        json!({
            "selectionMethod": after.method(),
            "selected": difference.selected,
            "gained": difference.gained,
            "lost": difference.lost,
            "overBudget": over_budget,
            "file": after.file.as_ref().map(|file| file.to_string_lossy()),
        })
    };
    let lines = || {
        let mut lines = list::listed_lines(context, &after);
        lines.extend(
            (!over_budget.is_empty()).then(|| format!("Left out as over budget: {}", status::names(over_budget))),
        );
        match (&outcome, &before.file, &after.file) {
            (Outcome::Chosen { .. }, Some(_), _) => lines.extend(difference.lines()),
            (Outcome::Chosen { .. }, None, Some(file)) => {
                lines.push(format!("Saved in {}. `{program} edit` changes it.", workspace.places.shorten(file)));
            }
            _ => {}
        }
        lines
    };
    let warnings = warning.into_iter().chain(status::whereabouts(workspace, &after)).collect();
    Ok(Output { warnings, ..context.output(json, lines) })
}

pub fn preview(context: Context) -> Result<Output> {
    let (request, prompt) = context.workspace.preview()?;
    let json = || json!({ "candidates": request.candidates, "messages": prompt.messages(), "tokens": request.tokens });
    let lines = || vec!["[system]".into(), prompt.system.clone(), "\n[user]".into(), prompt.user.clone()];
    let (candidates, tokens) = (counted(request.candidates.len(), "candidate"), thousands(request.tokens));
    let note = format!("{candidates} in {tokens} tokens. Nothing was sent or saved.");
    Ok(Output { warnings: vec![note], ..context.output(json, lines) })
}
