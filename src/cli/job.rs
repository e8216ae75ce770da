//! What every report's run has in common: its options, its inputs, and the delivery of its result.

use std::path::{Path, PathBuf};

use super::destination::{Destination, Output};
use super::inputs::{Files, Stored};
use super::print_notes;
use super::reading::Reading;
use crate::error::{Result, problem, wrong_usage};
use crate::import::Options;
use crate::notes::Notes;
use crate::paths::{bare_name, is_standard_input};
use crate::query::Engine;
use crate::resolve::{Audience, Condition, Context, Size, SizeArgs};
use crate::store::{Database, Kind, Role};
use crate::table::Table;
use crate::text::listed;

#[derive(clap::Args)]
#[command(next_help_heading = "Every report")]
pub struct Common {
    /// Choose who competes, with =, !=, <, <=, > or >=. Repeatable: all must hold, but = on one column gives alternatives
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// Who answers
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Print, in place of the result, a script that gives it in the sqlite3 shell
    #[arg(long)]
    show_sql: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

/// A report's options, checked and sorted out before any file is read.
pub struct Job<'a> {
    common: &'a Common,
    db: &'a Path,
    is_in_memory: bool,
    destination: Destination<'a>,
    pub data_options: Options,
    size_options: Options,
    year: Option<i32>,
}

impl<'a> Job<'a> {
    pub fn new(
        common: &'a Common,
        db: &'a Path,
        from: &[PathBuf],
        sizes: Option<&SizeArgs>,
        other: Option<&Path>,
    ) -> Result<Self> {
        let files_of = |size| sizes.into_iter().flat_map(move |sizes| sizes.files(size));
        let inputs: Vec<&Path> =
            from.iter().map(PathBuf::as_path).chain(other).chain(Size::BOTH.into_iter().flat_map(files_of)).collect();
        if inputs.iter().filter(|input| is_standard_input(input)).count() > 1 {
            return Err(wrong_usage("only one file can be standard input"));
        }
        let destination = if common.show_sql { common.output.for_script(db)? } else { common.output.for_table(db)? };
        inputs.into_iter().try_for_each(|input| destination.spare_input(input))?;
        let size_files: Vec<Role> =
            Size::BOTH.into_iter().filter(|&size| files_of(size).next().is_some()).map(Size::role).collect();
        let mut options = common.reading.options();
        let year = options.year.take().map(i32::from);
        let (data_options, size_options) = options.split_between_files(!from.is_empty(), &size_files)?;
        Ok(Self { common, db, is_in_memory: !from.is_empty(), destination, data_options, size_options, year })
    }

    pub fn refuse_idle_options(&self, kinds: &[Kind]) -> Result<()> {
        match kinds {
            [Kind::Scores] if !self.size_options.aliases.is_empty() => {
                Err(wrong_usage("--alias is for countries, not scores"))
            }
            [Kind::Scores] if self.year.is_some() => Err(wrong_usage(
                "--year chooses a population or GDP figure; to choose among scores, add --where COLUMN=VALUE",
            )),
            [Kind::Medals] if self.data_options.repeats.is_some() => {
                Err(wrong_usage("--repeats is for scores, not medals"))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(
        self,
        database: Database,
        notes: Notes,
        report: impl FnOnce(&mut Context) -> Result<Table>,
    ) -> Result<()> {
        let Common { conditions, engine, show_sql, .. } = self.common;
        let stored = if self.is_in_memory { Stored::At(self.db) } else { Stored::Open(&database) };
        let mut context = Context {
            database: &database,
            inputs: &Files { stored, size_options: &self.size_options },
            engine: if *show_sql && *engine == Engine::Rust { Engine::Both } else { *engine },
            conditions,
            aliases: &self.size_options.aliases,
            repeats: self.data_options.repeats,
            year: self.year,
            audience: if *show_sql { Audience::Programs } else { self.destination.audience() },
            has_chart: self.destination.has_chart(),
            notes,
            earlier_sql: String::new(),
            used: Vec::new(),
        };
        let mut table = report(&mut context)?;
        let Context { notes, used, .. } = context;
        for (part, dataset) in &used {
            self.destination.spare_sources(dataset)?;
            let file = listed(dataset.sources().map(|source| bare_name(source)), 12);
            let read = dataset.imported_at.replace('T', " ").replace('Z', " UTC");
            table.sources.extend([(*part, dataset.name.clone()), ("Source file", format!("{file}, read {read}"))]);
        }
        let data = used
            .first()
            .filter(|_| *show_sql && self.is_in_memory)
            .map(|(_, dataset)| database.dump(dataset))
            .transpose()?;
        // A pager may hold the output for long, and imports wait for as long as this is open.
        drop(database);
        print_notes(&notes);
        table.notes = notes;
        match (show_sql, &table.sql) {
            (false, _) => self.destination.write_table(&table),
            (true, Some(sql)) => self.destination.write_text(&(data.map(|data| data + "\n").unwrap_or_default() + sql)),
            (true, None) => {
                Err(problem("there is no SQL for this answer", "Leave out --show-sql, and Rust will answer."))
            }
        }
    }
}
