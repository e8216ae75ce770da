//! `--per` and `--teams`: which rows belong together.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::{Context, columns};
use crate::error::Result;
use crate::notes::Notes;
use crate::query::spec::Expr;
use crate::store::{Column, Dataset};
use crate::text::{fold, listed, plain_words, quoted};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct PerArg {
    /// Rank within each value of a column, such as a department
    #[arg(long, value_name = "COLUMN")]
    pub per: Option<String>,
}

impl PerArg {
    pub fn of(&self, context: &mut Context, dataset: &Dataset) -> Result<Per> {
        self.per.as_ref().map(|name| Grouping::by(context, dataset, name)).transpose().map(Per)
    }
}

/// The groups that are ranked apart, if there are any. In a sentence it is ` per Department`, or nothing.
pub struct Per(Option<Grouping>);

impl Per {
    pub fn group(&self) -> Option<&Grouping> {
        self.0.as_ref()
    }

    /// ` in each Department`, or nothing.
    pub fn for_readers(&self) -> String {
        self.group().map(|group| format!(" within each {}", group.header.replace('_', " "))).unwrap_or_default()
    }

    pub fn label(&self) -> Option<Expr> {
        self.group().map(|group| group.label.clone())
    }
}

impl fmt::Display for Per {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.group().map_or(Ok(()), |group| write!(out, " per {}", group.header))
    }
}

pub struct Grouping {
    pub header: String,
    /// A row's group, under its first spelling.
    pub label: Expr,
}

impl Grouping {
    pub fn by(context: &mut Context, dataset: &Dataset, name: &str) -> Result<Self> {
        Self::within(context, dataset, context.column_to_print(dataset, name)?)
    }

    /// For groups whose names are not printed.
    pub fn within(context: &mut Context, dataset: &Dataset, column: &Column) -> Result<Self> {
        let labels = context.database().labels(dataset, column)?;
        let respelled = respellings(&labels);
        // What names people stays out of an anonymous export.
        let mut private = Notes::default();
        let is_private = context.presentation.must_hide(context.database(), dataset, column)?;
        let notes = if is_private { &mut private } else { &mut context.notes };
        if !respelled.is_empty() {
            let merged = respelled.iter().map(|(typed, usual)| format!("{} as {}", quoted(typed), quoted(usual)));
            notes.info(format!("In {}, read {}.", quoted(&column.header), listed(merged, 12)));
        }
        if labels.iter().any(String::is_empty) {
            notes.warn(format!("some rows have no {}; they form a group with an empty name.", quoted(&column.header)));
        }
        let alike = listed(look_alikes(&labels), 6);
        if !alike.is_empty() {
            notes.warn(format!("these look alike, but were ranked as different groups: {alike}."));
        }
        context.notes.append_privately(private);
        Ok(Self { label: columns::as_text(column).replacing(respelled), header: column.header.clone() })
    }
}

/// Each label that differs from an earlier one only in letter case or spacing, and that one.
pub fn respellings(labels: &[String]) -> Vec<(String, String)> {
    let mut first_spellings = HashMap::new();
    let respelled = labels.iter().filter_map(|label| {
        let usual = *first_spellings.entry(fold(label)).or_insert(label);
        (usual != label).then(|| (label.clone(), usual.clone()))
    });
    respelled.collect()
}

/// "Sales." or "Zoe" may be a slip or another group, so they are kept apart, and named.
fn look_alikes(labels: &[String]) -> impl Iterator<Item = String> {
    let mut plain = HashMap::new();
    let mut folded = HashSet::new();
    let groups = labels.iter().filter(move |label| label.contains(char::is_alphabetic) && folded.insert(fold(label)));
    groups.filter_map(move |label| {
        Some(format!("{} and {}", quoted(plain.insert(plain_words(label), label)?), quoted(label)))
    })
}
