//! What every report's run has in common: its options, its inputs, and the delivery of its result.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::destination::{Destination, Output};
use super::inputs::{Files, Stored};
use super::labels::Labels;
use super::reading::Reading;
use super::{print_notes, rule_file};
use crate::contest::{Condition, Context, Provenance, Size, SizeArgs, Terms};
use crate::error::{Result, problem, with_remark, wrong_usage};
use crate::files::{bare_name, is_standard_input};
use crate::import::Options;
use crate::notes::Notes;
use crate::publish::{Audience, Presentation, PresentationArgs};
use crate::query::{Engine, Engines};
use crate::rule::Slots;
use crate::rule::file::Setting;
use crate::store::{Database, Dataset, Kind, Role};
use crate::table::{Line, Table};
use crate::text::{listed, quoted};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Every report")]
pub struct Common {
    /// Choose who competes, with =, !=, <, <=, > or >=. Repeatable: all must hold, but = on one column gives alternatives
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    pub conditions: Vec<Condition>,
    /// Who answers
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Print, in place of the result, a script that gives it in the sqlite3 shell
    #[arg(long)]
    show_sql: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    labels: Labels,
    #[command(flatten)]
    presentation: PresentationArgs,
    #[command(flatten)]
    pub reading: Reading,
    /// What a rule says about reading a file, where the dataset is stored already.
    #[arg(skip)]
    past_reading: Reading,
}

impl Common {
    pub fn chooses_an_output(&self) -> bool {
        self.show_sql || self.output.is_given()
    }

    /// Puts what a rule states under what was typed. `stored` is the dataset, if it is not still to be read.
    pub fn follow(&mut self, mut rule: rule_file::Options, slots: Slots, stored: Option<&Dataset>) -> Result<()> {
        let mut notes = Notes::default();
        rule.stated.fill(slots, &mut notes)?;
        self.conditions.splice(..0, rule.stated.conditions);
        let lacks_excused = |dataset: &&Dataset| {
            dataset.excused.is_empty()
                && dataset.rule.is_none()
                && dataset.scores().any(|column| column.spread.missing > 0)
        };
        if let Some(dataset) = stored.filter(lacks_excused).filter(|_| rule.reading.has_excused_marks()) {
            notes.warn(format!(
                "no cell of {} was stored as excused. If some are, import its file again with this --rule.",
                quoted(&dataset.name)
            ));
        }
        rule.reading = if stored.is_some() {
            self.past_reading = rule.reading.clone();
            rule.reading.once_stored()
        } else {
            rule.reading.implied_by(rule.stated.rule.file.as_deref())
        };
        self.reading = rule.reading.overridden_by(std::mem::take(&mut self.reading));
        self.take_words(rule.noun);
        self.labels.title = self.labels.title.take().or(rule.title);
        print_notes(&notes);
        Ok(())
    }

    /// Unless others were typed.
    pub fn take_words(&mut self, noun: Option<String>) {
        self.presentation.noun = self.presentation.noun.take().or(noun);
    }

    /// The options here that a rule file can state.
    pub fn settings(&self) -> Vec<Setting> {
        let words = [("title", &self.labels.title), ("noun", &self.presentation.noun)];
        let words = words.into_iter().filter_map(|(key, text)| Some(Setting::text(key, text.as_ref()?)));
        words.chain(self.past_reading.settings()).chain(self.reading.settings()).collect()
    }

    /// Writes the result that `make` gives, or its SQL.
    pub fn deliver(&self, db: &Path, make: impl FnOnce(&Destination) -> Result<Table>) -> Result<()> {
        let destination = if self.show_sql { self.output.for_script(db)? } else { self.output.for_table(db)? };
        let table = make(&destination)?;
        match (self.show_sql, &table.sql) {
            (false, _) => destination.write_table(&table),
            (true, Some(sql)) => destination.write_text(sql),
            (true, None) => {
                Err(problem("there is no SQL for this answer", "Leave out --show-sql, and Rust will answer."))
            }
        }
    }
}

/// A report's options, checked and sorted out before any file is read.
pub struct Job<'a> {
    common: &'a Common,
    db: &'a Path,
    is_in_memory: bool,
    destination: &'a Destination<'a>,
    pub data_options: Options,
    size_options: Options,
    year: Option<i32>,
}

