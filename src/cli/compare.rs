//! `standings report compare`: its one or two datasets, and the rule of each side.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::destination::Destination;
use super::job::{Common, Job};
use super::report::{follow_for_stored, read_files};
use super::{print_notes, rule_file, stored};
use crate::contest::choose;
use crate::error::{Result, problem, wrong_usage};
use crate::files::{bare_name, file_name};
use crate::notes::Notes;
use crate::reports::compare::{Compare, Side};
use crate::rule::{RuleArgs, Slots};
use crate::store::{Database, Dataset, Kind, NewDataset};
use crate::table::Table;

const KINDS: &[Kind] = &[Kind::Scores, Kind::Medals];

#[derive(clap::Args)]
pub struct OnTwo {
    /// OLD and NEW, two stored datasets, and then any projects that count. With a rule for either side, one dataset or
    /// none will do. With --from, only projects
    #[arg(value_name = "OLD NEW PROJECT")]
    names: Vec<String>,
    /// Read a file into memory, and store nothing: twice for an old and a new one
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    pub from: Vec<PathBuf>,
    /// One stored dataset, for both sides
    #[arg(long, value_name = "NAME", conflicts_with = "from", help_heading = "Data")]
    pub data: Vec<String>,
    /// The rule of the old side, in place of --rule
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    old_rule: Option<PathBuf>,
    /// The rule of the new side, likewise
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    new_rule: Option<PathBuf>,
    #[command(flatten)]
    pub compare: Compare,
    #[command(flatten)]
    pub common: Common,
}

impl OnTwo {
    pub fn names_its_data(&self) -> bool {
        !self.names.is_empty() || !self.from.is_empty() || !self.data.is_empty()
    }

    fn rule_files(&self) -> Vec<PathBuf> {
        self.compare.contest.rule.rule.iter().chain(&self.old_rule).chain(&self.new_rule).cloned().collect()
    }

    fn job<'a>(&self, common: &'a Common, db: &'a Path, destination: &'a Destination) -> Result<Job<'a>> {
        Job::new(common, db, destination, &self.from, Some(&self.compare.contest.method.sizes), &self.rule_files())
    }

    pub fn table(&mut self, db: &Path, destination: &Destination) -> Result<Table> {
        let shared = rule_file::read(&self.compare.contest.rule.rule)?;
        let own_files = [self.old_rule.clone(), self.new_rule.clone()];
        let own: Vec<Option<rule_file::Options>> = own_files
            .iter()
            .map(|file| file.as_ref().map(|file| rule_file::read(std::slice::from_ref(file))).transpose())
            .try_collect()?;
        self.job(&self.common, db, destination)?;
        let sources = if self.from.is_empty() && self.data.is_empty() {
            self.names.len().min(2)
        } else {
            self.from.len() + self.data.len()
        };
        if sources > 2 || (sources < 2 && own.iter().all(Option::is_none) && !self.compare.tells_sides_apart()) {
            return Err(wrong_usage(
                "compare needs two sides\n  Give two datasets, or --from twice. For one, give --old-rule or --new-rule, or --old-where and --new-where.",
            ));
        }
        // What was typed goes over either side's file, and what `shared` says does not.
        let (typed, as_typed) = (self.compare.contest.rule.clone(), self.common.clone());
        let mut notes = Notes::default();
        let (database, datasets) = if self.from.is_empty() {
            let database = stored(db)?;
            let datasets = self.stored_datasets(&database, sources)?;
            if own.iter().any(Option::is_none) {
                follow_for_stored(&mut self.common, shared, self.compare.slots(), &datasets[datasets.len() - 1])?;
            }
            (database, datasets)
        } else {
            self.common.follow(shared, self.compare.slots(), None)?;
            self.read(db, destination, &own, &mut notes)?
        };
        let shared_conditions = self.common.conditions.clone();
        let mut sides = Vec::new();
        for (at, own) in own.into_iter().enumerate() {
            let dataset = datasets[at.min(datasets.len() - 1)].clone();
            let usual = Side { dataset, conditions: shared_conditions.clone(), rule: None, repeats: None };
            sides.push(match own.zip(own_files[at].as_ref()) {
                Some((own, file)) => self.side(usual, own, file, &typed, &as_typed)?,
                None => usual,
            });
        }
        let projects = &self.names[if self.from.is_empty() && self.data.is_empty() { sources } else { 0 }..];
        self.job(&self.common, db, destination)?
            .finish(database, notes, |context| self.compare.run(context, &sides, projects))
    }

    fn side(
        &mut self,
        usual: Side,
        own: rule_file::Options,
        file: &Path,
        typed: &RuleArgs,
        as_typed: &Common,
    ) -> Result<Side> {
        let mut notes = Notes::default();
        let mut rule = typed.clone();
        let slots = Slots { rule: &mut rule, ..self.compare.slots() };
        own.stated.fill(slots, &mut notes)?;
        print_notes(&notes);
        self.common.take_words(own.noun);
        let repeats = own.reading.overridden_by(as_typed.reading.clone()).options().repeats;
        let conditions = [own.stated.conditions, as_typed.conditions.clone()].concat();
        Ok(Side { conditions, rule: Some((bare_name(file), rule)), repeats, ..usual })
    }

    fn stored_datasets(&self, database: &Database, count: usize) -> Result<Vec<Dataset>> {
        let names = if self.data.is_empty() { &self.names[..count] } else { &self.data };
        if names.is_empty() {
            let only = choose(database, KINDS, None, "--data")?;
            return Ok(vec![only.ok_or_else(|| {
                problem(
                    "no dataset holds scores or medals",
                    "Store a file with `standings import`, or add --from FILE.",
                )
            })?]);
        }
        names.iter().map(|name| database.dataset(name)).collect()
    }

    /// Each file is read as its own side's rule says, and one file as both do.
    fn read(
        &self,
        db: &Path,
        destination: &Destination,
        own: &[Option<rule_file::Options>],
        notes: &mut Notes,
    ) -> Result<(Database, Vec<Dataset>)> {
        let database = Database::in_memory()?;
        let are_named_alike = !self.from.iter().map(|file| bare_name(file).to_lowercase()).all_unique();
        let mut datasets = Vec::new();
        for (at, file) in self.from.iter().enumerate() {
            let mut common = self.common.clone();
            let rules = own.iter().enumerate().rev().filter(|(side, _)| self.from.len() == 1 || *side == at);
            for rule in rules.filter_map(|(_, rule)| rule.as_ref()) {
                common.reading =
                    rule.reading.clone().implied_by(rule.stated.rule.file.as_deref()).overridden_by(common.reading);
            }
            let mut new = NewDataset::scratch(file);
            if are_named_alike {
                new.name = format!("{} {}", ["old", "new"][at], file_name(Path::new(&new.name)));
            }
            let options = self.job(&common, db, destination)?.data_options;
            datasets.push(read_files(KINDS, std::slice::from_ref(file), &options, &database, new, notes)?);
        }
        Ok((database, datasets))
    }
}
