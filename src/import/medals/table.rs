//! Reads a medal table with a row per country, or per country and Games.

use super::Tallied;
use crate::country::Label;
use crate::error::{Result, problem_at};
use crate::import::countries::{self, LabelColumns};
use crate::import::grid::Grid;
use crate::import::numbers::Quantity;
use crate::import::roles::Roles;
use crate::import::size_column::{self, is_header_of, is_per_head};
use crate::import::{Import, body};
use crate::number::Decimal;
use crate::sheet::Origin;
use crate::store::countries::{Country, Figures};
use crate::store::{Column, Role};
use crate::text::quoted;

const COUNTS: [Role; 4] = [Role::Gold, Role::Silver, Role::Bronze, Role::Total];
const SIZES: [Role; 2] = [Role::Population, Role::Gdp];

struct Entry {
    line: usize,
    label: Label,
    counts: [Option<i64>; 4],
    sizes: [Option<Decimal>; 2],
    attributes: Vec<String>,
}

pub fn read(import: &mut Import) -> Result<Tallied> {
    assign_rest(&import.grid, &mut import.roles)?;
    let entries = entries(import)?;
    let Import { grid, roles, .. } = import;
    // A table without silver and bronze is exported with those columns empty.
    let is_blank = entries.iter().all(|entry| entry.counts[1..3] == [None, None]);
    if is_blank && entries.iter().any(|entry| entry.counts[3] > entry.counts[0].or(Some(0))) {
        for column in [Role::Silver, Role::Bronze].map(|role| roles.find(role)).into_iter().flatten() {
            roles.unset(column);
        }
    }
    let has = COUNTS.map(|role| roles.find(role).is_some());
    let mut figures = entries.iter().map(|entry| counts(entry, has, &grid.origin)).collect::<Result<Vec<_>>>()?;

    let mut stored: Vec<(String, Role)> = roles.assigned().map(|(column, role)| (grid.header(column), role)).collect();
    stored.extend(roles.find(Role::Total).is_none().then(|| ("total".to_owned(), Role::Total)));
    let mut columns = Column::list(stored);
    for (at, role) in SIZES.into_iter().enumerate() {
        if let Some(column) = columns.iter_mut().find(|column| column.role == role) {
            let values: Vec<Option<Decimal>> = entries.iter().map(|entry| entry.sizes[at]).collect();
            let sizes = size_column::convert(import, role, &column.header, &values)?;
            column.scale = sizes.scale;
            for (figures, size) in figures.iter_mut().zip(sizes.units) {
                *figures.size_mut(role) = size;
            }
        }
    }
    let identities = countries::identify(import, &entries.iter().map(|entry| &entry.label).collect::<Vec<_>>());
    let lines = entries.iter().map(|entry| entry.line).collect();
    let country = |((entry, identity), figures): ((Entry, _), _)| Country {
        label: entry.label,
        identity,
        figures,
        attributes: entry.attributes,
    };
    Ok(Tallied { columns, countries: entries.into_iter().zip(identities).zip(figures).map(country).collect(), lines })
}

fn assign_rest(grid: &Grid, roles: &mut Roles) -> Result<()> {
    if roles.find(Role::Total).is_none() && (roles.find(Role::Silver).is_none() || roles.find(Role::Bronze).is_none()) {
        let remedy = "Name them with --column silver=HEADER and --column bronze=HEADER, or --column total=HEADER.";
        return Err(problem_at(
            grid.header_place(),
            "beside gold, a medal table needs silver and bronze, or a total",
            remedy,
        ));
    }
    for role in SIZES {
        roles.offer_to_only(role, grid, |column| {
            let header = &grid.headers[column];
            is_header_of(role, header, &grid.keys[column]) && !is_per_head(header) && grid.profiles[column].is_numeric()
        })?;
    }
    roles.free(grid).into_iter().for_each(|column| roles.set(column, Role::Attribute));
    Ok(())
}

fn entries(import: &mut Import) -> Result<Vec<Entry>> {
    let Import { grid, roles, notes, .. } = import;
    let labels = LabelColumns::new(grid, roles);
    let quantity = |role| {
        [(COUNTS.contains(&role), Quantity::Count), (SIZES.contains(&role), Quantity::Size)].into_iter().find(|q| q.0)
    };
    let (number_roles, numbers): (Vec<Role>, Vec<(usize, Quantity)>) =
        roles.assigned().filter_map(|(column, role)| Some((role, (column, quantity(role)?.1)))).unzip();
    let attributes: Vec<usize> =
        roles.assigned().filter(|(_, role)| matches!(role, Role::Attribute | Role::Year)).map(|(at, _)| at).collect();
    let mut entries = Vec::new();
    body::for_each(grid, roles, &numbers, notes, |row, values| {
        let value = |role| values[number_roles.iter().position(|&other| other == role)?];
        entries.push(Entry {
            line: row.line,
            label: labels.read(row)?,
            counts: COUNTS.map(|role| Some(value(role)?.as_whole()? as i64)),
            sizes: SIZES.map(value),
            attributes: attributes.iter().map(|&column| row.cell(column).to_owned()).collect(),
        });
        Ok(())
    })?;
    Ok(entries)
}

/// An empty count is 0, and a total must agree with its parts.
fn counts(entry: &Entry, has: [bool; 4], origin: &Origin) -> Result<Figures> {
    let [gold, silver, bronze, total] = std::array::from_fn(|at| has[at].then(|| entry.counts[at].unwrap_or(0)));
    let parts: i64 = [gold, silver, bronze].into_iter().flatten().sum();
    let is_complete = silver.is_some() && bronze.is_some();
    match total {
        Some(total) if total < parts || (is_complete && total > parts) => {
            let what =
                format!("{} has a total of {total}, but its medals add up to {parts}", quoted(entry.label.shown()));
            let remedy = "Correct the row. If that column is not the number of medals, add --column attribute=HEADER.";
            Err(problem_at(origin.line(entry.line), what, remedy))
        }
        _ => Ok(Figures { gold, silver, bronze, total: total.or(Some(parts)), ..Figures::default() }),
    }
}