impl<'a> Job<'a> {
    pub fn new(
        common: &'a Common,
        db: &'a Path,
        destination: &'a Destination<'a>,
        from: &[PathBuf],
        sizes: Option<&SizeArgs>,
        others: &[PathBuf],
    ) -> Result<Self> {
        let files_of = |size| sizes.into_iter().flat_map(move |sizes| sizes.files(size));
        let inputs: Vec<&Path> =
            from.iter().chain(others).map(PathBuf::as_path).chain(Size::BOTH.into_iter().flat_map(files_of)).collect();
        if inputs.iter().filter(|input| is_standard_input(input)).count() > 1 {
            return Err(wrong_usage("only one file can be standard input"));
        }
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
        reading: Notes,
        report: impl FnOnce(&mut Context) -> Result<Table>,
    ) -> Result<Table> {
        let Common { conditions, engine, show_sql, labels, presentation, .. } = self.common;
        let stored = if self.is_in_memory { Stored::At(self.db) } else { Stored::Open(&database) };
        let mut engines =
            Engines::new(&database, if *show_sql && *engine == Engine::Rust { Engine::Both } else { *engine });
        if *show_sql || self.destination.has_chart() {
            engines.keep_sql();
        }
        let audience = if *show_sql { Audience::Programs } else { self.destination.audience() };
        let mut context = Context {
            engines,
            inputs: &Files { stored, size_options: &self.size_options, has_data_file: self.is_in_memory },
            terms: Terms {
                conditions,
                aliases: &self.size_options.aliases,
                repeats: self.data_options.repeats,
                year: self.year,
            },
            provenance: Provenance { is_stored: !self.is_in_memory, ..Provenance::default() },
            presentation: Presentation::new(presentation.clone(), audience, self.destination.has_chart()),
            notes: Notes::default(),
        };
        let tabs = reading.tabs.clone();
        context.notes.append_privately(reading);
        let mut table =
            report(&mut context).map_err(|error| tabs.iter().fold(error, |error, tabs| with_remark(error, tabs)))?;
        let Context {
            engines, mut notes, mut presentation, provenance: Provenance { used, unused, outlines, .. }, ..
        } = context;
        presentation.present(&mut table, &mut notes)?;
        table.outline = one_outline(outlines);
        table.check = Some(engines.verdict());
        notes.append(engines.into_notes(audience != Audience::Programs));
        unused.iter().try_for_each(|dataset| self.destination.spare_sources(dataset))?;
        let mut published = notes.published();
        let used = used.into_iter().unique_by(|(part, dataset)| (*part, dataset.name.clone())).collect_vec();
        for (part, dataset) in &used {
            self.destination.spare_sources(dataset)?;
            let file = listed(dataset.sources().map(|source| bare_name(source)), 12);
            let read = dataset.imported_at.replace('T', " ").replace('Z', " UTC");
            table.sources.extend([(*part, dataset.name.clone()), ("Source file", format!("{file}, read {read}"))]);
            let which = if used.len() > 1 { format!("{}: ", dataset.name) } else { String::new() };
            table.readings.extend(dataset.choices.iter().map(|choice| format!("{which}{choice}")));
        }
        std::mem::take(&mut published.choices).into_iter().unique().for_each(|choice| published.info(choice));
        if self.destination.is_text_file() {
            // It has no footnotes, so the choices follow the rule.
            let choices = published.infos().map(str::to_owned).chain(table.readings.iter().cloned());
            table.rule = Some(table.rule.into_iter().chain(choices).join(" "));
        }
        table.notes = published;
        presentation.withhold(&mut table, &database, &used.iter().map(|(_, dataset)| dataset).collect_vec())?;
        if *show_sql && self.is_in_memory {
            let data = database.dump()?;
            table.sql = table.sql.map(|sql| format!("{data}\n{sql}"));
        }
        // A pager may hold the output for long, and imports wait for as long as this is open.
        drop(database);
        print_notes(&notes);
        Ok(labels.put_on(table))
    }
}

/// Each sheet has its own ranges, and may have its own projects and weights.
fn one_outline(outlines: Vec<(String, Vec<Line>)>) -> Vec<Line> {
    if let Ok(shared) = outlines.iter().map(|(_, lines)| lines).all_equal_value() {
        return shared.clone();
    }
    let under_its_name = |(name, lines): (String, Vec<Line>)| {
        let inner = lines.into_iter().map(|line| Line { depth: line.depth + 1, ..line });
        [Line { depth: 0, text: name }].into_iter().chain(inner)
    };
    outlines.into_iter().filter(|(_, lines)| !lines.is_empty()).flat_map(under_its_name).collect()
}
