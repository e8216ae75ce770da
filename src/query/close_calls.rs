//! Where a value is too long for SQLite's integers, SQL ranks a rounded copy whose error has a
//! bound. This hands it Rust's exact verdict on the rows within that error of one another, and on
//! no others: every pair further apart is still ordered by each engine alone.

use super::reference;
use super::spec::{Key, Query};
use super::sql::{CloseCalls, Doubt};
use crate::error::Result;
use crate::fraction::Fraction;
use crate::store::Database;

pub fn settle(database: &Database, calls: &mut CloseCalls) -> Result<()> {
    let query = Query::of(calls.ranking.clone(), [calls.entrant.clone(), calls.value.clone()]);
    let columns = reference::solve(database, &Query { order: vec![Key::lowest(calls.value.clone())], ..query })?;
    let row = |row| columns[1].number(row).map(|exact| (columns[0].count(row), exact.to_f64(), exact));
    let rising: Vec<(usize, f64, Fraction)> = (0..columns[0].len()).map_while(row).collect();
    // Each of two copies may be off by the error, and the floats here are rounded too.
    let reach = 4.0 * calls.error;
    match calls.doubt {
        Doubt::Rounding(decimals) => {
            let one = 10_f64.powi(decimals as i32);
            let is_near_a_half = |value: f64| ((value * one).abs().fract() - 0.5).abs() <= reach * one;
            let near = rising.iter().filter(|row| is_near_a_half(row.1));
            calls.rows.extend(near.filter_map(|(entrant, value, exact)| {
                Some((*entrant, *value, *value, exact.units(decimals).try_into().ok()?))
            }));
        }
        Doubt::Order => {
            for close in rising.chunk_by(|a, b| b.1 - a.1 <= reach).filter(|close| close.len() > 1) {
                for (equals, place) in close.chunk_by(|a, b| a.2 == b.2).zip(1..) {
                    calls.rows.extend(equals.iter().map(|&(entrant, value, _)| (entrant, value, close[0].1, place)));
                }
            }
        }
    }
    calls.rows.sort_unstable_by_key(|row| row.0);
    calls.rows.dedup_by_key(|row| row.0);
    Ok(())
}
