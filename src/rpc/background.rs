//! What a session does unasked: the first selection, or a personal update.

use std::sync::Arc;
use std::thread;

use super::messages::Level;
use super::session::Session;
use crate::commands::status;
use crate::model::block_on;
use crate::service::{Occasion, Outcome, Workspace};

impl Session {
    /// Returns at once. Does nothing until the catalog changes again.
    pub fn start(self: &Arc<Self>) {
        if self.dormant {
            return;
        }
        let (workspace, snapshot) = self.look();
        let (chooses, updates) = {
            let mut state = self.state();
            if state.choosing.is_some() || std::mem::replace(&mut state.started, true) {
                return;
            }
            let can_act = !snapshot.unfiltered && state.faults.is_empty() && !workspace.catalog.skills.is_empty();
            let chooses = can_act && !snapshot.stands() && state.failure.is_none() && workspace.is_project();
            state.choosing = chooses.then(|| "Choosing skills".to_owned());
            (chooses, can_act && snapshot.stands() && self.interactive)
        };
        self.show_status();
        if updates {
            self.tell(Level::Info, &status::sentence(&workspace, &snapshot));
        }
        let session = self.clone();
        thread::spawn(move || {
            if chooses {
                session.choose(&workspace);
            } else if updates {
                // Before the first prompt needs it for hints.
                workspace.index();
                session.update(&workspace);
            }
        });
    }

    fn choose(&self, workspace: &Workspace) {
        let progress = |step: &str| self.show_progress(step);
        let outcome = self.with_chooser(|chooser| block_on(workspace.choose(Occasion::Session, chooser, &progress)));
        let (workspace, snapshot) = self.look();
        let sentence = status::sentence(&workspace, &snapshot);
        match &outcome {
            Ok(Outcome::Chosen { fell_back_after, .. }) => {
                if let Some(cause) = fell_back_after {
                    self.tell(Level::Warning, &format!("The local ranker chose instead. {cause}"));
                }
                let whereabouts =
                    status::whereabouts(&workspace, &snapshot).map(|text| format!("\n{text}")).unwrap_or_default();
                self.tell(
                    Level::Info,
                    &format!("{sentence}\nChange it with /skills, or see the reasons with /skills list.{whereabouts}"),
                );
            }
            Ok(_) => self.tell(Level::Info, &sentence),
            Err(error) => {
                let advice = "`/skills reset` tries again, and `/skills` lets you pick.";
                self.tell(Level::Warning, &format!("{error}\n{sentence}. {advice}"));
            }
        }
        self.state().failure = outcome.err();
        self.finish_choosing();
    }

    pub fn finish_choosing(&self) {
        self.state().choosing = None;
        self.settled.notify_all();
        self.show_status();
    }

    fn update(&self, workspace: &Workspace) {
        match self.with_chooser(|chooser| block_on(workspace.update(chooser))) {
            Ok(update) => {
                let applies_now = self.state().workspace.frozen_updates.is_none();
                if let Some(notice) = status::update_notice(&update, workspace.program, applies_now) {
                    self.show_status();
                    self.tell(Level::Info, &notice);
                }
            }
            Err(error) => self.tell(Level::Warning, &format!("The check for newly fitting skills failed. {error}")),
        }
    }
}
