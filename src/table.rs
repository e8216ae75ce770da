//! A result as typed columns, with what a reader needs to trust it. Every output format is written
//! from this alone. Values stay as compact as the engines left them, and become cells as they are written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use crate::chart::Chart;
use crate::fraction::Fraction;
use crate::notes::Notes;
use crate::number::{Decimal, Scale};
use crate::text::made_distinct;
use crate::values::Values;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Number(Fraction),
    /// Only the user's own SQL yields these.
    Float(f64),
}

impl Cell<'_> {
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.to_f64()),
            Self::Float(number) => Some(*number),
            Self::Empty | Self::Text(_) => None,
        }
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}

impl From<&str> for Cell<'_> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

macro_rules! number_cells {
    ($($number:ty),+) => {$(
        impl From<$number> for Cell<'_> {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        }
    )+};
}
number_cells!(Fraction, Decimal, usize, i64);

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row from values of mixed types.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$(crate::table::Cell::from($value)),*] };
}
pub(crate) use cells;

/// How formats for people show a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Text,
    /// A count or a score, as it is.
    Exact,
    /// A population or a GDP, with its thousands grouped.
    Large,
    /// A quotient, rounded no further than keeps different values different.
    Derived,
    /// A value that is not exact, to 2 decimals.
    Rounded,
}

impl Style {
    /// The most that formats for programs give.
    pub fn decimals(self) -> usize {
        if matches!(self, Self::Derived | Self::Rounded) { Scale::DERIVED } else { Scale::FINEST }.decimals()
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub style: Style,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub enum Cells {
    Values(Values),
    /// For a table that is no report, and is filled a row at a time.
    Mixed(Vec<Cell<'static>>),
}

impl Column {
    /// Two quotients that are equal this far are shown alike.
    const MOST_SHOWN_DECIMALS: usize = 30;

    pub fn len(&self) -> usize {
        match &self.cells {
            Cells::Values(values) => values.len(),
            Cells::Mixed(cells) => cells.len(),
        }
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match &self.cells {
            Cells::Values(Values::Numbers(numbers)) => numbers.get(row).into(),
            Cells::Values(Values::Texts(texts)) if texts.get(row).is_empty() => Cell::Empty,
            Cells::Values(Values::Texts(texts)) => Cell::Text(texts.get(row).into()),
            Cells::Mixed(cells) => cells[row].clone(),
        }
    }

    #[inline]
    pub fn plainly_whole(&self, row: usize) -> Option<i64> {
        if let Cells::Values(Values::Numbers(numbers)) = &self.cells { numbers.plainly_whole(row) } else { None }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.cell(row))
    }

    /// A cell as formats for programs give it, with nothing for an empty one.
    #[inline]
    pub fn plain<'c>(&self, cell: Cell<'c>) -> Cow<'c, str> {
        match cell {
            Cell::Empty => "".into(),
            Cell::Text(text) => text,
            Cell::Number(number) => number.trimmed(self.style.decimals()).into(),
            Cell::Float(number) => number.to_string().into(),
        }
    }

    /// The decimals that people are shown; `None` shows each value as it is.
    pub fn shown_decimals(&self) -> Option<usize> {
        self.decimals_for(0..self.len())
    }

    pub fn decimals_for(&self, rows: impl Iterator<Item = usize>) -> Option<usize> {
        let numbers = rows
            .map(|row| self.cell(row))
            .filter_map(|cell| if let Cell::Number(number) = cell { Some(number) } else { None });
        let holds = |values: &[Fraction], decimals| values.iter().all(|value| value.rounded(decimals) == *value);
        match self.style {
            Style::Text | Style::Exact => None,
            Style::Rounded => Some(2),
            Style::Large => {
                let small: Vec<Fraction> = numbers.filter(|number| *number < Fraction::whole(1_000_000)).collect();
                (0..self.style.decimals()).find(|&decimals| holds(&small, decimals)).or(Some(self.style.decimals()))
            }
            Style::Derived => {
                let mut values: Vec<Fraction> = numbers.chain([Fraction::ZERO]).collect();
                values.sort_unstable();
                values.dedup();
                let keeps_apart =
                    |decimals| values.windows(2).all(|pair| pair[0].rounded(decimals) != pair[1].rounded(decimals));
                let is_enough =
                    |&decimals: &usize| if decimals < 2 { holds(&values, decimals) } else { keeps_apart(decimals) };
                (0..Self::MOST_SHOWN_DECIMALS).find(is_enough).or(Some(Self::MOST_SHOWN_DECIMALS))
            }
        }
    }
}

/// A column of the table that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColumnId(usize);

impl ColumnId {
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    /// The user's own title, shown in place of `title`.
    pub given_title: Option<String>,
    /// The user's own words under the result.
    pub caption: Option<String>,
    /// What the user calls the rows, as typed: `students`.
    pub noun: Option<String>,
    /// The rows to mark, in ascending order.
    pub highlighted: Vec<usize>,
    pub columns: Vec<Column>,
    /// Columns' names in words, for pages and charts. The others are shown as they are.
    pub headings: HashMap<String, String>,
    /// What to read before the table.
    pub lead: Option<String>,
    /// What was ranked and by which rule, in a sentence.
    pub rule: Option<String>,
    /// Whether the engines agreed, in a sentence.
    pub check: Option<String>,
    /// Where the data came from, as labels and values.
    pub sources: Vec<(&'static str, String)>,
    pub notes: Notes,
    pub sql: Option<String>,
    pub chart: Option<Chart>,
}

impl std::ops::Index<ColumnId> for Table {
    type Output = Column;

    fn index(&self, id: ColumnId) -> &Column {
        &self.columns[id.0]
    }
}

impl Table {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn add(&mut self, name: impl Into<String>, style: Style) -> ColumnId {
        self.columns.push(Column { name: name.into(), style, cells: Cells::Mixed(Vec::new()) });
        ColumnId(self.columns.len() - 1)
    }

    pub fn with<N: ToString>(mut self, style: Style, names: impl IntoIterator<Item = N>) -> Self {
        names.into_iter().for_each(|name| _ = self.add(name.to_string(), style));
        self
    }

    /// Adds a row, which may be short, to a table that has no values from an engine.
    pub fn push(&mut self, row: Vec<Cell<'static>>) {
        let row = row.into_iter().chain(std::iter::repeat(Cell::Empty));
        for (column, cell) in self.columns.iter_mut().zip(row) {
            if let Cells::Mixed(cells) = &mut column.cells {
                cells.push(cell);
            }
        }
    }

    pub fn rows(&self) -> Range<usize> {
        0..self.columns.first().map_or(0, Column::len)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The names, for formats in which two columns cannot share one.
    pub fn distinct_names(&self) -> Vec<String> {
        made_distinct(self.names())
    }

    /// The line under a table.
    pub fn footer(&self) -> Option<String> {
        let sentences: Vec<&str> = [&self.rule, &self.check].into_iter().flatten().map(String::as_str).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    pub fn is_highlighted(&self, row: usize) -> bool {
        self.highlighted.binary_search(&row).is_ok()
    }
}
