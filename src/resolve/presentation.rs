//! How a report speaks of those in it: what it calls them, who it marks, and who it may name.

use std::collections::{HashMap, HashSet};

use super::{Context, columns};
use crate::error::{Result, wrong_usage};
use crate::store::{Column, Dataset, Kind, Role};
use crate::table::{Cell, Cells, Table};
use crate::text::{counted, fold, grouped, quoted};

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
    unfound: HashMap<String, crate::error::Error>,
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

    /// Takes in the rows that one dataset has for a `--highlight`. It need be in only one of several.
    pub(super) fn note(&mut self, who: &str, rows: Result<Vec<[String; 2]>>) {
        match rows {
            Ok(rows) => self.found.extend(rows.into_iter().map(|row| (who.to_owned(), row))),
            Err(error) => _ = self.unfound.insert(who.to_owned(), error),
        }
    }
}

impl Context<'_> {
    /// Whether `--anonymise` must keep a column's values out: IDs, names, addresses, or managers who are in the sheet.
    pub(super) fn must_hide(&self, dataset: &Dataset, column: &Column) -> Result<bool> {
        if !self.presentation.args.anonymise || column.holds_numbers() {
            return Ok(false);
        }
        if matches!(column.role, Role::Id | Role::Name) {
            return Ok(true);
        }
        let mut known = HashSet::new();
        for who in [Role::Id, Role::Name].into_iter().filter_map(|role| dataset.column(role)) {
            let labels = self.database.labels(dataset, who)?;
            // A grade of 3 is not the employee 3.
            let telling = labels.iter().filter(|label| label.len() > 3 || label.contains(char::is_alphabetic));
            known.extend(telling.map(|label| fold(label)));
        }
        Ok(self
            .database
            .labels(dataset, column)?
            .iter()
            .any(|label| label.contains('@') || known.contains(&fold(label))))
    }

    /// A column whose values the result will hold.
    pub(super) fn column_to_print<'d>(&self, dataset: &'d Dataset, name: &str) -> Result<&'d Column> {
        let column = columns::find(dataset, name)?;
        if self.must_hide(dataset, column)? {
            let header = quoted(&column.header);
            return Err(wrong_usage(format!(
                "{header} names people, so --anonymise cannot print it\n  Leave out one of the two."
            )));
        }
        Ok(column)
    }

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

    fn highlights_of(&self, person: &Person) -> impl Iterator<Item = &String> {
        self.presentation
            .found
            .iter()
            .filter(move |(_, [id, name])| self.person(id, name) == *person)
            .map(|(who, _)| who)
    }

    /// What stands for someone who may not be named. People are numbered as they are asked for.
    pub fn pseudonym(&mut self, id: &str, name: &str) -> Option<String> {
        if !self.presentation.args.anonymise {
            return None;
        }
        let person = self.person(id, name);
        if self.highlights_of(&person).next().is_some() {
            return None;
        }
        let next = self.presentation.numbers.len() + 1;
        Some(format!("Person {}", self.presentation.numbers.entry(person).or_insert(next)))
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

    fn highlight(&mut self, table: &mut Table, id: Option<usize>, name: Option<usize>) -> Result<()> {
        // Where the rows are teams, those are what can be marked.
        let team = table.names().position(|name| name == "group").filter(|_| name.is_none());
        for who in self.presentation.args.highlight.clone() {
            let is_meant = |&row: &usize| match team {
                Some(_) => fold(&text(table, team, row)) == fold(&who),
                None if name.is_none() => false,
                None => self
                    .highlights_of(&self.person(&text(table, id, row), &text(table, name, row)))
                    .any(|of| *of == who),
            };
            let rows: Vec<usize> = table.rows().filter(is_meant).collect();
            if rows.is_empty() && self.presentation.found.iter().all(|(found, _)| *found != who) {
                self.presentation.unfound.remove(&who).map_or(Ok(()), Err)?;
            }
            if rows.is_empty() && name.or(team).is_some() {
                self.notes
                    .warn_privately(format!("--highlight marked nothing for {}, who has no row here.", quoted(&who)));
            }
            table.highlighted.extend(rows);
        }
        table.highlighted.sort_unstable();
        table.highlighted.dedup();
        Ok(())
    }

    fn rename(&mut self, table: &mut Table, id: usize, name: usize) {
        let called = |row| {
            let [id, name] = [id, name].map(|column| text(table, Some(column), row));
            Cell::from(self.pseudonym(&id, &name).unwrap_or(if name.is_empty() { id } else { name }))
        };
        let names: Vec<Cell> = table.rows().map(called).collect();
        table.columns[id].cells = Cells::Mixed(vec![Cell::Empty; names.len()]);
        let keys =
            table.chart.iter_mut().flat_map(|chart| &mut chart.columns).filter(|column| column.name == "entrant");
        keys.for_each(|key| key.cells = Cells::Mixed(names.clone()));
        table.columns[name].cells = Cells::Mixed(names);
    }
}

fn text(table: &Table, column: Option<usize>, row: usize) -> String {
    column.map(|at| &table.columns[at]).map(|column| column.plain(column.cell(row)).into_owned()).unwrap_or_default()
}
