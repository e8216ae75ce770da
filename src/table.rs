//! A result as typed columns and cells, with what a reader needs to trust it. Every output
//! format is written from this alone.

use crate::notes::Notes;
use crate::number::{Decimal, Scale};
use crate::text::made_distinct;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Text(Box<str>),
    Number(Decimal),
    /// Only the user's own SQL yields these.
    Float(f64),
}

impl Cell {
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.to_f64()),
            Self::Float(number) => Some(*number),
            Self::Empty | Self::Text(_) => None,
        }
    }
}

/// Every digit, with nothing for an empty cell.
impl std::fmt::Display for Cell {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => out.write_str(text),
            Self::Number(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number}"),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Decimal> for Cell {
    fn from(number: Decimal) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Decimal::whole(count as i128).into()
    }
}

impl From<i64> for Cell {
    fn from(whole: i64) -> Self {
        Decimal::whole(whole.into()).into()
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row from values of mixed types.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$(crate::table::Cell::from($value)),*] };
}
pub(crate) use cells;

/// How formats for people show a column. Formats for programs give every digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Text,
    /// A count or a score, as it is.
    Exact,
    /// A population or a GDP, with its thousands grouped.
    Large,
    /// A quotient, rounded no further than keeps different values different.
    Derived,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub style: Style,
}

/// Bars for the first rows; several series are stacked.
#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub label: usize,
    pub series: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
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

impl Table {
    const MOST_BARS: usize = 20;

    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn with<N: ToString>(mut self, style: Style, names: impl IntoIterator<Item = N>) -> Self {
        self.columns.extend(names.into_iter().map(|name| Column { name: name.to_string(), style }));
        self
    }

    /// Charts the named columns, each bar labelled from the column `label`.
    pub fn charting(mut self, title: impl Into<String>, label: &str, series: &[&str]) -> Self {
        let index = |name: &str| self.columns.iter().position(|column| column.name == name);
        let series: Option<Vec<usize>> = series.iter().map(|name| index(name)).collect();
        self.chart = index(label).zip(series).map(|(label, series)| Chart { title: title.into(), label, series });
        self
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

    /// The chart with its full title and its rows, if there is anything to draw.
    pub fn bars(&self) -> Option<(&Chart, String, &[Vec<Cell>])> {
        let chart = self.chart.as_ref()?;
        let has_bar = |row: &&Vec<Cell>| chart.series.iter().any(|&column| row[column].as_f64().is_some());
        let count = self.rows.iter().take(Self::MOST_BARS).take_while(has_bar).count();
        let part = if count < self.rows.len() { format!(" (first {count} rows)") } else { String::new() };
        (count > 0).then(|| (chart, format!("{}{part}", chart.title), &self.rows[..count]))
    }

    /// The decimals that people are shown in a column; `None` shows each value as it is.
    pub fn shown_decimals(&self, column: usize) -> Option<Scale> {
        let numbers =
            self.rows.iter().filter_map(|row| if let Cell::Number(number) = row[column] { Some(number) } else { None });
        match self.columns[column].style {
            Style::Text | Style::Exact => None,
            Style::Large => {
                let small = numbers.filter(|&number| number < Decimal::whole(1_000_000));
                Some(small.map(Decimal::scale).max().unwrap_or_default())
            }
            Style::Derived => {
                let mut values: Vec<Decimal> = numbers.chain([Decimal::ZERO]).collect();
                values.sort_unstable();
                values.dedup();
                let keeps_apart =
                    |&scale: &Scale| values.windows(2).all(|pair| pair[0].units_at(scale) != pair[1].units_at(scale));
                let needed = values.iter().map(|value| value.scale()).max().unwrap_or_default();
                Some((2..needed.decimals()).map(Scale::new).find(keeps_apart).unwrap_or(needed))
            }
        }
    }
}
