//! Walks the rows below the header: passes on the data with its numbers read, and accounts for
//! everything else. Every kind of import reads through this.

use std::collections::BTreeSet;

use super::grid::Grid;
use super::left_out::{Reason, RowList};
use super::numbers::{Numbers, Quantity};
use super::numeral::{is_missing, is_number};
use super::options::{Header, Lines};
use super::roles::Roles;
use super::summary_rows::{Claim, Tallies, claim, statistic};
use super::words::Words;
use super::{asides, header};
use crate::error::{Result, problem_at};
use crate::notes::Notes;
use crate::number::Decimal;
use crate::sheet::{Form, Row};
use crate::store::Role;
use crate::text::{column_letters, counted, listed};

/// No table closes with more summaries than this, so a longer run of them is data.
const MOST_CLOSING_ROWS: usize = 8;

pub type Values = [Option<Decimal>];

/// Calls `take` with each data row and the values of its `numbers` columns.
pub fn for_each(
    grid: &mut Grid,
    roles: &Roles,
    numbers: &[(usize, Quantity)],
    notes: &mut Notes,
    take: impl FnMut(&Row, &Values) -> Result<()>,
) -> Result<()> {
    let is_headed = |column: &usize| !grid.headers[*column].is_empty() || roles.of(*column).is_some();
    let (columns, unheaded) = (0..grid.width()).partition(is_headed);
    let labels = [Role::Id, Role::Name, Role::Country, Role::Code].into_iter().flat_map(|role| roles.all(role));
    let mut body = Body {
        shape: Shape {
            columns,
            unheaded,
            labels: labels.collect(),
            numbers: numbers.iter().map(|&(at, _)| at).collect(),
        },
        numbers: Numbers::new(grid, numbers),
        tallies: Tallies::new(numbers.len()),
        grid,
        take,
        last: Last::Header,
        closing: Vec::new(),
        side_notes: BTreeSet::new(),
        short_rows: RowList::default(),
        doubtful_rows: RowList::default(),
        doubtful_last: None,
    };
    let (mut row, mut values) = (Row::default(), Vec::new());
    while body.grid.next_row(&mut row)? {
        body.read(&row, &mut values)?;
    }
    body.finish(notes)
}

struct Shape {
    /// The table's columns, and the others, where notes may stand.
    columns: Vec<usize>,
    unheaded: Vec<usize>,
    /// The columns that say who a row is about.
    labels: Vec<usize>,
    numbers: Vec<usize>,
}

/// What the row above was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Header,
    Data { after_gap: bool },
    Summary,
    Note,
}

struct Body<'g, 'a, F> {
    grid: &'g mut Grid<'a>,
    shape: Shape,
    numbers: Numbers<'a>,
    tallies: Tallies,
    take: F,
    last: Last,
    /// Rows that are summaries unless data follows them.
    closing: Vec<(Row, Vec<Option<Decimal>>)>,
    side_notes: BTreeSet<usize>,
    short_rows: RowList,
    doubtful_rows: RowList,
    /// The latest row, if its label could be a summary's.
    doubtful_last: Option<Row>,
}

