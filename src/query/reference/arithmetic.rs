//! Exact arithmetic on columns. Each operation is defined on fractions, and takes a shorter way
//! where its columns have one denominator each and nothing overflows.

use std::ops::BitOr;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;

use crate::number::Fraction;
use crate::query::spec::Operator;
use crate::query::values::{Numbers, Values};
use crate::store::packed::MISSING;

pub fn repeated(number: &Fraction, rows: usize) -> Numbers {
    match number.small_parts().filter(|parts| parts.0 != MISSING) {
        Some((units, per)) => Numbers::Units { units: vec![units; rows], per },
        None => Numbers::Fractions(vec![Some(number.clone()); rows]),
    }
}

/// As units, if all are whole.
pub fn compacted(numbers: Vec<Option<Fraction>>) -> Numbers {
    let whole = |number: &Option<Fraction>| {
        number.as_ref().map_or(Some(MISSING), |number| number.as_whole().filter(|&whole| whole != MISSING))
    };
    match numbers.iter().map(whole).collect() {
        Some(units) => Numbers::Units { units, per: 1 },
        None => Numbers::Fractions(numbers),
    }
}

/// The columns' numerators and their denominator, if they all have the same.
pub fn in_one_unit<'v>(columns: impl IntoIterator<Item = &'v Values>) -> Option<(Vec<&'v [i64]>, i64)> {
    let parts = columns.into_iter().map(|column| match column {
        Values::Numbers(Numbers::Units { units, per }) => Some((units.as_slice(), *per)),
        _ => None,
    });
    let (numerators, denominators): (Vec<_>, Vec<i64>) = parts.collect::<Option<_>>()?;
    Some((numerators, denominators.into_iter().all_equal_value().ok()?))
}

pub fn or_zero(mut numbers: Numbers) -> Numbers {
    match &mut numbers {
        Numbers::Units { units, .. } => {
            units.iter_mut().filter(|units| **units == MISSING).for_each(|units| *units = 0)
        }
        Numbers::Short { units, .. } => {
            units.iter_mut().filter(|units| **units == i16::MAX).for_each(|units| *units = 0)
        }
        Numbers::Fractions(all) => all.iter_mut().for_each(|number| _ = number.get_or_insert(Fraction::ZERO)),
    }
    numbers
}

pub fn apply(left: Numbers, operator: Operator, right: Numbers) -> Numbers {
    let one = |(left, right): (Option<Fraction>, Option<Fraction>)| match operator {
        Operator::Plus => Some(&left? + &right?),
        Operator::Minus => Some(&left? - &right?),
        Operator::Times => Some(&left? * &right?),
        Operator::Over => left?.over(&right?),
    };
    apply_to_units(&left, operator, &right).unwrap_or_else(|| left.iter().zip(right.iter()).map(one).collect())
}

fn apply_to_units(left: &Numbers, operator: Operator, right: &Numbers) -> Option<Numbers> {
    let (Numbers::Units { units: left, per: left_per }, Numbers::Units { units: right, per: right_per }) =
        (left, right)
    else {
        return None;
    };
    fn pairs(left: &[i64], right: &[i64], per: i64, join: impl Fn(i64, i64) -> Option<i64>) -> Option<Numbers> {
        let mut units = Vec::with_capacity(left.len());
        for (&a, &b) in left.iter().zip(right) {
            units.push(if a == MISSING || b == MISSING { MISSING } else { join(a, b).filter(|&n| n != MISSING)? });
        }
        Some(Numbers::Units { units, per })
    }
    match operator {
        Operator::Plus | Operator::Minus => {
            let per = (left_per / left_per.gcd(right_per)).checked_mul(*right_per)?;
            let sign = if operator == Operator::Minus { -1 } else { 1 };
            let of_left = per / left_per;
            let of_right = sign * (per / right_per);
            pairs(left, right, per, |a, b| a.checked_mul(of_left)?.checked_add(b.checked_mul(of_right)?))
        }
        Operator::Times => pairs(left, right, left_per.checked_mul(*right_per)?, i64::checked_mul),
        Operator::Over => {
            let divisor =
                *right.iter().filter(|&&units| units != MISSING).all_equal_value().ok().filter(|n| **n > 0)?;
            let (times, per) =
                Fraction::new((*right_per).into(), i128::from(divisor) * i128::from(*left_per)).small_parts()?;
            pairs(left, right, per, |a, _| a.checked_mul(times))
        }
    }
}

pub fn scaled(numbers: Numbers, [worst, best]: &[Fraction; 2]) -> Numbers {
    let slope = Fraction::whole(100).over(&(best - worst)).unwrap_or(Fraction::ZERO);
    if slope == Fraction::ONE && *worst == Fraction::ZERO {
        return numbers;
    }
    let in_units = || {
        let Numbers::Units { units, per } = &numbers else { return None };
        let (a, b) = (&slope * &Fraction::new(1, (*per).into())).small_parts()?;
        let (c, d) = (&slope * worst).small_parts()?;
        let per = (b / b.gcd(&d)).checked_mul(d)?;
        let times = a.checked_mul(per / b)?;
        let less = c.checked_mul(per / d)?;
        let mut scaled = units.clone();
        for units in scaled.iter_mut().filter(|units| **units != MISSING) {
            *units = units.checked_mul(times)?.checked_sub(less).filter(|&units| units != MISSING)?;
        }
        Some(Numbers::Units { units: scaled, per })
    };
    in_units().unwrap_or_else(|| numbers.iter().map(|number| Some(&(&number? - worst) * &slope)).collect())
}

