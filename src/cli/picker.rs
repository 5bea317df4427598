//! `edit`: the picker for a plain terminal. dialoguer has no searchable multi-select, so a list and a menu alternate.

use std::io::{self, IsTerminal};

use console::{Alignment, Term, pad_str, style, truncate_str};
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Input, MultiSelect, Select};

use super::interrupt;
use crate::engine::pending_edits::{PendingEdits, Unchanged};
use crate::error::{Error, Result};
use crate::policy::edits::EditScope;
use crate::present::output::{Audience, Output};
use crate::present::{edit, picker};
use crate::text::{self, counted};

/// Past this, searching beats paging.
const MAX_ROWS: usize = 300;
const NAME_COLUMNS: usize = 28;
/// What dialoguer puts around a label, and around a prompt with its page number.
const LABEL_MARGIN: usize = 8;
const PROMPT_MARGIN: usize = 22;

struct TerminalPicker {
    pending: PendingEdits,
    query: String,
    term: Term,
    theme: ColorfulTheme,
}

pub fn run(audience: Audience) -> Result<Output> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        let advice = "Use `skillsift add NAME` and `skillsift remove NAME` instead.";
        return Err(Error::new("`skillsift edit` needs a terminal").next(advice));
    }
    if audience.engine.catalog.skills.is_empty() {
        return Err(picker::no_skills(audience));
    }
    interrupt::restore_terminal_on_ctrl_c();
    let theme = ColorfulTheme {
        checked_item_prefix: style("[x]".to_owned()).for_stderr().green(),
        unchecked_item_prefix: style("[ ]".to_owned()).for_stderr(),
        ..ColorfulTheme::default()
    };
    let mut dialogue = TerminalPicker {
        pending: PendingEdits::open(audience.engine)?,
        query: String::new(),
        term: Term::stderr(),
        theme,
    };
    match dialogue.converse() {
        Ok(true) => Ok(edit::picker(audience, &dialogue.pending.save()?, dialogue.pending.unsaved_changes())),
        Ok(false) => Ok(Output { warnings: vec!["Cancelled; nothing changed.".into()], ..Output::default() }),
        Err(dialoguer::Error::IO(cause)) if cause.kind() == io::ErrorKind::Interrupted => interrupt::quit(),
        Err(cause) => Err(Error::new(format!("The terminal failed: {cause}"))),
    }
}

impl TerminalPicker {
    /// Whether to save.
    fn converse(&mut self) -> dialoguer::Result<bool> {
        self.search()?;
        loop {
            let widget =
                if self.pending.current.settings.widget { "Hide the widget in Pi" } else { "Show the widget in Pi" };
            let menu = [
                "Save",
                "Search again",
                "Pin some of these for all projects",
                "Show a skill's details",
                widget,
                "List or hide some of these for you alone",
                "Cancel",
            ];
            let totals = self.fit(&picker::totals(&self.pending), PROMPT_MARGIN);
            let select = Select::with_theme(&self.theme).with_prompt(totals).items(menu).default(0);
            match select.report(false).interact_on_opt(&self.term)? {
                Some(0) => return Ok(true),
                Some(1) => self.search()?,
                Some(2) => self.tick("Pinned for all projects", PendingEdits::are_pinned, PendingEdits::toggle_pin)?,
                Some(3) => self.show_details()?,
                Some(4) => self.pending.toggle_widget(),
                Some(5) => {
                    self.tick("Listed for you alone", are_listed, |all, at| all.toggle(at, EditScope::Private))?
                }
                _ => return Ok(false),
            }
        }
    }

    fn search(&mut self) -> dialoguer::Result<()> {
        loop {
            let input = Input::with_theme(&self.theme).with_prompt("Search skills (Enter alone shows all)");
            self.query = input.allow_empty(true).report(false).interact_text_on(&self.term)?;
            if !self.pending.filter(&self.query).is_empty() {
                return self
                    .tick(&picker::totals(&self.pending), are_listed, |all, at| all.toggle(at, EditScope::Team));
            }
            self.term.write_line(&format!("No skill matches \"{}\".", text::one_line(&self.query)))?;
        }
    }

    fn tick(
        &mut self,
        title: &str,
        are_ticked: fn(&PendingEdits, &[usize]) -> Vec<bool>,
        flip: fn(&mut PendingEdits, usize) -> std::result::Result<(), Unchanged>,
    ) -> dialoguer::Result<()> {
        let (positions, labels) = self.matches()?;
        let before = are_ticked(&self.pending, &positions);
        let list = MultiSelect::with_theme(&self.theme)
            .with_prompt(self.fit(&format!("Space ticks, Enter goes on · {title}"), PROMPT_MARGIN));
        let Some(after) = list.items(labels).defaults(&before).report(false).interact_on_opt(&self.term)? else {
            return Ok(());
        };
        for (row, &position) in positions.iter().enumerate().filter(|(row, _)| before[*row] != after.contains(row)) {
            let name = &self.pending.skill(position).name;
            let change = format!("{} {name}", if before[row] { '-' } else { '+' });
            let refusal = flip(&mut self.pending, position).err().map(|why| picker::unchanged(&self.pending, why));
            self.term.write_line(&refusal.unwrap_or(change))?;
        }
        Ok(())
    }

    fn show_details(&self) -> dialoguer::Result<()> {
        let (positions, labels) = self.matches()?;
        let list = Select::with_theme(&self.theme).with_prompt("Which skill?").items(labels).default(0).report(false);
        if let Some(row) = list.interact_on_opt(&self.term)? {
            let position = positions[row];
            self.term.write_line(&style(&self.pending.skill(position).name).for_stderr().bold().to_string())?;
            picker::details(&self.pending, position)
                .iter()
                .try_for_each(|line| self.term.write_line(&format!("  {line}")))?;
        }
        Ok(())
    }

    fn matches(&self) -> io::Result<(Vec<usize>, Vec<String>)> {
        let mut positions = self.pending.filter(&self.query);
        if positions.len() > MAX_ROWS {
            let all = counted(positions.len(), "skill");
            self.term.write_line(&format!("Showing the first {MAX_ROWS} of {all}; a search finds the rest."))?;
            positions.truncate(MAX_ROWS);
        }
        let label = |&at: &usize| {
            let name = pad_str(&self.pending.skill(at).name, NAME_COLUMNS, Alignment::Left, None);
            self.fit(&format!("{name} {}", picker::note(&self.pending, at)), LABEL_MARGIN)
        };
        let labels = positions.iter().map(label).collect();
        Ok((positions, labels))
    }

    /// dialoguer takes a label's bytes for its width, and erases too many lines after one that seems to wrap.
    fn fit(&self, label: &str, margin: usize) -> String {
        let room = usize::from(self.term.size().1).saturating_sub(margin);
        let mut cuts = (1..=room).rev().map(|columns| truncate_str(label, columns, "…"));
        cuts.find(|cut| cut.len() <= room + 2).unwrap_or_default().into_owned()
    }
}

fn are_listed(pending: &PendingEdits, positions: &[usize]) -> Vec<bool> {
    positions.iter().map(|&at| pending.verdicts[at].is_listed()).collect()
}
