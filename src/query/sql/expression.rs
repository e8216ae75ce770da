//! Pieces of SQL that stay exact and within SQLite's limits.

use super::Declined;
use crate::number::Scale;
use crate::query::spec::{Cut, Filter};
use crate::store::quote::literal;
use crate::store::{Dataset, Kind};
use crate::text::joined;

/// Terms with an operator between them, bracketed in runs: SQLite nests no deeper than 1,000.
pub fn chain(terms: impl IntoIterator<Item = String>, operator: &str) -> String {
    const RUN: usize = 50;
    let terms: Vec<String> = terms.into_iter().collect();
    if terms.len() <= RUN {
        return terms.join(operator);
    }
    chain(terms.chunks(RUN).map(|run| format!("({})", run.join(operator))).collect::<Vec<_>>(), operator)
}

/// SQLite's `+` and `*` overflow into floats without a word, so a result's size is bounded first.
pub fn fits(bound: i128) -> Result<(), Declined> {
    if bound < i64::MAX.into() { Ok(()) } else { Err(Declined::Overflow) }
}

/// Whole numbers that sort exactly as `numerator / denominator` does: the digits of a long
/// division. Two fractions with denominators up to `largest` differ by 1/largest² or not at all,
/// so that many digits tell them apart.
pub fn quotient_digits(numerator: &str, denominator: &str, largest: i128) -> Result<Vec<String>, Declined> {
    let largest = largest.max(2);
    fits(largest * 10)?;
    let enough = 10_i128.pow((largest * largest).ilog10() + 1);
    let base = enough.min(10_i128.pow((i128::from(i64::MAX) / largest).ilog10()));
    let mut digits = vec![format!("{numerator} / {denominator}")];
    let (mut rest, mut reached) = (numerator.to_owned(), 1_i128);
    while reached < enough {
        rest = format!("{rest} % {denominator} * {base}");
        digits.push(format!("{rest} / {denominator}"));
        reached = reached.saturating_mul(base);
    }
    Ok(digits)
}

pub fn rank_function(cut: Cut) -> &'static str {
    if cut.dense { "DENSE_RANK()" } else { "RANK()" }
}

/// The `FROM` clause's body for the rows that compete.
pub fn competing_rows(dataset: &Dataset, filters: &[Filter]) -> String {
    dataset.rows_where(filters.iter().map(|filter| condition(filter, dataset.kind)))
}

fn condition(filter: &Filter, kind: Kind) -> String {
    format!("{} IN ({})", filter.column.label(kind), joined(filter.values.iter().map(|value| literal(value)), ", "))
}

/// Text with some of its values replaced.
pub fn replaced<'a>(text: &str, replacements: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let cases: String =
        replacements.into_iter().map(|(old, new)| format!(" WHEN {} THEN {}", literal(old), literal(new))).collect();
    if cases.is_empty() { text.to_owned() } else { format!("CASE {text}{cases} ELSE {text} END") }
}

/// The option at a number counted from 1.
pub fn choice(number: &str, options: impl IntoIterator<Item = String>) -> String {
    let cases: String = (1..).zip(options).map(|(at, option)| format!(" WHEN {at} THEN {option}")).collect();
    format!("CASE {number}{cases} END")
}

/// Units of a scale as a plain number, for display only.
pub fn decimal(units: &str, scale: Scale) -> String {
    match scale.one() {
        1 => units.to_owned(),
        one => format!("IIF({units} % {one} = 0, {units} / {one}, {units} / {one}.0)"),
    }
}

/// A quotient to the decimals that reports give, for display only.
pub fn rounded_quotient(numerator: &str, denominator: &str) -> String {
    format!("ROUND(1.0 * {numerator} / {denominator}, {})", Scale::DERIVED.decimals())
}
