//! Population and GDP files: one value a country, a column per year, or a row per country and year.

pub mod units;

use std::collections::HashMap;

use super::columns::sizes::{ValueColumn, words_for, year_in};
use super::layout::{Grid, Reason, RowList, body};
use super::values::Quantity;
use super::values::countries::{self, LabelColumns};
use super::{Import, columns};
use crate::country::{Identity, Label, is_region};
use crate::error::{Result, problem_at};
use crate::number::Decimal;
use crate::store::countries::{Country, Figures};
use crate::store::{self, Column, Database, Dataset, Kind, NewDataset, Role};
use crate::text::{counted, listed, plain_words, quoted};

/// Past this many, countries with older or no figures are counted and not named.
const MOST_NAMED: usize = 5;

struct SizeRow {
    line: usize,
    label: Label,
    /// The year in the row's own year column.
    row_year: Option<i32>,
    figures: Vec<(Option<i32>, Decimal)>,
}

/// All that the file has of one country.
struct History {
    label: Label,
    identity: Identity,
    /// The figure in the dataset's view.
    figure: Option<(Option<i32>, Decimal)>,
    other_years: Vec<(i32, Decimal)>,
}

/// Returns the dataset, and its contents in words.
pub fn import(import: &mut Import, database: &Database, new: NewDataset) -> Result<(Dataset, String)> {
    let role = if import.kind == Kind::Gdp { Role::Gdp } else { Role::Population };
    columns::countries::assign(&import.grid, &mut import.roles)?;
    let columns = columns::sizes::assign(&import.grid, &mut import.roles, role)?;
    let heading = heading(&import.grid, &columns, role)?;
    let entries = read(import, &columns)?;
    let last_year = import.options.year.map_or(database.this_year()?, i32::from);
    let mut entries = one_for_each_country(import, entries, last_year)?;
    let values: Vec<Option<Decimal>> = entries.iter().map(|entry| entry.figure.map(|(_, value)| value)).collect();
    if values.iter().all(Option::is_none) {
        let what = format!(
            "no country has a {role}{}",
            import.options.year.map(|year| format!(" for {year}")).unwrap_or_default()
        );
        return Err(problem_at(
            &import.grid.origin,
            what,
            "Check the file. Without --year, each country's latest figure is used, but never one for a future year.",
        ));
    }
    let sizes = units::convert(import, role, &heading, &values)?;
    let scaled = |entry: &mut History| {
        let figures = std::mem::take(&mut entry.other_years).into_iter();
        figures.map(|(year, value)| Ok((year, units::scaled(import, role, &heading, value, sizes.factor)?))).collect()
    };
    let other_years: Vec<Vec<_>> = entries.iter_mut().map(scaled).collect::<Result<_>>()?;
    describe(import, &entries, role);

    let (grid, roles) = (&import.grid, &import.roles);
    let year_of = |entry: &History| entry.figure.and_then(|(year, _)| year);
    let header = |role, default: &str| (roles.find(role).map_or(default.into(), |column| grid.header(column)), role);
    let mut stored = vec![header(Role::Country, "country"), header(Role::Code, "code")];
    stored.push(if columns.len() == 1 { header(role, "") } else { (role.to_string(), role) });
    stored.extend(entries.iter().any(|entry| year_of(entry).is_some()).then(|| header(Role::Year, "year")));
    let mut stored = Column::list(stored);
    stored[2].scale = sizes.scale;
    stored.iter_mut().for_each(|column| column.is_numeric = column.role == Role::Year);
    let country = |(entry, size): (History, Option<i64>)| Country {
        attributes: vec![year_of(&entry).map(|year| year.to_string()).unwrap_or_default()],
        figures: Figures {
            population: size.filter(|_| role != Role::Gdp),
            gdp: size.filter(|_| role == Role::Gdp),
            ..Figures::default()
        },
        label: entry.label,
        identity: entry.identity,
    };
    let rows: Vec<Country> = entries.into_iter().zip(sizes.units).map(country).collect();
    let dataset = store::countries::add(database, new, import.kind, stored, &rows)?;
    store::sizes::add_other_years(database, &dataset, &other_years)?;
    Ok((dataset, counted(rows.len(), "country")))
}

