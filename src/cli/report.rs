//! `standings report`: finds the data, runs a report and delivers its outcome.

use std::path::{Path, PathBuf};

use super::destination::{Destination, Output};
use super::inputs::{Files, Stored};
use super::reading::{Reading, progress_bar};
use super::{print_notes, stored};
use crate::error::{Result, problem, wrong_usage};
use crate::import::{Options, Sources};
use crate::notes::Notes;
use crate::paths::{bare_name, is_standard_input};
use crate::query::Engine;
use crate::reports::Report;
use crate::reports::best_rank::BestRank;
use crate::reports::best_weights::BestWeights;
use crate::reports::compare::Compare;
use crate::reports::leaderboard::Leaderboard;
use crate::reports::least_productive::LeastProductive;
use crate::reports::medal_table::MedalTable;
use crate::reports::sensitivity::Sensitivity;
use crate::resolve::{Audience, Condition, Context, Size, SizeArgs, choose};
use crate::store::{Database, Kind, NewDataset, Role};
use crate::table::Table;
use crate::text::listed;

#[derive(clap::Subcommand)]
pub enum Reports {
    /// Who is lowest on the first project, then the next, and so on
    ///
    /// Examples:
    ///   standings report least-productive Atlas Beacon --from sample_data/team.csv
    ///   standings report least-productive Atlas Beacon --explain --data team
    ///   standings report least-productive --queries sample_data/queries.txt --data team
    #[command(verbatim_doc_comment)]
    LeastProductive(OnData<LeastProductive>),
    /// Everyone in order of their average, their total or a priority order
    ///
    /// Examples:
    ///   standings report leaderboard --top 5 --from sample_data/team.csv
    ///   standings report leaderboard --teams Department --data team
    #[command(verbatim_doc_comment)]
    Leaderboard(OnData<Leaderboard>),
    /// Who is least productive under each ordering of the projects, and how often
    ///
    /// Examples:
    ///   standings report sensitivity --from sample_data/team.csv
    #[command(verbatim_doc_comment)]
    Sensitivity(OnData<Sensitivity>),
    /// Each country's best rank over several ways of ranking
    ///
    /// Examples:
    ///   standings report best-rank --from sample_data/games.csv
    ///   standings report best-rank Norway KEN --methods official,total-per-capita --data games
    #[command(verbatim_doc_comment)]
    BestRank(OnData<BestRank>),
    /// The countries in order, by one method
    ///
    /// Examples:
    ///   standings report medal-table --top 10 --from sample_data/games.csv
    ///   standings report medal-table --by total-per-gdp --gdp-from sample_data/economies.csv
    #[command(verbatim_doc_comment)]
    MedalTable(OnData<MedalTable>),
    /// The best rank that any points scheme gives a country, and its weights
    ///
    /// Examples:
    ///   standings report best-weights Brazil --from sample_data/games.csv
    #[command(verbatim_doc_comment)]
    BestWeights(OnData<BestWeights>),
    /// Who went up and who went down between two stored datasets
    ///
    /// Examples:
    ///   standings report compare games-before games --by total
    #[command(verbatim_doc_comment)]
    #[group(skip)]
    Compare {
        #[command(flatten)]
        compare: Compare,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub struct OnData<R: clap::Args> {
    #[command(flatten)]
    report: R,
    /// A stored dataset (default: the only one of the right kind)
    #[arg(long, value_name = "NAME", help_heading = "Data")]
    data: Option<String>,
    /// Read a file into memory, and store nothing; - is standard input. Repeatable
    #[arg(long, value_name = "FILE", conflicts_with = "data", help_heading = "Data")]
    from: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
}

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

impl Reports {
    pub fn run(self, db: &Path) -> Result<()> {
        match self {
            Self::LeastProductive(report) => report.run(db),
            Self::Leaderboard(report) => report.run(db),
            Self::Sensitivity(report) => report.run(db),
            Self::BestRank(report) => report.run(db),
            Self::MedalTable(report) => report.run(db),
            Self::BestWeights(report) => report.run(db),
            Self::Compare { compare, common } => {
                let job = Job::new(&common, db, &[], Some(compare.size_args()), compare.rule.rule.as_deref())?;
                job.finish(stored(db)?, Notes::default(), |context| compare.run(context))
            }
        }
    }
}

impl<R: Report> OnData<R> {
    fn run(&self, db: &Path) -> Result<()> {
        let job = Job::new(
            &self.common,
            db,
            &self.from,
            self.report.size_args(),
            self.report.queries_file().or(self.report.rule_args().and_then(|args| args.rule.as_deref())),
        )?;
        let mut notes = Notes::default();
        if R::KIND == Kind::Scores && !job.size_options.aliases.is_empty() {
            return Err(wrong_usage("--alias is for countries, not scores"));
        }
        let (database, dataset) = if let [first, others @ ..] = self.from.as_slice() {
            let database = Database::in_memory()?;
            let import = Sources::open(R::KIND, &self.from, &job.data_options, progress_bar)?;
            let dataset = import.store(&database, NewDataset::scratch_of(first, others), &mut notes)?;
            (database, dataset)
        } else {
            let database = stored(db)?;
            let dataset = choose(&database, R::KIND, self.data.as_deref(), "--data")?.ok_or_else(|| {
                let remedy = format!("Store a file with `standings import {} FILE`, or add --from FILE.", R::KIND);
                problem(format!("no dataset in {} holds {}", db.display(), R::KIND), remedy)
            })?;
            (database, dataset)
        };
        job.finish(database, notes, |context| self.report.run(context, &dataset))
    }
}

/// A report's options, checked and sorted out before any file is read.
struct Job<'a> {
    common: &'a Common,
    db: &'a Path,
    is_in_memory: bool,
    destination: Destination<'a>,
    data_options: Options,
    size_options: Options,
}

impl<'a> Job<'a> {
    fn new(
        common: &'a Common,
        db: &'a Path,
        from: &[PathBuf],
        sizes: Option<&SizeArgs>,
        other: Option<&Path>,
    ) -> Result<Self> {
        let size_file = |size| sizes.and_then(|sizes| sizes.file(size));
        let inputs: Vec<&Path> = [other, size_file(Size::Population), size_file(Size::Gdp)]
            .into_iter()
            .flatten()
            .chain(from.iter().map(PathBuf::as_path))
            .collect();
        if inputs.iter().filter(|input| is_standard_input(input)).count() > 1 {
            return Err(wrong_usage("only one file can be standard input"));
        }
        let destination = if common.show_sql { common.output.for_script(db)? } else { common.output.for_table(db)? };
        inputs.into_iter().try_for_each(|input| destination.spare_input(input))?;
        let size_files: Vec<Role> =
            Size::BOTH.into_iter().filter(|&size| size_file(size).is_some()).map(Size::role).collect();
        let (data_options, size_options) =
            common.reading.options().split_between_files(!from.is_empty(), &size_files)?;
        Ok(Self { common, db, is_in_memory: !from.is_empty(), destination, data_options, size_options })
    }

    fn finish(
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
            audience: if *show_sql { Audience::Programs } else { self.destination.audience() },
            notes,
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
