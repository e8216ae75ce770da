//! What every report works with: its data, the options that all share, and the engines.

use std::path::Path;

use super::{Condition, Size, SizeArgs, SizeTable, columns};
use crate::country::Alias;
use crate::error::{Result, wrong_usage};
use crate::notes::Notes;
use crate::publish::Presentation;
use crate::query::spec::Query;
use crate::query::{Answer, Engines};
use crate::store::{Column, Database, Dataset, Repeats};
use crate::table::Line;
use crate::text::quoted;

/// Gives the slots of the projects that a line's cells name.
pub type FindProjects<'a> = dyn Fn(&[&str]) -> Result<Vec<usize>> + 'a;

/// What a report reads beside its dataset. The command line opens these, and only when they are needed.
pub trait Inputs {
    /// The files and datasets asked for, or else the only one stored.
    fn sizes(&self, size: Size, args: &SizeArgs, notes: &mut Notes) -> Result<Vec<SizeTable>>;

    /// Shows how far a search of so many steps has come.
    fn progress(&self, steps: usize) -> indicatif::ProgressBar;

    /// What `find` makes of each line of a file of queries.
    fn queries(&self, path: &Path, find: &FindProjects) -> Result<Vec<Vec<usize>>>;
}

/// The options that every report shares, and that bear on who competes.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    pub conditions: &'a [Condition],
    pub aliases: &'a [Alias],
    /// How one person's rows combine, in place of the dataset's own rule.
    pub repeats: Option<Repeats>,
    /// The year of population and GDP figures, in place of the Games' own.
    pub year: Option<i32>,
}

/// Where an answer's data came from.
#[derive(Default)]
pub struct Provenance {
    /// False if the data was read for this report alone, with its options.
    pub is_stored: bool,
    /// The datasets that the answer rests on, each with the part that it plays.
    pub used: Vec<(&'static str, Dataset)>,
    /// Those that were read and gave nothing. An export does not name them, but must spare their files.
    pub unused: Vec<Dataset>,
    /// The rule of each score sheet, under a heading that tells it from the others'.
    pub outlines: Vec<(String, Vec<Line>)>,
}

pub struct Context<'a> {
    pub engines: Engines<'a>,
    pub inputs: &'a dyn Inputs,
    pub terms: Terms<'a>,
    pub provenance: Provenance,
    pub presentation: Presentation,
    /// An export holds these, so they speak only of the columns in use.
    pub notes: Notes,
}

impl<'a> Context<'a> {
    /// With none of a report's options.
    pub fn plain(engines: Engines<'a>, inputs: &'a dyn Inputs) -> Self {
        let (terms, provenance, presentation, notes) = Default::default();
        Self { engines, inputs, terms, provenance, presentation, notes }
    }

    /// For a question about the same rows that leaves no trace in the report.
    pub fn aside(&self) -> Self {
        Self { terms: self.terms, ..Self::plain(self.engines.afresh(), self.inputs) }
    }

    pub fn database(&self) -> &'a Database {
        self.engines.database()
    }

    pub fn ask(&mut self, query: &Query) -> Result<Answer> {
        self.engines.ask(query)
    }

    /// A column whose values the result will hold.
    pub fn column_to_print<'d>(&self, dataset: &'d Dataset, name: &str) -> Result<&'d Column> {
        let column = columns::find(dataset, name)?;
        if self.presentation.must_hide(self.database(), dataset, column)? {
            let header = quoted(&column.header);
            let flag = if self.presentation.args.anonymise { "--anonymise" } else { "--each" };
            return Err(wrong_usage(format!(
                "{header} names people, so {flag} cannot print it\n  Leave out one of the two."
            )));
        }
        Ok(column)
    }
}
