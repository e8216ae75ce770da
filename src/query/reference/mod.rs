//! The Rust engine: the same questions, answered with none of the SQL engine's logic, indexes,
//! stored totals or statistics.

mod comparison;
mod elimination;
mod employees;
mod leaderboard;
mod medals;
mod sensitivity;

use std::cmp::Ordering;

use super::spec::{Cut, Filter, Spec};
use crate::error::Result;
use crate::store::{Database, Dataset, packed};

pub trait Solve: Spec {
    type Data: Send;

    /// Reads what the question is about, with plain `SELECT`s.
    fn load(&self, database: &Database) -> Result<Self::Data>;

    fn solve(&self, data: Self::Data) -> Vec<Self::Row>;
}

/// Passes each row's index and its text in a column to `take`, in file order.
fn for_each_text(
    database: &Database,
    dataset: &Dataset,
    column: &str,
    mut take: impl FnMut(usize, &str),
) -> Result<()> {
    let mut select =
        database.connection.prepare(&format!("SELECT {column} FROM {} ORDER BY position", dataset.rows_where([])))?;
    let (mut rows, mut index) = (select.query([])?, 0);
    while let Some(row) = rows.next()? {
        if index < dataset.rows {
            take(index, row.get_ref(0)?.as_str()?);
        }
        index += 1;
    }
    if index == dataset.rows { Ok(()) } else { Err(packed::damaged(dataset)) }
}

/// Whether each row meets every filter.
fn competing(database: &Database, dataset: &Dataset, filters: &[Filter]) -> Result<Vec<bool>> {
    let mut competing = vec![true; dataset.rows];
    for Filter { column, values } in filters {
        for_each_text(database, dataset, &column.label(dataset.kind), |row, text| {
            competing[row] &= values.iter().any(|value| value == text);
        })?;
    }
    Ok(competing)
}

struct Ranked {
    row: usize,
    rank: usize,
    /// How many are strictly better, and how many are level, this row included.
    ahead: usize,
    level: usize,
}

/// The rows that make the cut, best first and equals in file order. `order` puts the better first.
fn ranked(mut rows: Vec<usize>, cut: Cut, order: impl Fn(usize, usize) -> Ordering) -> Vec<Ranked> {
    let top = cut.top.map_or(usize::MAX, |top| top as usize);
    if top < rows.len() && !cut.dense {
        let last = *rows.select_nth_unstable_by(top - 1, |&a, &b| order(a, b)).1;
        rows.retain(|&row| order(row, last).is_le());
    }
    rows.sort_unstable_by(|&a, &b| order(a, b).then(a.cmp(&b)));
    let mut ranked = Vec::new();
    for (equals, dense_rank) in rows.chunk_by(|&a, &b| order(a, b).is_eq()).zip(1..) {
        let ahead = ranked.len();
        let rank = if cut.dense { dense_rank } else { ahead + 1 };
        if rank > top {
            break;
        }
        ranked.extend(equals.iter().map(|&row| Ranked { row, rank, ahead, level: equals.len() }));
    }
    ranked
}
