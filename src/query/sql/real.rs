//! Reciprocals, logarithms and powers as floats. The sizes of their arguments bound their errors.

use itertools::Itertools;

use super::Declined;
use super::number::{Exact, Number, ROUNDING, Rough};
use super::rows::Rows;
use super::syntax::union;
use super::text::{Sql, closed};
use crate::number::{Fraction, Real};
use crate::query::spec::{Call, Measured};

/// An argument that is exactly 0 where its true value is.
struct Argument {
    sql: Sql,
    /// Of its size, where that is not 0.
    least: f64,
    most: f64,
    /// The most that it is off by, as a share of itself.
    share: f64,
}

impl Argument {
    /// How far from 0 its logarithm can be.
    fn reach(&self) -> f64 {
        self.least.ln().abs().max(self.most.ln().abs()) + 1.0
    }

    fn error_of_logarithm(&self) -> f64 {
        self.share + ROUNDING * self.reach()
    }
}

impl Rows<'_> {
    pub fn reciprocal(&mut self, measured: &Measured) -> Result<Number, Declined> {
        let number = self.number(&measured.value)?;
        let Ok(Number::Exact(mut inverse)) = Number::constant(&Fraction::ONE).over(&number) else {
            let Argument { sql, least, share, .. } = self.argument(measured)?;
            let most = 1.0 / least;
            return Ok(Number::Rough(Rough {
                sql: closed!("(1.0 / {})", sql.operand()),
                most,
                error: most * (share + ROUNDING),
            }));
        };
        // Knowing how small the divisor can be keeps later error bounds tight.
        if let (Some(Exact { bottom: None, unit, .. }), Some(bottom)) = (number.exact(), &mut inverse.bottom) {
            let least = measured
                .least
                .over(unit)
                .and_then(|units| (&units - &Fraction::new(1, 2)).rounded(0).as_whole())
                .unwrap_or(1);
            bottom.low = bottom.low.max(least.into()).min(bottom.high);
        }
        Ok(Number::Exact(inverse))
    }

    /// Before it is rounded.
    pub fn real(&mut self, Call { function, arguments, most }: &Call) -> Result<Number, Declined> {
        self.script.uses_maths = true;
        self.mark_as_costly();
        let arguments: Vec<Argument> =
            arguments.iter().map(|argument| self.nested(|rows| rows.argument(argument))).try_collect()?;
        let most = most.to_f64();
        let rough = |sql, share: f64| Number::Rough(Rough { sql, most, error: 2.0 * most * (share + ROUNDING) });
        Ok(match (*function, arguments.as_slice()) {
            (Real::Ln, [value]) => rough(closed!("ln({})", value.sql), value.error_of_logarithm() / most),
            (Real::Exp, [value]) => rough(closed!("exp({})", value.sql), value.most * value.share),
            (Real::Power, [base, exponent]) => {
                let share = exponent.most * (base.error_of_logarithm() + base.reach() * exponent.share);
                let base = base.sql.operand();
                let exponent = exponent.sql.operand();
                rough(closed!("IIF({base} = 0 AND {exponent} <= 0, NULL, pow({base}, {exponent}))"), share)
            }
            (Real::GeometricMean, _) => {
                let largest = |of: fn(&Argument) -> f64| arguments.iter().map(of).fold(0.0, f64::max);
                let items = union(arguments.iter().map(|value| format!("SELECT {} AS item", value.sql)).collect());
                let mean = "CASE sign(MIN(item)) WHEN 1 THEN exp(AVG(ln(item))) WHEN 0 THEN 0.0 END";
                let share = largest(Argument::error_of_logarithm)
                    + arguments.len() as f64 * f64::EPSILON * largest(Argument::reach);
                rough(closed!("(SELECT {mean} FROM {items})"), share)
            }
            _ => return Err(Declined::Malformed),
        })
    }

    fn argument(&mut self, Measured { value, least, most }: &Measured) -> Result<Argument, Declined> {
        let number = self.number(value)?;
        let least = least.to_f64();
        let most = most.to_f64();
        if number.exact().is_some() {
            return Ok(Argument { sql: number.rough().sql, least, most, share: 3.0 * ROUNDING });
        }
        let Rough { sql, error, .. } = self.shortened("argument", &number).rough();
        if least <= 4.0 * error {
            return Err(Declined::Overflow);
        }
        Ok(Argument {
            sql: closed!("IIF(abs({sql}) < {:e}, 0.0, {sql})", least / 2.0),
            least,
            most,
            share: 2.0 * error / least,
        })
    }
}
