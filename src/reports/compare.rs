//! Who went up and who went down between two stored datasets.

use clap::ValueEnum;

use super::employees::{self, Directory, MissingArg, Projects};
use super::methods::{self, MethodArgs};
use super::nations::Field;
use super::{Condition, Outcome, Run, SizeSources, leaderboard};
use crate::country::Alias;
use crate::error::{Result, problem, wrong_usage};
use crate::notes::Notes;
use crate::query::spec::{
    Comparison, Contest, Cut, EmployeeKey, Entrants, Leaderboard, Listing, Measure, Method, Missing, Movement,
};
use crate::query::sql::census;
use crate::store::{Dataset, Kind, Position, Role};
use crate::table::{Cell, Style, Table, cells};
use crate::text::{fold, joined, quoted};

#[derive(clap::Args, Debug)]
pub struct Compare {
    /// The earlier dataset
    old: String,
    /// The later dataset, of the same kind
    new: String,
    /// For score sheets, the projects that count (default: all of each sheet's)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// A method of medal-table, or a measure of leaderboard (default: as in those)
    #[arg(long, value_name = "METHOD")]
    by: Option<String>,
    /// For score sheets, put the lowest first
    #[arg(long)]
    lowest: bool,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
    /// As --where, for OLD alone: one table of many Games can be compared with itself
    #[arg(long, value_name = "COLUMN=VALUE")]
    old_where: Vec<Condition>,
    /// As --where, for NEW alone
    #[arg(long, value_name = "COLUMN=VALUE")]
    new_where: Vec<Condition>,
    #[command(flatten)]
    missing: MissingArg,
    #[command(flatten)]
    method: MethodArgs,
}

#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
}

impl Compare {
    pub fn size_sources(&self) -> &SizeSources {
        &self.method.sizes
    }

    pub fn run(&self, run: &mut Run) -> Result<Outcome> {
        let (old, new) = (run.database.dataset(&self.old)?, run.database.dataset(&self.new)?);
        match (old.kind, new.kind) {
            (Kind::Medals, Kind::Medals) => self.medals(run, old, new),
            (Kind::Scores, Kind::Scores) => self.scores(run, old, new),
            _ => {
                let what =
                    format!("{} holds {} and {} holds {}", quoted(&old.name), old.kind, quoted(&new.name), new.kind);
                Err(problem(what, "Compare two medal tables, or two score sheets."))
            }
        }
    }

    fn conditions(&self, run: &Run, side: Side) -> Vec<Condition> {
        [run.conditions, if matches!(side, Side::Old) { &self.old_where } else { &self.new_where }].concat()
    }

    fn by<T: ValueEnum + std::fmt::Display>(&self) -> Result<Option<T>> {
        let unknown = |by: &str| {
            wrong_usage(format!("--by {}: these datasets rank by {}", quoted(by), joined(T::value_variants(), ", ")))
        };
        self.by.as_deref().map(|by| T::from_str(by, true).map_err(|_| unknown(by))).transpose()
    }

    fn cut(&self) -> Cut {
        Cut { dense: self.dense, top: None }
    }

    fn medals(&self, run: &mut Run, old: Dataset, new: Dataset) -> Result<Outcome> {
        if self.lowest || !self.projects.is_empty() || self.missing.missing != Missing::Last {
            return Err(wrong_usage("projects, --lowest and --missing are for score sheets, not medal tables"));
        }
        let all_time = self.method.games.all_time;
        let mut old = Field::new(run, old, all_time, &self.conditions(run, Side::Old))?;
        let mut new = Field::new(run, new, all_time, &self.conditions(run, Side::New))?;
        let method: Method =
            self.by()?.unwrap_or(if old.has_colours() { &new } else { &old }.usual_method(&self.method));
        let mut contest = |field: &mut Field| {
            field
                .ranking(run, &self.method, vec![method], self.cut(), Listing::ByRank)
                .map(|ranking| Contest::Medals(Box::new(ranking)))
        };
        let spec = Comparison { old: contest(&mut old)?, new: contest(&mut new)? };
        Alias::warn_if_idle(&run.size_options.aliases, old.labels().chain(new.labels()), run.notes);
        let rule = methods::rule(method, self.method.weights.unwrap_or_default());
        let table = columns(&["country"], [old.words(), new.words()], &rule);
        let label = |side, row| Ok(cells![if matches!(side, Side::Old) { &old } else { &new }.countries.name(row)]);
        run.report(&spec, table, |movements, notes| rows(&movements, label, notes))
    }

