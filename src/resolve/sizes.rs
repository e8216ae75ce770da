//! A country's population or GDP, and where it comes from.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::country::{Alias, Identity};
use crate::fraction::Fraction;
use crate::store::countries::Country;
use crate::store::{Dataset, Kind, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Population,
    Gdp,
}

impl Size {
    pub const BOTH: [Self; 2] = [Self::Population, Self::Gdp];

    pub fn role(self) -> Role {
        if self == Self::Gdp { Role::Gdp } else { Role::Population }
    }

    pub fn kind(self) -> Kind {
        if self == Self::Gdp { Kind::Gdp } else { Kind::Population }
    }

    pub fn heading(self) -> &'static str {
        if self == Self::Gdp { "GDP" } else { "Population" }
    }

    /// The column that gives medals per so much of this, how much that is, and the same in words.
    pub fn rate(self) -> (&'static str, i64, &'static str) {
        match self {
            Self::Population => ("per_million", 1_000_000, "million people"),
            Self::Gdp => ("per_trillion", 1_000_000_000_000, "trillion of GDP"),
        }
    }

    pub fn how_to_add(self) -> String {
        format!("Add --{0}-from FILE, or store one with `standings import {0} FILE`.", self.kind())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.role().noun())
    }
}

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Population and GDP")]
pub struct SizeArgs {
    /// A stored population dataset (default: the table's own column, else the only one stored)
    #[arg(long, value_name = "NAME")]
    population: Option<String>,
    /// Read the population from a file, and store nothing
    #[arg(long, value_name = "FILE", conflicts_with = "population")]
    population_from: Option<PathBuf>,
    /// A stored GDP dataset (default: the table's own column, else the only one stored)
    #[arg(long, value_name = "NAME")]
    gdp: Option<String>,
    /// Read the GDP from a file, and store nothing
    #[arg(long, value_name = "FILE", conflicts_with = "gdp")]
    gdp_from: Option<PathBuf>,
}

impl SizeArgs {
    pub fn file(&self, size: Size) -> Option<&Path> {
        if size == Size::Gdp { self.gdp_from.as_deref() } else { self.population_from.as_deref() }
    }

    pub fn name(&self, size: Size) -> Option<&str> {
        if size == Size::Gdp { self.gdp.as_deref() } else { self.population.as_deref() }
    }

    pub fn is_given(&self, size: Size) -> bool {
        self.file(size).is_some() || self.name(size).is_some()
    }
}

/// A dataset of sizes, before it is matched to a medal table.
pub struct SizeTable {
    pub dataset: Dataset,
    pub countries: Vec<Country>,
}

impl SizeTable {
    /// An alias never displaces a row that is that country already.
    pub fn by_identity(&self, size: Size, aliases: &[Alias]) -> HashMap<Identity, Fraction> {
        let figure =
            |country: &Country| Some(self.dataset.column(size.role())?.value(country.figures.of(size.role())?).into());
        let rows = || self.countries.iter().filter_map(|country| Some((country, figure(country)?)));
        let aliased = rows().filter_map(|(country, figure)| {
            Some((aliases.iter().rfind(|alias| alias.covers(&country.label))?.target(), figure))
        });
        aliased.chain(rows().map(|(country, figure)| (country.identity.clone(), figure))).collect()
    }
}
