//! Works out the roles of a score sheet's columns, and with them its shape.

use std::collections::{HashMap, HashSet};

use super::doubts::{self, flag};
use super::evidence::{self, Verdicts, has_levels};
use super::exports::Export;
use super::headers::by_header;
use super::maximums::{self, MaximumColumn};
use super::verdict::Reason;
use super::{Roles, people};
use crate::error::{Error, Result, problem_at};
use crate::import::layout::Grid;
use crate::import::options::{Header, Options};
use crate::import::words::Words;
use crate::notes::Notes;
use crate::store::Role;
use crate::text::{column_letters, fold, joined, quoted};

/// The sheet has the long shape if a column ends up with the role `score`. Returns the columns of maximums.
pub fn assign(grid: &Grid, roles: &mut Roles, options: &Options, notes: &mut Notes) -> Result<Vec<MaximumColumn>> {
    if grid.profiles.iter().all(|profile| profile.is_empty()) {
        return Err(grid.no_rows());
    }
    let export = Export::recognise(grid);
    people::assign(grid, roles, &export, options.repeats.is_some());
    people::refuse_tables_side_by_side(grid, roles)?;
    let maximums = maximums::find(grid, roles);
    maximums.iter().for_each(|maximum| roles.set_aside(maximum.column, Reason::Maximum));
    let verdicts = evidence::judge(grid, roles, &export);
    if roles.find(Role::Name).is_none() {
        let is_id = verdicts.get(&0).is_some_and(|verdict| verdict.reason_aside() == Some(Reason::Identifier));
        let tells_apart = is_id && grid.profiles[0].is_numeric() && !people::repeats(grid, 0);
        // The header of a ticket's or an order's number has ruled out a person's.
        roles.offer(Role::Id, Some(0).filter(|_| tells_apart && by_header(grid, 0).is_none()));
    }
    assign_shape(grid, roles, &verdicts)?;
    let is_long = roles.find(Role::Score).is_some();
    let mut texts = Vec::new();
    for column in roles.free(grid) {
        let profile = grid.profiles[column];
        match verdicts.get(&column).map(|verdict| verdict.reason_aside()) {
            _ if grid.layout.header == Header::Absent && profile.is_empty() => {}
            Some(None) if !is_long => roles.set(column, Role::Project),
            Some(Some(reason)) if profile.is_numeric() => roles.set_aside(column, reason),
            Some(_) => roles.set(column, Role::Attribute),
            None => {
                roles.set(column, Role::Attribute);
                texts.push(column);
            }
        }
    }
    if is_long {
        if roles.person().is_none() {
            let remedy = "Say which it is with --column name=HEADER or --column id=HEADER.";
            return Err(problem_at(grid.header_place(), "no column says whose score a row is", remedy));
        }
        return Ok(maximums);
    }
    let unread = doubts::of_unread_scores(grid, &texts);
    let Some(last) = roles.all(Role::Project).last() else { return Err(no_scores(grid, roles, &unread)) };
    let is_unfilled = |column: usize| grid.is_all_read_ahead && grid.profiles[column].is_empty();
    let has_other_numbers = roles.all(Role::Attribute).any(|column| grid.profiles[column].is_numeric());
    if roles.all(Role::Project).all(is_unfilled) && (has_other_numbers || !unread.is_empty()) {
        return Err(no_scores(grid, roles, &unread));
    }
    check_projects(grid, roles, last)?;
    doubts::of_direction(grid, roles, notes);
    doubts::of_nameless_rows(grid, roles, &texts, notes);
    doubts::of_verdicts(grid, roles, &verdicts, notes);
    unread.into_iter().for_each(|doubt| notes.warn(doubt));
    Ok(maximums)
}

