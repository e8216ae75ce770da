//! Puts each project on its scale.

use super::options::ScaleBy;
use super::recipe::{Part, Scale};
use crate::error::Result;
use crate::fraction::Fraction;
use crate::query::spec::{Aggregate, Direction, Expr, Key, Name, Query, Rank};
use crate::resolve::{Context, Employees};

/// A project's value on its scale.
pub struct Scaled {
    pub value: Expr,
    /// On a range, the values that count as 0 and 100.
    pub ends: Option<[Fraction; 2]>,
    /// On a scale of ranks, what passing one rival adds.
    pub step: Option<Fraction>,
}

impl From<Expr> for Scaled {
    fn from(value: Expr) -> Self {
        Self { value, ends: None, step: None }
    }
}

/// A project's least and greatest score among those who compete, and how many have one.
#[derive(Clone)]
struct Extent {
    ends: [Fraction; 2],
    count: usize,
}

pub fn apply(context: &mut Context, employees: &mut Employees, parts: &[&Part]) -> Result<Vec<Scaled>> {
    let among_rivals = parts.iter().filter(|part| part.is_scaled_among_rivals());
    let mut extents =
        extents(context, employees, among_rivals.map(|part| employees.score(&part.project)).collect())?.into_iter();
    let mut scale = |part: &&Part| {
        let score = employees.score(&part.project);
        let full_marks = Scaled::from(score.clone().present().then(Expr::whole(100)));
        let mut ends = match &part.scale {
            Scale::AsTyped => return score.into(),
            Scale::OutOf(most) => [Fraction::ZERO, most.clone()],
            Scale::Range(ends) => ends.clone(),
            Scale::AmongRivals(by) => match (by, extents.next().flatten()) {
                (ScaleBy::Range, Some(Extent { ends, .. })) if ends[0] != ends[1] => ends,
                (ScaleBy::Rank, Some(Extent { count: count @ 2.., .. })) => {
                    let (worse, direction) = (
                        Name::new("worse"),
                        if part.is_lower_better { Direction::HighestFirst } else { Direction::LowestFirst },
                    );
                    employees.ranking.rank(Rank {
                        ahead: Some(worse),
                        ..Rank::by(vec![Key { value: score.clone(), direction }], score.present())
                    });
                    return Scaled {
                        value: Expr::Scaled(Expr::from(worse).into(), [Fraction::ZERO, (count - 1).into()]),
                        ends: None,
                        step: Some(Fraction::new(100, count as i128 - 1)),
                    };
                }
                _ => return full_marks,
            },
        };
        if part.is_lower_better && ends[0] < ends[1] {
            ends.reverse();
        }
        Scaled { value: Expr::Scaled(score.into(), ends.clone()), ends: Some(ends), step: None }
    };
    Ok(parts.iter().map(&mut scale).collect())
}

fn extents(context: &mut Context, employees: &Employees, scores: Vec<Expr>) -> Result<Vec<Option<Extent>>> {
    // For a whole sheet the import has recorded them, and the Rust engine confirms that record as it reads.
    let recorded = |score: &Expr| match score {
        Expr::Stored(project) if employees.ranking.steps.is_empty() => {
            let ends = project
                .spread
                .minimum
                .zip(project.spread.maximum)
                .map(|ends| <[i64; 2]>::from(ends).map(|end| project.value(end).into()));
            Some(ends.map(|ends| Extent { ends, count: employees.dataset.rows - project.spread.missing }))
        }
        _ => None,
    };
    if let Some(extents) = scores.iter().map(recorded).collect() {
        return Ok(extents);
    }
    let mut extents = Vec::new();
    // Three columns each, of SQLite's 2,000.
    for scores in scores.chunks(500) {
        let mut ranking = employees.ranking.clone();
        let values: Vec<Expr> = ranking.combine(|all| {
            let aggregates = |score: &Expr| {
                [
                    Aggregate::Least(score.clone()),
                    Aggregate::Most(score.clone()),
                    Aggregate::Count(score.clone().present()),
                ]
            };
            scores.iter().flat_map(aggregates).map(|aggregate| all.add("extent", aggregate)).collect()
        });
        let answer =
            context.ask_first("Each project's least, greatest and number of scores", &Query::of(ranking, values))?;
        let extent = |found: &[crate::values::Values]| {
            Some(Extent { ends: [found[0].number(0)?, found[1].number(0)?], count: found[2].count(0) })
        };
        extents.extend(answer.columns.chunks(3).map(extent));
    }
    Ok(extents)
}
