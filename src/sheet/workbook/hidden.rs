//! The rows and columns that a sheet hides: named in a warning, or left out.

use std::ops::Range;

use crate::sheet::area::Position;
use crate::sheet::origin::{Doubt, Origin};
use crate::sheet::row::Row;
use crate::text::{column_letters, listed, quoted};

/// Runs of rows and of columns, counted from 0.
#[derive(Default)]
pub struct Hidden {
    pub rows: Vec<Range<u32>>,
    pub columns: Vec<Range<u32>>,
}

impl Hidden {
    /// Comes before any lookup.
    pub fn sort(&mut self) {
        self.rows.sort_by_key(|run| run.start);
        self.columns.sort_by_key(|run| run.start);
    }

    pub fn holds(&self, (row, column): Position) -> bool {
        within(&self.rows, row as usize) || within(&self.columns, column as usize)
    }

    pub fn has_column(&self, column: usize) -> bool {
        within(&self.columns, column)
    }

    /// Drops the rows, and empties the columns.
    pub fn leave_out(&self, rows: &mut Vec<Row>) {
        let (mut above, mut after_gap) = (0, false);
        rows.retain_mut(|row| {
            after_gap |= (above..row.line - 1).any(|blank| !within(&self.rows, blank));
            above = row.line;
            row.clear_columns(|column| self.has_column(column));
            let is_kept = !within(&self.rows, row.line - 1) && row.filled_width() > 0;
            if is_kept {
                row.after_gap = std::mem::take(&mut after_gap);
            }
            is_kept
        });
    }

    /// Names those that hold something.
    pub fn warning(&self, rows: &[Row], origin: &Origin) -> Option<Doubt> {
        let hidden_rows = rows.iter().filter(|row| within(&self.rows, row.line - 1)).filter_map(|row| {
            let label = row.filled().find(|&(column, _)| !row.is_stored_number(column)).or(row.filled().next())?;
            Some(format!("row {} {}", row.line, quoted(label.1)))
        });
        let width = rows.iter().map(Row::width).max().unwrap_or(0);
        let columns: Vec<usize> = (0..width).filter(|&column| self.has_column(column)).collect();
        let hidden_columns = columns.iter().filter_map(|&column| {
            let top = rows.iter().map(|row| row.cell(column)).find(|text| !text.is_empty())?;
            Some(format!("column {} {}", column_letters(column), quoted(top)))
        });
        let lists = [listed(hidden_rows, 5), listed(hidden_columns, 5)];
        let columns = lists[0].is_empty().then_some(columns);
        let names: Vec<String> = lists.into_iter().filter(|list| !list.is_empty()).collect();
        let text = format!("Read what is hidden in {origin}: {}. Add --visible to leave it out.", names.join("; "));
        (!names.is_empty()).then_some(Doubt { text, columns })
    }
}

fn within(runs: &[Range<u32>], at: usize) -> bool {
    let before = &runs[..runs.partition_point(|run| run.start as usize <= at)];
    before.last().is_some_and(|run| at < run.end as usize)
}
