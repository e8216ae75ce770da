//! A recipe as expressions: each employee's value, and how that becomes a rank. Each measure is defined here.

use super::options::{Measure, RuleArgs};
use super::recipe::{Part, Recipe, Scale};
use super::scales::{self, Scaled};
use super::{advice, words};
use crate::error::{Result, problem};
use crate::fraction::Fraction;
use crate::query::spec::{Aggregate, Direction, Expr, Keep, Key, Query, Rank, Term, Test};
use crate::resolve::{Context, Employees, Entry, Grouping};
use crate::store::Dataset;
use crate::text::{counted, quoted};

pub struct Scoring {
    pub recipe: Recipe,
    pub employees: Employees,
    /// What is ranked on, before it is rounded; missing for the unranked. A priority order has none.
    pub value: Expr,
    /// The sum and the count of the values that an average or a total keeps.
    pub kept: [Expr; 2],
    pub direction: Direction,
    /// Among everyone, with no cut.
    pub rank: Rank,
    pub words: String,
    round: Option<usize>,
    /// One for each part with a weight.
    scaled: Vec<Scaled>,
}

impl Scoring {
    /// For everyone in a dataset who passes `--where`.
    pub fn of_sheet(
        context: &mut Context,
        dataset: &Dataset,
        group: Option<&Grouping>,
        recipe: Recipe,
        args: &RuleArgs,
    ) -> Result<Self> {
        Self::of(context, Entry { dataset, conditions: context.conditions, group }, recipe, args)
    }

    pub fn of(context: &mut Context, entry: Entry, recipe: Recipe, args: &RuleArgs) -> Result<Self> {
        let mut employees = Employees::of(context, entry, recipe.projects(), args.missing.missing)?;
        if recipe.measure == Measure::OwnResult {
            advice::tell_of_own_result(&recipe, args, &mut context.notes);
        } else {
            employees.account_for_gaps(context, recipe.measure);
            advice::warn_of_unlike_projects(&recipe, args, employees.repeats, &mut context.notes);
        }
        let parts: Vec<&Part> = recipe.weighty().collect();
        let scaled = match recipe.measure {
            Measure::Score => scales::apply(context, &mut employees, &parts)?,
            _ => parts.iter().map(|part| employees.score(&part.project).into()).collect(),
        };
        let values: Vec<Expr> = scaled.iter().map(|scaled| scaled.value.clone()).collect();
        let [sum, count] = kept(&values, recipe.keep);
        let term = |(part, value): (&&Part, &Expr)| Term {
            value: value.clone(),
            weight: part.weight.clone(),
            share: recipe.share(part),
        };
        let value = match (recipe.measure, recipe.keep) {
            (Measure::Priority, _) => Expr::Missing,
            (Measure::Total | Measure::OwnResult, _) => sum.clone(),
            (Measure::Score | Measure::Points, None) => Expr::Weighted(parts.iter().zip(&values).map(term).collect()),
            (Measure::Points, Some(_)) => sum.clone() / (count.clone() * Expr::number(recipe.share(parts[0]))),
            (Measure::Average | Measure::Score, _) => sum.clone() / count.clone(),
        };
        // Extra credit alone is no share of anything.
        let makes_a_value = parts.iter().filter(|part| recipe.share(part) > Fraction::ZERO);
        let has_a_value = Test::Any(makes_a_value.map(|part| employees.score(&part.project).present()).collect());
        let counted = match recipe.measure {
            Measure::OwnResult => recipe.shown().collect(),
            _ => parts.clone(),
        };
        let has_enough = has_enough_scores(context, &employees, &counted, args.min_scores)?;
        let if_enough = |value: Expr| if has_enough == Test::ALWAYS { value } else { has_enough.clone().then(value) };
        let (value, kept) = (if_enough(value), [sum, count].map(if_enough));

        let listing = if args.lowest { Direction::LowestFirst } else { Direction::HighestFirst };
        let direction = if recipe.lowest_wins { Direction::LowestFirst } else { listing };
        let by_project = |project, is_lower_better: bool| Key {
            value: employees.score(project),
            direction: if is_lower_better { listing.opposite() } else { listing },
        };
        let round = args.round.map(usize::from);
        let mut keys: Vec<Key> = match recipe.measure {
            Measure::Priority => parts.iter().map(|part| by_project(&part.project, part.is_lower_better)).collect(),
            _ => vec![Key { value: value.clone().rounded_to(round), direction }],
        };
        keys.extend(recipe.then.iter().map(|(project, is_lower_better)| by_project(project, *is_lower_better)));
        let (rank, words) =
            (Rank::by(keys, Test::All(vec![has_a_value, has_enough])), words::rule(&recipe, &scaled, args));
        Ok(Self { recipe, employees, value, kept, direction, rank, words, round, scaled })
    }

