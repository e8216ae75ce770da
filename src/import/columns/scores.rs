//! Works out the roles of a score sheet's columns, and with them its shape.

use std::collections::HashMap;

use super::Roles;
use super::maximums::{self, MaximumColumn};
use crate::error::{Result, problem_at};
use crate::import::layout::Grid;
use crate::import::options::Header;
use crate::import::words::{Words, heads_ids};
use crate::notes::Notes;
use crate::store::Role;
use crate::text::{column_letters, fold, quoted};

/// The sheet has the long shape if a column ends up with the role `score`. Returns the columns of maximums.
pub fn assign(grid: &Grid, roles: &mut Roles, notes: &mut Notes) -> Result<Vec<MaximumColumn>> {
    if grid.profiles.iter().all(|profile| profile.is_empty()) {
        return Err(grid.no_rows());
    }
    assign_employee(grid, roles);
    let maximums = maximums::find(grid, roles);
    maximums.iter().for_each(|maximum| roles.set(maximum.column, Role::Attribute));
    assign_long_shape(grid, roles)?;
    let is_long = roles.find(Role::Score).is_some();
    for column in roles.free(grid) {
        let is_letter_only = grid.layout.header == Header::Absent && grid.profiles[column].is_empty();
        if !is_letter_only {
            roles.set(column, if !is_long && may_be_project(grid, column) { Role::Project } else { Role::Attribute });
        }
    }
    if roles.find(Role::Name).is_none() && roles.find(Role::Id).is_none() && is_long {
        let remedy = "Say which it is with --column name=HEADER or --column id=HEADER.";
        return Err(problem_at(grid.header_place(), "no column says whose score a row is", remedy));
    }
    if !is_long {
        check_projects(grid, roles, notes)?;
    }
    Ok(maximums)
}

fn assign_employee(grid: &Grid, roles: &mut Roles) {
    // With a bare "ID" beside "Employee ID", the bare one often just numbers the rows.
    let specific_id =
        roles.free(grid).into_iter().find(|&column| heads_ids(&grid.keys[column]) && grid.keys[column] != "id");
    roles.offer(Role::Id, specific_id.or(roles.free_headed(grid, Words::Id)));
    if roles.find(Role::Name).is_none() {
        let [name, first, last] =
            [Words::Name, Words::FirstName, Words::LastName].map(|words| roles.free_headed(grid, words));
        // "Nom" beside "Prénom", or "Name" beside "Vorname" or "Surname", is half a name.
        let parts = if first.is_some() && last.is_some() {
            [name.or(first), last.filter(|_| name.is_none())]
        } else {
            [name, first.or(last)]
        };
        parts.into_iter().flatten().for_each(|column| roles.set(column, Role::Name));
    }
    let person = roles.free_headed(grid, Words::Person);
    if roles.find(Role::Name).is_some() {
        roles.offer(
            Role::Id,
            person.filter(|&column| grid.mostly(column, |text| text.contains(|c: char| c.is_ascii_digit()))),
        );
    }
    roles.offer(Role::Name, person);
    let reads_as_names = |&column: &usize| {
        let (profile, key) = (grid.profiles[column], &grid.keys[column]);
        roles.of(column).is_none()
            && profile.is_text()
            && profile.different_words * 2 > grid.sample().count()
            && !Words::any_has(&[Words::Attribute, Words::Project], key)
            && grid.mostly(column, |text| text.starts_with(char::is_alphabetic))
    };
    let last_headed = grid.headers.iter().rposition(|header| !header.is_empty()).unwrap_or(0);
    let first_number = (0..grid.width()).find(|&column| roles.of(column).is_none() && may_be_project(grid, column));
    let has_id = roles.find(Role::Id).is_some();
    let unheaded_name = (0..=last_headed)
        .filter(|&column| !has_id || first_number.is_none_or(|first| column < first))
        .find(reads_as_names);
    roles.offer(Role::Name, unheaded_name);
}

fn assign_long_shape(grid: &Grid, roles: &mut Roles) -> Result<()> {
    let is_score_chosen = roles.find(Role::Score).is_some();
    let chosen_project = roles.find(Role::Project);
    // `--column project=…` on a column of numbers speaks of the wide shape.
    if !is_score_chosen && chosen_project.is_some_and(|column| !grid.profiles[column].is_text()) {
        return Ok(());
    }
    let numbers: Vec<usize> = roles.free(grid).into_iter().filter(|&column| may_be_project(grid, column)).collect();
    let is_score_word = |&column: &usize| Words::Score.occurs_in(&grid.keys[column]) || grid.headers[column] == "%";
    let project = chosen_project.or_else(|| roles.free_headed(grid, Words::Project));
    let numbers: Vec<usize> = numbers.into_iter().filter(|&column| Some(column) != project).collect();
    let named_scores: Vec<usize> = numbers.iter().copied().filter(is_score_word).collect();
    let score = match (numbers.as_slice(), named_scores.as_slice()) {
        ([only], _) => Some(*only),
        (_, [only]) if chosen_project.is_some() || employees_repeat(grid, roles) => Some(*only),
        _ => None,
    };
    let is_long = is_score_chosen
        || chosen_project.is_some()
        || (score.is_some() && project.is_some_and(|column| holds_project_names(grid, roles, column)));
    if !is_long {
        return Ok(());
    }
    let only_text = || match roles.free(grid).into_iter().filter(|&c| grid.profiles[c].is_text()).collect::<Vec<_>>()[..]
    {
        [only] => Some(only),
        _ => None,
    };
    roles.offer(Role::Project, project.or_else(only_text));
    roles.offer(Role::Score, score);
    match [Role::Project, Role::Score].into_iter().find(|&role| roles.all(role).count() != 1) {
        Some(role) => {
            let what = format!("a row per employee and project needs one {role} column");
            Err(problem_at(grid.header_place(), what, format!("Say which it is with --column {role}=HEADER.")))
        }
        None => Ok(()),
    }
}

