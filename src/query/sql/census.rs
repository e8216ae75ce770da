//! Counts behind a report's warnings and refusals. Nothing here ranks anyone.

use rusqlite::OptionalExtension;

use super::employees::name;
use super::expression::{chain, competing_rows};
use super::{count, position};
use crate::error::Result;
use crate::query::spec::{EmployeeKey, Employees, Filter};
use crate::store::{Database, Dataset, Position};

/// The rows that compete, in file order.
pub fn positions(database: &Database, dataset: &Dataset, filters: &[Filter]) -> Result<Vec<Position>> {
    let mut select = database
        .connection
        .prepare(&format!("SELECT position FROM {} ORDER BY position", competing_rows(dataset, filters)))?;
    Ok(select.query_map([], |row| position(row, 0))?.collect::<Result<_, _>>()?)
}

pub struct Headcount {
    pub employees: usize,
    pub missing_scores: usize,
}

pub fn headcount(database: &Database, field: &Employees) -> Result<Headcount> {
    if field.filters.is_empty() {
        let missing_scores = field.projects.iter().map(|project| project.spread.missing).sum();
        return Ok(Headcount { employees: field.dataset.rows, missing_scores });
    }
    let gapped = field.projects.iter().filter(|project| project.spread.missing > 0);
    let missing =
        chain(["0".to_owned()].into_iter().chain(gapped.map(|project| format!("({} IS NULL)", name(project)))), " + ");
    let select = format!("SELECT COUNT(*), SUM({missing}) FROM {}", competing_rows(&field.dataset, &field.filters));
    Ok(database
        .connection
        .query_row(&select, [], |row| Ok(Headcount { employees: count(row, 0)?, missing_scores: count(row, 1)? }))?)
}

/// A name that several competitors share, so that they cannot be matched by it.
pub fn shared_name(database: &Database, field: &Employees) -> Result<Option<String>> {
    let (key, rows) = (EmployeeKey::Name.sql(), competing_rows(&field.dataset, &field.filters));
    let select = format!("SELECT name FROM {rows} GROUP BY {key} HAVING COUNT({key}) > 1 LIMIT 1");
    Ok(database.connection.query_row(&select, [], |row| row.get(0)).optional()?)
}
