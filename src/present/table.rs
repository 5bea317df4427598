//! Skills in aligned columns.

use console::{Alignment, measure_text_width, pad_str, truncate_str};

use crate::text;

const MAX_NAME_COLUMNS: usize = 40;
const MIN_TEXT_COLUMNS: usize = 20;

/// Each row is a name, a short right-aligned cell and a text. Only the text is cut, since names are there to be typed.
pub fn lines(rows: &[[String; 3]], width: usize) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let (name_columns, cell_columns) = (widest(0).min(MAX_NAME_COLUMNS), widest(1));
    let line = |[name, cell, text]: &[String; 3]| {
        let name = pad_str(name, name_columns, Alignment::Left, None);
        let start = format!("  {name}  {}  ", pad_str(cell, cell_columns, Alignment::Right, None));
        let room = width.saturating_sub(measure_text_width(&start)).max(MIN_TEXT_COLUMNS);
        format!("{start}{}", truncate_str(&text::one_line(text), room, "…")).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
