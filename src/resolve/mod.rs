//! Turns what the user typed into the parts of a ranking: who competes, on what, and by which rule.

mod columns;
mod conditions;
mod contest;
mod countries;
mod cut;
mod employees;
mod groups;
mod ordered;
mod periods;
mod presentation;
mod projects;
mod repeats;
mod rule;
mod shown;
mod who;

use std::path::Path;

use crate::country::Alias;
use crate::error::{Result, problem};
use crate::notes::Notes;
use crate::query::spec::Query;
use crate::query::{self, Answer, Engine};
use crate::store::{Database, Dataset, Kind, Repeats};
use crate::text::{flag, listed, quoted};
pub use conditions::Condition;
pub use contest::{Contest, ContestArgs, Entrants};
pub use countries::{
    Countries, CountryArgs, Method, MethodArgs, Size, SizeArgs, SizeSource, SizeTable, Valuation, ZeroPopulation,
};
pub use cut::{CutArgs, parse_top};
pub use employees::{Employees, Entry, Missing, MissingArg};
pub use groups::{Grouping, Per, PerArg, respellings};
pub use periods::Periods;
pub use presentation::{Presentation, PresentationArgs};
pub use projects::{Projects, in_words};
pub use rule::{DirectionArg, Measure, MeasureArg, Recipe, RuleArgs, Scoring};
pub use shown::Shown;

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

/// Who reads a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Programs,
    /// People, who may sort and add up its columns: it has all that programs get.
    Spreadsheet,
    /// People at a terminal, who may type what they see as an option's value.
    Terminal,
    /// People who read a page or a picture, and never saw the command line.
    Readers,
}

impl Audience {
    /// Whether the result is only read, and never computed with.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Terminal | Self::Readers)
    }
}

/// What every report works with.
pub struct Context<'a> {
    pub database: &'a Database,
    pub inputs: &'a dyn Inputs,
    pub engine: Engine,
    pub conditions: &'a [Condition],
    pub aliases: &'a [Alias],
    /// How one person's rows combine, in place of the dataset's own rule.
    pub repeats: Option<Repeats>,
    /// The year of population and GDP figures, in place of the Games' own.
    pub year: Option<i32>,
    pub audience: Audience,
    /// Whether the format draws a chart, which may need numbers of its own.
    pub has_chart: bool,
    pub presentation: Presentation,
    /// An export holds these, so they speak only of the columns in use.
    pub notes: Notes,
    /// The statements whose answers the last one holds as constants, in comments.
    pub earlier_sql: String,
    /// The datasets that the answer rests on, each with the part that it plays.
    pub used: Vec<(&'static str, Dataset)>,
}

impl Context<'_> {
    pub fn ask(&mut self, query: &Query) -> Result<Answer> {
        query::answer(self.database, query, self.engine, &mut self.notes)
    }

    /// For values that go into a later query, and so need every digit. That query's SQL quotes this one under `what`.
    pub fn ask_first(&mut self, what: &str, query: &Query) -> Result<Answer> {
        let answer = query::answer(self.database, query, self.engine.exact(), &mut self.notes)?;
        if let Some(sql) = &answer.sql {
            self.earlier_sql +=
                &format!("-- {what} came from:\n--\n--   {}\n\n", sql.trim_end().replace('\n', "\n--   "));
        }
        Ok(answer)
    }
}

/// The dataset of this name, or else the only one of its kind; `flag` is how to name one.
pub fn choose(database: &Database, kinds: &[Kind], name: Option<&str>, flag: &str) -> Result<Option<Dataset>> {
    let kind = crate::text::joined(kinds, " or ");
    let mut of_kind: Vec<Dataset> =
        database.datasets()?.into_iter().filter(|dataset| kinds.contains(&dataset.kind)).collect();
    let names = listed(of_kind.iter().map(|dataset| quoted(&dataset.name)), 30);
    match name.map(|name| database.dataset(name)).transpose()? {
        Some(named) if !kinds.contains(&named.kind) => {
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