impl<F: FnMut(&Row, &Values) -> Result<()>> Body<'_, '_, F> {
    fn read(&mut self, row: &Row, values: &mut Vec<Option<Decimal>>) -> Result<()> {
        let is_kept = Lines::any_holds(&self.grid.layout.kept, row.line);
        let claim = self.claim(row).filter(|_| !is_kept);
        let aside =
            if claim == Some(Claim::Certain) { Some(Reason::Summary) } else { self.aside(row).filter(|_| !is_kept) };
        if let Some(reason) = aside {
            self.leave_out(reason, row);
            return Ok(());
        }
        self.check_shape(row)?;
        self.numbers.read(row, values)?;
        let borne_out = |statistic| self.tallies.bear_out(statistic, values);
        let is_unlabelled = !is_kept && !self.shape.labels.is_empty() && self.labels(row).next().is_none();
        let may_close = match claim {
            Some(Claim::Likely(statistic)) if borne_out(statistic) => {
                self.leave_out(Reason::Summary, row);
                return Ok(());
            }
            Some(Claim::Doubtful(statistic)) => borne_out(statistic),
            _ => is_unlabelled && (borne_out(Words::Sum) || borne_out(Words::Mean)),
        };
        if may_close && self.tallies.rows >= 2 && self.closing.len() < MOST_CLOSING_ROWS {
            self.closing.push((row.clone(), values.clone()));
            return Ok(());
        }
        for (row, values) in std::mem::take(&mut self.closing) {
            self.doubtful_rows.add_row(&row);
            self.accept(&row, &values)?;
        }
        // "Max" at either end of the table may be its maximum points, which no values can show.
        let (is_doubtful, is_first) = (matches!(claim, Some(Claim::Doubtful(_))), self.tallies.rows == 0);
        self.doubtful_last = (is_doubtful && !is_first).then(|| row.clone());
        if matches!(claim, Some(Claim::Likely(_))) || (is_doubtful && is_first) {
            self.doubtful_rows.add_row(row);
        }
        self.accept(row, values)
    }

    fn accept(&mut self, row: &Row, values: &Values) -> Result<()> {
        if self.last == Last::Summary {
            self.tallies.start_section();
        }
        self.last = Last::Data { after_gap: row.after_gap };
        self.tallies.add(values);
        (self.take)(row, values)
    }

    fn leave_out(&mut self, reason: Reason, row: &Row) {
        self.grid.left_out.add(reason, row);
        self.last = match reason {
            Reason::Summary => Last::Summary,
            Reason::Note if self.last == Last::Note || self.is_set_apart(row) => Last::Note,
            _ => self.last,
        };
    }

