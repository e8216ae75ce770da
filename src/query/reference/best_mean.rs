//! The highest mean that any choice of parts gives, found by improving on a choice until none is better.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::rows::Rows;
use super::scores::kept;
use crate::error::Result;
use crate::number::Fraction;
use crate::query::spec::{BestMean, Expr, Keep};
use crate::query::values::Numbers;

/// Columns whose values in a row are wanted as whole numbers, so that adding them takes no common divisor.
struct Wholes {
    columns: Vec<Numbers>,
    /// A denominator that serves most rows.
    usual: BigInt,
}

#[derive(Clone)]
struct Ratio {
    above: BigInt,
    below: BigInt,
}

impl Rows<'_> {
    pub fn best_mean(&self, BestMean { loose, fixed, keep }: &BestMean) -> Result<Numbers> {
        let all = || [fixed].into_iter().chain(loose);
        let above = self.wholes(all().map(|portion| &portion.above))?;
        let below = self.wholes(all().map(|portion| &portion.below))?;
        let best = |row| {
            let (above, per_above) = above.in_row(row);
            let (below, per_below) = below.in_row(row);
            let mut portions =
                above.into_iter().zip(below).filter_map(|(above, below)| Some(Ratio { above: above?, below: below? }));
            let Ratio { above, below } = best_ratio(portions.next()?, portions.collect(), *keep);
            (!below.is_zero()).then(|| Fraction::of_big(above * per_below, below * per_above))
        };
        Ok((0..self.len()).map(best).collect())
    }

    fn wholes<'e>(&self, values: impl Iterator<Item = &'e Expr>) -> Result<Wholes> {
        let columns: Vec<Numbers> = values.map(|value| self.numbers(value)).try_collect()?;
        let denominators =
            columns.iter().filter_map(|column| if let Numbers::Units { per, .. } = column { Some(*per) } else { None });
        Ok(Wholes { usual: denominators.fold(BigInt::one(), |common, per| common.lcm(&per.into())), columns })
    }
}

impl Wholes {
    /// The numerators, and their common denominator.
    fn in_row(&self, row: usize) -> (Vec<Option<BigInt>>, BigInt) {
        let parts =
            self.columns.iter().map(|column| column.get(row).map(|value| value.unreduced_parts())).collect_vec();
        let with = |common: BigInt, (_, bottom): &(BigInt, BigInt)| {
            if common.is_multiple_of(bottom) { common } else { common.lcm(bottom) }
        };
        let common = parts.iter().flatten().fold(self.usual.clone(), with);
        (parts.into_iter().map(|parts| parts.map(|(top, bottom)| &common / bottom * top)).collect(), common)
    }
}

fn best_ratio(fixed: Ratio, mut loose: Vec<Ratio>, keep: Keep) -> Ratio {
    let total = |loose: &[Ratio]| {
        kept(loose, keep)
            .iter()
            .fold(fixed.clone(), |sum, own| Ratio { above: sum.above + &own.above, below: sum.below + &own.below })
    };
    let mut best = total(&loose);
    loop {
        loose.sort_by_cached_key(|own| &best.above * &own.below - &own.above * &best.below);
        let next = total(&loose);
        if &next.above * &best.below <= &best.above * &next.below {
            return best;
        }
        best = next;
    }
}
