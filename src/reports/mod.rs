//! One file per report: arguments → spec → table.

pub mod best_rank;
pub mod best_weights;
pub mod compare;
pub mod describe;
mod employees;
pub mod leaderboard;
pub mod least_productive;
pub mod medal_table;
mod methods;
mod nations;
mod selection;
pub mod sensitivity;
mod sizes;

use std::path::Path;

use crate::error::{Result, problem};
use crate::import;
use crate::notes::Notes;
use crate::query::{self, Engine, Question};
use crate::sheet::file_name;
use crate::store::{Database, Dataset, Kind};
use crate::table::{Cell, Table};
use crate::text::{listed, quoted};
pub use selection::Condition;
pub use sizes::SizeSources;

/// A report on one dataset.
pub trait Report: clap::Args {
    const KIND: Kind;

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome>;

    fn size_sources(&self) -> Option<&SizeSources> {
        None
    }

    /// A file, beside the data, that the report reads.
    fn reads(&self) -> Option<&Path> {
        None
    }
}

pub enum Outcome {
    Table(Box<Table>),
    Sql(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Answer(Engine),
    ShowSql,
}

/// What every report works with.
pub struct Run<'a> {
    pub database: &'a Database,
    /// Where stored datasets are, when `database` is one in memory.
    pub stored_at: Option<&'a Path>,
    pub mode: Mode,
    pub conditions: &'a [Condition],
    /// How to read `--population-from` and `--gdp-from`, and the aliases for all countries.
    pub size_options: &'a import::Options,
    pub notes: &'a mut Notes,
    /// The datasets that the answer rests on, each with the part that it plays.
    pub used: Vec<(&'static str, Dataset)>,
}

impl Run<'_> {
    /// Asks the question and fills the table with its answer, or shows its SQL.
    fn report<Q: Question>(
        &mut self,
        question: &Q,
        mut table: Table,
        cells: impl FnOnce(Vec<Q::Row>, &mut Notes) -> Result<Vec<Vec<Cell>>>,
    ) -> Result<Outcome> {
        let Mode::Answer(engine) = self.mode else {
            let script =
                question.script().map_err(|why| problem(why, "Leave out --show-sql, and Rust will answer."))?;
            return Ok(Outcome::Sql(script.shown(table.names())));
        };
        let answer = query::answer(self.database, question, engine, self.notes)?;
        table.rows = cells(answer.rows, self.notes)?;
        table.check = Some(answer.check.to_string());
        table.sql = answer.script.map(|script| script.shown(table.names()));
        table.notes = self.notes.clone();
        for (part, dataset) in &self.used {
            let file = file_name(dataset.source.file_name().map_or(&dataset.source, Path::new));
            table.sources.push((part, dataset.name.clone()));
            table.sources.push((
                "Source file",
                format!("{file}, read {}", dataset.imported_at.replace('T', " ").replace('Z', " UTC")),
            ));
        }
        Ok(Outcome::Table(Box::new(table)))
    }
}

/// The dataset of this name, or else the only one of its kind; `flag` is how to name one.
pub fn choose(database: &Database, kind: Kind, name: Option<&str>, flag: &str) -> Result<Option<Dataset>> {
    let mut of_kind: Vec<Dataset> = database.datasets()?.into_iter().filter(|dataset| dataset.kind == kind).collect();
    let names = listed(of_kind.iter().map(|dataset| quoted(&dataset.name)), 30);
    match name.map(|name| database.dataset(name)).transpose()? {
        Some(named) if named.kind != kind => {
            let remedy =
                if of_kind.is_empty() { format!("Import {kind} first.") } else { format!("Choose from {names}.") };
            Err(problem(format!("{} holds {}, not {kind}", quoted(&named.name), named.kind), remedy))
        }
        Some(named) => Ok(Some(named)),
        None if of_kind.len() > 1 => {
            Err(problem(format!("several datasets hold {kind}: {names}"), format!("Choose one with {flag} NAME.")))
        }
        None => Ok(of_kind.pop()),
    }
}

/// `--top` and `--dense`.
#[derive(clap::Args, Clone, Copy, Debug)]
struct CutArgs {
    /// Keep every row of rank N or better, so that no tie is cut
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
}

impl CutArgs {
    fn cut(self) -> query::spec::Cut {
        query::spec::Cut { dense: self.dense, top: self.top }
    }

    /// The end of a rule's sentence.
    fn words(self) -> String {
        let top = self.top.map(|top| format!("; down to rank {top}")).unwrap_or_default();
        format!("ties share a rank{}{top}.", if self.dense { " and skip none" } else { "" })
    }
}
