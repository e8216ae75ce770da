//! Works out the roles of a score sheet's columns, and with them its shape.

use std::collections::HashSet;

use super::doubts::{self, Unread};
use super::evidence::{self, Verdicts, has_levels};
use super::exports::Export;
use super::headers::by_header;
use super::maximums::{self, MaximumColumn};
use super::verdict::{Reason, Verdict};
use super::{Roles, people};
use crate::error::{Error, Result, problem_at};
use crate::import::layout::Grid;
use crate::import::mend::{Fault, Mend};
use crate::import::options::{Header, Options};
use crate::import::values::is_marked;
use crate::import::words::Words;
use crate::notes::Notes;
use crate::store::{Kind, Role};
use crate::text::{column_letters, joined, listed, quoted};

/// The sheet has the long shape if a column ends up with the role `score`. Returns the columns of maximums.
pub fn assign(grid: &Grid, roles: &mut Roles, options: &Options, notes: &mut Notes) -> Result<Vec<MaximumColumn>> {
    let maximums = assign_free(grid, roles, options, notes)?;
    // Asking for the long shape changes every role.
    if !options.columns.is_empty() && roles.find(Role::Score).is_none_or(|score| !roles.is_named(score)) {
        let mut unnamed = Roles::chosen(grid, &[], Kind::Scores)?;
        if assign_free(grid, &mut unnamed, options, &mut Notes::default()).is_ok() {
            doubts::of_changed_roles(grid, roles, &unnamed, notes);
        }
    }
    Ok(maximums)
}

fn assign_free(grid: &Grid, roles: &mut Roles, options: &Options, notes: &mut Notes) -> Result<Vec<MaximumColumn>> {
    if grid.profiles.iter().all(|profile| profile.is_empty()) {
        return Err(grid.no_rows());
    }
    let export = Export::recognise(grid);
    // The user's own --na comes first.
    roles.excused_marks.extend(export.excused_mark(grid).filter(|mark| !is_marked(mark, &grid.layout.missing_marks)));
    people::assign(grid, roles, &export, options.repeats.is_some());
    people::refuse_tables_side_by_side(grid, roles)?;
    let maximums = maximums::find(grid, roles);
    maximums.iter().for_each(|maximum| roles.set_aside(maximum.column, Reason::Maximum));
    let mut of_result = Notes::default();
    let (mut verdicts, result) = evidence::judge(grid, roles, &export, &mut of_result);
    let has_parts = |result: usize| {
        let is_part = |(&column, verdict): (&usize, &Verdict)| {
            column != result && verdict.is_score() && !grid.profiles[column].is_empty()
        };
        verdicts.iter().any(is_part) || roles.find(Role::Project).or(roles.find(Role::Score)).is_some()
    };
    // With no parts beside it, the result is also the sheet's one project.
    let lone_result = result.as_ref().map(|result| result.column).filter(|&column| !has_parts(column));
    if let Some(column) = lone_result {
        roles.unset(column);
        verdicts.insert(column, Verdict::Score);
    }
    if roles.find(Role::Name).is_none() {
        let is_id = verdicts.get(&0).is_some_and(|verdict| verdict.reason_aside() == Some(Reason::Identifier));
        let tells_apart = is_id && grid.profiles[0].is_numeric() && !people::repeats(grid, 0);
        // The header of a ticket's or an order's number has ruled out a person's.
        roles.offer(Role::Id, Some(0).filter(|_| tells_apart && by_header(grid, 0).is_none()));
    }
    assign_shape(grid, roles, &verdicts)?;
    let is_long = roles.find(Role::Score).is_some();
    if let Some(result) = result.filter(|_| !is_long) {
        roles.set(result.column, if lone_result.is_some() { Role::Project } else { Role::Result });
        roles.result = Some(result);
        if options.repeats.is_none() && !roles.has_a_row_per_judge {
            people::let_a_few_ids_repeat(grid, roles, notes);
        }
        notes.append(of_result);
    } else if !is_long {
        notes.append(of_result);
    } else if let Some(chosen) = roles.find(Role::Result) {
        let what = format!(
            "{} cannot be the result of a sheet with a row per employee and project",
            quoted(&grid.header(chosen))
        );
        return Err(problem_at(grid.header_place(), what, "Leave out --column result."));
    }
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
            return Err(no_one_named(grid, roles, "no column says whose score a row is"));
        }
        return Ok(maximums);
    }
    let unread = doubts::of_unread_scores(grid, &texts);
    let is_unfilled = |column: usize| grid.is_all_read_ahead && grid.profiles[column].is_empty();
    let has_other_numbers = roles.all(Role::Attribute).any(|column| grid.profiles[column].is_numeric());
    let has_projects = roles.find(Role::Project).is_some();
    if roles.all(Role::Project).all(is_unfilled) && (!has_projects || has_other_numbers || !unread.doubts.is_empty()) {
        return Err(no_scores(grid, roles, &unread));
    }
    check_headers(grid, roles, notes)?;
    doubts::of_direction(grid, roles, notes);
    doubts::of_nameless_rows(grid, roles, &texts, notes);
    doubts::of_verdicts(grid, roles, &verdicts, notes);
    unread.doubts.into_iter().for_each(|doubt| notes.warn_of_roles(doubt));
    Ok(maximums)
}

