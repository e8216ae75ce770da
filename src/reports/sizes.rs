//! Finds the population or GDP for a medal table, and joins it by identity.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::{Run, choose};
use crate::country::{Alias, Identity};
use crate::error::{Result, problem};
use crate::import::{self, Import, roles_of};
use crate::query::spec::Size;
use crate::store::countries::Countries;
use crate::store::{Database, Dataset, Kind, NewDataset, Role};
use crate::text::quoted;

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Population and GDP")]
pub struct SizeSources {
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

/// Sizes from another dataset, before they are matched to a medal table.
pub struct Figures {
    role: Role,
    dataset: Dataset,
    pub countries: Countries,
}

impl SizeSources {
    pub fn file(&self, role: Role) -> Option<&Path> {
        if role == Role::Gdp { self.gdp_from.as_deref() } else { self.population_from.as_deref() }
    }

    fn name(&self, role: Role) -> Option<&str> {
        if role == Role::Gdp { self.gdp.as_deref() } else { self.population.as_deref() }
    }

    pub fn is_given(&self, role: Role) -> bool {
        self.file(role).is_some() || self.name(role).is_some()
    }

    /// The file or dataset asked for, or else the only one stored.
    pub fn find(&self, run: &mut Run, role: Role) -> Result<Option<Figures>> {
        let kind = if role == Role::Gdp { Kind::Gdp } else { Kind::Population };
        let name = self.name(role);
        let (other, dataset) = match (self.file(role), run.stored_at) {
            (Some(path), _) => {
                let (database, options) = (Database::in_memory()?, options_for(kind, run.size_options));
                let import = Import::open(kind, path, &options, &ProgressBar::hidden())?;
                let dataset = import.store(&database, NewDataset::scratch(path), run.notes)?;
                (Some(database), Some(dataset))
            }
            (None, Some(path)) => {
                let stored = Database::read(path)?;
                let dataset =
                    stored.as_ref().map(|stored| choose(stored, kind, name, &format!("--{role}"))).transpose()?;
                (stored, dataset.flatten())
            }
            (None, None) => (None, choose(run.database, kind, name, &format!("--{role}"))?),
        };
        match (dataset, name) {
            (Some(dataset), _) => {
                let countries = Countries::read(other.as_ref().unwrap_or(run.database), &dataset)?;
                run.used.push((if role == Role::Gdp { "GDP" } else { "Population" }, dataset.clone()));
                Ok(Some(Figures { role, dataset, countries }))
            }
            (None, Some(name)) => Err(problem(format!("no dataset is named {}", quoted(name)), how_to_add(role))),
            (None, None) => Ok(None),
        }
    }
}

pub fn how_to_add(role: Role) -> String {
    format!("Add --{role}-from FILE, or store one with `standings import {role} FILE`.")
}

/// One command line serves both the population file and the GDP file.
fn options_for(kind: Kind, options: &import::Options) -> import::Options {
    let mut options = options.clone();
    options.columns.retain(|choice| roles_of(kind).contains(&choice.role));
    *(if kind == Kind::Gdp { &mut options.population_unit } else { &mut options.gdp_unit }) = None;
    options.aliases.clear();
    options
}

impl Figures {
    pub fn name(&self) -> &str {
        &self.dataset.name
    }

    /// The sizes of these countries. An alias never displaces a row that is that country already.
    pub fn join<'a>(&self, wanted: impl Iterator<Item = &'a Identity>, aliases: &[Alias]) -> Size {
        let rows = || self.countries.0.iter().filter_map(|country| Some((country, country.figures.of(self.role)?)));
        let aliased = rows().filter_map(|(country, size)| {
            Some((aliases.iter().rfind(|alias| alias.covers(&country.label))?.target(), size))
        });
        let mut sizes: HashMap<Identity, i64> =
            aliased.chain(rows().map(|(country, size)| (country.identity.clone(), size))).collect();
        let joined = wanted.filter_map(|identity| sizes.remove_entry(identity)).collect();
        Size {
            scale: self.dataset.column(self.role).map(|column| column.scale).unwrap_or_default(),
            joined: Some(joined),
        }
    }
}
