//! Finds the columns that say whose row it is: an ID, a name, or whatever else tells the rows apart.

use std::collections::HashSet;

use super::Roles;
use super::doubts::{flag, usual_level};
use super::evidence::has_levels;
use super::exports::Export;
use super::headers::by_header;
use crate::error::{Result, problem_at};
use crate::import::layout::Grid;
use crate::import::words::{Words, heads_ids};
use crate::store::Role;
use crate::text::{column_letters, fold, quoted};

pub fn assign(grid: &Grid, roles: &mut Roles, export: &Export, combines_rows: bool) {
    let filled: Vec<usize> = roles.free(grid).into_iter().filter(|&column| !grid.profiles[column].is_empty()).collect();
    // An address stands for an ID in a list of attempts, where a repeat is no fault.
    let of_export = export.id(grid).filter(|id| filled.contains(id) && (combines_rows || !repeats(grid, *id)));
    // With a bare "ID" beside "Employee ID", the bare one often just numbers the rows.
    let is_specific = |key: &str| {
        (heads_ids(key) && key != "id") || key.strip_prefix("id ").is_some_and(|who| Words::Person.has(who))
    };
    let specific = filled.iter().copied().find(|&column| is_specific(&grid.keys[column]));
    let bare = filled.iter().copied().find(|&column| grid.keys[column] == "id");
    roles.offer(Role::Id, of_export.or(specific).or(bare));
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
    // "Agent name" or "Nome do aluno".
    let names_a_person =
        |&column: &usize| Words::Name.occurs_in(&grid.keys[column]) && Words::Person.occurs_in(&grid.keys[column]);
    roles.offer(Role::Name, roles.free(grid).into_iter().find(names_a_person));
    let person = roles.free_headed(grid, Words::Person);
    if roles.find(Role::Name).is_some() {
        let has_digits = |&column: &usize| grid.mostly(column, |text| text.contains(|c: char| c.is_ascii_digit()));
        roles.offer(Role::Id, person.filter(has_digits));
    }
    roles.offer(Role::Name, person);
    if roles.find(Role::Name).is_none() {
        roles.offer(Role::Name, telling_rows_apart(grid, roles));
    }
}

/// What a column without a name's header has for it, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    HeadedAsAName,
    Words,
    Group,
    Address,
    Code,
    Project,
}

fn telling_rows_apart(grid: &Grid, roles: &Roles) -> Option<usize> {
    let (rows, has_id) = (grid.sample().count(), roles.find(Role::Id).is_some());
    let is_score = |&column: &usize| {
        roles.of(column).is_none()
            && !grid.headers[column].is_empty()
            && grid.profiles[column].is_numeric()
            && by_header(grid, column).is_none()
    };
    let first_score = (0..grid.width()).find(is_score).unwrap_or(usize::MAX);
    let claim = |column: usize| {
        let (profile, key) = (grid.profiles[column], grid.keys[column].as_str());
        if roles.of(column).is_none() && profile.is_numeric() && Words::Entrant.has(key) {
            return (!has_id && rows > 1 && !repeats(grid, column)).then_some(Claim::Code);
        } else if roles.of(column).is_some() || !profile.is_text() || (has_id && column > first_score) {
            return None;
        }
        let is_prose = |text: &str| {
            let words = text.split(' ').count();
            words > 4 || (words > 1 && text.starts_with(char::is_lowercase)) || text.ends_with(['!', '。'])
        };
        let is_remark = Words::Remark.occurs_in(key)
            || (column > first_score && (profile.words * 4 < rows * 3 || grid.mostly(column, is_prose)));
        let is_rating =
            has_levels(grid, column) || (column > 0 && grid.mostly(column, |text| usual_level(text).is_some()));
        let (is_varied, is_distinct) = (profile.different_words * 2 > rows, profile.different_words == profile.words);
        if is_remark || is_rating {
            None
        } else if grid.mostly(column, |text| text.contains('@')) {
            (!has_id).then_some(Claim::Address)
        } else if !is_varied || !grid.mostly(column, |text| text.starts_with(char::is_alphabetic)) {
            None
        } else if Words::Project.has(key) {
            (column == 0 && is_distinct && !has_id).then_some(Claim::Project)
        } else if Words::Entrant.has(key) {
            (is_distinct && !has_id).then_some(Claim::Group)
        } else if Words::any_has(&[Words::Attribute, Words::Position, Words::Moment], key) {
            None
        } else if Words::Name.occurs_in(key) {
            Some(Claim::HeadedAsAName)
        } else if grid.mostly(column, |text| text.contains(|c: char| c.is_ascii_digit())) && column > 0 {
            Some(Claim::Code)
        } else {
            Some(if by_header(grid, column).is_some() { Claim::Code } else { Claim::Words })
        }
    };
    let last_headed = grid.headers.iter().rposition(|header| !header.is_empty()).unwrap_or(0);
    let claims = (0..=last_headed).filter_map(|column| Some((column > first_score, claim(column)?, column)));
    claims.min().map(|(.., column)| column)
}

pub fn repeats(grid: &Grid, column: usize) -> bool {
    let mut seen = HashSet::new();
    !grid.cells(column).all(|text| seen.insert(text))
}

/// A second column of names, headed as the first, starts another table. Its rows must be the same people's.
pub fn refuse_tables_side_by_side(grid: &Grid, roles: &Roles) -> Result<()> {
    for first in roles.all(Role::Name).chain(roles.all(Role::Id)) {
        let is_twin = |&column: &usize| fold(&grid.headers[column]) == fold(&grid.headers[first]);
        for second in roles.free(grid).into_iter().filter(is_twin) {
            let differs = |one: &str, other: &str| !other.is_empty() && fold(one) != fold(other);
            if let Some(row) = grid.sample().find(|row| differs(row.cell(first), row.cell(second))) {
                let [one, other] = [first, second]
                    .map(|column| format!("{} in column {}", quoted(row.cell(column)), column_letters(column)));
                let remedy = format!(
                    "Put both in the same order, or save each as its own file.\n  If it is all one table, add {}.",
                    flag(grid, Role::Attribute, second)
                );
                let what = format!("two tables stand side by side, and this row has {one} but {other}");
                return Err(problem_at(grid.origin.line(row.line), what, remedy));
            }
        }
    }
    Ok(())
}
