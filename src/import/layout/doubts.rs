//! The rows that were kept although they may be no one, or left out although they may be someone, and the warnings that name them.

use itertools::Itertools;

use super::summary_rows::{Statistic, Tallies};
use super::{Grid, RowList};
use crate::import::columns::Roles;
use crate::import::options::Lines;
use crate::notes::Notes;
use crate::number::Decimal;
use crate::sheet::Row;
use crate::store::Role;
use crate::text::quoted;

/// Hardly anyone has the top score on so many projects at once.
const SCORES_FOR_FULL_MARKS: usize = 10;

#[derive(Default)]
pub struct Doubts {
    pub short: RowList,
    pub summaries: RowList,
    pub nameless: RowList,
    /// Left out by their label, though their values sum up nothing and data goes on below.
    pub among_data: RowList,
    standards: RowList,
    /// The columns of IDs and attributes that nearly every row fills.
    usually_filled: Vec<usize>,
    /// Those of them whose words all differ.
    codes: Vec<usize>,
    /// The last row, if it alone stands after a blank one.
    set_apart: Option<usize>,
}

impl Doubts {
    pub fn new(grid: &Grid, roles: &Roles) -> Self {
        let rows = grid.sample().count();
        let texts = roles.all(Role::Attribute).filter(|&column| grid.profiles[column].is_text());
        let is_usual = |&column: &usize| grid.cells(column).count() + 1 + rows / 10 >= rows;
        let usually_filled: Vec<usize> = roles.all(Role::Id).chain(texts).filter(is_usual).collect();
        let all_differ = |&column: &usize| {
            let profile = grid.profiles[column];
            roles.of(column) == Some(Role::Attribute) && profile.words > 3 && profile.different_words == profile.words
        };
        let codes = usually_filled.iter().copied().filter(all_differ).collect();
        let after_gaps: Vec<usize> = grid.sample().skip(1).filter(|row| row.after_gap).map(|row| row.line).collect();
        let set_apart = grid.sample().last().map(|row| row.line).filter(|&last| after_gaps == [last]);
        Self { usually_filled, codes, set_apart, ..Self::default() }
    }

    /// Whether a row has a code or an address of its own, as a summary has not.
    pub fn has_own_code(&self, row: &Row) -> bool {
        self.codes.iter().any(|&column| row.cell(column).contains(char::is_alphanumeric))
    }

    /// Judges the first or the last row of scores by its values, whatever language its label is in.
    pub fn see_end(&mut self, grid: &Grid, row: &Row, values: &[Option<Decimal>], all: &Tallies) {
        let is_named = [&self.summaries, &self.nameless].iter().any(|rows| rows.holds(row.line));
        if is_named || all.rows < 3 || Lines::any_holds(&grid.layout.kept, row.line) {
            return;
        }
        let others = all.without(values);
        let scores: Vec<Decimal> = values.iter().flatten().copied().collect();
        let is_round = |score: &Decimal| score.as_whole().is_some_and(|whole| whole > 0 && whole % 5 == 0);
        let is_bare =
            !self.usually_filled.is_empty() && self.usually_filled.iter().all(|&column| row.cell(column).is_empty());
        // Perfect scores alone are no evidence. Different round tops that no one else reaches are.
        let tops_all = scores.len() > 2 && scores.iter().any(|score| *score != scores[0]) && all.has_sole_tops(values);
        let is_perfect =
            scores.len() >= SCORES_FOR_FULL_MARKS && !scores.iter().all_equal() && all.has_all_tops(values);
        if [Statistic::Sum, Statistic::Mean].into_iter().any(|statistic| others.prove(statistic, values)) {
            self.summaries.add_row(row);
        } else if !scores.is_empty()
            && (self.set_apart == Some(row.line)
                || is_perfect
                || (scores.iter().all(is_round) && (is_bare || tops_all)))
        {
            self.standards.add_row(row);
        }
    }

    pub fn warn(&self, grid: &Grid, notes: &mut Notes) {
        let origin = &grid.origin;
        let dropped = |rows: &RowList, phrase| rows.describe_offering(phrase, "--skip-row", "drops", origin);
        let doubted: usize = [&self.summaries, &self.standards].map(RowList::count).iter().sum();
        notes.choices.extend((doubted > 0).then(|| {
            format!("Ranked, though it may be a summary or a target: {}.", crate::text::counted(doubted, "row"))
        }));
        let warnings = [
            self.short.describe("with fewer cells than the header, so the rest are empty", origin),
            dropped(&self.summaries, "kept as data that may be a summary"),
            dropped(&self.standards, "kept as data that may be full marks or a target"),
            dropped(&self.nameless, "kept as data with no name or ID"),
            self.among_data.describe_offering(
                "left out as a summary that may be someone's",
                "--keep-row",
                "keeps",
                origin,
            ),
        ];
        warnings.into_iter().flatten().for_each(|warning| notes.warn(warning));
    }
}

/// A column with more other words than levels is read as text, which must not pass in silence.
pub fn warn_of_unread_levels(grid: &Grid, roles: &Roles, notes: &mut Notes) {
    if grid.layout.levels.is_none() {
        return;
    }
    let has_levels =
        |column: usize| grid.profiles[column].is_text() && grid.cells(column).any(|text| grid.level(text).is_some());
    for column in roles.all(Role::Attribute).filter(|&column| has_levels(column)) {
        let other = grid.cells(column).find(|text| !grid.is_score(text)).unwrap_or_default();
        notes.warn_of_projects(format!(
            "{} is no project, as it has words such as {} that are in no level. If it is one, give every word a level.",
            quoted(&grid.header(column)),
            quoted(other)
        ));
    }
}
