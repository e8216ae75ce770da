//! Puts each column of a rule on its scale.

use super::options::ScaleBy;
use super::tree::{Combine, Ends, Marks, Part, Scale, Value};
use crate::contest::Employees;
use crate::error::Result;
use crate::number::Fraction;
use crate::query::Engines;
use crate::query::spec::{Aggregate, Direction, Expr, Key, Name, Query, Rank, Test};

/// A column's value as it counts.
#[derive(Clone)]
pub enum Scaled {
    AsTyped,
    Range(Ends),
    /// How many rivals are worse, and what passing one of them adds.
    Rank {
        worse: Expr,
        step: Fraction,
    },
    /// Nobody differs from anyone else, so all get 100.
    FullMarks,
}

impl Scaled {
    pub fn value(&self, typed: Expr) -> Expr {
        match self {
            Self::AsTyped => typed,
            Self::Range(Ends { worst, best }) => Expr::Scaled(typed.into(), [worst.clone(), best.clone()]),
            Self::Rank { worse, step } => worse.clone() * Expr::number(step.clone()),
            Self::FullMarks => typed.present().then(Expr::whole(100)),
        }
    }
}

/// A column's least and greatest score among those who compete, and how many have one.
struct Extent {
    least: Fraction,
    most: Fraction,
    count: usize,
}

/// A scale for each of the score's parts, by its number. One that is no column, or does not count, is as typed.
pub fn of(score: &Part, employees: &mut Employees, engines: &mut Engines) -> Result<Vec<Scaled>> {
    let columns = to_scale(score);
    let among_rivals = columns.iter().filter(|(_, marks)| matches!(marks.scale, Scale::AmongRivals(_)));
    let scores: Vec<Expr> = among_rivals.map(|(_, marks)| employees.score(&marks.column)).collect();
    let mut extents = extents(&scores, employees, engines)?.into_iter();
    let mut scales = vec![Scaled::AsTyped; score.all().len()];
    for (part, marks) in columns {
        scales[part.number] = match &marks.scale {
            Scale::AsTyped => Scaled::AsTyped,
            Scale::OutOf(most) => range(marks, Ends::up_to(most.clone())),
            Scale::Range(ends) => range(marks, ends.clone()),
            Scale::AmongRivals(by) => match extents.next().flatten() {
                Some(extent) => among(marks, *by, extent, employees),
                None => Scaled::FullMarks,
            },
        };
    }
    Ok(scales)
}

/// The columns that count. Points are added up as they are typed.
fn to_scale(part: &Part) -> Vec<(&Part, &Marks)> {
    match &part.value {
        Value::Column(marks) => vec![(part, marks)],
        Value::Group(group) if group.combine == Combine::Points => Vec::new(),
        Value::Group(_) => part.counted().flat_map(to_scale).collect(),
    }
}

fn range(marks: &Marks, ends: Ends) -> Scaled {
    let must_turn = marks.is_lower_better && !ends.fall();
    Scaled::Range(if must_turn { Ends { worst: ends.best, best: ends.worst } } else { ends })
}

fn among(marks: &Marks, by: ScaleBy, Extent { least, most, count }: Extent, employees: &mut Employees) -> Scaled {
    match by {
        ScaleBy::Range if least == most => Scaled::FullMarks,
        ScaleBy::Range => range(marks, Ends { worst: least, best: most }),
        ScaleBy::Rank if count < 2 => Scaled::Rank {
            worse: Expr::whole(1).if_present(employees.score(&marks.column)),
            step: Fraction::whole(100),
        },
        ScaleBy::Rank => {
            let value = employees.score(&marks.column);
            let worse = Name::new("worse");
            let direction = if marks.is_lower_better { Direction::HighestFirst } else { Direction::LowestFirst };
            let worst_first = Rank::by(vec![Key { value: value.clone(), direction }], Test::Present(value));
            employees.ranking.rank(Rank { ahead: Some(worse), ..worst_first });
            Scaled::Rank { worse: worse.into(), step: Fraction::new(100, count as i128 - 1) }
        }
    }
}

fn extents(scores: &[Expr], employees: &Employees, engines: &mut Engines) -> Result<Vec<Option<Extent>>> {
    if let Some(extents) = scores.iter().map(|score| recorded(score, employees)).collect() {
        return Ok(extents);
    }
    let mut extents = Vec::new();
    // Three columns each, of SQLite's 2,000.
    for scores in scores.chunks(500) {
        let mut ranking = employees.ranking.clone();
        let aggregates = scores.iter().flat_map(|score| {
            [Aggregate::Least(score.clone()), Aggregate::Most(score.clone()), Aggregate::Count(score.clone().present())]
        });
        let values: Vec<Expr> =
            ranking.combine(|all| aggregates.map(|aggregate| all.add("extent", aggregate)).collect());
        let answer =
            engines.ask_first("Each project's least, greatest and number of scores", &Query::of(ranking, values))?;
        extents.extend(answer.columns.as_chunks().0.iter().map(|[least, most, count]| {
            Some(Extent { least: least.number(0)?, most: most.number(0)?, count: count.count(0) })
        }));
    }
    Ok(extents)
}

/// For a whole sheet the import has recorded it, and the Rust engine confirms that record as it reads.
fn recorded(score: &Expr, employees: &Employees) -> Option<Option<Extent>> {
    let Expr::Stored(column) = score else { return None };
    let spread = column.spread;
    let extent = spread.minimum.zip(spread.maximum).map(|(least, most)| Extent {
        least: column.value(least).into(),
        most: column.value(most).into(),
        count: employees.dataset.rows - spread.missing,
    });
    employees.ranking.steps.is_empty().then_some(extent)
}
