//! A table's shares as grouped bars, with their intervals as whiskers.

use super::escape::escape;
use super::tables::{FigureRow, FigureTable, FigureUnit};
use crate::eval::statistics::Estimate;

const WIDTH: f64 = 900.0;
const LEFT: f64 = 40.0;
const TOP: f64 = 26.0;
const BASE: f64 = 226.0;
const HEIGHT: f64 = 256.0;
const BAR: f64 = 32.0;
const GAP: f64 = 4.0;

/// The chart, which is empty if the table has no shares.
pub fn figure(table: &FigureTable) -> String {
    let rows: Vec<&FigureRow> = table.rows.iter().filter(|row| row.unit == FigureUnit::Share).collect();
    if rows.is_empty() {
        return String::new();
    }
    let mut marks: String = [0.0, 0.25, 0.5, 0.75, 1.0].map(grid_line).concat();
    for (at, row) in rows.iter().enumerate() {
        let middle = LEFT + (WIDTH - LEFT) * (at as f64 + 0.5) / rows.len() as f64;
        marks += &format!(r#"<text class="group" x="{middle:.1}" y="{}">{}</text>"#, BASE + 22.0, escape(row.label));
        for (series, (figure, name)) in row.figures.iter().zip(&table.contenders).enumerate() {
            let x = middle + (series as f64 - (row.figures.len() - 1) as f64 / 2.0) * (BAR + GAP);
            marks.extend(figure.map(|estimate| bar(series, name, x, estimate)));
        }
    }
    let key = |(series, name): (usize, &String)| format!(r#"<span class="key series{series}">{}</span>"#, escape(name));
    let keys: String = table.contenders.iter().enumerate().map(key).collect();
    format!(
        r#"<figure><figcaption>{keys}<span class="quiet">Whiskers are 95% intervals</span></figcaption>
<div class="scroll"><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{}, beside its baselines">{marks}</svg></div></figure>"#,
        table.title
    )
}

fn y(share: f64) -> f64 {
    BASE - share * (BASE - TOP)
}

fn grid_line(share: f64) -> String {
    let (y, x) = (y(share), LEFT - 8.0);
    format!(r#"<path class="grid" d="M{LEFT} {y}H{WIDTH}"/><text class="tick" x="{x}" y="{y}" dy="4">{share}</text>"#)
}

fn bar(series: usize, name: &str, x: f64, Estimate { value, low, high }: Estimate) -> String {
    let (left, top, height, bottom, peak) = (x - BAR / 2.0, y(value), BASE - y(value), y(low), y(high));
    format!(
        r#"<g><title>{name}: {value:.2} ({low:.2} to {high:.2})</title>
<rect class="series{series}" x="{left:.1}" y="{top:.1}" width="{BAR}" height="{height:.1}" rx="2"/>
<path class="whisker" d="M{x:.1} {bottom:.1}m-4 0h8m-4 0V{peak:.1}m-4 0h8"/>
<text x="{x:.1}" y="{peak:.1}" dy="-6">{value:.2}</text></g>"#,
        name = escape(name)
    )
}
