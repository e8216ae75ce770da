//! Reads a file's number columns, settling `1,234` by the rest of the file and never by a guess.

use super::Example;
use super::decimal_marks::{MarksSeen, sole_reading};
use super::fractions::bare_fraction;
use super::numeral::{Notation, Numeral, is_blank_or_dash, is_grouped_money, is_marked, is_missing, parse_plain};
use super::quantity::{Quantity, has_fractions, readings};
use super::remarks::{self, Remarks};
use super::strays::{Setting, Strays};
use crate::error::{Error, Result, problem_at};
use crate::import::columns::Roles;
use crate::import::layout::Grid;
use crate::import::mend::{Fault, Mend};
use crate::import::options::Layout;
use crate::import::words::Words;
use crate::notes::Notes;
use crate::number::{Decimal, DecimalMark};
use crate::sheet::{Form, Origin, Row};
use crate::store::Role;
use crate::store::countries::MAX_COUNT;
use crate::text::{Delimiter, counted, grouped, plain_words, quoted};

/// Which words among a column's numbers are read as missing. Any other is an error.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WordRule {
    None,
    /// `DNF`, `#DIV/0!`: for a sheet's only score.
    Known,
    /// For a result beside its parts, which must not stop a ranking on those. All but the known get a warning.
    InResult,
    /// For those parts, as the sheet's own sum passes over text.
    All,
}

struct NumberColumn {
    index: usize,
    header: String,
    /// As `--column` takes it.
    name: String,
    quantity: Quantity,
    marks_seen: MarksSeen,
    has_fractions: bool,
    remarks: Remarks,
    words: WordRule,
    /// The words that were read as missing: how many, and the first.
    passed_over: Option<(usize, Example)>,
    /// The first cell that could be read two ways, for each way that one was.
    assumed: Vec<(DecimalMark, Example)>,
}

impl NumberColumn {
    fn passes_over(&self, text: &str) -> bool {
        match self.words {
            WordRule::None => false,
            WordRule::Known => means_no_result(text),
            WordRule::InResult | WordRule::All => true,
        }
    }

    fn numeral(&self, text: &str) -> Option<Numeral> {
        let fraction = || bare_fraction(text).filter(|_| self.has_fractions);
        readings(text, self.quantity).or_else(|| Some(Numeral::certain(fraction()?, Notation::Fraction)))
    }
}

fn means_no_result(text: &str) -> bool {
    Words::NoResult.has(&plain_words(text))
}

pub struct Numbers<'a> {
    origin: Origin,
    layout: &'a Layout,
    columns: Vec<NumberColumn>,
    excused_marks: Vec<String>,
}

impl<'a> Numbers<'a> {
    pub fn new(grid: &Grid<'a>, roles: &Roles, columns: &[(usize, Quantity)]) -> Self {
        let result = roles.result.as_ref().map(|result| result.column);
        let is_long = roles.find(Role::Score).is_some();
        let column = |&(index, quantity): &(usize, Quantity)| {
            let mut marks_seen = MarksSeen::default();
            let typed =
                grid.sample().filter(|row| !row.is_stored_number(index) && row.cell(index).contains(['.', ',']));
            for numeral in typed.filter_map(|row| readings(row.cell(index), quantity)) {
                sole_reading(numeral).into_iter().for_each(|(mark, _)| marks_seen.add(mark));
            }
            marks_seen.point |= !marks_seen.comma && grid.cells(index).any(is_grouped_money);
            NumberColumn {
                index,
                header: grid.header(index),
                name: grid.column_name(index),
                quantity,
                marks_seen,
                has_fractions: quantity == Quantity::Score && has_fractions(grid, index),
                remarks: Remarks::starting_with(grid.cells(index)),
                words: match result {
                    _ if columns.len() == 1 && quantity.is_score() && !is_long => WordRule::Known,
                    None => WordRule::None,
                    Some(result) if result == index => WordRule::InResult,
                    Some(_) => WordRule::All,
                },
                passed_over: None,
                assumed: Vec::new(),
            }
        };
        Self {
            origin: grid.origin.clone(),
            layout: grid.layout,
            columns: columns.iter().map(column).collect(),
            excused_marks: roles.excused_marks.clone(),
        }
    }

