//! Everyone in order, or the teams that they form.

use super::Report;
use super::layout::Layout;
use crate::error::{Result, wrong_usage};
use crate::query::spec::{Aggregate, Expr, Key, Name, Rank, Test, Top};
use crate::resolve::{
    Audience, Context, CutArgs, Grouping, Measure, MeasureArg, Per, PerArg, Recipe, RuleArgs, Scoring,
};
use crate::store::{Dataset, Kind, Role};
use crate::table::{Style, Table};
use crate::text::made_distinct;

#[derive(clap::Args, Debug)]
pub struct Leaderboard {
    /// The projects that count, by header or by position from 1 (default: all, or all with a weight)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    per: PerArg,
    /// Rank a column's groups themselves, by their members' scores
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["per", "then"])]
    teams: Option<String>,
    #[command(flatten)]
    rule: RuleArgs,
}

impl Report for Leaderboard {
    const KINDS: &[Kind] = &[Kind::Scores];

    fn rule_args(&self) -> Option<&RuleArgs> {
        Some(&self.rule)
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        if self.teams.is_some() && self.measure.by == Some(Measure::Priority) {
            return Err(wrong_usage("--teams ranks by average, total, score or points, not by priority"));
        }
        let recipe = Recipe::of(dataset, &self.projects, self.measure.by, &self.rule, &mut context.notes)?;
        let per = self.per.of(context, dataset)?;
        let teams = self.teams.as_ref().map(|name| Grouping::by(context, dataset, name)).transpose()?;
        let scoring = Scoring::of_sheet(context, dataset, per.group().or(teams.as_ref()), recipe, &self.rule)?;
        match teams {
            Some(teams) => self.of_teams(context, scoring, teams),
            None => self.of_employees(context, scoring, per),
        }
    }
}

impl Leaderboard {
    fn of_employees(&self, context: &mut Context, scoring: Scoring, per: Per) -> Result<Table> {
        let Scoring { employees, recipe, .. } = &scoring;
        let mut layout =
            Layout::new("Leaderboard", format!("{}{per}: {}; {}", employees.words, scoring.words, self.cut.words()));
        let (mut ranking, mut order) = (employees.ranking.clone(), Vec::new());
        let mut own_names = vec!["rank", "id", "employee", "total", "average", "percentile"];
        let mut within = Vec::new();
        if let Some(group) = per.group() {
            let group = Grouping { header: group.header.clone(), label: ranking.define("team", group.label.clone()) };
            own_names.push("group");
            order.push(layout.list_by_group(&mut ranking, &group));
            within.push(group.label);
        }
        let (lower, size) = (Name::new("lower"), Name::new("size"));
        let (ahead, behind) = if self.rule.lowest { (Some(lower), None) } else { (None, Some(lower)) };
        let rank =
            ranking.rank(Rank { within, cut: self.cut.cut(), ahead, behind, size: Some(size), ..scoring.rank.clone() });
        order.push(Key::lowest(rank.clone()));

        layout.add("rank", Style::Exact, rank);
        let (who, style) = (layout.add_employee(employees), employees.style(context.audience));
        // A project called "Total" gives way to the report's own column of that name. One called
        // "Score" does only if it is spelled just as the column is, as scripts may rely on its name.
        let headers = || recipe.shown().map(|part| part.project.header.as_str());
        own_names.extend((recipe.is_stated && headers().any(|header| header == "score")).then_some("score"));
        let names = made_distinct(own_names.iter().copied().chain(headers())).split_off(own_names.len());
        let scores: Vec<Expr> = recipe.shown().map(|part| employees.score(&part.project)).collect();
        let columns: Vec<_> =
            names.iter().zip(&scores).map(|(name, score)| layout.add_as_named(name, style, score.clone())).collect();
        let mut bar = (format!("Score on {}", names[0]), columns[0]);
        let percentile = Expr::whole(100) * lower.into() / (Expr::from(size) - Expr::whole(1));
        let shows_sums = !recipe.is_stated || !context.audience.only_reads();
        if shows_sums {
            let total = layout.add("total", style, Expr::Sum(scores.clone()));
            let average = layout.add("average", Style::Derived, Expr::Sum(scores.clone()) / Expr::Present(scores));
            layout.add("percentile", Style::Derived, percentile.clone());
            match recipe.measure {
                Measure::Average => bar = ("Average score".into(), average),
                Measure::Total => bar = ("Total score".into(), total),
                _ => {}
            }
        }
        if recipe.is_stated {
            bar = ("Score".into(), layout.add("score", self.score_style(), scoring.rounded(scoring.value.clone())));
        }
        for (project, _) in
            recipe.then.iter().filter(|(project, _)| recipe.shown().all(|part| part.project != *project))
        {
            layout.add_distinct(&project.header, style, employees.score(project));
        }
        if let Some(result) = employees.dataset.column(Role::Result).filter(|_| recipe.measure == Measure::OwnResult) {
            layout.heading("score", &result.header);
            bar.0.clone_from(&result.header);
            // A script may know it by its header, from when it was read as a project.
            if context.audience == Audience::Programs
                && !own_names.iter().chain(&["score"]).any(|own| own.eq_ignore_ascii_case(&result.header))
            {
                layout.add_as_named(&result.header, style, employees.score(result));
            }
        }
        if !shows_sums {
            layout.add("percentile", Style::Derived, percentile);
        }
        layout.title(format!("{}{per}", self.title("Leaderboard")));
        layout.chart(bar.0, who, &[bar.1]);
        for (header, points) in points_of_parts(&scoring) {
            layout.add_to_chart(context, header, Style::Derived, points);
        }
        layout.fill(context, ranking, order)
    }

