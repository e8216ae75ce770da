//! A row for each project: what it adds to the score, and what it would have to be.

use super::standing::Standing;
use crate::error::Result;
use crate::fraction::Fraction;
use crate::query::spec::{Aggregate, Constant, Direction, Expr, Key, Query, Rank, Ranking, Test};
use crate::resolve::{Context, Measure, Scoring};

/// Columns of a ranking that has a row for each employee and project.
pub struct Parts {
    /// The project's number from 1.
    pub turn: Expr,
    pub value: Expr,
    /// 1 where more puts someone nearer the top, and −1 where less does.
    pub direction: Expr,
    scaled: Expr,
    /// A score is Σ weight × scaled / Σ share.
    weight: Expr,
    share: Expr,
}

/// Of one person's rows.
pub struct Shares {
    pub weight: Expr,
    pub points: Expr,
    /// The scaled value that would reach the goal.
    pub needed: Expr,
}

impl Parts {
    pub fn of(scoring: &Scoring, ranking: &mut Ranking) -> Self {
        let parts = &scoring.recipe.parts;
        let constants = parts.iter().map(|part| {
            let is_upwards = part.is_lower_better == (scoring.direction == Direction::LowestFirst);
            [Fraction::whole(if is_upwards { 1 } else { -1 }), part.weight.clone(), scoring.recipe.share(part)]
                .map(Constant::Number)
        });
        let (turn, [direction, weight, share]) = ranking.repeat(["direction", "weight", "share"], constants.collect());
        let value = ranking.define(
            "typed",
            turn.choosing(parts.iter().map(|part| scoring.employees.score(&part.project)), Expr::Missing),
        );
        let scaled = parts.iter().map(|part| scoring.scaled(part).map_or(Expr::Missing, |scaled| scaled.value.clone()));
        Self {
            scaled: ranking.define("scaled", turn.choosing(scaled, Expr::Missing)),
            turn,
            value,
            direction,
            weight,
            share,
        }
    }

    /// `own` has one person's rows.
    pub fn shares(&self, scoring: &Scoring, own: &mut Ranking, goal: Option<&Fraction>) -> Shares {
        let Self { turn, scaled, weight, share, .. } = self;
        let (recipe, is_present) = (&scoring.recipe, scaled.clone().present());
        if recipe.measure == Measure::Priority {
            return Shares { weight: Expr::Missing, points: Expr::Missing, needed: Expr::Missing };
        }
        let mut counts = is_present.clone();
        if recipe.keep.is_some() {
            let place =
                own.rank(Rank::by(vec![Key::highest(scaled.clone()), Key::lowest(turn.clone())], is_present.clone()));
            counts = Test::All(vec![counts, !place.exceeds(scoring.kept[1].clone())]);
        }
        let shares = own.across("shares", &[], Aggregate::Sum(counts.clone().then(share.clone())));
        let divisor = |shares: Expr| if recipe.measure == Measure::Total { Expr::whole(1) } else { shares };
        let is_ranked = scoring.rank.eligible.clone();
        let if_counted = |value: Expr| {
            Test::All(vec![is_ranked.clone(), self.value.clone().present()])
                .then(counts.clone().then_else(value, Expr::whole(0)))
        };
        let (percent, points) = (
            Expr::whole(100) * share.clone() / shares.clone(),
            weight.clone() * scaled.clone() / divisor(shares.clone()),
        );

        let Some(goal) = goal.cloned().map(Expr::number) else {
            return Shares { weight: if_counted(percent), points: if_counted(points), needed: Expr::Missing };
        };
        let sum = scoring.value.clone() * divisor(shares.clone());
        let rise = (goal.clone() * divisor(shares.clone()) - sum.clone()) / weight.clone();
        let needed = match (recipe.keep, scoring.direction) {
            // A first score on a project brings its share with it.
            (None, _) => is_present
                .then_else(scaled.clone() + rise, (goal * divisor(shares + share.clone()) - sum) / weight.clone()),
            // A value that was dropped must first pass the lowest that was kept.
            (Some(_), Direction::HighestFirst) => {
                let lowest_kept = own.across("lowest_kept", &[], Aggregate::Least(counts.clone().then(scaled.clone())));
                is_present.then(counts.clone().then_else(scaled.clone(), lowest_kept) + rise)
            }
            // A value that falls past one that was dropped stops counting.
            (Some(_), Direction::LowestFirst) => {
                let highest_dropped =
                    own.across("highest_dropped", &[], Aggregate::Most((!counts.clone()).then(scaled.clone())));
                Test::All(vec![counts.clone(), !highest_dropped.exceeds(scaled.clone() + rise.clone())])
                    .then(scaled.clone() + rise)
            }
        };
        Shares { weight: if_counted(percent), points: if_counted(points), needed: own.define("needed", needed) }
    }

