//! Everyone in order, or the teams that they form.

use super::employees::{self, Directory, MissingArg, Projects, in_words, label_column};
use super::{CutArgs, Outcome, Report, Run};
use crate::error::{Result, wrong_usage};
use crate::number::{Decimal, Scale};
use crate::query::spec::{self, Direction, Entrants, Measure, Standing};
use crate::store::{Column, Database, Dataset, Kind};
use crate::table::{Cell, Style, Table, cells};
use crate::text::made_distinct;

const OWN_COLUMNS: [&str; 7] = ["group", "rank", "id", "employee", "total", "average", "percentile"];

#[derive(clap::Args, Debug)]
pub struct Leaderboard {
    /// The projects that count, by header or by position from 1 (default: all)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// What to rank by
    #[arg(long, value_enum, default_value_t, value_name = "MEASURE")]
    by: Measure,
    /// Put the lowest first
    #[arg(long)]
    lowest: bool,
    #[command(flatten)]
    cut: CutArgs,
    /// Rank within each value of a column, such as a department
    #[arg(long, value_name = "COLUMN")]
    per: Option<String>,
    /// Rank a column's groups themselves, by the average of all their members' scores
    #[arg(long, value_name = "COLUMN", conflicts_with = "per")]
    teams: Option<String>,
    #[command(flatten)]
    missing: MissingArg,
}

impl Report for Leaderboard {
    const KIND: Kind = Kind::Scores;

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        if self.teams.is_some() && self.by != Measure::Average {
            return Err(wrong_usage("--teams ranks by average; leave out --by"));
        }
        let projects = Projects::of(&dataset).named(&self.projects)?;
        let group = self.per.as_deref().or(self.teams.as_deref());
        let field = employees::field(run, dataset, projects, self.missing.missing, group, run.conditions)?;
        let spec = spec::Leaderboard {
            field: field.employees,
            entrants: if self.teams.is_some() { Entrants::Teams } else { Entrants::Employees },
            measure: self.by,
            direction: direction(self.lowest),
            cut: self.cut.cut(),
        };
        let grouped = match (&spec.field.group, spec.entrants) {
            (Some(group), Entrants::Teams) => format!(", as teams by {}", group.column.header),
            (Some(group), Entrants::Employees) => format!(" per {}", group.column.header),
            (None, _) => String::new(),
        };
        let mut table = columns(&spec);
        table.rule = Some(format!("{}{grouped}: {}; {}", field.words, rule(&spec), self.cut.words()));
        let database = run.database;
        run.report(&spec, table, |standings, _| rows(database, &spec, standings))
    }
}

pub(super) fn direction(lowest: bool) -> Direction {
    if lowest { Direction::LowestFirst } else { Direction::HighestFirst }
}

pub(super) fn rule(spec: &spec::Leaderboard) -> String {
    let first = if spec.direction == Direction::LowestFirst { "lowest" } else { "highest" };
    let projects = in_words(&spec.field.projects);
    match spec.measure {
        Measure::Priority => format!("{first} on {projects} in turn"),
        measure => format!("{first} {measure} over {projects} first"),
    }
}

fn columns(spec: &spec::Leaderboard) -> Table {
    if spec.entrants == Entrants::Teams {
        let table = Table::new("Team leaderboard").with(Style::Exact, ["rank"]).with(Style::Text, ["group"]);
        return table.with(Style::Exact, ["members"]).with(Style::Derived, ["average"]).charting(
            "Average score",
            "group",
            &["average"],
        );
    }
    // A project called "Total" gives way to the report's own column of that name.
    let headers = spec.field.projects.iter().map(|project| project.header.as_str());
    let own = &OWN_COLUMNS[usize::from(spec.field.group.is_none())..];
    let projects = made_distinct(own.iter().copied().chain(headers)).split_off(own.len());
    let (title, bar) = match spec.measure {
        Measure::Average => ("Average score".to_owned(), "average"),
        Measure::Total => ("Total score".to_owned(), "total"),
        Measure::Priority => (format!("Score on {}", projects[0]), projects[0].as_str()),
    };
    Table::new("Leaderboard")
        .with(Style::Text, spec.field.group.as_ref().map(|_| "group"))
        .with(Style::Exact, ["rank"])
        .with(Style::Text, ["id", "employee"])
        .with(Style::Exact, &projects)
        .with(Style::Exact, ["total"])
        .with(Style::Derived, ["average", "percentile"])
        .charting(title, label_column(&spec.field.dataset), &[bar])
}

fn rows(database: &Database, spec: &spec::Leaderboard, standings: Vec<Standing>) -> Result<Vec<Vec<Cell>>> {
    let shown: &[Column] = if spec.entrants == Entrants::Teams { &[] } else { &spec.field.projects };
    let (mut directory, scale) = (Directory::new(database, &spec.field, shown)?, spec.field.scale());
    let over = |value: Decimal, count: usize| Decimal::quotient(value, Decimal::whole(count as i128), Scale::DERIVED);
    let row = |Standing { position, members, total, scores, place }| {
        let (employee, total, rank) =
            (directory.employee(position)?, Decimal::new(total, scale), place.map(|place| place.rank));
        if spec.entrants == Entrants::Teams {
            return Ok(cells![rank, employee.group, members, over(total, scores)]);
        }
        let percentile = place.and_then(|place| over(Decimal::whole(100 * place.lower as i128), place.others));
        let mut row = Vec::with_capacity(shown.len() + OWN_COLUMNS.len());
        row.extend(spec.field.group.as_ref().map(|_| employee.group.into()));
        row.extend(cells![rank, employee.id, employee.name]);
        row.extend(employee.scores.into_iter().map(Cell::from));
        row.extend(cells![(scores > 0).then_some(total), over(total, scores), percentile]);
        Ok(row)
    };
    standings.into_iter().map(row).collect()
}