    fn title(&self, usual: &str) -> String {
        let end = if self.rule.lowest { "Lowest" } else { "Top" };
        match &self.cut.top {
            Some(Top::Rank(rank)) => format!("{end} {rank}"),
            Some(Top::Percent(share)) => format!("{end} {share}%"),
            None if self.rule.lowest => "Ranking from the lowest".into(),
            None => usual.into(),
        }
    }

    /// A rounded score is printed whole.
    fn score_style(&self) -> Style {
        if self.rule.round.is_some() { Style::Exact } else { Style::Derived }
    }

    fn of_teams(&self, context: &mut Context, scoring: Scoring, teams: Grouping) -> Result<Table> {
        let Scoring { employees, recipe, .. } = &scoring;
        let of_members = match recipe.measure {
            Measure::Total => "; a team's is its members' sum",
            Measure::Score | Measure::Points | Measure::OwnResult => "; a team's is its members' mean",
            _ => "",
        };
        let rule = format!(
            "{}, as teams by {}: {}{of_members}; {}",
            employees.words,
            teams.header,
            scoring.words,
            self.cut.words()
        );
        let (mut layout, mut ranking) = (
            Layout::new(&format!("{} by {}", self.title("Team leaderboard"), teams.header), rule),
            employees.ranking.clone(),
        );
        let scores: Vec<Expr> = recipe.shown().map(|part| employees.score(&part.project)).collect();
        let has_score = recipe.is_stated || recipe.measure != Measure::Average;
        let (team, members, average, value) = ranking.combine(|team| {
            let mut pooled = |[sum, count]: [Expr; 2]| {
                team.add("points", Aggregate::Sum(sum)) / team.add("scores", Aggregate::Sum(count))
            };
            let average = pooled(if has_score {
                [Expr::Sum(scores.clone()), Expr::Present(scores)]
            } else {
                scoring.kept.clone()
            });
            let value = match recipe.measure {
                _ if !has_score => average.clone(),
                Measure::Average => pooled(scoring.kept.clone()),
                Measure::Total => team.add("score", Aggregate::Sum(scoring.value.clone())),
                _ => team.add("score", Aggregate::Mean(scoring.value.clone())),
            };
            (
                team.by("team", teams.label),
                team.add("members", Aggregate::Count(Test::ALWAYS)),
                average,
                scoring.rounded(value),
            )
        });
        let by_value =
            Rank::by(vec![Key { value: value.clone(), direction: scoring.direction }], value.clone().present());
        let rank = ranking.rank(Rank { cut: self.cut.cut(), ..by_value });
        layout.add("rank", Style::Exact, rank.clone());
        let team = layout.add_group(&Grouping { label: team, ..teams });
        layout.add("members", Style::Exact, members);
        if !has_score || !context.audience.only_reads() {
            let average = layout.add("average", Style::Derived, average);
            layout.chart("Average score", team, &[average]);
        }
        if has_score {
            let score = layout.add("score", self.score_style(), value);
            layout.chart("Score", team, &[score]);
        }
        layout.fill(context, ranking, vec![Key::lowest(rank)])
    }
}

/// What each project adds to a weighted score, if they are few enough to tell apart in a bar.
fn points_of_parts(scoring: &Scoring) -> Vec<(&str, Expr)> {
    let recipe = &scoring.recipe;
    let parts: Vec<_> = recipe.weighty().filter_map(|part| Some((part, &scoring.scaled(part)?.value))).collect();
    let is_weighted = matches!(recipe.measure, Measure::Score | Measure::Points) && recipe.keep.is_none();
    if !is_weighted || !recipe.is_stated || !(2..=7).contains(&parts.len()) {
        return Vec::new();
    }
    let shares = parts.iter().map(|&(part, value)| value.clone().present().then(Expr::number(recipe.share(part))));
    let shares = Expr::Sum(shares.collect());
    (parts.into_iter())
        .map(|(part, value)| {
            (part.project.header.as_str(), Expr::number(part.weight.clone()) * value.clone() / shares.clone())
        })
        .collect()
}
