//! Judges whether each free column holds scores, by its header, its values and its place.

use std::collections::{BTreeMap, BTreeSet};

use super::exports::Export;
use super::headers::by_header;
use super::patterns::{Patterns, ROWS_STUDIED};
use super::series::Series;
use super::verdict::{Reason, Verdict};
use super::{Roles, codes, league, results};
use crate::import::layout::Grid;
use crate::import::values::{is_missing, is_number};
use crate::sheet::Row;
use crate::store::Role;

/// By column. Text has a verdict only if an export's format or `--levels` speaks of it.
pub type Verdicts = BTreeMap<usize, Verdict>;

pub fn judge(grid: &Grid, roles: &Roles, export: &Export) -> Verdicts {
    let people: Vec<usize> = roles.all(Role::Name).chain(roles.all(Role::Id)).collect();
    let is_someone = |row: &&Row| people.is_empty() || people.iter().any(|&column| !row.cell(column).is_empty());
    let rows: Vec<&Row> = grid.sample().filter(is_someone).take(ROWS_STUDIED).collect();
    let (mut verdicts, mut open) = (Verdicts::new(), Vec::new());
    for column in roles.free(grid) {
        let may_hold_scores = !grid.profiles[column].is_text() || has_levels(grid, column);
        let known = export.verdict(grid, column).filter(|verdict| may_hold_scores || !verdict.is_score());
        if let Some(verdict) =
            known.or_else(|| by_header(grid, column).filter(|_| may_hold_scores).map(Verdict::Certain))
        {
            verdicts.insert(column, verdict);
        } else if may_hold_scores {
            open.push(Series::of(&rows, column));
        }
    }
    let patterns = Patterns { grid, name: roles.find(Role::Name), has_people: !people.is_empty(), open: &open };
    verdicts.extend(open.iter().map(|series| (series.column, patterns.verdict(series))));
    open.retain(|series| verdicts[&series.column].is_score() && series.count() > 0);
    verdicts.extend(results::find(grid, &open));
    let scores: Vec<&Series> = open.iter().filter(|series| verdicts[&series.column] == Verdict::Score).collect();
    verdicts.extend(codes::find(grid, &scores).into_iter().map(|(column, why)| (column, Verdict::DoubtfulScore(why))));
    league::judge(grid, roles, &rows, &mut verdicts);
    if let Some(overall) = export.overall(grid).filter(|column| verdicts.contains_key(column)) {
        let parts = verdicts.iter().filter(|(_, verdict)| verdict.is_score());
        let parts: Vec<Series> = parts.map(|(&column, _)| Series::of(&rows, column)).collect();
        if results::reorders(&Series::of(&rows, overall), &parts) {
            verdicts.insert(overall, Verdict::Weighted);
        }
    }

    // With nothing else to rank by, a total is the score, and a guess from values alone was wrong.
    let has_scores = |verdicts: &Verdicts| {
        verdicts.iter().any(|(&column, verdict)| verdict.is_score() && !grid.profiles[column].is_empty())
    };
    if !has_scores(&verdicts) && roles.find(Role::Project).or(roles.find(Role::Score)).is_none() {
        let is_result = |(column, verdict): &(&usize, &mut Verdict)| {
            verdict.reason_aside() == Some(Reason::Result) && grid.profiles[**column].is_numeric()
        };
        verdicts.iter_mut().rfind(is_result).into_iter().for_each(|(_, verdict)| *verdict = Verdict::Score);
        if !has_scores(&verdicts) {
            let is_only_column = roles.free(grid).len() == 1;
            for verdict in verdicts.values_mut() {
                match *verdict {
                    Verdict::Likely(reason) => *verdict = Verdict::DoubtfulScore(reason),
                    Verdict::Certain(reason @ (Reason::Age | Reason::Label)) if is_only_column => {
                        *verdict = Verdict::DoubtfulScore(reason)
                    }
                    _ => {}
                }
            }
        }
    }
    verdicts
}

/// Whether `--levels` gives a score to most of the different words in a column.
pub fn has_levels(grid: &Grid, column: usize) -> bool {
    grid.layout.levels.as_ref().is_some_and(|levels| {
        let words = different_words(grid, column);
        words.iter().filter(|word| levels.score(word).is_some()).count() * 2 > words.len()
    })
}

/// What a column's sampled cells hold beside numbers and missing marks.
pub fn different_words<'g>(grid: &'g Grid, column: usize) -> BTreeSet<&'g str> {
    grid.cells(column).filter(|text| !is_number(text) && !is_missing(text, &grid.layout.missing_marks)).collect()
}
