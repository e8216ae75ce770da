//! The expressions that make one score of several.

use itertools::Itertools;

use super::Declined;
use super::number::{Exact, Number, ROUNDING, Rough};
use super::rows::Rows;
use super::script::Doubt;
use super::syntax::{Truth, as_rows, operand};
use super::whole::Whole;
use crate::fraction::Fraction;
use crate::query::spec::{Expr, Keep, Term};

impl Rows<'_> {
    pub fn scaled(&mut self, value: &Expr, [worst, best]: &[Fraction; 2]) -> Result<Number, Declined> {
        let above_worst = self.number(value)?.plus(&Number::constant(&-worst));
        above_worst.times(&Number::constant(&100_i64.into())).over(&Number::constant(&(best - worst)))
    }

    pub fn weighted(&mut self, terms: &[Term]) -> Result<Number, Declined> {
        let (mut products, mut shares, mut fixed) = (Vec::new(), Vec::new(), Fraction::ZERO);
        for Term { value, weight, share } in terms {
            let value = self.number(value)?;
            match value.presence() {
                Truth::Known(true) => fixed = &fixed + share,
                Truth::Sql(test) if *share > Fraction::ZERO => {
                    shares.push(Number::in_units(Whole::count(operand(&test), 0, 1, false), share.clone()))
                }
                _ => {}
            }
            products.push(value.times(&Number::constant(weight)));
        }
        let smallest = terms.iter().map(|term| &term.share).filter(|share| **share > Fraction::ZERO).min();
        shares.extend((fixed > Fraction::ZERO || shares.is_empty()).then(|| Number::constant(&fixed)));
        let mut inverse = Number::constant(&Fraction::ONE).over(&Number::sum(&shares))?;
        // Knowing how small the divisor can be keeps a rough score's error bound tight.
        if let (Number::Exact(Exact { unit, bottom: Some(bottom), .. }), Some(smallest)) = (&mut inverse, smallest) {
            bottom.low = bottom.low.max((smallest * &*unit).as_whole().unwrap_or(1).into());
        }
        Ok(Number::sum(&products).times(&inverse))
    }

    pub fn sum_of_kept(&mut self, terms: &[Expr], keep: Keep) -> Result<Number, Declined> {
        let (terms, count) = (self.numbers(terms)?, terms.len());
        let sum = |terms: Vec<String>| {
            let present = format!("SELECT item FROM {}\n         WHERE item IS NOT NULL", as_rows(&terms));
            match keep {
                Keep::Highest(kept) => format!("(SELECT SUM(item) FROM ({present} ORDER BY item DESC LIMIT {kept}))"),
                Keep::AllButLowest(dropped) => format!(
                    "COALESCE((SELECT SUM(item) FROM ({present} ORDER BY item LIMIT -1 OFFSET {dropped})),\n         (SELECT MAX(item) FROM ({present})))"
                ),
            }
        };
        let exact =
            Exact::aligned(&terms).filter(|terms| terms.iter().all(|term| term.bottom.is_none())).and_then(|terms| {
                let tops = terms.iter().map(|term| term.top.clone()).collect_vec();
                let bound =
                    Whole::one_of(String::new(), &tops).times(&Whole::count("count", 1, count as u64, false))?;
                Some(Number::in_units(
                    bound.with_sql(sum(tops.into_iter().map(|top| top.sql).collect())),
                    terms.first()?.unit.clone(),
                ))
            });
        Ok(exact.unwrap_or_else(|| {
            let terms = terms.iter().map(Number::rough).collect_vec();
            let largest = |of: fn(&Rough) -> f64| count as f64 * terms.iter().map(of).fold(0.0, f64::max);
            let (most, error) = (largest(|term| term.most), largest(|term| term.error));
            Number::Rough(Rough {
                sql: sum(terms.into_iter().map(|term| term.sql).collect()),
                most,
                error: error + count as f64 * ROUNDING * most,
            })
        }))
    }

    pub fn rounded(&mut self, value: &Expr, decimals: usize) -> Result<Number, Declined> {
        let (number, unit) =
            (self.number(value).map(|number| self.shortened("unrounded", &number))?, Fraction::last_place(decimals));
        if let Some(places) = number.exact().and_then(|exact| exact.places(decimals)) {
            return Ok(Number::in_units(places, unit));
        }
        let Rough { sql, most, error } = self.shortened("unrounded", &Number::Rough(number.rough())).rough();
        let (one, error) = (10_f64.powi(decimals as i32), error + ROUNDING * most);
        let found = self.close_call(value, &sql, error, Doubt::Rounding(decimals))?;
        let sql = format!("COALESCE((SELECT settled {found}), CAST(ROUND({} * {one:?}) AS INTEGER))", operand(&sql));
        let most = ((most + error) * one) as i128 + 1;
        Ok(Number::in_units(Whole::new(sql, -most, most, true).ok_or(Declined::Overflow)?, unit))
    }
}
