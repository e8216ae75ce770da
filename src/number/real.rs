//! Logarithms and powers. They are worked out in whole numbers, to far more digits than are kept.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Fraction;

/// No result is further from zero than 10 to this power.
pub const MOST_DIGITS: u32 = 30;
/// Binary places of the working.
const BITS: u64 = 320;
/// The working is rounded to this many decimals, so that an exact half, as of a square root, stays one.
const SURE_DECIMALS: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Real {
    Ln,
    Exp,
    /// Of a base and an exponent.
    Power,
    GeometricMean,
}

impl Real {
    /// To 45 decimals. `None` where there is no such number, as for the logarithm of 0, or it is too large.
    pub fn of(self, arguments: &[Fraction]) -> Option<Fraction> {
        let value = match (self, arguments) {
            (Self::Power, [base, exponent]) if *base == Fraction::ZERO => {
                return (*exponent > Fraction::ZERO).then_some(Fraction::ZERO);
            }
            (Self::Power, [base, exponent]) if *base < Fraction::ZERO => {
                let is_odd = exponent.as_whole()?.is_odd();
                return self.of(&[-base, exponent.clone()]).map(|size| if is_odd { -&size } else { size });
            }
            (Self::GeometricMean, _) if arguments.iter().any(|value| *value < Fraction::ZERO) => return None,
            (Self::GeometricMean, _) if arguments.contains(&Fraction::ZERO) => return Some(Fraction::ZERO),
            (Self::Ln, [value]) => ln(value)?,
            (Self::Exp, [value]) => exp(fixed(value))?,
            (Self::Power, [base, exponent]) => exp((ln(base)? * fixed(exponent)) >> BITS)?,
            (Self::GeometricMean, [_, ..]) => exp(arguments.iter().map(ln).sum::<Option<BigInt>>()? / arguments.len())?,
            _ => return None,
        };
        Some(Fraction::of_big(value, one()).rounded(SURE_DECIMALS))
    }
}

fn one() -> BigInt {
    BigInt::from(1) << BITS
}

fn fixed(value: &Fraction) -> BigInt {
    let (top, bottom) = value.parts();
    (top << BITS) / bottom
}

static LN_2: std::sync::LazyLock<BigInt> = std::sync::LazyLock::new(|| ln_near_one(2.into(), 1.into()));

fn ln(value: &Fraction) -> Option<BigInt> {
    let (top, bottom) = value.parts();
    let doublings = top.bits() as i64 - bottom.bits() as i64;
    let near_one = || ln_near_one(&top << (-doublings).max(0), &bottom << doublings.max(0));
    top.is_positive().then(|| near_one() + &*LN_2 * doublings)
}

/// 2 (z + z³/3 + z⁵/5 + …), where z is (x − 1) / (x + 1).
fn ln_near_one(top: BigInt, bottom: BigInt) -> BigInt {
    let mut power = ((&top - &bottom).abs() << BITS) / (&top + &bottom);
    let square = (&power * &power) >> BITS;
    let mut sum = BigInt::zero();
    for odd in (1_u32..).step_by(2).take(BITS as usize) {
        sum += &power / odd;
        power = (power * &square) >> BITS;
        if power.is_zero() {
            break;
        }
    }
    if top < bottom { -2 * sum } else { 2 * sum }
}

fn exp(value: BigInt) -> Option<BigInt> {
    let (doublings, rest) = value.div_mod_floor(&LN_2);
    if doublings < -BigInt::from(BITS) {
        return Some(BigInt::zero());
    }
    let doublings = i64::try_from(doublings).ok().filter(|&doublings| doublings <= 4 * i64::from(MOST_DIGITS))?;
    let mut term = one();
    let mut sum = BigInt::zero();
    for divisor in 1_u32.. {
        sum += &term;
        term = ((term * &rest) >> BITS) / divisor;
        if term.is_zero() {
            break;
        }
    }
    Some((sum << doublings.max(0)) >> (-doublings).max(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(function: Real, arguments: &[&str]) -> Option<String> {
        let arguments: Vec<Fraction> = arguments.iter().filter_map(|text| Fraction::parse(text)).collect();
        function.of(&arguments).map(|value| value.to_string())
    }

    #[test]
    fn known_values_are_right_to_nine_decimals() {
        assert_eq!(of(Real::Ln, &["10"]).as_deref(), Some("2.302585093"));
        assert_eq!(of(Real::Ln, &["0.3"]).as_deref(), Some("-1.203972804"));
        assert_eq!(of(Real::Exp, &["-1"]).as_deref(), Some("0.367879441"));
        assert_eq!(of(Real::Power, &["2", "80.5"]).map(|text| text.len()), Some(35));
        assert_eq!(of(Real::Power, &["-2", "3"]).as_deref(), Some("-8"));
        assert_eq!(of(Real::GeometricMean, &["2", "4", "27"]).as_deref(), Some("6"));
    }

    #[test]
    fn an_exact_half_rounds_away_from_zero() {
        assert_eq!(of(Real::Power, &["0.00000000000000000625", "0.5"]).as_deref(), Some("0.000000003"));
    }

    #[test]
    fn what_is_no_number_has_no_value() {
        assert_eq!(
            [of(Real::Ln, &["0"]), of(Real::Power, &["-4", "0.5"]), of(Real::Exp, &["1000"])],
            [None, None, None]
        );
    }
}