    /// `None` for a part with no weight.
    pub fn scaled(&self, part: &Part) -> Option<&Scaled> {
        self.recipe
            .weighty()
            .zip(&self.scaled)
            .find(|(other, _)| other.project == part.project)
            .map(|(_, scaled)| scaled)
    }

    /// Weights and values whose weighted mean is the score of someone who has every one. A total is such a mean too.
    pub fn as_weighted_mean(&self) -> Result<Vec<(Fraction, Expr)>> {
        let count = Expr::number(self.scaled.len());
        let term = |(part, Scaled { value, .. }): (&Part, &Scaled)| match (self.recipe.measure, &part.scale) {
            (Measure::Points, Scale::OutOf(most)) if *most == Fraction::ZERO => Err(problem(
                format!("{} is extra credit, which has no weight to vary", quoted(&part.project.header)),
                "Choose the others with --project.",
            )),
            (Measure::Points, Scale::OutOf(most)) => {
                Ok((most.clone(), Expr::Scaled(value.clone().into(), [Fraction::ZERO, most.clone()])))
            }
            (Measure::Total, _) => Ok((Fraction::ONE, value.clone() * count.clone())),
            _ => Ok((part.weight.clone(), value.clone())),
        };
        self.recipe.weighty().zip(&self.scaled).map(term).collect()
    }

    pub fn is_rounded(&self) -> bool {
        self.round.is_some()
    }

    /// A value as it is ranked on.
    pub fn rounded(&self, value: Expr) -> Expr {
        value.rounded_to(self.round)
    }
}

fn kept(values: &[Expr], keep: Option<Keep>) -> [Expr; 2] {
    let present = Expr::Present(values.into());
    let count = match keep {
        None => return [Expr::Sum(values.into()), present],
        Some(Keep::Highest(most)) => {
            let most = Expr::whole(most.into());
            present.clone().exceeds(most.clone()).then_else(most, present)
        }
        Some(Keep::AllButLowest(dropped)) => {
            let dropped = Expr::whole(dropped.into());
            let at_most_one = present.clone().exceeds(Expr::whole(0)).then_else(Expr::whole(1), Expr::whole(0));
            present.clone().exceeds(dropped.clone()).then_else(present - dropped, at_most_one)
        }
    };
    [keep.map_or(Expr::Missing, |keep| Expr::SumOfKept(values.into(), keep)), count]
}

/// `--min-scores` counts the scores that were typed, whatever `--missing` makes of the others.
fn has_enough_scores(
    context: &mut Context,
    employees: &Employees,
    parts: &[&Part],
    least: Option<u16>,
) -> Result<Test> {
    let Some(least) = least else { return Ok(Test::ALWAYS) };
    let has_too_few = Expr::whole(least.into())
        .exceeds(Expr::Present(parts.iter().map(|part| employees.typed(&part.project)).collect()));
    let mut ranking = employees.ranking.clone();
    let count = ranking.combine(|all| all.add("too_few", Aggregate::Count(has_too_few.clone())));
    let count = context.ask(&Query::of(ranking, [count]))?.columns[0].count(0);
    if count > 0 {
        context.notes.warn(format!(
            "{} with fewer than {} unranked.",
            context.presentation.counted(count, "employee"),
            counted(least.into(), "score") + if count == 1 { " is" } else { " are" }
        ));
    }
    Ok(!has_too_few)
}
