//! Everyone in order, or the teams that they form.

use super::Report;
use super::layout::Layout;
use crate::error::{Result, wrong_usage};
use crate::query::spec::{Aggregate, Direction, Expr, Key, Name, Rank, Test};
use crate::resolve::{Context, CutArgs, Employees, Grouping, Measure, MissingArg, Projects, Scoring};
use crate::store::{Column, Dataset, Kind};
use crate::table::{Style, Table};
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

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        if self.teams.is_some() && self.by != Measure::Average {
            return Err(wrong_usage("--teams ranks by average; leave out --by"));
        }
        let projects = Projects::of(dataset).named(&self.projects)?;
        let group =
            self.per.as_ref().or(self.teams.as_ref()).map(|name| Grouping::by(context, dataset, name)).transpose()?;
        let employees = Employees::of(context, dataset, &projects, self.missing.missing, context.conditions)?;
        let scoring = Scoring::of(&employees, &projects, self.by, self.lowest);
        match group {
            Some(teams) if self.teams.is_some() => self.of_teams(context, employees, scoring, teams),
            per => self.of_employees(context, employees, &projects, scoring, per),
        }
    }
}

impl Leaderboard {
    fn of_employees(
        &self,
        context: &mut Context,
        employees: Employees,
        projects: &[Column],
        scoring: Scoring,
        per: Option<Grouping>,
    ) -> Result<Table> {
        let grouped = per.as_ref().map(|group| format!(" per {}", group.column.header)).unwrap_or_default();
        let mut layout = Layout::new(
            "Leaderboard",
            format!("{}{grouped}: {}; {}", employees.words, scoring.words, self.cut.words()),
        );
        let (mut ranking, mut order) = (employees.ranking.clone(), Vec::new());
        let within: Vec<Expr> = per.into_iter().map(|group| ranking.define("team", group.label)).collect();
        if let [group] = within.as_slice() {
            layout.add("group", Style::Text, group.clone());
            order.push(Key::lowest(ranking.across("first_member", &within, Aggregate::Least(Expr::Position))));
        }
        let (lower, size) = (Name::new("lower"), Name::new("size"));
        let (ahead, behind) =
            if scoring.direction == Direction::LowestFirst { (Some(lower), None) } else { (None, Some(lower)) };
        // A project called "Total" gives way to the report's own column of that name.
        let own = &OWN_COLUMNS[1 - within.len()..];
        let rank = ranking.rank(Rank { within, cut: self.cut.cut(), ahead, behind, size: Some(size), ..scoring.rank });
        order.push(Key::lowest(rank.clone()));

        layout.add("rank", Style::Exact, rank);
        let who = layout.add_employee(&employees);
        let names = made_distinct(own.iter().copied().chain(projects.iter().map(|project| project.header.as_str())))
            .split_off(own.len());
        let scores: Vec<_> = projects
            .iter()
            .zip(&names)
            .map(|(project, name)| layout.add(name, Style::Exact, employees.score(project)))
            .collect();
        let total = layout.add("total", Style::Exact, scoring.total.clone());
        let average = layout.add("average", Style::Derived, scoring.total / scoring.count);
        layout.add("percentile", Style::Derived, Expr::whole(100) * lower.into() / (Expr::from(size) - Expr::whole(1)));
        match self.by {
            Measure::Average => layout.chart("Average score", who, &[average]),
            Measure::Total => layout.chart("Total score", who, &[total]),
            Measure::Priority => layout.chart(format!("Score on {}", names[0]), who, &scores[..1]),
        }
        layout.fill(context, ranking, order)
    }

    fn of_teams(
        &self,
        context: &mut Context,
        employees: Employees,
        scoring: Scoring,
        teams: Grouping,
    ) -> Result<Table> {
        let rule = format!(
            "{}, as teams by {}: {}; {}",
            employees.words,
            teams.column.header,
            scoring.words,
            self.cut.words()
        );
        let (mut layout, mut ranking) = (Layout::new("Team leaderboard", rule), employees.ranking);
        let (team, members, average) = ranking.combine(|team| {
            let average =
                team.add("points", Aggregate::Sum(scoring.total)) / team.add("scores", Aggregate::Sum(scoring.count));
            (team.by("team", teams.label), team.add("members", Aggregate::Count(Test::ALWAYS)), average)
        });
        let by_average =
            Rank::by(vec![Key { value: average.clone(), direction: scoring.direction }], average.clone().is_present());
        let rank = ranking.rank(Rank { cut: self.cut.cut(), ..by_average });
        layout.add("rank", Style::Exact, rank.clone());
        let team = layout.add("group", Style::Text, team);
        layout.add("members", Style::Exact, members);
        let average = layout.add("average", Style::Derived, average);
        layout.chart("Average score", team, &[average]);
        layout.fill(context, ranking, vec![Key::lowest(rank)])
    }
}
