//! What a session tells the user: the status line, the widget and notices.

use serde::Serialize;
use serde_json::json;

use super::session::Session;
use crate::commands::status;
use crate::service::{Snapshot, Workspace};
use crate::text;

const TAG: &str = "[Context-Skills]";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl Session {
    /// Print and JSON modes hear only of trouble.
    pub fn tell(&self, level: Level, message: &str) {
        if self.interactive || level != Level::Info {
            self.peer.notify("notice", json!({ "level": level, "text": tagged(message) }));
        }
    }

    /// The files as they are now. A fault in one is reported when it appears.
    pub fn look(&self) -> (Workspace, Snapshot) {
        let workspace = self.workspace();
        let (snapshot, faults) = workspace.snapshot_despite_faults();
        let reported = std::mem::replace(&mut self.state().faults, faults.clone());
        faults
            .iter()
            .filter(|fault| !reported.contains(fault))
            .for_each(|fault| self.tell(Level::Error, &fault.to_string()));
        (workspace, snapshot)
    }

    pub fn show_status(&self) {
        if !self.interactive || self.dormant {
            return;
        }
        let mut shown = self.shown_status.lock().expect("a panic ends the server");
        // Read before the files, which a selection saves before it ends.
        let choosing = self.state().choosing.clone();
        let (workspace, snapshot) = self.look();
        let sentence = status::sentence(&workspace, &snapshot);
        let listed = workspace.listed(&snapshot);
        let widget = snapshot.settings.widget.then(|| match listed.len() {
            0 => "Skills: none listed".to_owned(),
            _ => format!("Skills: {}", status::names(listed.iter().map(|skill| &skill.name))),
        });
        let state = self.state();
        let failure = state.faults.first().or(state.failure.as_ref().filter(|_| !snapshot.stands()));
        let text = match (choosing, failure) {
            (Some(step), _) => format!("{step}…"),
            (None, Some(failure)) => format!("{}. {sentence}", failure.cause.trim_end_matches('.')),
            (None, None) => sentence,
        };
        let status = json!({ "text": tagged(&text), "widget": widget });
        if *shown != status {
            self.peer.notify("status", status.clone());
            *shown = status;
        }
    }

    pub fn show_progress(&self, step: &str) {
        self.state().choosing = Some(step.to_owned());
        self.show_status();
    }
}

pub fn tagged(message: &str) -> String {
    format!("{TAG} {}", text::inert(message))
}
