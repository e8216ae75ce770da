//! Exact fractions of any size, which stay in two machine words while they can.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::number::{Decimal, Scale};

#[derive(Clone, Debug)]
pub struct Fraction(Form);

/// The denominator is positive. Neither form is kept in lowest terms, as reducing is the slow part.
#[derive(Clone, Debug)]
enum Form {
    Small(i64, i64),
    Big(Box<BigRational>),
}

impl Fraction {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(number: i64) -> Self {
        Self(Form::Small(number, 1))
    }

    /// The `denominator` must be positive.
    #[inline]
    pub fn new(numerator: i128, denominator: i128) -> Self {
        let small = |top: i128, bottom: i128| Some(Self(Form::Small(top.try_into().ok()?, bottom.try_into().ok()?)));
        small(numerator, denominator).unwrap_or_else(|| {
            let shared = numerator.gcd(&denominator);
            let numerator = numerator / shared;
            let denominator = denominator / shared;
            small(numerator, denominator).unwrap_or_else(|| Self::of_big(numerator.into(), denominator.into()))
        })
    }

    /// The `denominator` must be positive.
    pub fn of_big(numerator: BigInt, denominator: BigInt) -> Self {
        Self(match numerator.to_i64().zip(denominator.to_i64()) {
            Some((numerator, denominator)) => Form::Small(numerator, denominator),
            None => Form::Big(Box::new(BigRational::new_raw(numerator, denominator))),
        })
    }

    fn of_rational(rational: BigRational) -> Self {
        let (numerator, denominator) = rational.into_raw();
        Self::of_big(numerator, denominator)
    }

    /// Plain digits, with or without a sign and a decimal point.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        Some(Self::of_big(format!("{whole}{decimals}").parse().ok()?, ten_to(decimals.len())))
    }

    pub fn of_float(float: f64) -> Option<Self> {
        BigRational::from_float(float).map(Self::of_rational)
    }

    pub fn last_place(decimals: usize) -> Self {
        Self::of_big(1.into(), ten_to(decimals))
    }

    fn big(&self) -> BigRational {
        match &self.0 {
            Form::Small(numerator, denominator) => BigRational::new_raw((*numerator).into(), (*denominator).into()),
            Form::Big(rational) => (**rational).clone(),
        }
    }

    /// The numerator and the denominator, in lowest terms.
    pub fn parts(&self) -> (BigInt, BigInt) {
        self.big().reduced().into_raw()
    }

    pub fn unreduced_parts(&self) -> (BigInt, BigInt) {
        self.big().into_raw()
    }

    pub fn reduced(&self) -> Self {
        Self::of_rational(self.big().reduced())
    }

    /// Those of its numerator and its denominator together, as they are held.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Form::Small(..) => 128,
            Form::Big(rational) => rational.numer().bits() + rational.denom().bits(),
        }
    }

    pub fn small_parts(&self) -> Option<(i64, i64)> {
        let (numerator, denominator) = self.parts();
        numerator.to_i64().zip(denominator.to_i64())
    }

    #[inline]
    pub fn as_whole(&self) -> Option<i64> {
        match self.0 {
            Form::Small(whole, 1) => Some(whole),
            Form::Small(numerator, denominator) => (numerator % denominator == 0).then(|| numerator / denominator),
            Form::Big(_) => self.small_parts().filter(|parts| parts.1 == 1).map(|parts| parts.0),
        }
    }

    /// The largest fraction of which both are whole multiples.
    pub fn common_unit(&self, other: &Self) -> Self {
        let (a, b) = self.parts();
        let (c, d) = other.parts();
        Self::of_big(a.gcd(&c), b.lcm(&d))
    }

    /// `None` over zero.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let inverse = match &divisor.0 {
            _ if *divisor == Self::ZERO => return None,
            &Form::Small(top, bottom) => Self::new(i128::from(bottom * top.signum()), i128::from(top).abs()),
            Form::Big(rational) => Self::of_rational(rational.recip()),
        };
        Some(self * &inverse)
    }

    pub fn abs(&self) -> Self {
        if *self < Self::ZERO { -self } else { self.clone() }
    }

    /// To so many decimals, half away from zero.
    #[inline]
    pub fn rounded(&self, decimals: usize) -> Self {
        match self.0 {
            Form::Small(_, 1) => self.clone(),
            _ => match self.small_units(decimals) {
                Some((units, one)) => Self(Form::Small(units, one)),
                None => Self::of_big(self.units(decimals), ten_to(decimals)),
            },
        }
    }

    /// The same as [`Self::units`], and how many make one, where both fit a machine word.
    fn small_units(&self, decimals: usize) -> Option<(i64, i64)> {
        let (&Form::Small(numerator, denominator), one) = (&self.0, 10_i64.checked_pow(decimals as u32)?) else {
            return None;
        };
        Some((nearest(i128::from(numerator) * i128::from(one), denominator.into()).try_into().ok()?, one))
    }

    /// How many of the last of so many decimal places are nearest to this.
    pub fn units(&self, decimals: usize) -> BigInt {
        let (numerator, denominator) = self.big().into_raw();
        nearest(numerator * ten_to(decimals), denominator)
    }

    /// Rounded to at most so many decimals, with no zeros at the end.
    pub fn trimmed(&self, decimals: usize) -> String {
        if let Some(whole) = self.as_whole() {
            return whole.to_string();
        }
        let mut text = self.padded(decimals);
        if decimals > 0 {
            text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
        }
        text
    }

    fn padded(&self, decimals: usize) -> String {
        let mut buffer = itoa::Buffer::new();
        let units = match self.small_units(decimals) {
            Some((units, _)) => buffer.format(units),
            None => &self.units(decimals).to_string(),
        };
        let (sign, digits) = units.split_at(usize::from(units.starts_with('-')));
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        let point = if decimals > 0 { "." } else { "" };
        let zeros = "0".repeat(decimals - fraction.len());
        [sign, if whole.is_empty() { "0" } else { whole }, point, &zeros, fraction].concat()
    }

    /// The nearest float, for formats and drawings that have nothing better. Never rank by these.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            &Form::Small(numerator, denominator) => numerator as f64 / denominator as f64,
            Form::Big(rational) => rational.to_f64().unwrap_or(f64::NAN),
        }
    }
}

