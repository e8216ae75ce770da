//! The SQL engine: turns a spec into window functions that stock SQLite 3.40 runs.

pub mod census;
mod comparison;
mod elimination;
mod employees;
mod expression;
mod leaderboard;
mod medals;
mod narrowing;
mod script;
mod sensitivity;

use std::fmt;

use super::spec::Spec;
use crate::store::Position;
pub use script::Script;

pub trait Translate: Spec {
    fn script(&self) -> Result<Script, Declined>;

    /// Reads a row of the script's exact result.
    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<Self::Row>;
}

/// Why SQL cannot answer a question exactly.
#[derive(Clone, Copy, Debug)]
pub enum Declined {
    TooManyColumns,
    Overflow,
}

impl fmt::Display for Declined {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::TooManyColumns => "SQL cannot take this many projects (the limit is 1,900 columns)",
            Self::Overflow => "these sums could overflow SQLite's 64-bit integers",
        })
    }
}

impl std::error::Error for Declined {}

fn count(row: &rusqlite::Row, index: usize) -> rusqlite::Result<usize> {
    optional_count(row, index).map(Option::unwrap_or_default)
}

fn optional_count(row: &rusqlite::Row, index: usize) -> rusqlite::Result<Option<usize>> {
    Ok(row.get::<_, Option<i64>>(index)?.map(|count| count as usize))
}

fn position(row: &rusqlite::Row, index: usize) -> rusqlite::Result<Position> {
    row.get(index).map(Position)
}