pub fn is_complete(numbers: &Numbers) -> bool {
    matches!(numbers, Numbers::Units { units, .. } if plain_bits(units).is_some())
        || (0..numbers.len()).all(|row| numbers.is_present(row))
}

/// A bound on the numbers, within a factor of two, if none is negative or missing. With no comparisons,
/// the processor takes many at once.
fn plain_bits(units: &[i64]) -> Option<u64> {
    u64::try_from(units.iter().fold(0, i64::bitor)).ok().filter(|&bits| bits < MISSING as u64)
}

/// Σ factor × number over the numbers present, a column at a time, as there may be thousands.
pub enum Sum {
    Narrow { units: Vec<i64>, per: i64, largest: u64 },
    Wide { units: Vec<Option<BigInt>>, per: BigInt },
    Fractions(Vec<Option<Fraction>>),
}

impl Sum {
    pub fn of_rows(rows: usize) -> Self {
        Self::Narrow { units: vec![MISSING; rows], per: 1, largest: 0 }
    }

    pub fn add(&mut self, factor: &Fraction, numbers: &Numbers) {
        while self.try_to_add(factor, numbers).is_none() {
            *self = std::mem::replace(self, Self::of_rows(0)).widened();
        }
    }

    /// `None`, with nothing changed, if this form cannot hold the result.
    fn try_to_add(&mut self, factor: &Fraction, numbers: &Numbers) -> Option<()> {
        let unit = |per: i64| (factor * &Fraction::new(1, per.into())).parts();
        match (self, numbers) {
            (Self::Narrow { units: sums, per: sum_per, largest }, Numbers::Units { units, per }) => {
                let (times, over) = unit(*per);
                let common = over.lcm(&(*sum_per).into());
                let of_sum = i64::try_from(&common / *sum_per).ok()?;
                let of_term = i64::try_from(times * &common / over).ok()?;
                let plain = plain_bits(units);
                let size = |&n: &i64| if n == MISSING { 0 } else { n.unsigned_abs() };
                let bits = plain.unwrap_or_else(|| units.iter().map(size).fold(0, u64::bitor));
                let reach = |size: u64, times: i64| u128::from(size) * u128::from(times.unsigned_abs());
                let new_largest = u64::try_from(reach(*largest, of_sum) + reach(bits, of_term)).ok()?;
                let fits = new_largest < MISSING as u64;
                *sum_per = i64::try_from(common).ok().filter(|_| fits)?;
                *largest = new_largest;
                if plain.is_some() && plain_bits(sums).is_some() {
                    match (of_sum, of_term) {
                        (1, 1) => sums.iter_mut().zip(units).for_each(|(sum, term)| *sum += term),
                        _ => sums.iter_mut().zip(units).for_each(|(sum, term)| *sum = *sum * of_sum + term * of_term),
                    }
                    return Some(());
                }
                for (sum, &term) in sums.iter_mut().zip(units) {
                    *sum = match (*sum, term) {
                        (MISSING, MISSING) => MISSING,
                        (MISSING, _) => term * of_term,
                        (_, MISSING) => *sum * of_sum,
                        _ => *sum * of_sum + term * of_term,
                    };
                }
            }
            (Self::Wide { units: sums, per: sum_per }, Numbers::Units { units, per }) => {
                let (times, over) = unit(*per);
                let common = over.lcm(sum_per);
                let of_sum = &common / &*sum_per;
                let of_term = times * &common / over;
                *sum_per = common;
                for (sum, &term) in sums.iter_mut().zip(units) {
                    sum.iter_mut().for_each(|sum| *sum *= &of_sum);
                    if term != MISSING {
                        *sum.get_or_insert_default() += &of_term * term;
                    }
                }
            }
            (Self::Fractions(sums), _) => {
                for (sum, term) in sums.iter_mut().zip(numbers.iter()) {
                    *sum = term.map(|term| &term * factor).into_iter().chain(sum.take()).reduce(|a, b| &a + &b);
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn widened(self) -> Self {
        match self {
            Self::Narrow { units, per, .. } => Self::Wide {
                units: units.into_iter().map(|n| (n != MISSING).then(|| n.into())).collect(),
                per: per.into(),
            },
            other => Self::Fractions(other.finished().iter().collect()),
        }
    }

    pub fn finished(self) -> Numbers {
        match self {
            Self::Narrow { units, per, .. } => Numbers::Units { units, per },
            Self::Wide { units, per } => units.into_iter().map(|n| Some(Fraction::of_big(n?, per.clone()))).collect(),
            Self::Fractions(sums) => Numbers::Fractions(sums),
        }
    }
}
