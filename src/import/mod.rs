//! Gives a sheet's rows their meaning as scores, medals, population or GDP, and stores them.
//!
//! `layout` finds the table, `columns` gives its columns roles, and `values` reads its cells.
//! `scores`, `medals` and `sizes` each use those three to build one kind of dataset.

mod choices;
mod columns;
pub mod judge;
mod layout;
mod medals;
mod options;
mod scores;
mod several;
mod sizes;
mod values;
mod words;

use std::path::Path;

use indicatif::ProgressBar;

use crate::error::{Result, wrong_usage};
use crate::notes::{Note, Notes};
use crate::sheet::Form;
use crate::store::{Database, Dataset, Kind, NewDataset};
use crate::text::{listed, quoted};
use columns::Roles;
pub use columns::roles_of;
use layout::Grid;
pub use options::{ColumnRole, Header, Layout, Lines, Options, Unit};
pub use scores::repeats::heads_periods;
pub use scores::warn_of_range;
pub use several::Sources;
pub use values::{Levels, Numeral, is_missing};

/// A file that has been opened and whose header has been found.
pub struct Import<'a> {
    kind: Kind,
    options: &'a Options,
    grid: Grid<'a>,
    roles: Roles,
    /// What was noticed on the way, said after the columns' roles.
    notes: Notes,
}

impl<'a> Import<'a> {
    /// `kinds` is one kind, or scores and medals, between which the file's columns decide.
    pub fn open(kinds: &[Kind], path: &Path, options: &'a Options, progress: &ProgressBar) -> Result<Self> {
        let grid = Grid::open(path, &options.layout, progress)?;
        let kind = match kinds {
            [only] => *only,
            _ if columns::medals::are_in(&grid, &options.columns) => Kind::Medals,
            _ => Kind::Scores,
        };
        refuse_idle_options(kind, options)?;
        let roles = Roles::chosen(&grid, &options.columns, kind)?;
        Ok(Self { kind, options, grid, roles, notes: Notes::default() })
    }

    /// Reads the rest of the file into the database, and says what was understood.
    pub fn store(mut self, database: &Database, new: NewDataset, notes: &mut Notes) -> Result<Dataset> {
        let (mut dataset, contents) = match self.kind {
            Kind::Scores => scores::import(&mut self, database, new)?,
            Kind::Medals => medals::import(&mut self, database, new)?,
            Kind::Population | Kind::Gdp => sizes::import(&mut self, database, new)?,
        };
        let mut choices = choices::of_layout(&self.grid, self.options);
        choices.append(&mut self.notes.choices);
        database.record_choices(&mut dataset, choices)?;
        let origin = &self.grid.origin;
        match &origin.form {
            Form::Text(delimiter) => notes.info(format!("Read {contents} from {origin} ({delimiter}-separated).")),
            Form::Workbook { others, .. } => {
                notes.info(format!("Read {contents} from {origin}."));
                if !others.is_empty() {
                    notes.info(format!(
                        "  other sheets, for --sheet: {}",
                        listed(others.iter().map(|name| quoted(name)), 20)
                    ));
                }
            }
        }
        let mut account = Notes::default();
        self.roles.describe(&self.grid, &mut account);
        self.grid.left_out.describe(origin, &mut account);
        origin.doubts.iter().for_each(|doubt| account.warn(doubt));
        account.append(self.notes);
        // A score sheet's account can be long, so what may change a rank comes first.
        if self.kind == Kind::Scores {
            account.warnings().for_each(|doubt| notes.warn(doubt));
        }
        for note in account.iter() {
            match note {
                Note::Info(text) => notes.info(text),
                Note::Warning(text) => notes.warn(text),
            }
        }
        Ok(dataset)
    }
}

/// An option that would do nothing is refused, as the user expects it to do something.
fn refuse_idle_options(kind: Kind, options: &Options) -> Result<()> {
    use Kind::{Gdp, Medals, Population, Scores};
    let uses: [(&str, bool, &[Kind]); 6] = [
        ("--levels", options.layout.levels.is_some(), &[Scores]),
        ("--repeats", options.repeats.is_some(), &[Scores]),
        ("--year", options.year.is_some(), &[Population, Gdp]),
        ("--population-unit", options.population_unit.is_some(), &[Medals, Population]),
        ("--gdp-unit", options.gdp_unit.is_some(), &[Medals, Gdp]),
        ("--alias", !options.aliases.is_empty(), &[Medals, Population, Gdp]),
    ];
    match uses.into_iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&kind)) {
        Some(("--year", ..)) => Err(wrong_usage(format!(
            "--year chooses a population or GDP figure; to choose among {kind}, give a report --where COLUMN=VALUE"
        ))),
        Some((flag, _, kinds)) => Err(wrong_usage(format!("{flag} is for {}, not {kind}", listed(kinds, 3)))),
        None => Ok(()),
    }
}