pub fn no_one_named(grid: &Grid, roles: &Roles, what: &str) -> Error {
    let is_open = |column: &usize| {
        matches!(roles.of(*column), None | Some(Role::Attribute)) && !grid.profiles[*column].is_empty()
    };
    let offer = |fault: Fault, column| fault.or([grid.mend(Role::Name, column)], "if that column does");
    let fault = Fault::at(grid.header_place(), what, "Head the column of names \"Name\"");
    (0..grid.width()).filter(is_open).take(3).fold(fault, offer).into()
}

/// Leaves one `project` and one `score` column in the long shape. In the wide one, a chosen score is a project.
fn assign_shape(grid: &Grid, roles: &mut Roles, verdicts: &Verdicts) -> Result<()> {
    let chosen_scores: Vec<usize> = roles.all(Role::Score).collect();
    let chosen_project = roles.find(Role::Project);
    let project =
        chosen_project.or_else(|| roles.free_headed(grid, Words::Project).filter(|_| !roles.has_a_row_per_judge));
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
    let what = "a row per employee and project needs one project column and one score column";
    let by_hand = match (score, numbers.first()) {
        _ if roles.all(Role::Project).count() > 1 => "Give only one column of words the role project",
        (Some(_), _) => return Ok(()),
        (None, Some(_)) => "Head the column of scores \"Score\"",
        (None, None) => "Write the scores as numbers, or give --levels \"WORD=NUMBER,…\"",
    };
    let offer =
        |fault: Fault, &column: &usize| fault.or([grid.mend(Role::Score, column)], "if that column holds the scores");
    Err(numbers.iter().take(3).fold(Fault::at(grid.header_place(), what, by_hand), offer).into())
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

fn no_scores(grid: &Grid, roles: &Roles, unread: &Unread) -> Error {
    let by_hand = match unread.doubts.is_empty() {
        true => "Check the delimiter and the header with `standings look`".to_owned(),
        false if unread.levels.is_some() => "Write the grades as numbers".to_owned(),
        false => format!("Note that {}", joined(&unread.doubts, "\n  Also, ").trim_end_matches('.')),
    };
    let number = roles.all(Role::Attribute).filter(|&column| grid.profiles[column].is_numeric()).last();
    let offer = |column: usize| match by_header(grid, column) {
        Some(Reason::Position) => grid.mend(Role::Result, column),
        _ => grid.mend(Role::Score, column),
    };
    Fault::at(grid.header_place(), "no column holds scores", by_hand)
        .or(unread.levels.clone().map(Mend::Levels), "if that is what they are worth")
        .or(number.map(offer), "if that column does")
        .into()
}

/// Scores under no header, or under one that repeats, are read once something else shows the header to be right.
fn check_headers(grid: &Grid, roles: &Roles, notes: &mut Notes) -> Result<()> {
    let projects: Vec<usize> = roles.all(Role::Project).collect();
    let is_own_choice = |column: &usize| !roles.is_named(*column);
    let numbered: Vec<usize> = projects.iter().copied().filter(|&column| grid.repeats_a_header(column)).collect();
    if let Some(&second) = numbered.first() {
        let is_all_there_is =
            numbered.len() + 1 == projects.len() && roles.result.is_none() && !grid.has_header_of_several_rows;
        if is_all_there_is && numbered.iter().all(is_own_choice) {
            let letters = listed(projects[1..].iter().map(|&column| column_letters(column)), 6);
            let what = format!(
                "columns {} and {letters} share the header {}",
                column_letters(projects[0]),
                quoted(grid.typed_header(second))
            );
            let fault = Fault::at(grid.header_place(), what, "Rename them")
                .or(numbered.iter().map(|&column| Mend::Column(Role::Score, (column + 1).to_string())), "to count each")
                .or(
                    numbered.iter().map(|&column| Mend::Column(Role::Attribute, (column + 1).to_string())),
                    "to count only the first",
                );
            return Err(fault.into());
        }
        notes.warn_of_projects(format!("some headers repeat, and were numbered: {}.", doubts::named(grid, &numbered)));
    }
    let unheaded: Vec<usize> =
        projects.iter().copied().filter(|&column| grid.lacks_header(column)).filter(is_own_choice).collect();
    let Some(&first) = unheaded.first() else { return Ok(()) };
    let what = format!("column {} has numbers but no header", column_letters(grid.source(first)));
    let offers = |role| unheaded.iter().map(move |&column| Mend::Column(role, (column + 1).to_string()));
    if roles.result.is_some() {
        notes.warn_of_projects(format!(
            "{what}, and counts as a project. If it is none, add {}.",
            joined(offers(Role::Attribute), " ")
        ));
        return Ok(());
    }
    let fault = Fault::at(grid.header_place(), what, "Give it a header")
        .or(offers(Role::Score), "if it holds scores")
        .or(offers(Role::Attribute), "if it does not");
    Err(fault.into())
}
