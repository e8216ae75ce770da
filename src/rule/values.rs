//! Each part's value, as an expression for both engines. The formula of a score stands here and nowhere else.

use itertools::Itertools;

use super::tree::{Combine, Group, Part, Value};
use crate::number::Fraction;
use crate::query::spec::{Expr, Keep, Term};

/// The value of each part of a rule.
#[derive(Clone)]
pub struct Values(Vec<Expr>);

/// What a part brings to its group, whose value is Σ weight × value, over Σ share unless it is a sum.
#[derive(Clone)]
pub struct Addend<'r> {
    pub part: &'r Part,
    pub value: Expr,
    pub weight: Fraction,
    /// 0 for extra credit.
    pub share: Fraction,
}

/// The sum and the number of some scores.
pub struct Pool {
    pub sum: Expr,
    pub count: Expr,
}

impl std::ops::Index<&Part> for Values {
    type Output = Expr;

    fn index(&self, part: &Part) -> &Expr {
        &self.0[part.number]
    }
}

impl Values {
    /// `of_column` gives a column's value on its scale.
    pub fn of(score: &Part, of_column: &dyn Fn(&Part) -> Expr) -> Self {
        let parts = score.all();
        let mut values = Self(vec![Expr::Missing; parts.len()]);
        // Inner parts follow their own, so from the end each has what it needs.
        for part in parts.into_iter().rev() {
            values.0[part.number] = match &part.value {
                Value::Column(_) => of_column(part),
                Value::Group(group) => values.combined(group),
            };
        }
        values
    }

    pub fn addends<'r>(&self, group: &'r Group) -> Vec<Addend<'r>> {
        let addend = |part: &'r Part| {
            let share = match (group.combine, part.maximum()) {
                (Combine::Points, Some(most)) => most * &Fraction::new(1, 100),
                _ => part.weight.clone(),
            };
            Addend { part, value: self[part].clone(), weight: part.weight.clone(), share }
        };
        group.parts.iter().filter(|part| part.counts()).map(addend).collect()
    }

    fn combined(&self, group: &Group) -> Expr {
        let addends = self.addends(group);
        let are_alike = addends.iter().map(|addend| (&addend.weight, &addend.share)).all_equal_value().ok();
        match (group.combine, are_alike) {
            (Combine::Priority, _) => Expr::Missing,
            (Combine::Sum, _) => Pool::of(addends.iter().map(Addend::weighted).collect(), group.keep).sum,
            (Combine::Mean | Combine::Points, Some((weight, share))) => {
                let mean = Pool::of(addends.iter().map(|addend| addend.value.clone()).collect(), group.keep).mean();
                mean.times(&weight.over(share).unwrap_or(Fraction::ZERO))
            }
            (Combine::Mean | Combine::Points, None) => {
                let term = |Addend { value, weight, share, .. }| Term { value, weight, share };
                Expr::Weighted(addends.into_iter().map(term).collect())
            }
        }
    }
}

impl Addend<'_> {
    pub fn weighted(&self) -> Expr {
        self.value.clone().times(&self.weight)
    }
}

impl Pool {
    /// Of those that are present and kept.
    pub fn of(values: Vec<Expr>, keep: Option<Keep>) -> Self {
        let present = Expr::Present(values.clone());
        match keep {
            None => Self { sum: Expr::Sum(values), count: present },
            Some(keep) => Self { sum: Expr::SumOfKept(values, keep), count: number_kept(present, keep) },
        }
    }

    pub fn mean(self) -> Expr {
        self.sum / self.count
    }
}

pub fn number_kept(present: Expr, keep: Keep) -> Expr {
    match keep {
        Keep::Highest(most) => {
            let most = Expr::whole(most.into());
            present.clone().exceeds(most.clone()).then_else(most, present)
        }
        Keep::AllButLowest(dropped) => {
            let dropped = Expr::whole(dropped.into());
            let at_most_one = present.clone().exceeds(Expr::whole(0)).as_number();
            present.clone().exceeds(dropped.clone()).then_else(present - dropped, at_most_one)
        }
    }
}
