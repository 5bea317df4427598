//! The picker's state between keys. The extension sends an action and draws the view that comes back.

use serde::{Deserialize, Serialize};

use super::session::Session;
use super::slash::Response;
use crate::commands::{self, Context};
use crate::error::{Error, Result};
use crate::service::{Draft, Row, Workspace};
use crate::text::thousands;

pub struct Picker {
    draft: Draft,
    matches: Vec<usize>,
    cursor: usize,
    /// The first row in view.
    top: usize,
}

#[derive(Debug, Deserialize)]
pub struct Pick {
    /// How many rows there is room for.
    rows: usize,
    #[serde(flatten)]
    action: Action,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Filter {
        query: String,
    },
    Move {
        by: isize,
    },
    /// Scrolls by whole views.
    Page {
        by: isize,
    },
    Toggle,
    Pin,
    Widget,
    Save,
    Cancel,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Picked {
    View(View),
    Closed(Response),
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename = "view")]
pub struct View {
    totals: String,
    rows: Vec<RowView>,
    /// Within `rows`.
    cursor: usize,
    /// `3/1,200`
    place: String,
    before: usize,
    after: usize,
    details: Vec<String>,
    /// Why the last action changed nothing.
    notice: Option<String>,
    widget: bool,
}

#[derive(Debug, Serialize)]
struct RowView {
    name: String,
    listed: bool,
    pinned: bool,
    note: String,
}

impl Session {
    pub fn pick(&self, Pick { rows, action }: Pick) -> Picked {
        let Some(mut picker) = self.state().picker.take() else {
            return Picked::Closed(
                Error::new("The picker was interrupted, and nothing changed").next("Open it again.").into(),
            );
        };
        let response = match action {
            Action::Cancel => {
                Ok(commands::Output { result: "Cancelled; nothing changed.".into(), ..Default::default() })
            }
            Action::Save => {
                let context = Context { workspace: picker.draft.workspace(), json: false, width: 0, progress: &|_| {} };
                commands::after_picker(context, &picker.draft)
            }
            action => return self.keep_open(picker.act(action, rows.max(1)), picker),
        };
        self.show_status();
        match response {
            Ok(output) => Picked::Closed(output.into()),
            // The edits are still there to be saved once the cause is mended.
            Err(error) => {
                self.keep_open(picker.view(rows.max(1), Some(crate::text::one_line(&error.to_string()))), picker)
            }
        }
    }

    fn keep_open(&self, view: View, picker: Picker) -> Picked {
        self.state().picker = Some(picker);
        Picked::View(view)
    }
}

impl Picker {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let draft = Draft::open(workspace)?;
        Ok(Self { matches: draft.filter(""), draft, cursor: 0, top: 0 })
    }

    fn act(&mut self, action: Action, rows: usize) -> View {
        let last = self.matches.len().saturating_sub(1);
        let mut refusal = None;
        match (action, self.matches.get(self.cursor).copied()) {
            (Action::Filter { query }, _) => (self.matches, self.cursor, self.top) = (self.draft.filter(&query), 0, 0),
            (Action::Move { by }, _) => self.cursor = self.cursor.saturating_add_signed(by).min(last),
            (Action::Page { by }, _) => {
                let turned = |row: usize| row.saturating_add_signed(by.saturating_mul(rows as isize)).min(last);
                (self.top, self.cursor) = (turned(self.top), turned(self.cursor));
            }
            (Action::Toggle, Some(skill)) => refusal = self.draft.toggle(skill).err(),
            (Action::Pin, Some(skill)) => refusal = self.draft.toggle_pin(skill).err(),
            (Action::Widget, _) => self.draft.toggle_widget(),
            _ => {}
        }
        self.view(rows, refusal)
    }

    fn view(&mut self, rows: usize, notice: Option<String>) -> View {
        self.top = self.top.clamp((self.cursor + 1).saturating_sub(rows), self.cursor);
        let end = self.top.saturating_add(rows).min(self.matches.len());
        let shown = self.draft.rows(&self.matches[self.top..end]);
        let cursor = self.cursor - self.top;
        let view = |row: &Row| RowView {
            name: row.skill.name.clone(),
            listed: row.standing.selected,
            pinned: row.pinned,
            note: row.note(),
        };
        View {
            totals: self.draft.totals(),
            rows: shown.iter().map(view).collect(),
            cursor,
            place: match self.matches.len() {
                0 => "no skill matches".into(),
                count => format!("{}/{}", thousands(self.cursor + 1), thousands(count)),
            },
            before: self.top,
            after: self.matches.len() - end,
            details: shown.get(cursor).map(|row| self.draft.details(row).into()).unwrap_or_default(),
            notice,
            widget: self.draft.shows_widget(),
        }
    }
}
