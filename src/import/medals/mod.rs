//! Medal tables, and lists with a row per medal or medallist.

mod list;
mod table;

use std::collections::{HashMap, HashSet};

use super::values::{Spellings, countries};
use super::{Import, columns};
use crate::error::Result;
use crate::store::countries::Country;
use crate::store::{self, Column, Database, Dataset, Kind, NewDataset, Role};
use crate::text::{counted, fold};

/// A medal table ready to store, however it was written.
struct Medals {
    columns: Vec<Column>,
    countries: Vec<Country>,
    /// Where each country's row, or its first medal, stands.
    lines: Vec<usize>,
}

/// Returns the dataset, and its contents in words.
pub fn import(import: &mut Import, database: &Database, new: NewDataset) -> Result<(Dataset, String)> {
    columns::medals::assign(&import.grid, &mut import.roles)?;
    let Medals { mut columns, countries, lines } = match import.roles.find(Role::Medal) {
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
        column.is_numeric = Spellings::of(cells).read_as_numbers(column.role);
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