    fn scores(&self, run: &mut Run, old: Dataset, new: Dataset) -> Result<Outcome> {
        let sizes_given = [Role::Population, Role::Gdp].iter().any(|&role| self.method.sizes.is_given(role));
        if self.method.weights.is_some()
            || self.method.games.all_time
            || sizes_given
            || !run.size_options.aliases.is_empty()
        {
            return Err(wrong_usage(
                "--weights, --all-time, --alias, population and GDP are for medal tables, not score sheets",
            ));
        }
        let (key, measure) = (employee_key(&old, &new)?, self.by()?.unwrap_or_default());
        // A position or a priority order is the new sheet's, whatever the old one's column order.
        let new_projects = Projects::of(&new).named(&self.projects)?;
        let mut headers: Vec<String> = new_projects.iter().map(|project| project.header.clone()).collect();
        if self.projects.is_empty() && measure != Measure::Priority {
            let is_shared = |header: &String| old.projects().any(|project| fold(&project.header) == fold(header));
            if old.projects().count() != headers.len() || !headers.iter().all(is_shared) {
                run.notes.warn("the sheets have different projects, and each was ranked on its own. Name projects to compare like with like.");
            }
            headers.clear();
        }
        let old_projects = Projects::of(&old).named(&headers)?;
        let mut board = |dataset, projects, side| -> Result<_> {
            let field =
                employees::field(run, dataset, projects, self.missing.missing, None, &self.conditions(run, side))?;
            if key == EmployeeKey::Name
                && let Some(name) = census::shared_name(run.database, &field.employees)?
            {
                let what = format!(
                    "several employees of {} are called {}",
                    quoted(&field.employees.dataset.name),
                    quoted(&name)
                );
                return Err(problem(what, "Give both files an ID column, so that it is clear who is who."));
            }
            let direction = leaderboard::direction(self.lowest);
            Ok((
                Leaderboard {
                    field: field.employees,
                    entrants: Entrants::Employees,
                    measure,
                    direction,
                    cut: self.cut(),
                },
                field.words,
            ))
        };
        let ((old, old_words), (new, new_words)) =
            (board(old, old_projects, Side::Old)?, board(new, new_projects, Side::New)?);
        let rule =
            format!("{}; matched by {}", leaderboard::rule(&new), if key == EmployeeKey::Id { "ID" } else { "name" });
        let table = columns(&["id", "employee"], [old_words, new_words], &rule);
        let spec = Comparison {
            old: Contest::Scores(Box::new(old.clone()), key),
            new: Contest::Scores(Box::new(new.clone()), key),
        };
        let mut directories =
            [Directory::new(run.database, &old.field, &[])?, Directory::new(run.database, &new.field, &[])?];
        let label = |side: Side, row| {
            directories[side as usize].employee(row).map(|employee| cells![employee.id, employee.name])
        };
        run.report(&spec, table, |movements, notes| rows(&movements, label, notes))
    }
}

fn employee_key(old: &Dataset, new: &Dataset) -> Result<EmployeeKey> {
    let keys = [(Role::Id, EmployeeKey::Id), (Role::Name, EmployeeKey::Name)];
    let shared = keys.into_iter().find(|&(role, _)| old.column(role).and(new.column(role)).is_some());
    shared.map(|(_, key)| key).ok_or_else(|| {
        problem(
            "the two sheets share neither IDs nor names",
            "Import them with --column id=HEADER or --column name=HEADER.",
        )
    })
}

fn columns(labels: &[&str], [old, new]: [String; 2], rule: &str) -> Table {
    let mut table =
        Table::new("Comparison").with(Style::Text, labels).with(Style::Exact, ["old_rank", "new_rank", "change"]);
    table.rule = Some(format!("From {old} to {new}: {rule}; a positive change is up."));
    table
}

fn rows(
    movements: &[Movement],
    mut label: impl FnMut(Side, Position) -> Result<Vec<Cell>>,
    notes: &mut Notes,
) -> Result<Vec<Vec<Cell>>> {
    if movements.iter().all(|movement| movement.old.and(movement.new).is_none()) {
        notes.warn("nobody is in both datasets. Check that they spell their IDs or names alike.");
    }
    let mut rows = Vec::new();
    for &Movement { old, new } in movements {
        let Some((side, (position, _))) = new.map(|new| (Side::New, new)).or(old.map(|old| (Side::Old, old))) else {
            continue;
        };
        let [old_rank, new_rank] = [old, new].map(|side| side.and_then(|(_, rank)| rank));
        let mut row = label(side, position)?;
        row.extend(cells![old_rank, new_rank, old_rank.zip(new_rank).map(|(old, new)| old as i64 - new as i64)]);
        rows.push(row);
    }
    Ok(rows)
}
