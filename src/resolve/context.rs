//! What every report works with: its data, the options that all share, and the engines.

use std::path::Path;

use super::{Condition, Presentation, Size, SizeArgs, SizeTable};
use crate::country::Alias;
use crate::error::Result;
use crate::notes::Notes;
use crate::query::spec::Query;
use crate::query::{self, Answer, Engine};
use crate::store::{Database, Dataset, Repeats};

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

pub struct Context<'a> {
    pub database: &'a Database,
    /// False if the data was read for this report alone, with its options.
    pub is_stored: bool,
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
    /// Whether the result keeps its SQL, which must then give the table as it stands.
    pub keeps_sql: bool,
    pub presentation: Presentation,
    /// An export holds these, so they speak only of the columns in use.
    pub notes: Notes,
    /// The statements whose answers the last one holds as constants, in comments.
    pub earlier_sql: String,
    /// The datasets that the answer rests on, each with the part that it plays.
    pub used: Vec<(&'static str, Dataset)>,
    /// Those that were read and gave nothing. An export does not name them, but must spare their files.
    pub unused: Vec<Dataset>,
}

impl Context<'_> {
    pub fn ask(&mut self, query: &Query) -> Result<Answer> {
        if self.engine == Engine::Both
            && !self.keeps_sql
            && let Some(answer) = query::answer_in_two(self.database, query)?
        {
            return Ok(answer);
        }
        query::answer(self.database, query, self.engine, &mut self.notes)
    }

    /// For values that go into a later query, and so need every digit. That query's SQL quotes this one under `what`.
    pub fn ask_first(&mut self, what: &str, query: &Query) -> Result<Answer> {
        let answer = query::answer(self.database, query, self.engine.exact(), &mut self.notes)?;
        if let Some(sql) = answer.sql.as_ref().filter(|_| self.keeps_sql) {
            self.earlier_sql +=
                &format!("-- {what} came from:\n--\n--   {}\n\n", sql.text().trim_end().replace('\n', "\n--   "));
        }
        Ok(answer)
    }
}
