//! Writes and reads the rows of medal, population and GDP datasets.

use rusqlite::params;

use super::batch::spread_of;
use super::packed::MISSING;
use super::{Column, Database, Dataset, Kind, NewDataset, Position, Role};
use crate::country::{Identity, Label};
use crate::error::Result;

/// The most medals of one colour, or in total, on one row.
pub const MAX_COUNT: i64 = 1_000_000_000;

/// A country's numbers: counts, and sizes in units of their columns' scales.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    pub gold: Option<i64>,
    pub silver: Option<i64>,
    pub bronze: Option<i64>,
    pub total: Option<i64>,
    pub population: Option<i64>,
    pub gdp: Option<i64>,
}

impl Figures {
    pub const FIELDS: &str = "gold, silver, bronze, total, population, gdp";

    /// Reads the [`Self::FIELDS`], which start at column `first`.
    pub fn read(row: &rusqlite::Row, first: usize) -> rusqlite::Result<Self> {
        let get = |offset| row.get(first + offset);
        Ok(Self { gold: get(0)?, silver: get(1)?, bronze: get(2)?, total: get(3)?, population: get(4)?, gdp: get(5)? })
    }

    /// The population, or the GDP.
    pub fn size_mut(&mut self, role: Role) -> &mut Option<i64> {
        if role == Role::Gdp { &mut self.gdp } else { &mut self.population }
    }

    pub fn of(&self, role: Role) -> Option<i64> {
        match role {
            Role::Gold => self.gold,
            Role::Silver => self.silver,
            Role::Bronze => self.bronze,
            Role::Total => self.total,
            Role::Population => self.population,
            Role::Gdp => self.gdp,
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Country {
    pub label: Label,
    pub identity: Identity,
    pub figures: Figures,
    pub attributes: Vec<String>,
}

pub fn add(
    database: &Database,
    new: NewDataset,
    kind: Kind,
    columns: Vec<Column>,
    countries: &[Country],
) -> Result<Dataset> {
    database.add(new, kind, |dataset| {
        let mut insert =
            database.connection.prepare("INSERT INTO _countries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (position, Country { label, identity, figures, attributes }) in (1..).zip(countries) {
            let Figures { gold, silver, bronze, total, population, gdp } = figures;
            let (name, identity, attributes) = (label.shown(), identity.as_str(), serde_json::to_string(attributes)?);
            insert.execute(params![
                dataset.id, position, name, label.code, identity, gold, silver, bronze, total, population, gdp,
                attributes
            ])?;
        }
        dataset.rows = countries.len();
        dataset.columns = columns;
        for column in dataset.columns.iter_mut().filter(|column| column.holds_numbers()) {
            let values = countries.iter().map(|country| country.figures.of(column.role).unwrap_or(MISSING));
            column.spread = spread_of(&values.collect::<Vec<_>>());
        }
        Ok(())
    })
}

/// A dataset's rows in file order.
pub struct Countries(pub Vec<Country>);

impl Countries {
    pub fn read(database: &Database, dataset: &Dataset) -> Result<Self> {
        let (figures, rows) = (Figures::FIELDS, dataset.rows_where([]));
        let select = format!("SELECT country, code, identity, attributes, {figures} FROM {rows} ORDER BY position");
        let mut select = database.connection.prepare(&select)?;
        let countries = select.query_and_then([], |row| -> Result<Country> {
            Ok(Country {
                label: Label { name: row.get(0)?, code: row.get(1)? },
                identity: Identity::stored(row.get(2)?),
                attributes: serde_json::from_str(&row.get::<_, String>(3)?)?,
                figures: Figures::read(row, 4)?,
            })
        })?;
        countries.collect::<Result<_>>().map(Self)
    }

    pub fn name(&self, position: Position) -> &str {
        self.0.get(position.index()).map_or("", |country| country.label.shown())
    }
}
