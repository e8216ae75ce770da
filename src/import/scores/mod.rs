//! Score sheets, with a row per employee or a row per employee and project.

mod long;
mod own_rule;
mod pivot;
mod repeats;
mod wide;

use super::{Import, columns};
use crate::error::{Error, Result, problem_at};
use crate::notes::Notes;
use crate::number::Decimal;
use crate::sheet::Row;
use crate::store::{Column, Database, Dataset, NewDataset, Refusal, Role};
use crate::text::{counted, listed, quoted};

/// Returns the dataset, and its contents in words.
pub fn import(import: &mut Import, database: &Database, new: NewDataset) -> Result<(Dataset, String)> {
    let maximums = columns::scores::assign(&import.grid, &mut import.roles, &mut import.notes)?;
    let dataset = match import.roles.find(Role::Score) {
        Some(score) => long::import(import, score, database, new)?,
        None => wide::import(import, &maximums, database, new)?,
    };
    if dataset.projects().all(|project| project.spread.minimum.is_none()) {
        return Err(problem_at(
            &import.grid.origin,
            "every score is missing",
            "Check that this is the right file and sheet.",
        ));
    }
    own_rule::describe(&dataset, &mut import.notes);
    let missing: usize = dataset.projects().map(|project| project.spread.missing).sum();
    if missing > 0 {
        import.notes.info(format!("  {} missing", counted(missing, "score")));
    }
    warn_of_range(&dataset, " If a column is no project, add --column attribute=HEADER.", &mut import.notes);
    let contents =
        format!("{} and {}", counted(dataset.rows, "employee"), counted(dataset.projects().count(), "project"));
    Ok((dataset, contents))
}

pub fn warn_of_range(dataset: &Dataset, remedy: &str, notes: &mut Notes) {
    let outside = |project: &Column| {
        let (minimum, maximum) = (project.value(project.spread.minimum?), project.value(project.spread.maximum?));
        let is_outside =
            minimum < Decimal::ZERO || maximum > project.out_of.unwrap_or_default().max(Decimal::whole(100));
        is_outside.then(|| format!("{} ({minimum} to {maximum})", quoted(&project.header)))
    };
    let outside = listed(dataset.projects().filter_map(outside), 12);
    if !outside.is_empty() {
        notes.warn(format!("scores outside 0–100 were kept in {outside}.{remedy}"));
    }
}

/// A first name and a surname in two columns make one name.
fn write_name(name: &mut String, row: &Row, columns: &[usize]) {
    name.clear();
    for part in columns.iter().map(|&column| row.cell(column)).filter(|part| !part.is_empty()) {
        if !name.is_empty() {
            name.push(' ');
        }
        name.push_str(part);
    }
}

pub(super) fn refused(refusal: Refusal, place_of_project: impl FnOnce(usize) -> String) -> Error {
    match refusal {
        Refusal::Stopped => anyhow::anyhow!("the database stopped taking rows"),
        Refusal::TooManyDigits { project } => problem_at(
            place_of_project(project),
            "this project's scores need more than the limit of 18 digits, before and after the point together",
            "Round them, or add --column attribute=HEADER if they are not scores.",
        ),
    }
}
