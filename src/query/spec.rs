//! The questions and the rows of their answers. This is all that the two engines share, so it
//! holds no ranking logic.

use std::fmt::Debug;

use clap::ValueEnum;

use crate::country::Identity;
use crate::number::Scale;
use crate::store::countries::Figures;
use crate::store::{Column, Dataset, Position, Role};

pub trait Spec: Sync {
    type Row: PartialEq + Debug + Send;
}

/// Only rows whose label in this column is exactly one of the values compete.
#[derive(Clone, Debug)]
pub struct Filter {
    pub column: Column,
    pub values: Vec<String>,
}

/// Parts the rows by their label in a column.
#[derive(Clone, Debug)]
pub struct Grouping {
    pub column: Column,
    /// Other spellings of a label, each with the one that it stands for.
    pub respellings: Vec<(String, String)>,
}

impl Grouping {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.respellings.iter().map(|(typed, usual)| (typed.as_str(), usual.as_str()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Missing {
    /// Never the lowest or the highest: it sorts after every number
    #[default]
    Last,
    /// Read as 0
    Zero,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cut {
    /// Ranks run 1, 2, 2, 3 and not 1, 2, 2, 4.
    pub dense: bool,
    /// The worst rank that is kept.
    pub top: Option<u32>,
}

/// Who competes in a score sheet, and on which projects.
#[derive(Clone, Debug)]
pub struct Employees {
    pub dataset: Dataset,
    pub projects: Vec<Column>,
    pub filters: Vec<Filter>,
    pub missing: Missing,
    pub group: Option<Grouping>,
}

impl Employees {
    /// The scale of sums over the projects.
    pub fn scale(&self) -> Scale {
        self.projects.iter().map(|project| project.scale).max().unwrap_or_default()
    }
}

/// Who is left after keeping the lowest on each project in turn, for each query and group.
#[derive(Clone, Debug)]
pub struct Elimination {
    pub field: Employees,
    /// Each an order of indices into the field's projects.
    pub queries: Vec<Vec<usize>>,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    FirstInFile,
    AllTied,
    EachStep,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Survivor {
    pub query: usize,
    pub position: Position,
    /// From 1: the step that this row describes or, in a verdict, the one that left one employee.
    pub step: Option<usize>,
    pub remaining: usize,
}

impl Spec for Elimination {
    type Row = Survivor;
}

/// Who is left first in the file, over every ordering of the field's projects.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    pub field: Employees,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Share {
    pub position: Position,
    pub orderings: usize,
    /// The first such ordering, as indices into the field's projects.
    pub example: Vec<usize>,
}

impl Spec for Sensitivity {
    type Row = Share;
}

#[derive(Clone, Debug)]
pub struct Leaderboard {
    pub field: Employees,
    pub entrants: Entrants,
    pub measure: Measure,
    pub direction: Direction,
    pub cut: Cut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrants {
    /// Each within their group, if there are groups.
    Employees,
    /// The groups themselves.
    Teams,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Measure {
    /// The average of the scores present
    #[default]
    Average,
    /// Their sum
    Total,
    /// The first project, then the next on a tie, and so on
    Priority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    HighestFirst,
    LowestFirst,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Standing {
    /// An employee, or a team's first member.
    pub position: Position,
    pub members: usize,
    /// In units of the field's scale.
    pub total: i128,
    pub scores: usize,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub rank: usize,
    /// How many of the other ranked entrants have a lower result, and how many others there are.
    pub lower: usize,
    pub others: usize,
}

impl Spec for Leaderboard {
    type Row = Standing;
}

/// Who competes in a medal table.
#[derive(Clone, Debug)]
pub struct Nations {
    pub dataset: Dataset,
    pub filters: Vec<Filter>,
    /// Stored identities, each with the one that it stands for.
    pub aliases: Vec<(Identity, Identity)>,
    /// Whether a country's rows are added up.
    pub all_time: bool,
    pub population: Size,
    pub gdp: Size,
}

impl Nations {
    /// Every row of a table that has its own sizes, if any.
    pub fn all_of(dataset: Dataset) -> Self {
        let own = |role| Size { scale: dataset.column(role).map_or(Scale::WHOLE, |column| column.scale), joined: None };
        let (population, gdp) = (own(Role::Population), own(Role::Gdp));
        Self { dataset, filters: Vec::new(), aliases: Vec::new(), all_time: false, population, gdp }
    }

    pub fn size(&self, role: Role) -> &Size {
        if role == Role::Gdp { &self.gdp } else { &self.population }
    }
}

/// Where each country's population or GDP comes from.
#[derive(Clone, Debug, Default)]
pub struct Size {
    pub scale: Scale,
    /// By identity; `None` for the medal table's own column.
    pub joined: Option<Vec<(Identity, i64)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// Gold medals
    #[value(alias = "1")]
    Gold,
    /// All medals
    #[value(alias = "2")]
    Total,
    /// Gold medals over population
    #[value(alias = "3")]
    GoldPerCapita,
    /// All medals over population
    #[value(alias = "4")]
    TotalPerCapita,
    /// Gold, then silver, then bronze
    Official,
    /// Points for each colour, from --weights
    Points,
    /// Gold medals over GDP
    GoldPerGdp,
    /// All medals over GDP
    TotalPerGdp,
}

crate::store::display_as_value!(Method, Measure);

impl Method {
    pub const CLASSIC: [Self; 4] = [Self::Gold, Self::Total, Self::GoldPerCapita, Self::TotalPerCapita];

    /// The count and the size of a method that divides one by the other.
    pub fn ratio(self) -> Option<(Role, Role)> {
        match self {
            Self::GoldPerCapita => Some((Role::Gold, Role::Population)),
            Self::TotalPerCapita => Some((Role::Total, Role::Population)),
            Self::GoldPerGdp => Some((Role::Gold, Role::Gdp)),
            Self::TotalPerGdp => Some((Role::Total, Role::Gdp)),
            Self::Gold | Self::Total | Self::Official | Self::Points => None,
        }
    }

    pub fn rank_column(self) -> String {
        format!("{self}_rank").replace('-', "_")
    }
}

/// Reports give medals per this many people, or per this much GDP.
pub fn rate_base(size: Role) -> i64 {
    if size == Role::Gdp { 1_000_000_000_000 } else { 1_000_000 }
}

/// Points for gold, silver and bronze, in units of a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weights {
    pub units: [i64; 3],
    pub scale: Scale,
}

impl Default for Weights {
    fn default() -> Self {
        Self { units: [3, 2, 1], scale: Scale::WHOLE }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ZeroPopulation {
    /// No rank per capita
    #[default]
    Unranked,
    /// As `judge` does: any medals over no people rank first, and none count as 0
    First,
}

/// Each country's rank by several methods, and the best of them.
#[derive(Clone, Debug)]
pub struct MedalRanking {
    pub field: Nations,
    pub methods: Vec<Method>,
    pub weights: Weights,
    pub zero_population: ZeroPopulation,
    pub cut: Cut,
    pub listing: Listing,
}

impl MedalRanking {
    /// With the usual weights and rules, and no cut.
    pub fn plain(field: Nations, methods: Vec<Method>, listing: Listing) -> Self {
        Self {
            field,
            methods,
            weights: Weights::default(),
            zero_population: ZeroPopulation::default(),
            cut: Cut::default(),
            listing,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Listing {
    ByRank,
    InFileOrder,
    Asked(Vec<Identity>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MedalStanding {
    /// The country's row, or the first of those added up.
    pub position: Position,
    pub figures: Figures,
    pub ranks: Vec<Option<usize>>,
    /// The best rank, and the index of the earliest method that gives it.
    pub best: Option<(usize, usize)>,
}

impl Spec for MedalRanking {
    type Row = MedalStanding;
}

/// Some countries' ranks, each under weights of its own.
#[derive(Clone, Debug)]
pub struct OwnWeights {
    pub field: Nations,
    pub entries: Vec<(Position, Weights)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct WeightedRank {
    pub position: Position,
    pub rank: usize,
    pub official_rank: usize,
}

impl Spec for OwnWeights {
    type Row = WeightedRank;
}

/// Two rankings of one kind, matched row to row.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub old: Contest,
    pub new: Contest,
}

#[derive(Clone, Debug)]
pub enum Contest {
    Scores(Box<Leaderboard>, EmployeeKey),
    Medals(Box<MedalRanking>),
}

impl Contest {
    pub fn dataset(&self) -> &Dataset {
        match self {
            Self::Scores(board, _) => &board.field.dataset,
            Self::Medals(ranking) => &ranking.field.dataset,
        }
    }
}

/// What makes two sheets' rows one employee. An empty key matches no one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmployeeKey {
    Id,
    /// Whatever the case of its ASCII letters.
    Name,
}

/// A row and its rank in each of the two rankings, if it is in that one.
#[derive(Debug, PartialEq, Eq)]
pub struct Movement {
    pub old: Option<(Position, Option<usize>)>,
    pub new: Option<(Position, Option<usize>)>,
}

impl Spec for Comparison {
    type Row = Movement;
}
