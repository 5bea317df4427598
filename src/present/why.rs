//! The result of `why`.

use serde_json::json;

use super::list;
use super::output::{Audience, Output, did_you_mean};
use super::reasons::{self, Reason};
use crate::clock;
use crate::engine::explain::{Explanation, Subject};
use crate::engine::listing::Listing;
use crate::engine::saved::SavedState;
use crate::policy::verdict::{Level, Verdict};
use crate::skills::problem::Problem;

pub fn explanation(
    audience: Audience,
    state: &SavedState,
    Explanation { name, subject, related }: &Explanation,
) -> Output {
    let other =
        |it: &Problem| format!("{}: {}", audience.path(&it.path), reasons::of_problem(audience, &it.kind).reason);
    let mut notes: Vec<String> = related.iter().map(other).collect();
    let (level, reason, path, pack) = match subject {
        &Subject::Installed { position, usage, is_unconsidered } => {
            let listing = Listing::new(audience.engine, state);
            let (skill, verdict, level) =
                (&listing.skills[position], &listing.verdicts[position], listing.level(position));
            let mut reason = reasons::of_verdict(state, skill, verdict);
            if is_unconsidered && *verdict == Verdict::NotChosen {
                reason.reason = "it came after the last choice, which never saw it".into();
            }
            notes.extend(skill.pack.iter().map(|pack| format!("It is in the pack {pack}.")));
            notes.extend(
                usage.map(|it| format!("It was {}, last on {}.", reasons::usage(&it), clock::date(it.last_used))),
            );
            notes.extend(what_the_model_gets(level).map(String::from));
            notes.extend(reasons::how_to_list(audience, verdict, name));
            (Some(level), reason, Some(&skill.path), skill.pack.as_ref())
        }
        Subject::Many(found) => return list::matches(audience, state, name, found),
        Subject::Unloaded(problem) => (None, reasons::of_problem(audience, &problem.kind), Some(&problem.path), None),
        Subject::Unknown { in_that_folder, near, is_in_selection } => {
            let renamed =
                in_that_folder.as_ref().map(|other| format!("The folder of that name holds the skill {other}."));
            notes.extend(renamed.or_else(|| did_you_mean(near)));
            if notes.is_empty() {
                let (agent, program) = (audience.engine.agent.name(), audience.program);
                notes.push(format!("It is in none of {agent}'s folders. `{program} doctor` lists them."));
            }
            let kept = if *is_in_selection { "; the selection names it, and keeps it" } else { "" };
            (None, Reason { state: "not-installed", reason: format!("not installed{kept}") }, None, None)
        }
    };
    let json = || {
        json!({
            "name": name,
            "selected": level == Some(Level::Listed),
            "level": level,
            "state": reason.state,
            "reason": reason.reason,
            "pack": pack,
            "path": path.map(|path| path.to_string_lossy()),
            "notes": notes,
        })
    };
    let lines = || {
        let word = level.map_or("missing", |level| if level == Level::Listed { "listed" } else { "hidden" });
        let details = path.map(|path| audience.path(path)).into_iter().chain(notes.iter().cloned());
        [format!("{name} is {word} ({})", reason.reason)]
            .into_iter()
            .chain(details.map(|it| format!("  {it}")))
            .collect()
    };
    audience.output(json, lines)
}

fn what_the_model_gets(level: Level) -> Option<&'static str> {
    match level {
        Level::Listed => None,
        Level::Named => Some("It is named: the model sees its name, and can open it."),
        Level::Searchable => Some("It is searchable: the model finds it by a search or a hint."),
        Level::Off => Some("It is off: only you can invoke it."),
    }
}
