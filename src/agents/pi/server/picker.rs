//! The picker's state between keys. The extension sends an action and draws the view that comes back.

use super::state::audience;
use super::wire::{PickerAction, PickerRow, PickerView};
use crate::engine::context::Engine;
use crate::engine::pending_edits::PendingEdits;
use crate::error::Result;
use crate::policy::edits::EditScope;
use crate::present::output::Output;
use crate::present::{edit, picker};
use crate::text::{self, thousands};

pub struct Picker {
    pending: PendingEdits,
    matches: Vec<usize>,
    cursor: usize,
    /// The first row in view.
    top: usize,
}

pub enum PickerStep {
    Open(PickerView),
    Closed(Output),
}

impl Picker {
    pub fn open(engine: &Engine) -> Result<Self> {
        if engine.catalog.skills.is_empty() {
            return Err(picker::no_skills(audience(engine)));
        }
        let pending = PendingEdits::open(engine)?;
        Ok(Self { matches: pending.filter(""), pending, cursor: 0, top: 0 })
    }

    /// `rows` is how many there is room for.
    pub fn act(&mut self, action: PickerAction, rows: usize) -> PickerStep {
        let last = self.matches.len().saturating_sub(1);
        let mut changed = Ok(());
        match (action, self.matches.get(self.cursor).copied()) {
            (PickerAction::Cancel, _) => {
                return PickerStep::Closed(Output {
                    result: "Cancelled; nothing changed.".into(),
                    ..Output::default()
                });
            }
            (PickerAction::Save, _) => {
                let changes = self.pending.unsaved_changes();
                return match self.pending.save() {
                    Ok(report) => PickerStep::Closed(edit::picker(audience(&self.pending.engine), &report, changes)),
                    // The edits are still there to be saved once the cause is fixed.
                    Err(error) => PickerStep::Open(self.view(rows, Some(text::one_line(&error.to_string())))),
                };
            }
            (PickerAction::Filter { query }, _) => {
                (self.matches, self.cursor, self.top) = (self.pending.filter(&query), 0, 0)
            }
            (PickerAction::Move { by }, _) => self.cursor = self.cursor.saturating_add_signed(by).min(last),
            (PickerAction::Page { by }, _) => {
                let turned = |row: usize| row.saturating_add_signed(by.saturating_mul(rows as isize)).min(last);
                (self.top, self.cursor) = (turned(self.top), turned(self.cursor));
            }
            (PickerAction::Toggle, Some(skill)) => changed = self.pending.toggle(skill, EditScope::Team),
            (PickerAction::TogglePrivately, Some(skill)) => changed = self.pending.toggle(skill, EditScope::Private),
            (PickerAction::Pin, Some(skill)) => changed = self.pending.toggle_pin(skill),
            (PickerAction::Widget, _) => self.pending.toggle_widget(),
            (_, None) => {}
        }
        let notice = changed.err().map(|why| picker::unchanged(&self.pending, why));
        PickerStep::Open(self.view(rows, notice))
    }

    fn view(&mut self, rows: usize, notice: Option<String>) -> PickerView {
        self.top = self.top.clamp((self.cursor + 1).saturating_sub(rows), self.cursor);
        let (pending, end) = (&self.pending, self.top.saturating_add(rows).min(self.matches.len()));
        let shown = &self.matches[self.top..end];
        let row = |(&at, pinned): (&usize, bool)| PickerRow {
            name: pending.skill(at).name.clone(),
            listed: pending.verdicts[at].is_listed(),
            pinned,
            note: picker::note(pending, at),
        };
        PickerView {
            totals: picker::totals(pending),
            rows: shown.iter().zip(pending.are_pinned(shown)).map(row).collect(),
            cursor: self.cursor - self.top,
            place: match self.matches.len() {
                0 => "no skill matches".into(),
                count => format!("{}/{}", thousands(self.cursor + 1), thousands(count)),
            },
            before: self.top,
            after: self.matches.len() - end,
            details: self.matches.get(self.cursor).map(|&at| picker::details(pending, at).into()).unwrap_or_default(),
            notice,
            widget: pending.current.settings.widget,
        }
    }
}
