//! Finds the columns that name countries, in any kind of file about them.

use super::Roles;
use crate::country::{Identity, Label, is_known_code, is_known_name};
use crate::error::{Result, problem_at};
use crate::import::layout::Grid;
use crate::import::words::Words;
use crate::sheet::Row;
use crate::store::Role;

/// Headers say which columns may name countries; their cells say which hold codes, as "NOC" heads either.
pub fn assign(grid: &Grid, roles: &mut Roles) -> Result<()> {
    let holds_codes = |column| {
        grid.mostly(column, |text| {
            let label = Label::read(text, "");
            label.shown() == label.code && is_known_code(&label.code)
        })
    };
    let holds_names = |column| grid.mostly(column, |text| is_known_name(&Label::read(text, "").name));
    let is_headed = |words: Words, column: usize| words.has(&grid.keys[column]);
    let free = roles.free(grid);
    let code = free.iter().copied().find(|&column| {
        match (is_headed(Words::Code, column), is_headed(Words::Country, column)) {
            (true, false) => !grid.profiles[column].is_numeric(),
            (_, is_country) => is_country && holds_codes(column),
        }
    });
    // A former state has a code of three letters, and only its successor's of two.
    let has_letters = |column, count: usize| grid.mostly(column, |text| text.len() == count && is_known_code(text));
    let says_code = |column: usize| Words::Code.occurs_in(&grid.keys[column]) && !grid.keys[column].contains("host");
    let longer = free.iter().copied().find(|&column| says_code(column) && has_letters(column, 3));
    roles.offer(Role::Code, longer.filter(|_| code.is_some_and(|code| has_letters(code, 2))).or(code));
    roles.offer(
        Role::Country,
        roles.free(grid).into_iter().find(|&column| is_headed(Words::Country, column) && !holds_codes(column)),
    );
    if roles.find(Role::Country).is_some() {
        return Ok(());
    }

    let is_text = |&column: &usize| roles.of(column).is_none() && grid.profiles[column].is_text();
    let texts: Vec<usize> = (0..grid.width()).filter(is_text).collect();
    let code = roles.find(Role::Code);
    // A column of hosts is full of countries too, but not of the ones that the codes stand for.
    let agrees_with = |code: usize, column: usize| {
        let agrees = |row: &&Row| Identity::meanings(row.cell(code)).contains(&Identity::meanings(row.cell(column))[0]);
        grid.sample().take(100).filter(agrees).count() * 2 > grid.sample().take(100).count()
    };
    let by_names = texts.iter().copied().filter(|&column| holds_names(column) && !holds_codes(column));
    let by_names = by_names.filter(|&column| code.is_none_or(|code| agrees_with(code, column)));
    let by_names =
        by_names.rev().max_by_key(|&column| grid.keys[column] == "team" || !grid.keys[column].contains("host"));
    let by_header =
        || texts.iter().copied().find(|&column| matches!(grid.keys[column].as_str(), "team" | "equipe" | "equipo"));
    let by_codes = || texts.iter().copied().find(|&column| holds_codes(column));
    let only_text = || texts.first().copied().filter(|_| texts.len() == 1);
    roles.offer(
        Role::Country,
        by_names.or_else(|| by_codes().or_else(by_header).or_else(only_text).filter(|_| code.is_none())),
    );
    if roles.find(Role::Country).or(code).is_none() {
        let remedy = "Say which it is with --column country=HEADER or --column code=HEADER.";
        return Err(problem_at(grid.header_place(), "no column names the countries", remedy));
    }
    Ok(())
}
