//! Score sheets, with a row per employee or a row per employee and project.

pub mod excused;
mod line_map;
mod long;
mod own_rule;
mod pivot;
pub(super) mod repeats;
mod shares;
mod wide;

use std::collections::HashSet;

use super::values::Numeral;
use super::{Import, columns};
use crate::error::{Error, Result, problem_at};
use crate::notes::Notes;
use crate::number::Decimal;
use crate::sheet::Row;
use crate::store::employees::count_people;
use crate::store::{Column, Database, Dataset, NewDataset, Refusal, Role};
use crate::text::{counted, listed, quoted, single_spaced};
pub use line_map::LineMap;

/// Returns the dataset, and its contents in words.
pub fn import(import: &mut Import, database: &Database, new: NewDataset) -> Result<(Dataset, String)> {
    let maximums = columns::scores::assign(&import.grid, &mut import.roles, import.options, &mut import.notes)?;
    let percentages = mostly_percentages(import);
    let dataset = match import.roles.find(Role::Score) {
        Some(score) => long::import(import, score, database, new)?,
        None => wide::import(import, &maximums, database, new)?,
    };
    if dataset.scores().all(|scores| scores.spread.minimum.is_none()) {
        return Err(problem_at(
            &import.grid.origin,
            "every score is missing",
            "Check that this is the right file and sheet.",
        ));
    }
    own_rule::describe(&dataset, &mut import.notes);
    let excused: usize = dataset.projects().filter_map(|project| dataset.excused(project)).map(|rows| rows.len()).sum();
    if excused > 0 {
        import.notes.info(format!("  {} excused", counted(excused, "score")));
    }
    let missing = dataset.projects().map(|project| project.spread.missing).sum::<usize>() - excused;
    if missing > 0 {
        import.notes.info(format!("  {} missing", counted(missing, "score")));
    }
    warn_of_slips(&dataset, &percentages, &mut import.notes);
    let may_repeat = dataset.repeats.is_some() || dataset.column(Role::Period).is_some();
    let people = if may_repeat { count_people(database, &dataset)? } else { dataset.rows };
    let rows = if people < dataset.rows { format!(" in {}", counted(dataset.rows, "row")) } else { String::new() };
    let contents =
        format!("{} and {}{rows}", counted(people, "employee"), counted(dataset.projects().count(), "project"));
    Ok((dataset, contents))
}

/// The headers of the projects whose sampled scores lie in 0–100, but for a few.
fn mostly_percentages(import: &Import) -> HashSet<String> {
    let Import { grid, roles, .. } = import;
    let is_inside = |text| {
        let value = Numeral::parse(text).and_then(|numeral| numeral.point.or(numeral.comma))?;
        Some((Decimal::ZERO..=Decimal::whole(100)).contains(&value))
    };
    let fits = |&column: &usize| {
        let cells: Vec<bool> = grid.cells(column).take(100).filter_map(is_inside).collect();
        let outside = cells.iter().filter(|inside| !**inside).count();
        cells.len() >= 3 && outside <= (cells.len() / 20).max(1)
    };
    match roles.find(Role::Score) {
        Some(score) if fits(&score) => {
            roles.all(Role::Project).flat_map(|at| grid.cells(at)).map(single_spaced).collect()
        }
        Some(_) => HashSet::new(),
        None => roles.all(Role::Project).filter(fits).map(|column| grid.header(column)).collect(),
    }
}

/// An 850 among percentages may be a mistyped 85. A little over 100 is more often a bonus.
fn warn_of_slips(dataset: &Dataset, percentages: &HashSet<String>, notes: &mut Notes) {
    let slip = |project: &Column| {
        let (minimum, maximum) = (project.value(project.spread.minimum?), project.value(project.spread.maximum?));
        let is_far_above = maximum > project.out_of.unwrap_or_default().max(Decimal::whole(150));
        let far = if is_far_above { maximum } else { Some(minimum).filter(|least| *least <= Decimal::whole(-5))? };
        Some(format!("{far} in {}", quoted(&project.header)))
    };
    let slips = listed(dataset.projects().filter(|project| percentages.contains(&project.header)).filter_map(slip), 6);
    if !slips.is_empty() {
        notes.warn_of_projects(format!(
            "a few scores lie far outside 0–100, unlike the rest. They were kept; check {slips}."
        ));
    }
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
