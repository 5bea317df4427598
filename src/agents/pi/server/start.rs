//! What a session does at its start: the question of trust, the first selection, or a personal update.

use std::sync::Arc;
use std::thread;

use serde_json::json;

use super::messages::{self, notify};
use super::state::{PiSession, audience};
use super::wire::{Mode, Question};
use crate::agents::agent::Trust;
use crate::engine::choose::{self, ChoiceFailure, Outcome};
use crate::engine::context::Engine;
use crate::engine::{edit, session, update, usage};
use crate::model::block_on;
use crate::policy::levels::Filtering;
use crate::policy::when_to_choose::{Action, Target, Trigger};
use crate::present::choice;
use crate::present::notices::{self, Notice, Urgency};
use crate::present::status::{self, Overview};

/// Does the quick part at once and the rest on threads. After that it does nothing until the library changes.
pub fn start(session: &Arc<PiSession>) {
    let _one_at_a_time = session.starting.lock().expect("a panic ends the server");
    let is_needless = session.is_dormant() || session.activity().choosing.is_some();
    if is_needless || std::mem::replace(&mut session.activity().has_started, true) {
        return;
    }
    let (engine, state) = messages::read_and_report(session);
    if state.filtering == Filtering::Off {
        return messages::show_status(session);
    }
    let engine = settle_trust(session, engine);
    if state.filtering == Filtering::On {
        let (learner, settings) = (engine.clone(), state.clone());
        thread::spawn(move || usage::learn_from_history(&learner, &settings));
    }

    let trigger = Trigger::Session { may_update: session.is_interactive() };
    let action = session.with_chooser(|chooser| choose::plan(&engine, &state, trigger, chooser));
    let target = match action {
        Action::Choose { target: Target::Personal, backend } if update::is_up_to_date(&engine, &state, backend) => None,
        Action::Choose { target, .. } if session.activity().failure.is_none() => Some(target),
        _ => None,
    };
    // Where nobody watches, a personal choice is made only for want of any other, so the prompt waits for it too.
    let holds_prompt = target.is_some_and(|target| target == Target::Team || !session.is_interactive());
    session.activity().checks += usize::from(target.is_some() && !holds_prompt);
    messages::set_choosing(session, holds_prompt.then(|| "Choosing skills".to_owned()));
    let mut announcement = None;
    if session.is_interactive() {
        let audience = audience(&engine);
        let sentence = || Urgency::Info.of(status::sentence(audience, &state, &Overview::of_state(audience, &state)));
        let has_selection = matches!(action, Action::Choose { target: Target::Personal, .. });
        announcement = notices::of_new_skills(audience, &session::take_announcements(&engine, &state));
        notify(session, has_selection.then(sentence).into_iter().chain(announcement.clone()));
    }
    session::begin(&engine, &state);
    let session = session.clone();
    thread::spawn(move || {
        if !holds_prompt {
            // The first prompt needs it for hints.
            engine.index();
        }
        if target.is_some() {
            run_choice(&session, &engine, trigger, holds_prompt, announcement);
        }
    });
}

/// Asks about the project's skills that Pi did not ask about, or says that they are withheld.
fn settle_trust(session: &PiSession, engine: Engine) -> Engine {
    let Some(folders) = notices::withheld_folders(audience(&engine)).filter(|_| engine.trust == Trust::Unasked) else {
        return engine;
    };
    let question = Question {
        title: "Trust this project's skills?".into(),
        text: format!(
            "It has skills in {folders}. They can tell the model what to do, so trust only code that you know."
        ),
    };
    let answer = (session.mode == Mode::Tui).then(|| block_on(session.peer.clone().call("confirm", json!(question))));
    let Some(is_trusted) = answer.and_then(|answer| answer.ok()?.as_bool()) else {
        notify(session, notices::of_withheld_skills(audience(&engine)));
        return engine;
    };
    notify(session, edit::answer_trust(&engine, is_trusted).err().map(|error| Urgency::Warning.of(error)));
    session.library().engine.trust = if is_trusted { Trust::Trusted } else { Trust::Declined };
    session.rediscover();
    session.engine()
}

/// `announcement` is what the start said of new skills.
fn run_choice(
    session: &PiSession,
    engine: &Engine,
    trigger: Trigger,
    holds_prompt: bool,
    announcement: Option<Notice>,
) {
    let progress = |step| {
        if holds_prompt {
            messages::set_choosing(session, Some(choice::step(&step)));
        }
    };
    let report = session.with_chooser(|chooser| block_on(choose::choose(engine, trigger, chooser, &progress)));
    let has_begun = session.memory().has_begun();
    let (mut notices, failure) = match report {
        Ok(report) => {
            let failure = match &report.outcome {
                Outcome::Failed(Target::Team, ChoiceFailure::Model { error, .. }) => Some(error.clone().into()),
                Outcome::Failed(Target::Team, failure) => Some(choice::failure(audience(engine), failure)),
                _ => None,
            };
            (notices::of_choice(audience(engine), &report, has_begun), failure)
        }
        Err(error) => (vec![Urgency::Warning.of(&error)], Some(error)),
    };
    // The TUI writes a notice over the one just before it, and the announcement is made only once.
    let overwrites =
        session.mode == Mode::Tui && !has_begun && notices.first().is_some_and(|it| it.level == Urgency::Info);
    notices.splice(..0, announcement.filter(|_| overwrites));
    notify(session, notices);
    session.activity().failure = failure;
    if holds_prompt {
        messages::set_choosing(session, None);
    } else {
        session.activity().checks -= 1;
        messages::show_status(session);
    }
}