    /// A scale of ranks has no inverse, so this is the nearest value that anyone has and that is worth enough.
    pub fn least_value_that_would_do(
        &self,
        context: &mut Context,
        scoring: &Scoring,
        everyone: &mut Ranking,
        standing: &Standing,
    ) -> Result<Expr> {
        let parts = &scoring.recipe.parts;
        if standing.goal.is_none() || !parts.iter().any(|part| part.is_scaled_by_rank()) {
            return Ok(Expr::Missing);
        }
        let mut own = everyone.clone();
        own.keep(standing.is_own.clone());
        let needed = self.shares(scoring, &mut own, standing.goal.as_ref()).needed;
        let needed = context.ask_first(
            "The scaled value that each project would need",
            &Query { order: vec![Key::lowest(self.turn.clone())], ..Query::of(own, [needed]) },
        )?;
        let is_enough = parts.iter().zip(0..).filter(|(part, _)| part.is_scaled_by_rank()).filter_map(|(part, row)| {
            let (scaled, needed) = (scoring.scaled(part)?, needed.columns[0].number(row)?);
            // Where one alone has a score there is no step, and that score counts as 100.
            let step = scaled.step.clone().unwrap_or(Fraction::whole(100));
            let needed = Expr::number(first_step_to_reach(&needed, &step, scoring.direction)?);
            let falls_short = match scoring.direction {
                Direction::HighestFirst => needed.exceeds(scaled.value.clone()),
                Direction::LowestFirst => scaled.value.clone().exceeds(needed),
            };
            Some(Test::All(vec![self.turn.clone().is(Expr::number(row + 1)), !falls_short]))
        });
        let enough = Test::Any(is_enough.collect()).then(self.value.clone() * self.direction.clone());
        Ok(everyone.across("enough", std::slice::from_ref(&self.turn), Aggregate::Least(enough))
            * self.direction.clone())
    }

    /// A scaled value in its project's own units.
    pub fn unscaled(&self, scoring: &Scoring, scaled: Expr, on_rank_scale: Expr) -> Expr {
        let each = scoring.recipe.parts.iter().map(|part| match scoring.scaled(part).map(|scaled| &scaled.ends) {
            Some(Some([worst, best])) => {
                Expr::number(worst.clone()) + scaled.clone() * Expr::number(&(best - worst) * &Fraction::new(1, 100))
            }
            Some(None) if part.is_scaled_by_rank() => on_rank_scale.clone(),
            Some(None) if !part.is_scaled_among_rivals() => scaled.clone(),
            _ => Expr::Missing,
        });
        self.turn.choosing(each, Expr::Missing)
    }
}

/// The nearest multiple of `step` that is as good as `needed`. Unlike `needed`, it is small enough for SQL to compare exactly.
fn first_step_to_reach(needed: &Fraction, step: &Fraction, direction: Direction) -> Option<Fraction> {
    let nearest = &needed.over(step)?.rounded(0) * step;
    Some(match direction {
        Direction::HighestFirst if nearest < *needed => &nearest + step,
        Direction::LowestFirst if nearest > *needed => &nearest - step,
        _ => nearest,
    })
}
