//! Stores several score sheets as one.

use std::collections::HashMap;

use itertools::Itertools;

use super::Part;
use super::columns::{Matched, matched};
use crate::error::{Result, problem};
use crate::import::scores::excused::Excusals;
use crate::import::scores::refused;
use crate::notes::Notes;
use crate::store::{self, Batcher, Column, Database, Dataset, NewDataset, OwnResult, Role, View};
use crate::text::{fold, quoted};

pub fn store(mut parts: Vec<Part>, database: &Database, new: NewDataset, notes: &mut Notes) -> Result<Dataset> {
    let has_id = |part: &&Part| part.dataset.column(Role::Id).is_some();
    if let (Some(with), Some(without)) = (parts.iter().find(has_id), parts.iter().find(|part| !has_id(part))) {
        let what = format!(
            "{} has IDs and {} has none, so it is not clear who is who",
            quoted(&with.label),
            quoted(&without.label)
        );
        return Err(problem(what, "Give every table its IDs, or remove them from all."));
    }
    let source = if people_repeat(&parts)? { Role::Period } else { Role::Attribute };
    let (Matched { columns, of_part }, repeats) =
        (matched(&parts, source, notes)?, parts.iter().find_map(|part| part.dataset.repeats));
    let kept_only = parts.iter().find_map(|part| part.dataset.kept_only);
    let has_percent_weights = parts.iter().any(|part| part.dataset.has_percent_weights);
    let result = own_result(&parts, &columns);
    let excused = excusals(&parts, &of_part, &columns).finished();
    let feed = move |batcher: &mut Batcher, columns: &mut [Column]| {
        parts.drain(..).zip(of_part).try_for_each(|(part, own)| copy(&part, &own, columns, batcher))
    };
    store::scores::add_then(database, new, columns, feed, |dataset| {
        (dataset.repeats, dataset.kept_only, dataset.has_percent_weights) = (repeats, kept_only, has_percent_weights);
        dataset.result = result;
        dataset.excused = excused;
        Ok(View::Rows)
    })
}

fn excusals(parts: &[Part], of_part: &[Vec<Option<Column>>], columns: &[Column]) -> Excusals {
    let mut excusals = Excusals::default();
    let mut rows_before = 0;
    for (part, own) in parts.iter().zip(of_part) {
        for (column, positions) in
            columns.iter().zip(own).filter_map(|(column, own)| Some((column, part.dataset.excused(own.as_ref()?)?)))
        {
            positions.iter().for_each(|&position| excusals.add(column.slot, rows_before + position as usize - 1));
        }
        rows_before += part.dataset.rows;
    }
    excusals
}

/// The tables have a result together only if each has one, in the same column and the same way round.
fn own_result(parts: &[Part], columns: &[Column]) -> Option<OwnResult> {
    let in_joined = |part: &Part| {
        let (own, wins) = part.dataset.own_result()?;
        let is_same = |column: &Column| {
            column.role == own.role && (own.role == Role::Result || fold(&column.header) == fold(&own.header))
        };
        Some(OwnResult { column: columns.iter().position(is_same)?, wins })
    };
    parts.iter().map(in_joined).all_equal_value().ok().flatten()
}

/// Whether someone is in two of the tables, in the same period if they have periods of their own.
fn people_repeat(parts: &[Part]) -> Result<bool> {
    let (mut first_part, mut repeats) = (HashMap::new(), false);
    for (number, Part { database, dataset, .. }) in parts.iter().enumerate() {
        let Some(who) = dataset.column(Role::Id).or(dataset.column(Role::Name)) else { continue };
        let periods = dataset.columns.iter().filter(|column| column.role == Role::Period);
        store::employees::for_each_row(
            database,
            dataset,
            &[who].into_iter().chain(periods).collect_vec(),
            |texts, _| {
                let key = texts.iter().map(|text| fold(text)).join("\n");
                repeats |= !texts[0].is_empty() && *first_part.entry(key).or_insert(number) != number;
                Ok(())
            },
        )?;
    }
    Ok(repeats)
}

fn copy(part: &Part, own: &[Option<Column>], columns: &[Column], batcher: &mut Batcher) -> Result<()> {
    let mut scores = Vec::new();
    let width = columns.iter().filter(|column| column.holds_numbers()).count();
    store::employees::for_each_row(
        &part.database,
        &part.dataset,
        &own.iter().flatten().collect_vec(),
        |texts, numbers| {
            let (mut texts, mut numbers) = (texts.iter(), numbers.iter());
            scores.clear();
            scores.resize(width, None);
            for (column, own) in columns.iter().zip(own) {
                match column.holds_numbers() {
                    true => scores[column.slot] = own.as_ref().and_then(|_| *numbers.next()?),
                    false => batcher.push_text(own.as_ref().and_then(|_| texts.next().copied()).unwrap_or("")),
                }
            }
            batcher.push_text(&part.label);
            let header = |slot| {
                columns
                    .iter()
                    .find(|column| column.holds_numbers() && column.slot == slot)
                    .map_or("", |project| &project.header)
            };
            batcher
                .push_scores(&scores)
                .map_err(|refusal| refused(refusal, |slot| format!("{}, column {}", part.label, quoted(header(slot)))))
        },
    )
}
