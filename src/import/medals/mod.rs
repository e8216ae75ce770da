//! Medal tables, and lists with a row per medal or medallist.

mod list;
mod table;

use std::collections::{HashMap, HashSet};

use super::grid::Grid;
use super::roles::Roles;
use super::scores::is_plain_number;
use super::words::{Words, header_key};
use super::{Import, countries};
use crate::error::{Result, problem_at};
use crate::store::countries::Country;
use crate::store::{self, Column, Database, Dataset, Kind, NewDataset, Role};
use crate::text::{counted, fold};

/// A medal table ready to store, however it was written.
struct Tallied {
    columns: Vec<Column>,
    countries: Vec<Country>,
    /// Where each country's row, or its first medal, stands.
    lines: Vec<usize>,
}

/// Returns the dataset, and its contents in words.
pub fn import(import: &mut Import, database: &Database, new: NewDataset) -> Result<(Dataset, String)> {
    let Import { grid, roles, .. } = import;
    assign_medals(grid, roles)?;
    countries::assign(grid, roles)?;
    let is_edition = |key: &str| {
        let is_of_something_else =
            [Words::Population, Words::Gdp].iter().any(|words| words.occurs_in(key)) || key.contains("birth");
        Words::Year.occurs_in(key) && !is_of_something_else
    };
    roles
        .free(grid)
        .into_iter()
        .filter(|&column| is_edition(&grid.keys[column]))
        .for_each(|column| roles.set(column, Role::Year));
    let Tallied { mut columns, countries, lines } = match roles.find(Role::Medal) {
        Some(medal) => list::read(import, medal)?,
        None => table::read(import)?,
    };

    let editions: Vec<usize> =
        columns.iter().filter(|column| column.role == Role::Year).map(|column| column.slot).collect();
    let mut seen = HashMap::new();
    for (country, &line) in countries.iter().zip(&lines) {
        let edition: Vec<String> = editions.iter().map(|&slot| fold(&country.attributes[slot])).collect();
        if let Some(first) = seen.insert((&country.identity, edition), (line, &country.label)) {
            return Err(countries::repeated(&import.grid.origin, [first, (line, &country.label)]));
        }
    }
    for column in columns.iter_mut().filter(|column| matches!(column.role, Role::Attribute | Role::Year)) {
        let cells = countries.iter().map(|country| country.attributes[column.slot].as_str());
        column.is_numeric = cells.filter(|text| !text.is_empty()).all(is_plain_number);
    }
    let games = seen.keys().map(|(_, edition)| edition).collect::<HashSet<_>>().len();
    let different = seen.keys().map(|(identity, _)| identity).collect::<HashSet<_>>().len();
    let medals: i64 = countries.iter().filter_map(|country| country.figures.total).sum();
    let mut contents = format!("{} with {}", counted(different, "country"), counted(medals as usize, "medal"));
    if games > 1 {
        contents += &format!(" in {games} Games ({})", counted(countries.len(), "row"));
    }
    Ok((store::countries::add(database, new, Kind::Medals, columns, &countries)?, contents))
}

/// The colour that a header or a cell names: "Gold Medal", "Médailles d'or", "G".
fn colour(text: &str) -> Option<Role> {
    let core = Words::Sum.removed_from(&Words::MedalFiller.removed_from(&header_key(text)));
    let colours = [(Words::Gold, Role::Gold), (Words::Silver, Role::Silver), (Words::Bronze, Role::Bronze)];
    colours.into_iter().find(|(words, _)| words.has(&core)).map(|(_, role)| role)
}

fn assign_medals(grid: &Grid, roles: &mut Roles) -> Result<()> {
    if roles.find(Role::Medal).is_some() {
        return Ok(());
    }
    for role in [Role::Gold, Role::Silver, Role::Bronze] {
        roles.offer_to_only(role, grid, |column| colour(&grid.headers[column]) == Some(role))?;
    }
    if roles.find(Role::Gold).is_none() {
        let holds_colours =
            |&column: &usize| grid.mostly(column, |text| colour(text).is_some() || list::is_no_medal(text));
        let is_medal_header = |&column: &usize| Words::MedalFiller.occurs_in(&grid.keys[column]);
        let has_colour = |&column: &usize| grid.cells(column).any(|text| colour(text).is_some());
        let candidates: Vec<usize> = roles.free(grid).into_iter().filter(holds_colours).filter(has_colour).collect();
        let medal = candidates.iter().copied().find(is_medal_header).or(candidates.first().copied());
        roles.offer(Role::Medal, medal);
        let remedy = "Say which it is with --column gold=HEADER, or, in a list of medals, --column medal=HEADER.";
        return medal
            .map(|_| ())
            .ok_or_else(|| problem_at(grid.header_place(), "no column counts gold medals", remedy));
    }
    let core = |column: usize| Words::MedalFiller.removed_from(&grid.keys[column]);
    roles.offer_to_only(Role::Total, grid, |column| Words::Sum.has(&core(column)))?;
    let is_bare = |column: usize| {
        grid.keys[column].starts_with("meda") && core(column).is_empty() && grid.profiles[column].is_numeric()
    };
    roles.offer_to_only(Role::Total, grid, is_bare)
}
