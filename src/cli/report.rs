//! `standings report`: the reports, and which data each is about.

use std::path::{Path, PathBuf};

use super::compare::OnTwo;
use super::destination::Destination;
use super::job::{Common, Job};
use super::{print_notes, progress, rule_file, statements, stored};
use crate::contest::choose;
use crate::error::{Result, problem, wrong_usage};
use crate::files::is_standard_input;
use crate::import::{Options, Sources};
use crate::notes::Notes;
use crate::reports::Report;
use crate::reports::best_rank::BestRank;
use crate::reports::best_weights::BestWeights;
use crate::reports::explain::Explain;
use crate::reports::impact::Impact;
use crate::reports::leaderboard::Leaderboard;
use crate::reports::least_productive::LeastProductive;
use crate::reports::medal_table::MedalTable;
use crate::reports::rank_range::RankRange;
use crate::reports::sensitivity::Sensitivity;
use crate::reports::trend::Trend;
use crate::rule::Slots;
use crate::store::{Database, Dataset, Kind, NewDataset};
use crate::table::Table;
use crate::text::{joined, quoted};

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
    /// Why one person stands where they do, project by project
    ///
    /// Examples:
    ///   standings report explain 007 --from sample_data/team.csv
    #[command(verbatim_doc_comment)]
    Explain(OnData<Explain>),
    /// Each one's best and worst rank under any nearby weights
    ///
    /// Examples:
    ///   standings report rank-range --from sample_data/kpis.csv --rule sample_data/review.rule --top 3
    #[command(verbatim_doc_comment)]
    RankRange(OnData<RankRange>),
    /// Whether a cut falls harder on one group
    ///
    /// Examples:
    ///   standings report impact --across Department --top 25% --from sample_data/team.csv
    #[command(verbatim_doc_comment)]
    Impact(OnData<Impact>),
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
    /// Each one's rank in each period, for scores or medals
    ///
    /// Examples:
    ///   standings report trend Kenya Fiji --from sample_data/games-before.csv --from sample_data/games.csv
    #[command(verbatim_doc_comment)]
    Trend(OnData<Trend>),
    /// Who went up and who went down between two datasets, or two rules
    ///
    /// Examples:
    ///   standings report compare games-before games --by total
    ///   standings report compare --from sample_data/kpis.csv --new-rule sample_data/review.rule --top 3
    #[command(verbatim_doc_comment)]
    Compare(OnTwo),
}

#[derive(clap::Args)]
pub struct OnData<R: clap::Args> {
    #[command(flatten)]
    report: R,
    /// A stored dataset (default: the only one of the right kind)
    #[arg(long, value_name = "NAME", help_heading = "Data")]
    data: Vec<String>,
    /// Read a file into memory, and store nothing; - is standard input. Repeatable
    #[arg(long, value_name = "FILE", conflicts_with = "data", help_heading = "Data")]
    from: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

/// For the blocks of a page.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "For each report that names none of its own")]
pub struct Defaults {
    /// A stored dataset
    #[arg(long, value_name = "NAME")]
    data: Vec<String>,
    /// A file to read into memory. Repeatable
    #[arg(long, value_name = "FILE", conflicts_with = "data")]
    from: Vec<PathBuf>,
    /// A rule file. Repeatable
    #[arg(long, value_name = "FILE")]
    rule: Vec<PathBuf>,
}

impl Defaults {
    /// With paths that hold in any folder.
    pub fn anchored(&self) -> Result<Self> {
        if self.from.iter().chain(&self.rule).any(|file| is_standard_input(file)) {
            return Err(wrong_usage("each block reads its files again, so none can be standard input"));
        }
        let anchored = |files: &[PathBuf]| files.iter().map(std::path::absolute).collect::<Result<_, _>>();
        Ok(Self { data: self.data.clone(), from: anchored(&self.from)?, rule: anchored(&self.rule)? })
    }

    fn give_rule(&self, slots: Option<Slots>) {
        if let Some(slots) = slots.filter(|slots| slots.rule.rule.is_empty()) {
            slots.rule.rule.clone_from(&self.rule);
        }
    }
}

pub fn read_files(
    kinds: &[Kind],
    files: &[PathBuf],
    options: &Options,
    database: &Database,
    new: NewDataset,
    notes: &mut Notes,
) -> Result<Dataset> {
    Sources::open(kinds, files, options, progress::of_reading)
        .and_then(|sources| sources.store(database, new, notes))
        .map_err(|error| Sources::mended(error, kinds, files, options))
}

impl Reports {
    pub fn run(mut self, db: &Path) -> Result<()> {
        let common = self.common().clone();
        if let Some(folder) = self.folder() {
            let destination = common.output.for_folder(&folder)?;
            return statements::write(&self.table(db, &destination)?, &folder, &destination);
        }
        common.deliver(db, |destination| {
            if self.is_live() && !destination.can_be_live() {
                return Err(wrong_usage("--live makes a workbook or a page\n  Add -o FILE.xlsx or -o FILE.html."));
            }
            self.table(db, destination)
        })
    }

    fn folder(&self) -> Option<PathBuf> {
        if let Self::Explain(explain) = self { explain.report.each.clone() } else { None }
    }

    fn is_live(&self) -> bool {
        matches!(self, Self::Leaderboard(leaderboard) if leaderboard.report.live)
    }

    pub fn chooses_an_output(&self) -> bool {
        self.common().chooses_an_output() || self.is_live() || self.folder().is_some()
    }

