//! What every file about countries shares: finding their columns, and settling who they are.

use std::collections::HashMap;

use super::Import;
use super::grid::Grid;
use super::roles::Roles;
use super::words::Words;
use crate::country::{self, CodeSystem, Identity, Label, is_known_code, is_known_name};
use crate::error::{Error, Result, problem_at};
use crate::sheet::{Origin, Row};
use crate::store::{Kind, Role};
use crate::text::{listed, plain_words, quoted};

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
    roles.offer(Role::Code, code);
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

/// Reads the country of each row.
pub struct LabelColumns {
    origin: Origin,
    country: Option<usize>,
    code: Option<usize>,
}

impl LabelColumns {
    pub fn new(grid: &Grid, roles: &Roles) -> Self {
        Self { origin: grid.origin.clone(), country: roles.find(Role::Country), code: roles.find(Role::Code) }
    }

    pub fn read(&self, row: &Row) -> Result<Label> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let label = Label::read(cell(self.country), cell(self.code));
        if label.shown().is_empty() {
            let remedy = format!("Fill it in, or add --skip-row {}.", row.line);
            return Err(problem_at(self.origin.line(row.line), "the row names no country", remedy));
        }
        Ok(label)
    }
}

/// Each label's identity, with the user's aliases applied.
pub fn identify(import: &mut Import, labels: &[&Label]) -> Vec<Identity> {
    let Import { grid, roles, notes, options, kind } = import;
    let header = roles.find(Role::Code).map(|column| plain_words(&grid.header(column))).unwrap_or_default();
    let presumed =
        match (header.contains("iso") || header.contains("alpha"), header.contains("ioc") || header.contains("noc")) {
            (true, _) => Some(CodeSystem::Iso),
            (_, true) => Some(CodeSystem::Ioc),
            _ => None,
        };
    let usual = if *kind == Kind::Medals { CodeSystem::Ioc } else { CodeSystem::Iso };
    // A long list names the same few countries again and again.
    let (mut index, mut different) = (HashMap::new(), Vec::new());
    for &label in labels {
        index.entry(label).or_insert_with(|| {
            different.push(label);
            different.len() - 1
        });
    }
    let mut identified = country::identify(&different, presumed.unwrap_or(usual));
    for alias in &options.aliases {
        for (identity, _) in identified.identities.iter_mut().zip(&different).filter(|(_, label)| alias.covers(label)) {
            *identity = alias.target();
        }
        identified.guessed.retain(|(code, _)| !code.eq_ignore_ascii_case(&alias.from));
    }
    if let (None, Some((_, system))) = (presumed, identified.guessed.first()) {
        let codes = listed(identified.guessed.iter().map(|(code, _)| code), 5);
        notes.warn(format!(
            "the IOC and ISO give {codes} to different countries; it was read as an {} code. Add --alias \"CODE=COUNTRY\" to choose.",
            system.name()
        ));
    }
    labels.iter().map(|label| identified.identities[index[label]].clone()).collect()
}

/// The error for two rows of one country, each given by its line and label.
pub fn repeated(origin: &Origin, [first, second]: [(usize, &Label); 2]) -> Error {
    let spelling =
        if first.1.shown() == second.1.shown() { String::new() } else { format!(", as {}", quoted(first.1.shown())) };
    let what = format!("{} is also on {} {}{spelling}", quoted(second.1.shown()), origin.line_word(), first.0);
    let remedy =
        "Remove one, or add --skip-row N. If a column such as a year tells them apart, add --column year=HEADER.";
    problem_at(origin.line(second.0), what, remedy)
}