    pub fn read(&mut self, row: &Row, values: &mut Vec<Option<Decimal>>) -> Result<()> {
        values.clear();
        let is_plain = self.layout.missing_marks.is_empty()
            && self.layout.levels.is_none()
            && self.layout.decimal != Some(DecimalMark::Comma);
        for at in 0..self.columns.len() {
            let column = &mut self.columns[at];
            match parse_plain(row.cell_bytes(column.index)) {
                Some((value, mark)) if is_plain && column.quantity == Quantity::Score => {
                    if mark.is_some() && !row.is_stored_number(column.index) {
                        column.marks_seen.point = true;
                    }
                    values.push(Some(value));
                }
                _ => values.push(self.read_cell(row, at)?),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn read_cell(&mut self, row: &Row, at: usize) -> Result<Option<Decimal>> {
        let NumberColumn { index, quantity, .. } = self.columns[at];
        let text = row.cell(index);
        if let Some(score) = self.level(text) {
            self.columns[at].remarks.has_levels = true;
            return Ok(Some(score));
        }
        if self.is_absent(text, quantity) {
            return Ok(None);
        }
        let column = &mut self.columns[at];
        let Some(numeral) = column.numeral(text) else {
            if !column.passes_over(text) {
                return Err(self.fault(row, at, "is not a number", "Correct the cell."));
            }
            if column.words == WordRule::All || !means_no_result(text) {
                column.passed_over.get_or_insert_with(|| (0, Example { line: row.line, text: text.to_owned() })).0 += 1;
            }
            return Ok(None);
        };
        let value = match if row.is_stored_number(index) { Some(DecimalMark::Point) } else { self.layout.decimal } {
            Some(mark) => numeral.with(mark).ok_or_else(|| {
                self.fault(
                    row,
                    at,
                    format!("is not a number with --decimal {mark}"),
                    "Correct the cell, or the option.",
                )
            })?,
            None => self.read_by_likeliest_mark(numeral, row, at),
        };
        self.columns[at].remarks.see(row.line, text, numeral.notation, value);
        let whole = value.as_whole().filter(|&count| count >= 0 && !numeral.is_percent);
        match (quantity, whole) {
            (Quantity::Count, None) => {
                Err(self.fault(row, at, "is not a count of medals", "Write a whole number, 0 or more."))
            }
            (Quantity::Count, Some(count)) if count > MAX_COUNT.into() => Err(self.fault(
                row,
                at,
                format!("is past the limit of {} medals", grouped(MAX_COUNT)),
                "Correct the cell.",
            )),
            (Quantity::Size, _) if value < Decimal::ZERO || numeral.is_percent => Err(self.fault(
                row,
                at,
                "cannot be a country's size",
                "Correct the cell, or choose another column with --column.",
            )),
            _ => Ok(Some(value)),
        }
    }

    /// Takes the likeliest reading for now; `finish` refuses it unless the whole file confirms it.
    fn read_by_likeliest_mark(&mut self, numeral: Numeral, row: &Row, at: usize) -> Decimal {
        if let Some((mark, value)) = sole_reading(numeral) {
            self.columns[at].marks_seen.add(mark);
            return value;
        }
        let mut mark = DecimalMark::Point;
        if numeral.point != numeral.comma {
            let usual = if self.uses_semicolons() { DecimalMark::Comma } else { DecimalMark::Point };
            mark = self.marks_seen_for(at).sole_mark().unwrap_or(usual);
            let column = &mut self.columns[at];
            if column.assumed.iter().all(|(assumed, _)| *assumed != mark) {
                column.assumed.push((mark, Example { line: row.line, text: row.cell(column.index).to_owned() }));
            }
        }
        numeral.with(mark).unwrap_or_default()
    }

    fn uses_semicolons(&self) -> bool {
        matches!(self.origin.form, Form::Text(Delimiter::SEMICOLON))
    }

    /// The marks in a column's own cells or, if it has none, in the other columns'.
    fn marks_seen_for(&self, at: usize) -> MarksSeen {
        let own = self.columns[at].marks_seen;
        if !own.is_empty() {
            return own;
        }
        let any = |shows: fn(MarksSeen) -> bool| self.columns.iter().any(|column| shows(column.marks_seen));
        MarksSeen { point: any(|marks_seen| marks_seen.point), comma: any(|marks_seen| marks_seen.comma) }
    }

    pub fn finish(&self, notes: &mut Notes) -> Result<()> {
        for (at, column) in self.columns.iter().enumerate() {
            for (assumed, example) in &column.assumed {
                let marks_seen = self.marks_seen_for(at);
                // Three decimals after a point are ordinary, unless the file comes from a comma locale.
                let is_ordinary = marks_seen.is_empty() && example.text.contains('.') && !self.uses_semicolons();
                if !is_ordinary && marks_seen.sole_mark() != Some(*assumed) {
                    return Err(self.two_readings(column, example));
                }
            }
        }
        let columns: Vec<_> = self.columns.iter().map(|column| (column.header.as_str(), &column.remarks)).collect();
        remarks::tell(&columns, &self.origin, notes);
        self.tell_of_words(notes);
        if self.layout.levels.is_some() && !self.columns.iter().any(|column| column.remarks.has_levels) {
            notes.warn("--levels did nothing: no column of scores holds any of its words. Check their spelling.");
        }
        Ok(())
    }

    fn tell_of_words(&self, notes: &mut Notes) {
        for are_parts in [false, true] {
            let columns = self.columns.iter().filter(|column| (column.words == WordRule::All) == are_parts);
            let words: Vec<_> = columns.filter_map(|column| Some((column, column.passed_over.as_ref()?))).collect();
            let Some((column, (_, first))) = words.first() else { continue };
            let cells = counted(words.iter().map(|(_, (count, _))| count).sum(), "cell");
            let place = format!("{} {}, column {}", self.origin.line_word(), first.line, quoted(&column.header));
            let fact = format!("{cells} with text, such as {} on {place}", quoted(&first.text));
            if are_parts {
                notes.warn_of_projects(format!("read as missing scores: {fact}."));
            } else {
                notes
                    .warn(format!("unranked, having no result: {fact}. If the words stand for numbers, add --levels."));
            }
        }
    }

    fn two_readings(&self, column: &NumberColumn, example: &Example) -> Error {
        let reading =
            |mark| readings(&example.text, column.quantity).and_then(|numeral| numeral.with(mark)).unwrap_or_default();
        let (point, comma) = (reading(DecimalMark::Point), reading(DecimalMark::Comma));
        let what = format!("{} can be read two ways", quoted(&example.text));
        Fault::at(self.origin.cell(example.line, &column.header), what, "Write it with no mark between thousands")
            .or([Mend::Decimal(DecimalMark::Point)], format!("if it is {point}"))
            .or([Mend::Decimal(DecimalMark::Comma)], format!("if it is {comma}"))
            .into()
    }

    /// Adds the row's cells that are neither numbers nor missing.
    pub fn gather_strays(&self, row: &Row, strays: &mut Strays) {
        for column in &self.columns {
            let text = row.cell(column.index);
            let is_read = parse_plain(text.as_bytes()).is_some()
                || self.is_absent(text, column.quantity)
                || self.level(text).is_some();
            if !is_read && column.numeral(text).is_none() && !column.passes_over(text) {
                strays.add(text, row.line, &column.header, &column.name);
            }
        }
    }

    pub fn refuse(&self, strays: &Strays) -> Option<Error> {
        strays.error(&Setting {
            origin: &self.origin,
            layout: self.layout,
            score_columns: self.columns.iter().filter(|column| column.quantity.is_score()).count(),
            are_counts: self.columns.iter().any(|column| column.quantity == Quantity::Count),
        })
    }

    fn level(&self, text: &str) -> Option<Decimal> {
        self.layout.levels.as_ref()?.score(text)
    }

    /// A count that is "not available" is not a count of none.
    fn is_absent(&self, text: &str, quantity: Quantity) -> bool {
        is_blank_or_dash(text)
            || is_marked(text, &self.layout.missing_marks)
            || is_marked(text, &self.excused_marks)
            || (quantity != Quantity::Count && is_missing(text, &[]))
    }

    fn fault(&self, row: &Row, at: usize, what: impl AsRef<str>, remedy: impl AsRef<str>) -> Error {
        let column = &self.columns[at];
        let what = format!("{} {}", quoted(row.cell(column.index)), what.as_ref());
        problem_at(self.origin.cell(row.line, &column.header), what, remedy.as_ref())
    }
}
