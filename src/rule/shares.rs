//! What each part adds to a score, and what it would have to be for another score.

use super::scoring::Scoring;
use super::tree::{Combine, Group, Part, Value};
use super::values::{Addend, number_kept};
use crate::error::{Result, problem};
use crate::number::Fraction;
use crate::query::spec::{Direction, Expr, Keep, Ranking, Test};
use crate::text::quoted;

/// One part's share of someone's score.
#[derive(Clone)]
pub struct Share {
    /// Its weight, in percent of all that counted.
    pub percent: Expr,
    pub points: Expr,
    /// The value, on its scale, that alone would give the goal.
    pub needed: Expr,
    /// What one more of its value adds to the score.
    factor: Expr,
}

/// For each part of a rule.
pub struct Shares(Vec<Share>);

/// One of the score's own parts, if the score is seen as their weighted mean.
pub struct WeightedPart {
    pub weight: Fraction,
    pub value: Expr,
}

impl std::ops::Index<&Part> for Shares {
    type Output = Share;

    fn index(&self, part: &Part) -> &Share {
        &self.0[part.number]
    }
}

impl Share {
    fn all(value: Expr) -> Self {
        Self { percent: value.clone(), points: value.clone(), needed: Expr::Missing, factor: value }
    }
}

/// Which of a group's addends count for someone.
struct Choice {
    is_kept: Vec<Test>,
    /// The weighted values on either side of the line, if some may be dropped.
    lowest_kept: Expr,
    highest_dropped: Expr,
}

impl Scoring {
    /// Adds to `ranking` the values that they need.
    pub fn shares(&self, ranking: &mut Ranking, goal: Expr) -> Shares {
        let score = &self.rule.score;
        let mut shares = Shares(vec![Share::all(Expr::whole(0)); score.all().len()]);
        shares.0[0] =
            Share { percent: Expr::whole(100), points: self.unrounded_score(), needed: goal, factor: Expr::whole(1) };
        for part in score.all() {
            match &part.value {
                Value::Column(_) => {}
                Value::Group(group) => self.share_out(part, group, ranking, &mut shares),
            }
        }
        shares
    }

    fn share_out(&self, part: &Part, group: &Group, ranking: &mut Ranking, shares: &mut Shares) {
        let is_a_sum = match group.combine {
            Combine::Priority => {
                return group.parts.iter().for_each(|part| shares.0[part.number] = Share::all(Expr::Missing));
            }
            Combine::Sum => true,
            Combine::Mean | Combine::Points => false,
        };
        let addends = self.values.addends(group);
        let choice = choose(&addends, group.keep, ranking);
        let kept = || addends.iter().zip(&choice.is_kept);
        let all_shares = Expr::Sum(
            kept().map(|(addend, is_kept)| is_kept.clone().then(Expr::number(addend.share.clone()))).collect(),
        );
        let all_shares = ranking.define("shares", all_shares);
        let divisor = if is_a_sum { Expr::whole(1) } else { all_shares.clone() };
        let own = shares[part].clone();
        let goal = ranking.define("needed", own.needed);
        let shortfall = ranking.define("shortfall", (goal.clone() - self.values[part].clone()) * divisor.clone());
        for (addend, is_kept) in kept() {
            let if_kept = |value| is_kept.clone().then_else(value, Expr::whole(0));
            let factor = if_kept(own.factor.clone().times(&addend.weight) / divisor.clone());
            // A first score on a project brings its share with it.
            let from_nothing = if is_a_sum { Expr::whole(0) } else { goal.clone().times(&addend.share) };
            let weighted = addend.weighted();
            let start = match (group.keep, self.rule.direction()) {
                (None, _) => is_kept.clone().then_else(weighted, from_nothing),
                // A value that was dropped must first pass the lowest that was kept.
                (Some(_), Direction::HighestFirst) => {
                    is_kept.clone().then_else(weighted.clone(), choice.lowest_kept.clone().if_present(weighted))
                }
                // A value that falls past one that was dropped stops counting.
                (Some(_), Direction::LowestFirst) => {
                    let falls_too_far = choice.highest_dropped.clone().exceeds(weighted.clone() + shortfall.clone());
                    is_kept.clone().and(!falls_too_far).then(weighted)
                }
            };
            shares.0[addend.part.number] = Share {
                percent: if_kept(own.percent.clone().times(&addend.share) / all_shares.clone()),
                points: if_kept(own.factor.clone() * addend.weighted() / divisor.clone()),
                needed: (start + shortfall.clone()) / Expr::number(addend.weight.clone()),
                factor,
            };
        }
    }

    /// The score of someone who has every part is the weighted mean of these. A total is such a mean too.
    pub fn as_weighted_mean(&self) -> Result<Vec<WeightedPart>> {
        let Some(group) = self.rule.score.group() else { return Ok(Vec::new()) };
        let addends = self.values.addends(group);
        let all_weights: Fraction = addends.iter().map(|addend| &addend.weight).sum();
        let weighted = |Addend { part, value, weight, .. }| match (group.combine, part.maximum()) {
            (Combine::Points, Some(most)) if *most == Fraction::ZERO => Err(problem(
                format!("{} is extra credit, which has no weight to vary", quoted(&part.name)),
                "Choose the others with --project.",
            )),
            (Combine::Points, Some(most)) => Ok(WeightedPart {
                weight: most.clone(),
                value: Expr::Scaled(value.into(), [Fraction::ZERO, most.clone()]),
            }),
            (Combine::Sum, _) => Ok(WeightedPart { weight, value: value.times(&all_weights) }),
            (Combine::Mean | Combine::Points | Combine::Priority, _) => Ok(WeightedPart { weight, value }),
        };
        addends.into_iter().map(weighted).collect()
    }
}

/// Of equal values, the earlier are kept.
fn choose(addends: &[Addend], keep: Option<Keep>, ranking: &mut Ranking) -> Choice {
    let Some(keep) = keep else {
        let is_kept = addends.iter().map(|addend| addend.value.clone().present()).collect();
        return Choice { is_kept, lowest_kept: Expr::Missing, highest_dropped: Expr::Missing };
    };
    let values: Vec<Expr> = addends.iter().map(Addend::weighted).collect();
    let count = ranking.define("kept_count", number_kept(Expr::Present(values.clone()), keep));
    let lowest_kept = ranking.define("lowest_kept", Expr::Largest(values.clone(), count.clone().into()));
    let highest_dropped = Expr::Largest(values.clone(), (count.clone() + Expr::whole(1)).into());
    let is_above = |value: &Expr| value.clone().exceeds(lowest_kept.clone());
    let is_level = |value: &Expr| value.clone().is(lowest_kept.clone());
    let places_left = count - Expr::Sum(values.iter().map(|value| is_above(value).as_number()).collect());
    let earliest_first = (1..).zip(&values).map(|(number, value)| is_level(value).then(Expr::whole(-number)));
    let last_kept = ranking.define("last_kept", -Expr::Largest(earliest_first.collect(), places_left.into()));
    let is_kept =
        |(number, value)| is_above(value).or(is_level(value).and(last_kept.clone().reaches(Expr::whole(number))));
    Choice { is_kept: (1..).zip(&values).map(is_kept).collect(), lowest_kept, highest_dropped }
}