/// Leaves one `project` and one `score` column in the long shape. In the wide one, a chosen score is a project.
fn assign_shape(grid: &Grid, roles: &mut Roles, verdicts: &Verdicts) -> Result<()> {
    let chosen_scores: Vec<usize> = roles.all(Role::Score).collect();
    let chosen_project = roles.find(Role::Project);
    let project = chosen_project.or_else(|| roles.free_headed(grid, Words::Project));
    let is_number = |column: &usize| Some(*column) != project && verdicts.get(column).is_some_and(|v| v.is_score());
    let numbers: Vec<usize> = roles.free(grid).into_iter().filter(is_number).collect();
    let is_score_word = |&column: &usize| Words::Score.occurs_in(&grid.keys[column]) || grid.headers[column] == "%";
    let named_scores: Vec<usize> = numbers.iter().copied().filter(is_score_word).collect();
    let person = roles.person();
    let anyone_repeats = person.is_some_and(|column| people::repeats(grid, column));
    let score = match (&chosen_scores[..], &numbers[..], &named_scores[..]) {
        ([chosen], ..) | ([], [chosen], _) => Some(*chosen),
        ([], _, [only]) if chosen_project.is_some() || employees_repeat(grid, roles) => Some(*only),
        _ => None,
    };
    let project = match (chosen_project, chosen_scores.len()) {
        (_, 2..) => None,
        (Some(column), 1) => (grid.profiles[column].is_text() || anyone_repeats).then_some(column),
        (Some(column), _) => {
            let profile = grid.profiles[column];
            (profile.is_text() && !has_levels(grid, column) && (profile.numbers == 0 || anyone_repeats))
                .then_some(column)
        }
        (None, 1) if anyone_repeats => project.or_else(|| only_text_naming_projects(grid, roles, person?)),
        (None, chosen) => project.filter(|&column| {
            score.is_some() && (chosen == 0 || numbers.is_empty()) && holds_project_names(grid, roles, column)
        }),
    };
    let Some(project) = project else {
        chosen_scores.into_iter().for_each(|column| roles.set(column, Role::Project));
        return Ok(());
    };
    roles.set(project, Role::Project);
    roles.offer(Role::Score, score);
    let remedy = match (score, numbers.first()) {
        _ if roles.all(Role::Project).count() > 1 => "Give only one column of words the role project.".to_owned(),
        (Some(_), _) => return Ok(()),
        (None, Some(&first)) => format!("Say which holds the scores, as in {}.", flag(grid, Role::Score, first)),
        (None, None) => "If the scores are words, add --levels \"WORD=NUMBER,…\".".to_owned(),
    };
    let what = "a row per employee and project needs one project column and one score column";
    Err(problem_at(grid.header_place(), what, remedy))
}

/// The one column of words that is left, if it differs between a person's rows and is no period.
fn only_text_naming_projects(grid: &Grid, roles: &Roles, person: usize) -> Option<usize> {
    let texts: Vec<usize> = roles.free(grid).into_iter().filter(|&column| grid.profiles[column].is_text()).collect();
    let [only] = texts[..] else { return None };
    let pairs: HashSet<(&str, &str)> = grid.sample().map(|row| (row.cell(person), row.cell(only))).collect();
    let people: HashSet<&str> = pairs.iter().map(|&(person, _)| person).collect();
    (pairs.len() > people.len() && by_header(grid, only).is_none()).then_some(only)
}

/// A column of numbers headed "Test" or "Project" holds scores, unless employees repeat.
fn holds_project_names(grid: &Grid, roles: &Roles, column: usize) -> bool {
    let is_numbered = matches!(grid.keys[column].as_str(), "project" | "project id") && employees_repeat(grid, roles);
    roles.person().is_some() && (grid.profiles[column].is_text() || is_numbered)
}

pub fn employees_repeat(grid: &Grid, roles: &Roles) -> bool {
    roles.person().is_some_and(|column| {
        let different: HashSet<&str> = grid.cells(column).collect();
        different.len() * 3 <= grid.cells(column).count() * 2
    })
}

fn no_scores(grid: &Grid, roles: &Roles, unread: &[String]) -> Error {
    let remedy = match roles.all(Role::Attribute).filter(|&column| grid.profiles[column].is_numeric()).last() {
        _ if !unread.is_empty() => format!("Note that {}", joined(unread, "\n  Also, ")),
        Some(column) if by_header(grid, column) == Some(Reason::Position) => format!(
            "To rank by {}, add {}.\n  As 1 is the best place, give the report --lowest too.",
            quoted(&grid.header(column)),
            flag(grid, Role::Score, column)
        ),
        Some(column) => format!("If {} does, add {}.", quoted(&grid.header(column)), flag(grid, Role::Score, column)),
        None => "If the scores are words, add --levels \"WORD=NUMBER,…\". If the columns were misread, add --delimiter or --header-row."
            .to_owned(),
    };
    problem_at(grid.header_place(), "no column holds scores", remedy)
}

fn check_projects(grid: &Grid, roles: &Roles, last: usize) -> Result<()> {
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
            "Give it one, or add --column score={0} or --column attribute={0}. If cells were cut apart, add --delimiter.",
            column + 1
        );
        return Err(problem_at(
            grid.header_place(),
            format!("column {} has numbers but no header", column_letters(column)),
            remedy,
        ));
    }
    Ok(())
}
