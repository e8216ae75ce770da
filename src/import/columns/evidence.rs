//! Judges whether each free column holds scores, by its header, its values and its place.

use std::collections::{BTreeMap, HashSet};

use super::exports::Export;
use super::series::Series;
use super::verdict::{Reason, Verdict};
use super::{Roles, codes, league, results};
use crate::import::layout::Grid;
use crate::import::values::{is_missing, is_number};
use crate::import::words::{Words, heads_ids};
use crate::sheet::Row;
use crate::store::Role;

/// More rows than this make no pattern surer.
const ROWS_STUDIED: usize = 200;
/// Fewer rows than this may count up or fall in order by chance, as ratings do.
const ROWS_FOR_A_PATTERN: usize = 6;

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
    let sheet = Evidence { grid, name: roles.find(Role::Name), has_people: !people.is_empty(), open: &open };
    verdicts.extend(open.iter().map(|series| (series.column, sheet.by_values(series))));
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
        let is_word = |text: &&str| !is_number(text) && !is_missing(text, &grid.layout.missing_marks);
        let words: HashSet<&str> = grid.cells(column).filter(is_word).collect();
        words.iter().filter(|word| levels.score(word).is_some()).count() * 2 > words.len()
    })
}

/// What a header rules out, whatever the values are.
pub fn by_header(grid: &Grid, column: usize) -> Option<Reason> {
    let key = grid.keys[column].as_str();
    let (first, last) = (key.split(' ').next().unwrap_or(key), key.rsplit(' ').next().unwrap_or(key));
    let is_at_an_end = |words: Words| words.has(key) || (!says_score(key) && (words.has(first) || words.has(last)));
    let summary = [Words::Sum, Words::Mean, Words::Least, Words::Most];
    // "Start date", but not "Completion to date"; "Average score", but not "Total sales".
    let reasons = [
        (Reason::RowNumber, grid.headers[column] == "#" || Words::RowNumber.has(key)),
        (Reason::Position, Words::Position.has(key) || Words::PositionEnd.has(last)),
        (Reason::Age, is_at_an_end(Words::Age)),
        (Reason::Identifier, heads_ids(key) || Words::NumberEnd.has(last) || is_at_an_end(Words::Contact)),
        (Reason::Identifier, is_at_an_end(Words::NumberEnd)),
        (Reason::Time, Words::Moment.has(key) || (Words::MomentEnd.has(last) && !key.ends_with("to date"))),
        (Reason::Time, Words::MomentStart.has(first) && !says_score(key)),
        (Reason::Maximum, Words::OutOf.has(key)),
        (Reason::Label, Words::Attribute.has(key) || (Words::Remark.has(last) && !grid.profiles[column].is_numeric())),
        (Reason::Result, Words::Result.has(key) || Words::any_has(&summary, key)),
        (Reason::Result, Words::any_has(&summary, &Words::SummaryFiller.removed_from(key))),
    ];
    reasons.into_iter().find(|&(_, applies)| applies).map(|(reason, _)| reason)
}

/// Whether a header has a word for a score or for something that people are measured by.
pub fn says_score(key: &str) -> bool {
    key.split(' ').any(|word| Words::any_has(&[Words::Score, Words::Measure, Words::Work], word))
}

struct Evidence<'a> {
    grid: &'a Grid<'a>,
    name: Option<usize>,
    has_people: bool,
    /// The number columns that their headers leave open, in file order.
    open: &'a [Series],
}

