//! Why one person stands where they do, and what it would have taken. It names no one else.

mod parts;
mod standing;

use super::Report;
use super::layout::Layout;
use crate::error::Result;
use crate::query::spec::{Aggregate, Expr, Key, Name, Rank, Ranking, Test};
use crate::resolve::{Context, MeasureArg, PerArg, Recipe, RuleArgs, Scoring};
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table};
use parts::Parts;
use standing::Standing;

#[derive(clap::Args, Debug)]
pub struct Explain {
    /// An employee's ID or name
    #[arg(value_name = "WHO")]
    who: String,
    /// The projects that count, by header or by position from 1 (default: all, or all with a weight)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// Say what it would take to reach this rank (default: the next better score)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    target: Option<u32>,
    #[command(flatten)]
    measure: MeasureArg,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
    #[command(flatten)]
    per: PerArg,
    /// Taken and ignored, so that a rule file with a cut serves here too.
    #[arg(long, hide = true)]
    top: Option<String>,
    #[command(flatten)]
    rule: RuleArgs,
}

impl Report for Explain {
    const KINDS: &[Kind] = &[Kind::Scores];

    fn rule_args(&self) -> Option<&RuleArgs> {
        Some(&self.rule)
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        let recipe = Recipe::of(dataset, &self.projects, self.measure.by, &self.rule, &mut context.notes)?;
        let per = self.per.of(context, dataset)?;
        let scoring = Scoring::of_sheet(context, dataset, per.group(), recipe, &self.rule)?;
        let (employees, mut ranking) = (&scoring.employees, scoring.employees.ranking.clone());
        let standing = Standing::of(context, &scoring, &mut ranking, self, per.group())?;
        let parts = Parts::of(&scoring, &mut ranking);
        let (project_rank, median) = beside_the_others(&mut ranking, &parts);
        let on_rank_scale = parts.least_value_that_would_do(context, &scoring, &mut ranking, &standing)?;
        ranking.keep(standing.is_own.clone());
        let shares = parts.shares(&scoring, &mut ranking, standing.goal.as_ref());

        let mut layout = Layout::new(
            &format!("Why {} stands here", standing.name),
            format!("{}{per}: {}; ties share a rank.", employees.words, scoring.words),
        );
        layout.lead(standing.in_words(self.target, &scoring));
        if !context.audience.only_reads() {
            layout.add_employee(employees);
            layout.add("rank", Style::Exact, standing.rank.clone());
            layout.add("score", Style::Derived, scoring.rounded(scoring.value.clone()));
        }
        layout.show(employees.shown.clone());
        let project = layout.add(
            "project",
            Style::Text,
            parts
                .turn
                .choosing(scoring.recipe.parts.iter().map(|part| Expr::text(&part.project.header)), Expr::text("")),
        );
        layout.add("value", employees.style(context.audience), parts.value.clone());
        layout.add("median", Style::Derived, median);
        layout.add("project_rank", Style::Exact, project_rank);
        layout.add("weight", Style::Derived, shares.weight);
        let points = layout.add("points", Style::Derived, shares.points);
        layout.add("to_rise", Style::Derived, parts.unscaled(&scoring, shares.needed, on_rank_scale));
        layout.heading("weight", "Weight, %");
        layout.chart("Points from each project", project, &[points]);
        layout.fill(context, ranking, vec![Key::lowest(parts.turn)])
    }
}

/// Each score's rank on its project, and that project's median.
fn beside_the_others(ranking: &mut Ranking, parts: &Parts) -> (Expr, Expr) {
    let ([ahead, behind, size], within) = (["ahead", "behind", "size"].map(Name::new), vec![parts.turn.clone()]);
    let by_value =
        Rank::by(vec![Key::highest(parts.value.clone() * parts.direction.clone())], parts.value.clone().present());
    let rank = ranking.rank(Rank {
        within: within.clone(),
        ahead: Some(ahead),
        behind: Some(behind),
        size: Some(size),
        ..by_value
    });
    // The middle values are those with at most half on either side.
    let is_middle = Test::All([ahead, behind].map(|side| !(Expr::whole(2) * side.into()).exceeds(size.into())).into());
    let middle = is_middle.then(parts.value.clone());
    let ends = [Aggregate::Least, Aggregate::Most].map(|end| ranking.across("middle", &within, end(middle.clone())));
    (rank, Expr::Sum(ends.into()) / Expr::whole(2))
}
