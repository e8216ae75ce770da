//! How people see a column's cells: with which decimals, and whether thousands are grouped.

use crate::number::Fraction;
use crate::table::{Cell, Column, Style, Table};
use crate::text::{grouped, visible};

#[derive(Clone, Copy)]
pub struct View<'t> {
    pub column: &'t Column,
    pub decimals: Option<usize>,
    is_grouped: bool,
}

impl<'t> View<'t> {
    pub fn of_columns(table: &'t Table) -> Vec<Self> {
        let view = |column: &'t Column| Self {
            column,
            decimals: column.shown_decimals(),
            is_grouped: column.style == Style::Large,
        };
        table.columns.iter().map(view).collect()
    }

    /// With no more decimals than these rows need, and thousands grouped once a number has five digits.
    pub fn for_readers(column: &'t Column, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let is_long = |row| matches!(column.cell(row), Cell::Number(number) if number.abs() >= Fraction::whole(10_000));
        let is_grouped = column.style == Style::Large || rows.clone().any(is_long);
        Self { column, decimals: column.decimals_for(rows), is_grouped }
    }

    pub fn is_numeric(self) -> bool {
        self.column.style != Style::Text
    }

    pub fn text(self, row: usize) -> String {
        let plain = match (self.column.cell(row), self.decimals) {
            (Cell::Text(text), _) => return visible(&text).into_owned(),
            (Cell::Number(number), Some(decimals)) => format!("{number:.decimals$}"),
            (cell, _) => self.column.plain(cell).into_owned(),
        };
        if self.is_grouped { grouped(plain) } else { plain }
    }
}