/// What the file calls its values: the World Bank says so in a column, not in the headers.
fn heading(grid: &Grid, columns: &[ValueColumn], role: Role) -> Result<String> {
    let indicator = grid.keys.iter().position(|key| key == "indicator name" || key == "series name");
    let Some(indicator) = indicator.and_then(|column| grid.cells(column).next()) else {
        return Ok(columns.last().map(|&(column, _)| grid.header(column)).unwrap_or_default());
    };
    if !words_for(role).occurs_in(&plain_words(indicator)) {
        let remedy = "Import it as the kind that it is, or download the right indicator.";
        return Err(problem_at(&grid.origin, format!("the file holds {}, not {role}", quoted(indicator)), remedy));
    }
    Ok(indicator.to_owned())
}

fn read(import: &mut Import, columns: &[ValueColumn]) -> Result<Vec<SizeRow>> {
    let Import { grid, roles, notes, options, .. } = import;
    let (labels, year_column, origin) = (LabelColumns::new(grid, roles), roles.find(Role::Year), grid.origin.clone());
    let numbers: Vec<(usize, Quantity)> = columns.iter().map(|&(column, _)| (column, Quantity::Size)).collect();
    let (mut entries, mut regions) = (Vec::new(), RowList::default());
    body::for_each(grid, roles, &numbers, notes, |row, values| {
        let label = labels.read(row)?;
        if is_region(&label) {
            regions.add(row.line, label.shown());
            return Ok(());
        }
        let year_cell = year_column.map_or("", |column| row.cell(column));
        let row_year = year_cell.parse().ok().filter(|&year| year <= 9999).or_else(|| year_in(year_cell));
        if row_year.is_none() && !year_cell.is_empty() {
            let remedy = "Correct the cell, or add --column attribute=HEADER if the column holds no years.";
            return Err(problem_at(origin.line(row.line), format!("{} is not a year", quoted(year_cell)), remedy));
        }
        let figures = columns.iter().zip(values).filter_map(|(&(_, year), value)| Some((row_year.or(year), (*value)?)));
        let figures = figures.filter(|(year, _)| options.year.is_none_or(|chosen| *year == Some(chosen.into())));
        entries.push(SizeRow { line: row.line, label, row_year, figures: figures.collect() });
        Ok(())
    })?;
    *grid.left_out.rows(Reason::Region) = regions;
    Ok(entries)
}

/// Gathers each country's figures, and sets apart its latest up to `last_year`.
fn one_for_each_country(import: &mut Import, entries: Vec<SizeRow>, last_year: i32) -> Result<Vec<History>> {
    let identities = countries::identify(import, &entries.iter().map(|entry| &entry.label).collect::<Vec<_>>());
    let mut seen = HashMap::new();
    for (entry, identity) in entries.iter().zip(&identities) {
        if let Some(first) = seen.insert((identity, entry.row_year), entry) {
            return Err(countries::repeated(
                &import.grid.origin,
                [first, entry].map(|entry| (entry.line, &entry.label)),
            ));
        }
    }
    let (mut kept, mut index) = (Vec::new(), HashMap::new());
    for (SizeRow { label, figures, .. }, identity) in entries.into_iter().zip(identities) {
        let at = *index.entry(identity.clone()).or_insert_with(|| {
            kept.push(History { label: label.clone(), identity, figure: None, other_years: Vec::new() });
            kept.len() - 1
        });
        let history = &mut kept[at];
        for figure in figures {
            let is_latest = figure.0 <= Some(last_year) && history.figure < Some(figure);
            let other = if is_latest { history.figure.replace(figure) } else { Some(figure) };
            history.other_years.extend(other.and_then(|(year, value)| Some((year?, value))));
            if is_latest {
                history.label.clone_from(&label);
            }
        }
    }
    Ok(kept)
}

fn describe(import: &mut Import, entries: &[History], role: Role) {
    let year_of = |entry: &History| entry.figure?.0;
    if let Some(latest) = entries.iter().filter_map(|entry| year_of(entry)).max() {
        let older = |entry: &History| {
            Some(format!("{} ({})", entry.label.shown(), year_of(entry).filter(|&year| year < latest)?))
        };
        let older = listed(entries.iter().filter_map(older), MOST_NAMED);
        let exceptions = if older.is_empty() { older } else { format!(", but for {older}") };
        import.notes.info(format!("  figures are of {latest}{exceptions}"));
    }
    let without =
        listed(entries.iter().filter(|entry| entry.figure.is_none()).map(|entry| entry.label.shown()), MOST_NAMED);
    if !without.is_empty() {
        import.notes.info(format!("  no {} for {without}", role.noun()));
    }
}
