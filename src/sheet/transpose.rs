//! Turns a table's columns into rows.

use super::limits::MAX_ROW_BYTES;
use super::origin::Origin;
use super::row::{Row, Stored};
use crate::error::{Result, problem_at};
use crate::limits::MAX_COLUMNS;
use crate::text::{grouped, listed, quoted};

/// The rows that become columns, and room for titles and notes around them.
pub const MOST_ROWS_READ: usize = MAX_COLUMNS + 100;

/// Each new row has the number of the column that it was.
pub fn turned(rows: &[Row], origin: &mut Origin) -> Result<Vec<Row>> {
    let (above, table, below) = parts(rows);
    if rows.len() > MOST_ROWS_READ || table.len() > MAX_COLUMNS {
        let what = format!("more rows than the limit of {} that can become columns", grouped(MAX_COLUMNS));
        return Err(problem_at(&*origin, what, "If each person has a row, leave out --transpose."));
    }
    if table.len() < rows.len() {
        let label = |row: &Row| quoted(row.filled().next().map_or("", |(_, text)| text));
        let named = above.iter().chain(below).map(|row| format!("{} {} {}", origin.line_word(), row.line, label(row)));
        origin.doubts.push(format!("Left out of the transposed table, as titles or notes: {}.", listed(named, 5)));
    }
    origin.transposed = true;
    let (mut turned, mut after_gap) = (Vec::new(), false);
    for column in 0..table.iter().map(Row::filled_width).max().unwrap_or(0) {
        let mut new = Row::default();
        (new.line, new.after_gap) = (column + 1, after_gap);
        for (at, row) in table.iter().enumerate() {
            new.set(at, row.cell(column), row.stored(column));
            if new.text_bytes() > MAX_ROW_BYTES {
                return Err(origin.row_too_long(new.line));
            }
        }
        after_gap = new.filled_width() == 0;
        turned.extend((!after_gap).then_some(new));
    }
    if let Some(header) = turned.first_mut().filter(|header| corner_heads_the_labels(table, header.line - 1)) {
        header.set(0, "", Stored::Text);
    }
    Ok(turned)
}

/// Where only the top row holds words, they are the names, whatever stands in the corner. That
/// is often "Project" or "Month", which describes the cells below it and would mislead as their header.
fn corner_heads_the_labels(table: &[Row], left: usize) -> bool {
    let is_words = |row: &Row| {
        let cells = || row.filled().filter(|&(column, _)| column > left);
        cells().filter(|(_, text)| text.starts_with(char::is_alphabetic)).count() * 2 > cells().count()
    };
    table.split_first().is_some_and(|(top, rest)| is_words(top) && !rest.iter().any(is_words))
}

/// The titles, the table, and the notes that a blank row sets apart below it.
fn parts(rows: &[Row]) -> (&[Row], &[Row], &[Row]) {
    let filled = |row: &Row| row.filled().count();
    let widest = rows.iter().map(filled).max().unwrap_or(0);
    let left = rows.iter().filter_map(|row| row.filled().next()).map(|(column, _)| column).min().unwrap_or(0);
    let is_title = |at: usize| {
        let (count, is_set_apart) = (filled(&rows[at]), rows.get(at + 1).is_some_and(|next| next.after_gap));
        // The row of names may lack only its corner.
        let names_everyone = count + usize::from(rows[at].cell(left).is_empty()) >= widest;
        !names_everyone && (count == 1 || count * 2 < widest || (count == 2 && is_set_apart))
    };
    let (above, rest) = rows.split_at((0..rows.len()).take_while(|&at| is_title(at)).count());
    let last_full = rest.iter().rposition(|row| filled(row) > 1).unwrap_or(rest.len());
    let (table, below) =
        rest.split_at((last_full + 1..rest.len()).find(|&at| rest[at].after_gap).unwrap_or(rest.len()));
    (above, table, below)
}
