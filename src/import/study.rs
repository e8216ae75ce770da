//! Hands a stored score sheet to `workings`, with where each of its cells stands in the file.

use super::columns::{Says, says};
use super::{Import, other_tabs};
use crate::error::Result;
use crate::store::{Database, Dataset, Role};
use crate::workings::{Field, Reach, Study, Subject};

pub fn of(import: &Import, database: &Database, dataset: &Dataset, reach: Reach) -> Result<Study> {
    let grid = &import.grid;
    let has_a_result = dataset.column(Role::Result).is_some() || (dataset.result.is_some() && grid.file().is_some());
    if reach == Reach::Result && !has_a_result {
        return Ok(Study::default());
    }
    let field = |column| Field {
        source: grid.source(column),
        header: grid.header(column),
        is_aside: says(grid, column) == Says::Aside,
        is_in_a_formula: grid.formulas.columns.values().any(|formula| formula.parts.contains(&column)),
    };
    let subject = import.lines.as_ref().map(|lines| Subject {
        database,
        dataset,
        origin: &grid.origin,
        file: grid.file(),
        lines: lines.all().map(|line| line - 1).collect(),
        header_line: grid.header_row.line.checked_sub(1),
        fields: (0..grid.width()).map(field).collect(),
    });
    let mut study = subject.map(|subject| Study::of(&subject, reach)).transpose()?.unwrap_or_default();
    if dataset.own_result().is_none() {
        study.unchecked.push("a result, as none was found (--column result=HEADER names one)".into());
    }
    study.unchecked.extend(other_tabs(&grid.origin).map(|tabs| format!("the other sheets ({tabs})")));
    Ok(study)
}
