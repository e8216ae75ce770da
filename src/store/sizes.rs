//! Reads a population or GDP dataset as each country's figures by year.

use super::{Database, Dataset, Role, countries};
use crate::country::{Identity, Label};
use crate::error::Result;
use crate::fraction::Fraction;

pub struct Series {
    pub label: Label,
    pub identity: Identity,
    /// Each with its year, if the file gives one.
    pub figures: Vec<(Option<i32>, Fraction)>,
}

pub fn read(database: &Database, dataset: &Dataset) -> Result<Vec<Series>> {
    let column = dataset.column(Role::Population).or(dataset.column(Role::Gdp));
    let series = |country: countries::Country| {
        let value = column.and_then(|column| Some(column.value(country.figures.of(column.role)?).into()));
        let year = country.attributes.first().and_then(|year| year.parse().ok());
        Series {
            label: country.label,
            identity: country.identity,
            figures: value.map(|value| (year, value)).into_iter().collect(),
        }
    };
    Ok(countries::read(database, dataset)?.into_iter().map(series).collect())
}
