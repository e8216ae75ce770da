//! The Rust engine: the same questions, answered a column at a time in exact fractions, with none
//! of the SQL engine's logic, indexes, stored totals or statistics.

mod aggregate;
mod arithmetic;
mod binomial;
mod elimination;
mod expression;
mod rank;
mod rows;
mod search_keys;
mod sensitivity;
mod stored;

use super::spec::Query;
use crate::error::Result;
use crate::store::Database;
use crate::values::Values;
use rank::Order;
use rows::Rows;

/// A column for each of the query's outputs.
pub fn solve(database: &Database, query: &Query) -> Result<Vec<Values>> {
    let rows = Rows::of(database, &query.ranking)?;
    let mut sorted: Vec<u32> = (0..rows.len() as u32).collect();
    Order::of(&rows, &query.order)?.sort(&mut sorted);
    // The last columns take the most room to work out, so they go while there is the most.
    let columns = query.outputs.iter().rev().map(|output| Ok(rows.values(&output.value)?.finished(&sorted)));
    Ok(columns.collect::<Result<Vec<_>>>()?.into_iter().rev().collect())
}