    fn labels<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        self.shape.labels.iter().map(|&column| row.cell(column)).filter(|text| !text.is_empty())
    }

    fn cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        self.shape.columns.iter().map(|&column| (column, row.cell(column))).filter(|(_, text)| !text.is_empty())
    }

    /// A blank row above means nothing in a file that has one above every row.
    fn is_set_apart(&self, row: &Row) -> bool {
        let above_had_gap = match self.last {
            Last::Data { after_gap } => after_gap,
            last => last == Last::Header,
        };
        row.after_gap && !above_had_gap
    }

    fn claim(&self, row: &Row) -> Option<Claim> {
        if self.labels(row).next().is_none() {
            let (column, text) = self.cells(row).find(|(_, text)| !is_number(text))?;
            // With no names in the file, "Average" in a text column may be a rating.
            let may_be_value = self.shape.labels.is_empty() && !self.shape.numbers.contains(&column);
            return match claim(text)? {
                Claim::Certain if may_be_value => statistic(text).map(Claim::Doubtful),
                Claim::Likely(_) if may_be_value => None,
                claim => Some(claim),
            };
        }
        let first = self.labels(row).find_map(claim)?;
        let has_own_label = self.labels(row).any(|text| claim(text).is_none() && !is_missing(text, &[]));
        match first {
            // Someone with an ID or a surname of their own is no summary for being called Max.
            Claim::Doubtful(_) | Claim::Likely(_) if has_own_label => None,
            Claim::Certain if has_own_label => self.labels(row).find_map(statistic).map(Claim::Likely),
            claim => Some(claim),
        }
    }

    fn aside(&self, row: &Row) -> Option<Reason> {
        let Some((first_column, first)) = self.cells(row).next() else { return Some(Reason::Note) };
        let mut number_cells = self.shape.numbers.iter().map(|&column| row.cell(column));
        if asides::is_caption(first) {
            return Some(Reason::Note);
        } else if number_cells.clone().any(is_number) {
            return None;
        } else if asides::repeats(row, &self.grid.header_row) {
            return Some(Reason::RepeatedHeader);
        }
        // Dashes under the header stand for "no unit"; elsewhere they rule the table off, unless
        // rows have no names, when they may be someone's missing scores.
        if self.cells(row).all(|(_, text)| text.chars().all(|c| c.is_ascii_punctuation() || "–—".contains(c))) {
            return if self.last == Last::Header {
                Some(Reason::Units)
            } else {
                self.shape.labels.first().map(|_| Reason::Note)
            };
        }
        let is_lone = self.cells(row).count() == 1 && self.shape.columns.len() > 1;
        if self.shape.numbers.is_empty() {
            return is_lone.then_some(Reason::Note);
        }
        let has_words = number_cells.any(|text| !is_missing(text, &self.grid.layout.missing_marks));
        if self.last == Last::Header && has_words && self.cells(row).all(|(_, text)| asides::is_unit(text)) {
            return Some(Reason::Units);
        }
        let is_unpadded = matches!(self.grid.origin.form, Form::Text(_)) && row.width() == 1;
        let is_label = self.shape.labels.contains(&first_column);
        let stands_alone = is_lone && (self.is_set_apart(row) || self.last == Last::Note || is_unpadded || !is_label);
        let could_compete =
            crate::country::is_known_name(first) || (is_label && is_number(first)) || is_missing(first, &[]);
        let is_stray_score = self.shape.numbers.contains(&first_column) && !row.after_gap && !is_unpadded;
        (asides::is_prose(first) || (stands_alone && !could_compete && !is_stray_score)).then_some(Reason::Note)
    }

    fn check_shape(&mut self, row: &Row) -> Result<()> {
        let (origin, header) = (&self.grid.origin, &self.grid.header_row);
        if self.last == Last::Header
            && self.grid.layout.header == Header::Find
            && self.labels(row).any(header::names_competitors)
            && self.grid.header_row.filled().all(|(_, text)| !header::names_competitors(text))
        {
            let what = format!("this row looks like a header, and so does {} {}", origin.line_word(), header.line);
            return Err(problem_at(origin.line(row.line), what, "Say which one it is with --header-row N."));
        }
        let is_text = matches!(origin.form, Form::Text(_));
        let width = if header.width() > 0 { header.width() } else { self.grid.width() };
        let after_table = self.shape.columns.last().map_or(0, |last| last + 1);
        if (is_text || header.width() == 0) && (row.filled_width() > width || is_number(row.cell(after_table))) {
            let what = format!("the row has {}, but the header has {after_table}", counted(row.filled_width(), "cell"));
            let remedy = "Put quotes around a cell that holds the delimiter, as in \"9,5\", or give the column a header.\n  \
                If the delimiter was misread, name it with --delimiter.";
            return Err(problem_at(origin.line(row.line), what, remedy));
        }
        if is_text && row.width() < after_table {
            self.short_rows.add_row(row);
        }
        let beside = self.shape.unheaded.iter().copied().chain(self.grid.width()..row.width());
        self.side_notes.extend(beside.filter(|&column| !row.cell(column).is_empty()));
        Ok(())
    }

    fn finish(mut self, notes: &mut Notes) -> Result<()> {
        let grid = self.grid;
        self.doubtful_last.iter().for_each(|row| self.doubtful_rows.add_row(row));
        self.closing.iter().for_each(|(row, _)| grid.left_out.add(Reason::Summary, row));
        if self.tallies.rows == 0 {
            return Err(grid.no_rows());
        }
        self.numbers.finish()?;
        if !self.side_notes.is_empty() {
            let columns = listed(self.side_notes.iter().map(|&column| column_letters(column)), 20);
            notes.info(format!("  left out {} with no header: {columns}", counted(self.side_notes.len(), "column")));
        }
        if let Some(rows) =
            self.short_rows.describe("with fewer cells than the header, so the rest are empty", &grid.origin)
        {
            notes.warn(rows);
        }
        if let Some(rows) =
            self.doubtful_rows.describe("kept as data that may be a summary (--skip-row N drops one)", &grid.origin)
        {
            notes.warn(rows);
        }
        Ok(())
    }
}