fn ten_to(power: usize) -> BigInt {
    BigInt::from(10).pow(power as u32)
}

fn nearest<N: Integer + Signed + Clone>(numerator: N, denominator: N) -> N {
    let (whole, rest) = numerator.div_rem(&denominator);
    if rest.abs() + rest.abs() >= denominator { whole + numerator.signum() } else { whole }
}

impl From<Decimal> for Fraction {
    fn from(number: Decimal) -> Self {
        Self::new(number.units_at(number.scale()), number.scale().one().into())
    }
}

impl From<i64> for Fraction {
    fn from(number: i64) -> Self {
        Self::whole(number)
    }
}

impl From<usize> for Fraction {
    fn from(count: usize) -> Self {
        Self::new(count as i128, 1)
    }
}

impl Add for &Fraction {
    type Output = Fraction;

    fn add(self, other: Self) -> Fraction {
        match (&self.0, &other.0) {
            (&Form::Small(a, b), &Form::Small(c, d)) if b == d => {
                Fraction::new(i128::from(a) + i128::from(c), b.into())
            }
            (&Form::Small(a, b), &Form::Small(c, d)) => {
                let [a, b, c, d] = [a, b, c, d].map(i128::from);
                Fraction::new(a * d + c * b, b * d)
            }
            // A long sum meets this at every term, and must not look for a divisor of two large numbers.
            (Form::Big(big), &Form::Small(c, d)) | (&Form::Small(c, d), Form::Big(big)) => {
                let shared = (big.denom() % d).to_i64().map_or(1, |rest| rest.gcd(&d));
                let lacking = d / shared;
                Fraction::of_big(big.numer() * lacking + big.denom() / shared * c, big.denom() * lacking)
            }
            _ => Fraction::of_rational(self.big() + other.big()),
        }
    }
}

impl<'a> std::iter::Sum<&'a Fraction> for Fraction {
    fn sum<I: Iterator<Item = &'a Fraction>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + term)
    }
}

impl std::iter::Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + &term)
    }
}

impl Mul for &Fraction {
    type Output = Fraction;

    fn mul(self, other: Self) -> Fraction {
        if let (&Form::Small(a, b), &Form::Small(c, d)) = (&self.0, &other.0) {
            return Fraction::new(i128::from(a) * i128::from(c), i128::from(b) * i128::from(d));
        }
        let (a, b) = self.big().into_raw();
        let (c, d) = other.big().into_raw();
        Fraction::of_big(a * c, b * d)
    }
}

impl Neg for &Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        self * &Fraction::whole(-1)
    }
}

impl Sub for &Fraction {
    type Output = Fraction;

    fn sub(self, other: Self) -> Fraction {
        self + &-other
    }
}

impl Ord for Fraction {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (&Form::Small(a, b), &Form::Small(c, d)) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            (Form::Big(a), Form::Big(b)) if a.denom() == b.denom() => a.numer().cmp(b.numer()),
            _ => {
                let (a, b) = self.big().into_raw();
                let (c, d) = other.big().into_raw();
                (a * d).cmp(&(c * b))
            }
        }
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

/// Plain digits, to the decimals that a stored number can have. A precision, as in `{:.2}`, rounds or pads.
impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            &out.precision().map_or_else(|| self.trimmed(Scale::FINEST.decimals()), |places| self.padded(places)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero() {
        assert_eq!(Fraction::new(-1, 8).trimmed(2), "-0.13");
        assert_eq!(format!("{:.2}", Fraction::new(999, 1000)), "1.00");
        assert_eq!(Fraction::new(-1, 1000).trimmed(2), "0");
        assert_eq!(Fraction::new(2, 3).trimmed(20), "0.66666666666666666667");
    }

    #[test]
    fn arithmetic_stays_exact_past_128_bits() {
        let tiny = Fraction::last_place(50);
        let nearly_one = &Fraction::ONE - &tiny;
        assert!(nearly_one < Fraction::ONE && &nearly_one + &tiny == Fraction::ONE);
        assert_eq!(tiny.over(&-&tiny), Some(Fraction::whole(-1)));
        assert_eq!(tiny.over(&Fraction::ZERO), None);
    }
}