    /// Fills in the data and the rule where none is named.
    pub fn take(&mut self, defaults: &Defaults) {
        match self {
            Self::LeastProductive(report) => report.take(defaults),
            Self::Leaderboard(report) => report.take(defaults),
            Self::Sensitivity(report) => report.take(defaults),
            Self::BestRank(report) => report.take(defaults),
            Self::MedalTable(report) => report.take(defaults),
            Self::BestWeights(report) => report.take(defaults),
            Self::Explain(report) => report.take(defaults),
            Self::RankRange(report) => report.take(defaults),
            Self::Impact(report) => report.take(defaults),
            Self::Trend(report) => report.take(defaults),
            Self::Compare(report) => {
                if !report.names_its_data() {
                    (report.data, report.from) = (defaults.data.clone(), defaults.from.clone());
                }
                defaults.give_rule(Some(report.compare.slots()));
            }
        }
    }

    pub fn common(&self) -> &Common {
        match self {
            Self::LeastProductive(OnData { common, .. })
            | Self::Leaderboard(OnData { common, .. })
            | Self::Sensitivity(OnData { common, .. })
            | Self::BestRank(OnData { common, .. })
            | Self::MedalTable(OnData { common, .. })
            | Self::BestWeights(OnData { common, .. })
            | Self::Explain(OnData { common, .. })
            | Self::RankRange(OnData { common, .. })
            | Self::Impact(OnData { common, .. })
            | Self::Trend(OnData { common, .. })
            | Self::Compare(OnTwo { common, .. }) => common,
        }
    }

    pub fn table(&mut self, db: &Path, destination: &Destination) -> Result<Table> {
        match self {
            Self::LeastProductive(report) => report.table(db, destination),
            Self::Leaderboard(report) => report.table(db, destination),
            Self::Sensitivity(report) => report.table(db, destination),
            Self::BestRank(report) => report.table(db, destination),
            Self::MedalTable(report) => report.table(db, destination),
            Self::BestWeights(report) => report.table(db, destination),
            Self::Explain(report) => report.table(db, destination),
            Self::RankRange(report) => report.table(db, destination),
            Self::Impact(report) => report.table(db, destination),
            Self::Trend(report) => report.table(db, destination),
            Self::Compare(report) => report.table(db, destination),
        }
    }
}

/// With no `--rule`, the one that was stored with the dataset holds.
pub fn follow_for_stored(
    common: &mut Common,
    mut rule: rule_file::Options,
    slots: Slots,
    dataset: &Dataset,
) -> Result<()> {
    if let Some(text) = dataset.rule.clone().filter(|_| slots.rule.rule.is_empty()) {
        let mut notes = Notes::default();
        notes.info(format!("By the rule that is stored with {}.", quoted(&dataset.name)));
        print_notes(&notes);
        rule = rule_file::of_toml(format!("the rule of {}", quoted(&dataset.name)), text)?;
    }
    common.follow(rule, slots, Some(dataset))
}

impl<R: Report> OnData<R> {
    pub fn table(&mut self, db: &Path, destination: &Destination) -> Result<Table> {
        let mut other_files = self.report.slots().map(|slots| slots.rule.rule.clone()).unwrap_or_default();
        let rule = rule_file::read(&other_files)?;
        other_files.extend(self.report.queries_file().map(Path::to_owned));
        let mut notes = Notes::default();
        let (database, datasets) = if let [first, others @ ..] = self.from.clone().as_slice() {
            self.report.slots().map(|slots| self.common.follow(rule, slots, None)).transpose()?;
            let options = self.job(db, destination, &other_files)?.data_options;
            let database = Database::in_memory()?;
            let dataset = read_files(
                R::KINDS,
                &self.from,
                &options,
                &database,
                NewDataset::scratch_of(first, others),
                &mut notes,
            )?;
            (database, vec![dataset])
        } else {
            // Wrong usage is said before a database is missed.
            self.job(db, destination, &other_files)?;
            let database = stored(db)?;
            let datasets = self.chosen(&database, db)?;
            let slots = self.report.slots().zip(datasets.last());
            slots.map(|(slots, latest)| follow_for_stored(&mut self.common, rule, slots, latest)).transpose()?;
            (database, datasets)
        };
        self.job(db, destination, &other_files)?
            .finish(database, notes, |context| self.report.run_on(context, &datasets))
    }

    fn take(&mut self, defaults: &Defaults) {
        if self.data.is_empty() && self.from.is_empty() {
            (self.data, self.from) = (defaults.data.clone(), defaults.from.clone());
        }
        defaults.give_rule(self.report.slots());
    }

    fn job<'a>(&'a self, db: &'a Path, destination: &'a Destination, other_files: &[PathBuf]) -> Result<Job<'a>> {
        let job = Job::new(&self.common, db, destination, &self.from, self.report.size_args(), other_files)?;
        job.refuse_idle_options(R::KINDS)?;
        Ok(job)
    }

    fn chosen(&self, database: &Database, db: &Path) -> Result<Vec<Dataset>> {
        let one = |name: Option<&str>| {
            choose(database, R::KINDS, name, "--data")?.ok_or_else(|| {
                let remedy = format!("Store a file with `standings import {} FILE`, or add --from FILE.", R::KINDS[0]);
                problem(format!("no dataset in {} holds {}", db.display(), joined(R::KINDS, " or ")), remedy)
            })
        };
        if self.data.is_empty() { Ok(vec![one(None)?]) } else { self.data.iter().map(|name| one(Some(name))).collect() }
    }
}
