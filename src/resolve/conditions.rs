//! `--where`: who competes.

use std::str::FromStr;

use itertools::Itertools;

use super::columns;
use crate::error::{Error, Result, problem};
use crate::import::Numeral;
use crate::query::spec::{Expr, Ranking, Test};
use crate::store::{Column, Database, Dataset};
use crate::text::{fold, quoted, suggestion};

/// `COLUMN=VALUE`, as typed. Either side may hold an equals sign of its own.
#[derive(Clone, Debug)]
pub struct Condition(String);

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.contains('=') {
            Ok(Self(text.to_owned()))
        } else {
            Err("write it as COLUMN=VALUE, such as Department=Sales")
        }
    }
}

/// The rows of a dataset that meet some conditions.
pub struct Selection {
    pub ranking: Ranking,
    /// `"team"`, or `"team" where Site is Lyon or Oslo`.
    pub words: String,
}

impl Selection {
    /// Values match in any letter case and spacing. One that no row has is an error.
    pub fn of(database: &Database, dataset: &Dataset, conditions: &[Condition]) -> Result<Self> {
        let mut wanted: Vec<(&Column, Vec<String>)> = Vec::new();
        for Condition(text) in conditions {
            let mut splits =
                text.match_indices('=').map(|(at, _)| Ok((columns::find(dataset, &text[..at])?, &text[at + 1..])));
            let Some(first) = splits.next() else { continue };
            let (column, value) = first.or_else(|error: Error| splits.find(Result::is_ok).unwrap_or(Err(error)))?;
            let labels = matching_labels(database, dataset, column, value)?;
            match wanted.iter_mut().find(|(other, _)| *other == column) {
                Some((_, alternatives)) => alternatives.extend(labels),
                None => wanted.push((column, labels)),
            }
        }
        let mut ranking = Ranking::of(dataset);
        ranking.keep(Test::All(wanted.iter().map(|(column, labels)| is_one_of(column, labels)).collect()));
        let said =
            wanted.iter().map(|(column, labels)| format!("{} is {}", column.header, labels.join(" or "))).join(" and ");
        let words =
            if said.is_empty() { quoted(&dataset.name) } else { format!("{} where {said}", quoted(&dataset.name)) };
        Ok(Self { ranking, words })
    }

    pub fn nobody_competes(&self) -> Error {
        problem(
            format!("there is no row in {}", self.words),
            "Conditions on different columns must all hold: leave one out.",
        )
    }
}

fn matching_labels(database: &Database, dataset: &Dataset, column: &Column, value: &str) -> Result<Vec<String>> {
    let number = |text: &str| Numeral::parse(text).and_then(|numeral| numeral.point).filter(|_| column.holds_numbers());
    let (labels, wanted, wanted_number) = (database.labels(dataset, column)?, fold(value), number(value));
    let is_wanted =
        |label: &&String| fold(label) == wanted || (wanted_number.is_some() && number(label) == wanted_number);
    let matching: Vec<String> = labels.iter().filter(is_wanted).cloned().collect();
    if matching.is_empty() {
        let what = format!("no row of {} has {} in {}", quoted(&dataset.name), quoted(value), quoted(&column.header));
        return Err(problem(what, suggestion(value, labels.iter().map(String::as_str).take(10_000))));
    }
    Ok(matching)
}

fn is_one_of(column: &Column, labels: &[String]) -> Test {
    if !column.holds_numbers() {
        return Expr::stored(column).is_among(labels.iter().cloned());
    }
    let is = |label: &String| match crate::fraction::Fraction::parse(label) {
        Some(number) => Expr::stored(column).is(Expr::number(number)),
        None => !Expr::stored(column).is_present(),
    };
    Test::Any(labels.iter().map(is).collect())
}
