//! Opens the files and datasets that a report reads beside its own.

use std::path::Path;

use indicatif::ProgressBar;

use crate::delimiter::Delimiter;
use crate::error::{Result, problem, problem_at};
use crate::import::{Import, Options, roles_of};
use crate::notes::Notes;
use crate::resolve::{FindProjects, Inputs, Size, SizeArgs, SizeTable, choose};
use crate::sheet::{Dialect, Row, Sheet};
use crate::store::{Database, Dataset, NewDataset, countries};
use crate::text::quoted;

pub struct Files<'a> {
    pub stored: Stored<'a>,
    /// How to read `--population-from` and `--gdp-from`.
    pub size_options: &'a Options,
}

/// Where the stored datasets are.
pub enum Stored<'a> {
    Open(&'a Database),
    At(&'a Path),
}

impl Inputs for Files<'_> {
    fn sizes(&self, size: Size, args: &SizeArgs, notes: &mut Notes) -> Result<Option<SizeTable>> {
        let table = |database: &Database, dataset: Dataset| {
            Ok(SizeTable { countries: countries::read(database, &dataset)?, dataset })
        };
        if let Some(path) = args.file(size) {
            let (database, options) = (Database::in_memory()?, options_for(size, self.size_options));
            let import = Import::open(size.kind(), path, &options, &ProgressBar::hidden())?;
            return table(&database, import.store(&database, NewDataset::scratch(path), notes)?).map(Some);
        }
        let chosen = |database: &Database| {
            let dataset = choose(database, size.kind(), args.name(size), &format!("--{}", size.kind()))?;
            dataset.map(|dataset| table(database, dataset)).transpose()
        };
        let found = match self.stored {
            Stored::Open(database) => chosen(database)?,
            Stored::At(path) => Database::read(path)?.as_ref().map(chosen).transpose()?.flatten(),
        };
        match (found, args.name(size)) {
            (None, Some(name)) => Err(problem(format!("no dataset is named {}", quoted(name)), size.how_to_add())),
            (found, _) => Ok(found),
        }
    }

    fn queries(&self, path: &Path, find: &FindProjects) -> Result<Vec<Vec<usize>>> {
        let dialect = Dialect { delimiter: Some(Delimiter::COMMA), ..Dialect::default() };
        let mut sheet = Sheet::open(path, &dialect, &ProgressBar::hidden())?;
        let (mut queries, mut row) = (Vec::new(), Row::default());
        while sheet.read(&mut row)? {
            let names: Vec<&str> = row.filled().map(|(_, name)| name).collect();
            queries.push(find(&names).map_err(|error| error.context(sheet.origin.line(row.line)))?);
        }
        if queries.is_empty() {
            return Err(problem_at(
                &sheet.origin,
                "the file has no queries",
                "Write one a line, with commas between its projects.",
            ));
        }
        Ok(queries)
    }
}

/// One command line serves both the population file and the GDP file.
fn options_for(size: Size, options: &Options) -> Options {
    let mut options = options.clone();
    options.columns.retain(|choice| roles_of(size.kind()).contains(&choice.role));
    *(if size == Size::Gdp { &mut options.population_unit } else { &mut options.gdp_unit }) = None;
    options.aliases.clear();
    options
}