impl Evidence<'_> {
    fn by_values(&self, series: &Series) -> Verdict {
        let (grid, column) = (self.grid, series.column);
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let is_code = |text: &str| match text.split_at_checked(1) {
            Some(("0", rest)) => rest.len() > 1 && is_digits(rest),
            Some(("+", rest)) => rest.len() > 8 && is_digits(rest),
            _ => false,
        };
        let first = grid.cells(column).next().unwrap_or("");
        if grid.mostly(column, is_code) {
            Verdict::Certain(Reason::Identifier)
        } else if first.contains(':') {
            self.as_time_of_day(column).unwrap_or(Verdict::Score)
        } else if says_score(&grid.keys[column]) || !series.is_whole() {
            Verdict::Score
        } else {
            let found = self.as_counter(series).or_else(|| self.as_long_number(series));
            found.or_else(|| self.as_label(series)).unwrap_or(Verdict::Score)
        }
    }

    /// Whether the column stands before the names, or first if there are none, while other numbers follow them.
    fn leads(&self, column: usize) -> bool {
        let last = self.open.last().map_or(0, |series| series.column);
        self.name.map_or(column == 0 && last > 0 && !self.has_people, |name| column < name && name < last)
    }

    fn as_counter(&self, series: &Series) -> Option<Verdict> {
        let (rows, leads) = (series.count(), self.leads(series.column));
        if leads && rows >= if self.name.is_some() { 2 } else { ROWS_FOR_A_PATTERN } && series.climbs_from_one() {
            let orders = self.open.iter().any(|other| other.column != series.column && series.orders(other));
            let reason = if orders || !series.counts_up() { Reason::Position } else { Reason::RowNumber };
            return Some(Verdict::aside(reason, rows > 3));
        }
        if rows < ROWS_FOR_A_PATTERN || self.open.len() == 1 {
            return None;
        }
        let holds_places = series.holds_places() && series.different() >= ROWS_FOR_A_PATTERN;
        // Several columns of places are the scores themselves, as in a series of races.
        let others = || self.open.iter().filter(|other| other.column != series.column);
        if holds_places && others().any(Series::holds_places) && !series.counts_up() {
            None
        } else if holds_places && others().take(50).any(|other| !other.holds_places() && series.orders(other)) {
            Some(Verdict::aside(Reason::Position, rows > 10))
        } else if series.counts_up() && (leads || rows > 10) {
            Some(Verdict::aside(Reason::RowNumber, leads))
        } else {
            holds_places.then_some(Verdict::DoubtfulScore(Reason::Position))
        }
    }

    /// Amounts differ in length or in their first digits, and are often round. Numbers that are handed out are not.
    fn as_long_number(&self, series: &Series) -> Option<Verdict> {
        let cells = || self.grid.cells(series.column).filter(|text| !is_missing(text, &[])).take(ROWS_STUDIED);
        let (first, rows) = (cells().next()?, series.count());
        let is_alike = |text: &str| text.len() == first.len() && text.bytes().all(|byte| byte.is_ascii_digit());
        if first.len() < 4 || rows < 2 || !cells().all(is_alike) {
            return None;
        }
        let shares_start = cells().all(|text| text[..2] == first[..2]);
        let is_round = cells().all(|text| text.ends_with('0'));
        let is_distinct = series.different() == rows;
        let is_unix_time = matches!(first.len(), 10 | 13) && ("14".."20").contains(&&first[..2]) && shares_start;
        let is_alone = || self.open.iter().filter(|other| !other.is_within(-999.0, 999.0)).take(2).count() == 1;
        let is_year = series.is_within(1940.0, 2040.0) && rows > 2;
        if is_year || (is_unix_time && (!is_round || series.different() == 1)) {
            Some(Verdict::Likely(Reason::Time))
        } else if is_round {
            None
        } else if self.leads(series.column) && is_distinct && (self.name.is_some() || is_alone()) {
            Some(Verdict::aside(Reason::Identifier, rows > 3 && self.name.is_some()))
        } else if first.len() >= 9 || (shares_start && first.len() >= 6 && rows > 2) {
            Some(Verdict::Likely(Reason::Identifier))
        } else {
            (is_distinct && rows > 3 && self.open.len() > 1 && is_alone())
                .then_some(Verdict::DoubtfulScore(Reason::Identifier))
        }
    }

    fn as_label(&self, series: &Series) -> Option<Verdict> {
        if !self.leads(series.column) {
            return None;
        } else if self.name.is_none() {
            // With no one named, numbers that tell the rows apart, before a column headed as scores, may be the people.
            let has_scores = self.open.iter().any(|other| Words::Score.occurs_in(&self.grid.keys[other.column]));
            return (has_scores && series.different() == series.count())
                .then_some(Verdict::DoubtfulScore(Reason::Identifier));
        }
        let is_distinct = series.different() == series.count() && series.count() > 3;
        Some(if is_distinct { Verdict::Likely(Reason::Identifier) } else { Verdict::DoubtfulScore(Reason::Label) })
    }

    /// `9:12:58` is how long something took, unless its header, a date beside it or its hours say otherwise.
    fn as_time_of_day(&self, column: usize) -> Option<Verdict> {
        let (grid, key) = (self.grid, &self.grid.keys[column]);
        let hours = || grid.cells(column).filter_map(|text| text.split_once(':')?.0.parse::<u32>().ok());
        if Words::Duration.occurs_in(key) || hours().any(|hour| hour > 23) {
            return None;
        }
        let is_date =
            |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.split(['-', '/', '.']).count() == 3;
        let follows_date = column > 0 && grid.mostly(column - 1, is_date);
        let is_daytime = hours().all(|hour| hour >= 6);
        let has_seconds = grid.mostly(column, |text| text.split(':').count() == 3);
        if Words::Clock.occurs_in(key) {
            Some(Verdict::Certain(Reason::Time))
        } else if is_daytime && (follows_date || has_seconds) {
            Some(Verdict::aside(Reason::Time, follows_date && has_seconds))
        } else {
            follows_date.then_some(Verdict::DoubtfulScore(Reason::Time))
        }
    }
}
