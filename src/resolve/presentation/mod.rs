//! How a report speaks of those in it: what it calls them, who it marks, and who it may name.

mod anonymity;
mod highlight;

use std::collections::HashMap;

use super::Context;
use crate::error::{Error, Result, wrong_usage};
use crate::store::{Kind, Role};
use crate::table::Table;
use crate::text::{counted, fold, grouped};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Publishing")]
pub struct PresentationArgs {
    /// What the rows are, such as students or teams
    #[arg(long, value_name = "WORD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    noun: Option<String>,
    /// Add a column of the score sheet, such as a department. Repeatable
    #[arg(long, value_name = "COLUMN")]
    pub show: Vec<String>,
    /// Mark a person or a country in the table and the chart. Repeatable
    #[arg(long, value_name = "WHO")]
    pub highlight: Vec<String>,
    /// Write Person 1, Person 2 and so on, and no ID. Those highlighted keep their names
    #[arg(long, alias = "anonymize", conflicts_with = "show_sql")]
    pub anonymise: bool,
}

#[derive(Default)]
pub struct Presentation {
    pub args: PresentationArgs,
    /// Each `--highlight` that was found, with the ID and the name of a row that it means.
    found: Vec<(String, [String; 2])>,
    /// Why the others were not.
    unfound: HashMap<String, Error>,
    /// The number in each pseudonym given so far.
    numbers: HashMap<Person, usize>,
    /// Whether the report has added the columns of `--show`.
    pub has_shown: bool,
}

/// What makes two rows of a result one person's.
#[derive(PartialEq, Eq, Hash)]
enum Person {
    Id(String),
    Name(String),
}

impl Presentation {
    pub fn new(args: PresentationArgs) -> Self {
        Self { args, ..Self::default() }
    }

    /// `24 students`, or as many of `usual`.
    pub fn counted(&self, count: usize, usual: &str) -> String {
        let Some(noun) = self.args.noun.as_deref().map(str::trim) else { return counted(count, usual) };
        let is_plural = !noun.is_ascii()
            || ["s", "men"].iter().any(|end| noun.ends_with(end))
            || ["people", "staff", "children", "crew"].contains(&noun);
        match (is_plural, count) {
            (false, _) => counted(count, noun),
            (true, 1) => format!("1 of the {noun}"),
            (true, _) => format!("{} {noun}", grouped(count)),
        }
    }
}

impl Context<'_> {
    fn person(&self, id: &str, name: &str) -> Person {
        let sheets = || self.used.iter().map(|(_, dataset)| dataset).filter(|dataset| dataset.kind == Kind::Scores);
        // With no IDs, `id` is a place in the file. It tells namesakes apart, unless a person has several rows.
        let rows_repeat = self.repeats.is_some()
            || sheets().count() > 1
            || sheets().any(|sheet| sheet.repeats.is_some() || sheet.column(Role::Period).is_some());
        let goes_by_name = rows_repeat && sheets().any(|sheet| sheet.column(Role::Id).is_none());
        if id.is_empty() || (goes_by_name && !name.is_empty()) {
            Person::Name(fold(name))
        } else {
            Person::Id(id.into())
        }
    }

    /// Marks, and if asked renames, the rows of a finished result.
    pub fn present(&mut self, table: &mut Table) -> Result<()> {
        let args = self.presentation.args.clone();
        if args.anonymise && self.used.iter().all(|(_, dataset)| dataset.kind != Kind::Scores) {
            return Err(wrong_usage("--anonymise is for people, not countries"));
        }
        if !args.show.is_empty() && !self.presentation.has_shown {
            return Err(wrong_usage(
                "--show adds a column to a report with a row for each person, and this one has none",
            ));
        }
        table.noun = args.noun;
        let at = |wanted: &str| table.names().position(|name| name == wanted);
        let (id, name) = (at("id"), at("employee").or(at("country")));
        self.highlight(table, id, name)?;
        if args.anonymise {
            // Its constants hold names and IDs.
            table.sql = None;
            id.zip(name).into_iter().for_each(|(id, name)| self.rename(table, id, name));
        }
        Ok(())
    }
}

fn text(table: &Table, column: Option<usize>, row: usize) -> String {
    column.map(|at| &table.columns[at]).map(|column| column.plain(column.cell(row)).into_owned()).unwrap_or_default()
}
