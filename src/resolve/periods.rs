//! Finds a dataset's periods, and puts them in order.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::{Context, Grouping, columns, ordered};
use crate::dates::Moment;
use crate::error::{Result, problem};
use crate::import::heads_periods;
use crate::query::spec::{Expr, Query, Ranking};
use crate::store::{Column, Dataset, Role};
use crate::text::{listed, plain_words, quoted};

pub struct Periods {
    pub grouping: Grouping,
    /// Their labels, the earliest first.
    pub in_order: Vec<String>,
}

impl Periods {
    pub fn of(context: &mut Context, dataset: &Dataset, chosen: Option<&str>) -> Result<Self> {
        let with =
            |is_meant: &dyn Fn(&Column) -> bool| dataset.columns.iter().filter(|column| is_meant(column)).collect_vec();
        let mut found = match chosen {
            Some(name) => vec![columns::find(dataset, name)?],
            None => with(&|column| matches!(column.role, Role::Period | Role::Year)),
        };
        if found.is_empty() {
            found = with(&|column| {
                column.role == Role::Attribute && (column.header == "source" || heads_periods(&column.header))
            });
        }
        if found.is_empty() {
            let others =
                listed(with(&|column| column.role.describes_a_row()).iter().map(|column| quoted(&column.header)), 8);
            let choice = if others.is_empty() {
                "Give".to_owned()
            } else {
                format!("Name one of {others} with --period COLUMN, or give")
            };
            return Err(problem(
                format!("{} has no column of periods", quoted(&dataset.name)),
                format!("{choice} a --data or a --from for each period."),
            ));
        }
        // "edition_id" only numbers what the columns beside it name.
        let is_id = |column: &&Column| plain_words(&column.header).ends_with(" id");
        if !found.iter().all(is_id) {
            found.retain(|column| !is_id(column));
        }
        let groupings: Vec<Grouping> =
            found.iter().map(|column| Grouping::by(context, dataset, &column.header)).try_collect()?;
        let mut distinct = Ranking::of(dataset);
        let labels = distinct.combine(|period| {
            groupings.iter().map(|grouping| period.by("period", grouping.label.clone())).collect_vec()
        });
        let distinct = context.ask(&Query::of(distinct, labels))?;
        let mut labels = distinct
            .columns
            .iter()
            .map(|column| distinct.rows().map(|row| column.text(row)).collect_vec())
            .zip(groupings)
            .collect_vec();
        let in_order = earliest_first(labels.iter().map(|(labels, _)| labels.as_slice()), distinct.rows());
        // "Year" and "Quarter" make a period together; beside "Games", "Year" adds nothing.
        if let Some(enough) = labels.iter().position(|(labels, _)| labels.iter().all_unique()) {
            labels = vec![labels.swap_remove(enough)];
        }
        let in_order = in_order.into_iter().map(|row| labels.iter().map(|(labels, _)| labels[row]).join(" ")).collect();
        let header = labels.iter().map(|(_, grouping)| &grouping.header).join(" and ");
        let label = Expr::Joined(
            Itertools::intersperse(labels.into_iter().map(|(_, grouping)| grouping.label), Expr::text(" ")).collect(),
        );
        Ok(Self { grouping: Grouping { header, label }, in_order })
    }
}

/// Where a period has several columns, the kind of order that comes first decides first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Dates,
    Years,
    Numbers,
}

/// The periods in order of time. `columns` give their labels, in the order in which the file first has them.
fn earliest_first<'a>(columns: impl Iterator<Item = &'a [&'a str]>, periods: Range<usize>) -> Vec<usize> {
    let columns = columns.map(|labels| (labels, places(labels))).collect_vec();
    let has_words = columns.iter().any(|(_, places)| places.is_none());
    let (mut leading, mut in_file_order) = (Vec::new(), Vec::new());
    for (labels, places) in columns {
        match places {
            // Beside words, a number that recurs may count within them, as weeks do in a season.
            Some((order, places)) if order != Order::Numbers || !has_words || places.iter().all_unique() => {
                leading.push((order, places));
            }
            _ => in_file_order.push(labels),
        }
    }
    leading.sort_by_key(|(order, _)| *order);
    let year = |period: usize| leading.iter().map(|(_, places)| places[period]).collect_vec();
    let part = |period: usize| in_file_order.iter().map(|labels| labels[period]).collect_vec();
    // A file may start in the middle of a year, so only a year that has every part gives their order to the others.
    let (parts, years) =
        (periods.clone().map(part).unique().count(), periods.clone().into_group_map_by(|&at| year(at)));
    let whole_year = years.into_values().filter(|periods| periods.len() == parts).min().unwrap_or_default();
    let usual: HashMap<_, _> = whole_year.into_iter().map(|period| (part(period), period)).collect();
    periods.sorted_by_cached_key(|&period| (year(period), *usual.get(&part(period)).unwrap_or(&period))).collect()
}

/// Each label's place among the others, if all are numbers, or ISO dates or months.
fn places(labels: &[&str]) -> Option<(Order, Vec<usize>)> {
    fn of<T: Ord>(values: Vec<T>) -> Vec<usize> {
        let rising = values.iter().sorted().collect_vec();
        values.iter().map(|value| rising.partition_point(|other| *other < value)).collect()
    }
    let moment = |label: &&str| Moment::iso(label).or_else(|| Moment::iso(&format!("{label}-01"))).map(Moment::start);
    if let Some(dates) = labels.iter().map(moment).collect::<Option<Vec<_>>>() {
        return Some((Order::Dates, of(dates)));
    }
    let order = if labels.iter().all(|label| label.len() == 4) { Order::Years } else { Order::Numbers };
    Some((order, of(ordered::numbers(labels).ok()?)))
}
