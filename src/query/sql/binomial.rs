//! The tails of a binomial distribution, in logarithms. This alone is floating point by nature.

use indoc::formatdoc;

use super::Declined;
use super::number::{Number, Rough};
use super::rows::Rows;
use super::syntax::Truth;
use super::text::{Sql, open};
use crate::query::spec::{Binomial, Expr};

/// The two engines' sums of up to [`Binomial::MOST_TRIALS`] logarithms differ by far less.
const TOLERANCE: f64 = 1e-6;

impl Rows<'_> {
    /// Each tail is summed outwards from the term for `hits`, until the terms no longer count.
    pub fn log_odds_of_fewer(&mut self, Binomial { hits, trials, chances }: &Binomial) -> Result<Number, Declined> {
        self.script.uses_maths = true;
        let mut float = |word, value: &Expr| {
            self.number(value)
                .map(|number| self.shortened(word, &Number::Rough(number.rough())).rough().sql.to_string())
        };
        let hits = float("hits", hits)?;
        let trials = float("trials", trials)?;
        let chance = float("chance", &chances[0])?;
        let against = float("against", &chances[1])?;
        let tail = |start: String, step: &str, factor: String, goes_on: String| {
            formatdoc! {"
                (WITH RECURSIVE tail (k, term, terms) AS (
                   SELECT {start}
                   UNION ALL
                   SELECT k {step}, term + {factor},
                          max(terms, term + {factor}) + ln(1 + exp(-abs(terms - term - {factor})))
                   FROM tail WHERE {goes_on} AND term > terms - 40
                 ) SELECT MAX(terms) FROM tail)"}
        };
        let up = format!("ln(({trials} - k) / (k + 1) * ({chance}) / ({against}))");
        let down = |k: &str| format!("ln(({k}) / ({trials} - ({k}) + 1) * ({against}) / ({chance}))");
        let at_least = tail(format!("{hits}, 0.0, 0.0"), "+ 1", up, format!("k < {trials} - 0.5"));
        let fewer = tail(format!("{hits} - 1, {0}, {0}", down(&hits)), "- 1", down("k"), "k > 0.5".into());
        let can_miss = Truth::Sql(open!("{hits} > 0 AND {chance} > 0 AND {against} > 0"));
        Ok(Number::Rough(Rough {
            sql: can_miss.guarding(&open!("{fewer}\n- {at_least}")),
            most: 1e7,
            error: TOLERANCE,
        }))
    }

    pub fn improbability(&mut self, log_odds: &Expr) -> Result<Number, Declined> {
        let Rough { sql, most, error } = self.number(log_odds)?.rough();
        Ok(Number::Rough(Rough {
            sql: Sql::Product(format!("(max({sql}, 0) + ln(1 + exp(-abs({sql})))) / ln(10)")),
            most,
            error,
        }))
    }
}
