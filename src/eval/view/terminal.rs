//! The report as plain text.

use console::{Alignment, measure_text_width, pad_str};

use super::tables::{Row, Table, losses};
use crate::eval::{Report, SelectionReport};
use crate::text::{clip, one_line};

const MAX_CELL_CHARS: usize = 48;

pub fn text(report: &Report) -> String {
    let mut blocks = Vec::new();
    if let Some(selection) = &report.selection {
        blocks.extend(misses(selection));
        blocks.push(table(&Table::of_selection(selection)));
    }
    blocks.extend(report.search.iter().map(|search| table(&Table::of_search(search))));
    blocks.join("\n\n")
}

fn table(table: &Table) -> String {
    let title = one_line(&format!("{}: {}", table.title, table.subtitle));
    if table.rows.is_empty() {
        return title;
    }
    let rows: Vec<_> = [table.header()].into_iter().chain(table.rows.iter().map(Row::cells)).collect();
    format!("{title}\n{}", columns(&rows, Alignment::Right))
}

fn misses(report: &SelectionReport) -> Option<String> {
    let misses = report.cases.iter().flat_map(|case| case.misses.iter().map(move |miss| (case, miss)));
    let mut misses: Vec<_> = misses.collect();
    misses.sort_by_key(|(_, miss)| miss.stage);
    let rows: Vec<_> =
        misses.iter().map(|(case, miss)| [miss.stage.label(), &case.id, &miss.need].map(str::to_owned)).collect();
    Some(format!("{}\n{}", losses(report)?, columns(&rows, Alignment::Left)))
}

/// The first column is always aligned left.
fn columns<const N: usize>(rows: &[[String; N]], alignment: Alignment) -> String {
    let tidy = |cell: &String| clip(&one_line(cell), MAX_CELL_CHARS).into_owned();
    let rows: Vec<[String; N]> = rows.iter().map(|row| row.each_ref().map(tidy)).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| measure_text_width(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cell = |at: usize| pad_str(&row[at], widths[at], if at == 0 { Alignment::Left } else { alignment }, None);
        format!("  {}", (0..N).map(cell).collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
