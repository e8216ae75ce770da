//! The expressions that make one score of several.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::arithmetic::{self, Sum, compacted};
use super::rows::Rows;
use crate::error::Result;
use crate::number::{Fraction, Real};
use crate::query::spec::{Call, Expr, Keep, Operator, Term};
use crate::query::values::Numbers;

impl Rows<'_> {
    pub fn weighted(&self, terms: &[Term]) -> Result<Numbers> {
        let mut sum = Sum::of_rows(self.len());
        let mut shares = Sum::of_rows(self.len());
        let mut everyones_share = Fraction::ZERO;
        for Term { value, weight, share } in terms {
            let values = self.numbers(value)?;
            sum.add(weight, &values);
            if values.is_complete() {
                everyones_share = &everyones_share + share;
            } else {
                shares.add(share, &Numbers::counts((0..self.len()).map(|row| Some(values.is_present(row).into()))));
            }
        }
        shares.add(&Fraction::ONE, &arithmetic::repeated(&everyones_share, self.len()));
        Ok(arithmetic::apply(sum.finished(), Operator::Over, shares.finished()))
    }

    pub fn sum_of_kept(&self, terms: &[Expr], keep: Keep) -> Result<Numbers> {
        self.of_falling(terms, |_, falling| kept(falling, keep).iter().cloned().reduce(|a, b| &a + &b))
    }

    pub fn largest(&self, options: &[Expr], place: &Expr) -> Result<Numbers> {
        let places = self.values(place)?;
        self.of_falling(options, |row, falling| falling.get(places.count(row).checked_sub(1)?).cloned())
    }

    pub fn real(&self, Call { function, arguments, .. }: &Call) -> Result<Numbers> {
        let columns: Vec<_> = arguments.iter().map(|argument| self.values(&argument.value)).try_collect()?;
        let mut known = BTreeMap::new();
        let value = |row| {
            let present = columns.iter().filter_map(|column| column.number(row)).collect_vec();
            let has_all = present.len() == columns.len() || *function == Real::GeometricMean;
            has_all.then(|| known.entry(present).or_insert_with_key(|present| function.of(present)).clone())?
        };
        Ok((0..self.len()).map(value).collect())
    }

    /// What `pick` makes of each row's values that are present, the highest first.
    fn of_falling(&self, values: &[Expr], pick: impl Fn(usize, &[Fraction]) -> Option<Fraction>) -> Result<Numbers> {
        let columns: Vec<_> = values.iter().map(|value| self.values(value)).try_collect()?;
        let mut falling = Vec::new();
        let picked = (0..self.len()).map(|row| {
            falling.clear();
            falling.extend(columns.iter().filter_map(|column| column.number(row)));
            falling.sort_unstable_by(|a: &Fraction, b| b.cmp(a));
            pick(row, &falling)
        });
        Ok(compacted(picked.collect()))
    }
}

/// `falling` has the highest first.
pub fn kept<T>(falling: &[T], keep: Keep) -> &[T] {
    let present = falling.len();
    match keep {
        Keep::Highest(count) => &falling[..present.min(count.into())],
        Keep::AllButLowest(count) => &falling[..present.saturating_sub(count.into()).max(1).min(present)],
        Keep::Trimmed(count) => {
            let cut = (present.saturating_sub(1) / 2).min(count.into());
            &falling[cut..present - cut]
        }
    }
}
