//! Which of a table's columns are worth drawing, and how.

use super::column::{Column, ColumnId};

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub shape: Shape,
    /// Who each row is.
    pub label: ColumnId,
    /// What is drawn; each shape says in which order.
    pub series: Vec<ColumnId>,
    /// Checked like the table's own, and printed nowhere.
    pub columns: Vec<Column>,
    /// The part of a score that each of those columns is, or else that each row is of, over and over.
    pub parts: Vec<String>,
    /// The parts in the order of their colours, which all of a page's charts share.
    pub palette: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Several series are stacked. One is split into the chart's own columns, if it has any.
    Bars,
    /// The best, the actual and the worst rank.
    Intervals,
    /// The old rank and the new one.
    Moves,
    /// The best rank, then the rank by each method, of which the earliest to give the best wins.
    Methods,
    /// The period and the rank. The chart's own column says which rows are the same entrant's.
    Lines,
}
