//! A country's population or GDP, and where it comes from.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Command, FromArgMatches};
use itertools::Itertools;

use crate::country::{BUILTIN_SOURCE, BUILTIN_YEAR, builtin_populations};
use crate::number::Fraction;
use crate::store::sizes::Series;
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
        let builtin = if self == Self::Population { " or --population builtin" } else { "" };
        format!("Add --{0}-from FILE{builtin}, or store one with `standings import {0} FILE`.", self.kind())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.role().noun())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Population and GDP")]
struct Flags {
    /// A stored population dataset, or builtin (default: the table's own column, else the only one stored). Repeatable: later sources fill gaps
    #[arg(long, value_name = "NAME")]
    population: Vec<String>,
    /// Read the population from a file, and store nothing. Repeatable
    #[arg(long, value_name = "FILE")]
    population_from: Vec<PathBuf>,
    /// A stored GDP dataset (default: the table's own column, else the only one stored). Repeatable
    #[arg(long, value_name = "NAME")]
    gdp: Vec<String>,
    /// Read the GDP from a file, and store nothing. Repeatable
    #[arg(long, value_name = "FILE")]
    gdp_from: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub enum SizeSource {
    Named(String),
    File(PathBuf),
}

/// The sources in the order in which they were typed, whichever flag gave each.
#[derive(Debug, Default)]
pub struct SizeArgs(Vec<(Size, SizeSource)>);

impl FromArgMatches for SizeArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { population, population_from, gdp, gdp_from } = Flags::from_arg_matches(matches)?;
        let mut sources = Vec::new();
        for (size, names, files) in [(Size::Population, population, population_from), (Size::Gdp, gdp, gdp_from)] {
            let places = [size.kind().to_string(), format!("{}_from", size.kind())]
                .map(|id| matches.indices_of(&id).into_iter().flatten());
            let typed = names.into_iter().map(SizeSource::Named).chain(files.into_iter().map(SizeSource::File));
            sources.extend(
                places
                    .into_iter()
                    .flatten()
                    .zip(typed)
                    .sorted_by_key(|(place, _)| *place)
                    .map(|(_, source)| (size, source)),
            );
        }
        Ok(Self(sources))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl clap::Args for SizeArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl SizeArgs {
    pub fn sources(&self, size: Size) -> impl Iterator<Item = &SizeSource> {
        self.0.iter().filter(move |(of, _)| *of == size).map(|(_, source)| source)
    }

    pub fn files(&self, size: Size) -> impl Iterator<Item = &Path> {
        self.sources(size)
            .filter_map(|source| if let SizeSource::File(path) = source { Some(path.as_path()) } else { None })
    }

    pub fn is_given(&self, size: Size) -> bool {
        self.sources(size).next().is_some()
    }
}

/// Sizes by country and year, before they are matched to a medal table.
pub struct SizeTable {
    /// As a sentence names it.
    pub name: String,
    /// `None` for the built-in figures.
    pub dataset: Option<Dataset>,
    pub series: Vec<Series>,
}

impl SizeTable {
    pub fn builtin() -> Self {
        let series = |(label, identity, people): (_, _, u64)| Series {
            label,
            identity,
            figures: vec![(Some(BUILTIN_YEAR), Fraction::new(people.into(), 1))],
        };
        Self { name: BUILTIN_SOURCE.into(), dataset: None, series: builtin_populations().map(series).collect() }
    }
}
