//! The report as plain text.

use console::{Alignment, measure_text_width, pad_str};

use super::tables::{FigureRow, FigureTable, losses};
use crate::eval::report::EvalReport;
use crate::eval::selection::SelectionReport;
use crate::text::{clip, one_line};

const MAX_CELL_CHARS: usize = 48;

pub fn text(report: &EvalReport) -> String {
    let mut blocks: Vec<String> = report.selection.iter().filter_map(misses).collect();
    blocks.extend(FigureTable::all_of(report).iter().map(table));
    blocks.join("\n\n")
}

fn table(table: &FigureTable) -> String {
    let title = one_line(&format!("{}: {}", table.title, table.subtitle));
    if table.rows.is_empty() {
        return title;
    }
    let rows: Vec<_> = [table.header()].into_iter().chain(table.rows.iter().map(FigureRow::cells)).collect();
    format!("{title}\n{}", columns(&rows, Alignment::Right))
}

fn misses(report: &SelectionReport) -> Option<String> {
    let misses = report.cases.iter().flat_map(|case| case.misses.iter().map(move |miss| (case, miss)));
    let mut misses: Vec<_> = misses.collect();
    misses.sort_by_key(|(_, miss)| miss.stage);
    let rows: Vec<_> = misses
        .iter()
        .map(|(case, miss)| [miss.stage.label(), &case.id, &miss.need].map(str::to_owned).into())
        .collect();
    Some(format!("{}\n{}", losses(report)?, columns(&rows, Alignment::Left)))
}

/// Lays out rows of equal length. The first column is always aligned left.
fn columns(rows: &[Vec<String>], alignment: Alignment) -> String {
    let tidy = |cell: &String| clip(&one_line(cell), MAX_CELL_CHARS).into_owned();
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(tidy).collect()).collect();
    let width = |at: usize| rows.iter().map(|row| measure_text_width(&row[at])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |at: usize| pad_str(&row[at], widths[at], if at == 0 { Alignment::Left } else { alignment }, None);
        format!("  {}", (0..row.len()).map(cell).collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
