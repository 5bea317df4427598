//! Sends the status line, the widget and notices to Pi.

use serde_json::json;

use super::state::{PiSession, audience};
use super::wire::Status;
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::present::notices::{self, Notice, Urgency};
use crate::present::status::{self, Overview};
use crate::text;

const TAG: &str = "[Context-Skills] ";
const STATUS_COLUMNS: usize = 80 - TAG.len();

/// Print and JSON modes hear only of trouble. Plain notices in a row go as one, since the TUI would show only the last.
pub fn notify(session: &PiSession, notices: impl IntoIterator<Item = Notice>) {
    let heard: Vec<Notice> =
        notices.into_iter().filter(|notice| session.is_interactive() || notice.level != Urgency::Info).collect();
    for row in heard.chunk_by(|one, next| one.level == Urgency::Info && next.level == Urgency::Info) {
        let lines: Vec<&str> = row.iter().map(|notice| &*notice.text).collect();
        session.peer.notify("notice", json!(row[0].level.of(tagged(&lines.join("\n")))));
    }
}

/// Reads the files as they are now, and reports what has newly gone wrong with them.
pub fn read_and_report(session: &PiSession) -> (Engine, SavedState) {
    let engine = session.engine();
    let state = SavedState::read_despite_faults(&engine);
    let wrong = notices::of_files(audience(&engine), &state);
    let reported = std::mem::replace(&mut session.activity().reported, wrong.clone());
    notify(session, wrong.into_iter().filter(|notice| !reported.iter().any(|old| old.text == notice.text)));
    (engine, state)
}

pub fn show_status(session: &PiSession) {
    if !session.is_interactive() || session.is_dormant() {
        return;
    }
    let mut shown = session.shown_status.lock().expect("a panic ends the server");
    // These are read before the files, which a selection saves before it ends.
    let choosing = session.activity().choosing.clone();
    let is_checking = session.activity().checks > 0;
    let (engine, state) = read_and_report(session);
    let audience = audience(&engine);
    let sent = session.memory().sent(&engine, &state);
    let overview = sent.map_or_else(|| Overview::of_state(audience, &state), Overview::of_section);
    let widget = state.settings.widget.then(|| match overview.listed.len() {
        0 => "Skills: none listed".to_owned(),
        _ => format!("Skills: {}", overview.names()),
    });
    let failure = session.activity().failure.clone().filter(|_| !state.has_final_selection());
    let text = match (choosing, state.faults.first().or(failure.as_ref())) {
        (Some(step), _) => format!("{step}…"),
        (None, Some(failure)) => format!("{}: {}", status::counts(audience, &state, &overview), failure.cause),
        (None, None) if is_checking => format!("{}, checking for more…", status::counts(audience, &state, &overview)),
        (None, None) => status::line(audience, &state, &overview, STATUS_COLUMNS),
    };
    let status = Status { text: tagged(&console::truncate_str(&text::one_line(&text), STATUS_COLUMNS, "…")), widget };
    if *shown != status {
        session.peer.notify("status", json!(status));
        *shown = status;
    }
}

/// Shows what a running selection is doing, or that it has ended.
pub fn set_choosing(session: &PiSession, step: Option<String>) {
    session.activity().choosing = step;
    session.settled.notify_all();
    show_status(session);
}

pub fn tagged(message: &str) -> String {
    format!("{TAG}{}", text::inert(message))
}
