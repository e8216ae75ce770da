//! Turns what users type for `--where` and `--per` into the labels that are stored.

use std::collections::HashMap;
use std::str::FromStr;

use crate::error::{Result, problem};
use crate::import::Numeral;
use crate::notes::Notes;
use crate::query::spec::{Filter, Grouping};
use crate::store::{Column, Database, Dataset, Role};
use crate::text::{fold, joined, listed, quoted, suggestion};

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

/// A column by its header or, failing that, by its role: `name`, `country`, `year`.
fn column<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Column> {
    let (columns, wanted) = (&dataset.columns, fold(name));
    let by_role =
        |column: &&Column| !matches!(column.role, Role::Project | Role::Attribute) && column.role.to_string() == wanted;
    let by_header = columns
        .iter()
        .find(|column| column.header == name)
        .or_else(|| columns.iter().find(|column| fold(&column.header) == wanted));
    by_header.or_else(|| columns.iter().find(by_role)).ok_or_else(|| {
        let headers = columns.iter().map(|column| column.header.as_str());
        problem(format!("{} has no column {}", quoted(&dataset.name), quoted(name)), suggestion(name, headers))
    })
}

/// Values match in any letter case and spacing. One that no row has is an error.
pub fn filters(database: &Database, dataset: &Dataset, conditions: &[Condition]) -> Result<Vec<Filter>> {
    let mut filters: Vec<Filter> = Vec::new();
    for Condition(text) in conditions {
        let mut splits = text.match_indices('=').map(|(at, _)| Ok((column(dataset, &text[..at])?, &text[at + 1..])));
        let Some(first) = splits.next() else { continue };
        let (column, value) =
            first.or_else(|error: crate::error::Error| splits.find(Result::is_ok).unwrap_or(Err(error)))?;
        let number =
            |text: &str| Numeral::parse(text).and_then(|numeral| numeral.point).filter(|_| column.holds_numbers());
        let (labels, wanted, wanted_number) = (database.labels(dataset, column)?, fold(value), number(value));
        let is_wanted =
            |label: &&String| fold(label) == wanted || (wanted_number.is_some() && number(label) == wanted_number);
        let values: Vec<String> = labels.iter().filter(is_wanted).cloned().collect();
        if values.is_empty() {
            let what =
                format!("no row of {} has {} in {}", quoted(&dataset.name), quoted(value), quoted(&column.header));
            return Err(problem(what, suggestion(value, labels.iter().map(String::as_str).take(10_000))));
        }
        match filters.iter_mut().find(|filter| filter.column == *column) {
            Some(filter) => filter.values.extend(values),
            None => filters.push(Filter { column: column.clone(), values }),
        }
    }
    Ok(filters)
}

/// `"team"`, or `"team" where Site is Lyon or Oslo`.
pub fn describe(dataset: &Dataset, filters: &[Filter]) -> String {
    let condition = |filter: &Filter| format!("{} is {}", filter.column.header, joined(&filter.values, " or "));
    match filters {
        [] => quoted(&dataset.name),
        _ => format!("{} where {}", quoted(&dataset.name), joined(filters.iter().map(condition), " and ")),
    }
}

pub fn nobody_competes(dataset: &Dataset, filters: &[Filter]) -> crate::error::Error {
    problem(
        format!("there is no row in {}", describe(dataset, filters)),
        "Conditions on different columns must all hold: leave one out.",
    )
}

/// Labels that differ only in letter case or spacing are one group, under the first spelling.
pub fn grouping(database: &Database, dataset: &Dataset, name: &str, notes: &mut Notes) -> Result<Grouping> {
    let column = column(dataset, name)?.clone();
    let (mut spellings, mut respellings) = (HashMap::new(), Vec::new());
    for label in database.labels(dataset, &column)? {
        let usual: &String = spellings.entry(fold(&label)).or_insert_with(|| label.clone());
        if *usual != label {
            respellings.push((label, usual.clone()));
        }
    }
    if !respellings.is_empty() {
        let merged = respellings.iter().map(|(typed, usual)| format!("{} as {}", quoted(typed), quoted(usual)));
        notes.info(format!("In {}, read {}.", quoted(&column.header), listed(merged, 12)));
    }
    if spellings.contains_key("") {
        notes.warn(format!("some rows have no {}; they form a group with an empty name.", quoted(&column.header)));
    }
    // "Sales." or "Zoe" may be a slip or another group, so they are kept apart, and named.
    let mut plain = HashMap::new();
    let mut labels: Vec<&String> = spellings.values().filter(|label| label.contains(char::is_alphabetic)).collect();
    labels.sort_unstable();
    let alike = labels.into_iter().filter_map(|label| {
        let other = plain.insert(crate::text::plain_words(label), label)?;
        Some(format!("{} and {}", quoted(other), quoted(label)))
    });
    let alike = listed(alike, 6);
    if !alike.is_empty() {
        notes.warn(format!("these look alike, but were ranked as different groups: {alike}."));
    }
    Ok(Grouping { column, respellings })
}