/// A column of numbers headed "Test" or "Project" holds scores, unless employees repeat.
fn holds_project_names(grid: &Grid, roles: &Roles, column: usize) -> bool {
    let has_employee = roles.find(Role::Id).or(roles.find(Role::Name)).is_some();
    let is_numbered = matches!(grid.keys[column].as_str(), "project" | "project id") && employees_repeat(grid, roles);
    has_employee && (grid.profiles[column].is_text() || is_numbered)
}

pub fn employees_repeat(grid: &Grid, roles: &Roles) -> bool {
    roles.find(Role::Id).or(roles.find(Role::Name)).is_some_and(|column| {
        let different: std::collections::HashSet<&str> = grid.cells(column).collect();
        different.len() * 3 <= grid.cells(column).count() * 2
    })
}

fn may_be_project(grid: &Grid, column: usize) -> bool {
    let (header, key) = (&grid.headers[column], &grid.keys[column]);
    // "Manager ID" and "Start date", but not "Completion to date".
    let ends_as_label =
        key.rsplit(' ').next().is_some_and(|last| Words::LabelEnd.has(last)) && !key.ends_with("to date");
    let is_label = Words::Attribute.has(key) || heads_ids(key) || ends_as_label || header == "#";
    let is_zero_padded =
        |text: &str| text.len() > 2 && text.starts_with('0') && text.bytes().all(|b| b.is_ascii_digit());
    !header.is_empty()
        && !grid.profiles[column].is_text()
        && !is_label
        && !is_summary(key)
        && !grid.mostly(column, is_zero_padded)
}

/// "Total" or "Average score", but not "Total sales".
fn is_summary(key: &str) -> bool {
    let summary = [Words::Sum, Words::Mean, Words::Least, Words::Most];
    Words::any_has(&summary, key) || Words::any_has(&summary, &Words::SummaryFiller.removed_from(key))
}

fn check_projects(grid: &Grid, roles: &Roles, notes: &mut Notes) -> Result<()> {
    let Some(last) = roles.all(Role::Project).last() else {
        let remedy =
            "Name one with --column project=HEADER. If the columns were misread, add --delimiter or --header-row.";
        return Err(problem_at(grid.header_place(), "no column holds scores", remedy));
    };
    let mut seen = HashMap::new();
    for column in roles.all(Role::Project) {
        if let Some(first) = seen.insert(fold(&grid.header(column)), column) {
            let (first, second) = (column_letters(first), column_letters(column));
            let what = format!("columns {first} and {second} are both headed {}", quoted(&grid.header(column)));
            return Err(problem_at(
                grid.header_place(),
                what,
                format!("Rename one, or add --column attribute={}.", column + 1),
            ));
        }
    }
    // A column of numbers before every header is a row counter; one among the projects is not.
    let first = roles.assigned().next().map_or(0, |(column, _)| column);
    let is_unheaded = |&column: &usize| roles.of(column).is_none() && grid.profiles[column].is_numeric();
    if let Some(column) =
        (first..grid.width().min(last + 2)).find(is_unheaded).filter(|&c| c < last || grid.profiles[c].numbers > 1)
    {
        let remedy = format!(
            "Give it one, or add --column project={0} or --column attribute={0}. If cells were cut apart, add --delimiter.",
            column + 1
        );
        return Err(problem_at(
            grid.header_place(),
            format!("column {} has numbers but no header", column_letters(column)),
            remedy,
        ));
    }
    for column in roles.all(Role::Attribute).filter(|&column| grid.profiles[column].is_text()) {
        if !Words::Attribute.has(&grid.keys[column]) && grid.mostly(column, is_number_with_unit) {
            let (header, example) = (quoted(&grid.header(column)), quoted(grid.cells(column).next().unwrap_or("")));
            notes.warn(format!(
                "{header} holds text such as {example}, so it is no project. Remove the units to rank by it."
            ));
        }
    }
    Ok(())
}

/// `85 pts` or `17/20`, but not a date or an address.
fn is_number_with_unit(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let is_word = unit.trim().chars().all(char::is_alphabetic);
    let is_out_of = unit.trim().strip_prefix('/').is_some_and(|most| most.trim().parse::<u32>().is_ok());
    unit.len() < text.len() && (is_word || is_out_of)
}
