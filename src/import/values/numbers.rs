//! Reads a file's number columns, settling `1,234` by the rest of the file and never by a guess.

use super::Example;
use super::decimal_marks::{MarksSeen, sole_reading};
use super::fractions::bare_fraction;
use super::numeral::{Notation, Numeral, is_blank_or_dash, is_grouped_money, is_marked, is_missing, parse_plain};
use super::quantity::{Quantity, has_fractions, readings};
use super::remarks::{self, Remarks};
use super::strays::{Setting, Strays};
use crate::delimiter::Delimiter;
use crate::error::{Error, Result, problem_at};
use crate::import::layout::Grid;
use crate::import::options::Layout;
use crate::notes::Notes;
use crate::number::{Decimal, DecimalMark};
use crate::sheet::{Form, Origin, Row};
use crate::store::countries::MAX_COUNT;
use crate::text::{grouped, quoted};

struct NumberColumn {
    index: usize,
    header: String,
    /// As `--column` takes it.
    name: String,
    quantity: Quantity,
    marks_seen: MarksSeen,
    has_fractions: bool,
    remarks: Remarks,
    /// The first cell that could be read two ways, for each way that one was.
    assumed: Vec<(DecimalMark, Example)>,
}

impl NumberColumn {
    fn numeral(&self, text: &str) -> Option<Numeral> {
        let fraction = || bare_fraction(text).filter(|_| self.has_fractions);
        readings(text, self.quantity).or_else(|| Some(Numeral::certain(fraction()?, Notation::Fraction)))
    }
}

pub struct Numbers<'a> {
    origin: Origin,
    layout: &'a Layout,
    columns: Vec<NumberColumn>,
}

impl<'a> Numbers<'a> {
    pub fn new(grid: &Grid<'a>, columns: &[(usize, Quantity)]) -> Self {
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
                assumed: Vec::new(),
            }
        };
        Self { origin: grid.origin.clone(), layout: grid.layout, columns: columns.iter().map(column).collect() }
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
        let numeral = self.columns[at]
            .numeral(text)
            .ok_or_else(|| self.fault(row, at, "is not a number", "Correct the cell."))?;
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
        if self.layout.levels.is_some() && !self.columns.iter().any(|column| column.remarks.has_levels) {
            notes.warn("--levels did nothing: no column of scores holds any of its words. Check their spelling.");
        }
        Ok(())
    }

    fn two_readings(&self, column: &NumberColumn, example: &Example) -> Error {
        let reading =
            |mark| readings(&example.text, column.quantity).and_then(|numeral| numeral.with(mark)).unwrap_or_default();
        let (point, comma) = (reading(DecimalMark::Point), reading(DecimalMark::Comma));
        let what = format!("{} can be read two ways", quoted(&example.text));
        let remedy = format!("Add --decimal point if it is {point}, or --decimal comma if it is {comma}.");
        problem_at(self.origin.cell(example.line, &column.header), what, remedy)
    }

    /// Adds the row's cells that are neither numbers nor missing.
    pub fn gather_strays(&self, row: &Row, strays: &mut Strays) {
        for column in &self.columns {
            let text = row.cell(column.index);
            let is_read = parse_plain(text.as_bytes()).is_some()
                || self.is_absent(text, column.quantity)
                || self.level(text).is_some();
            if !is_read && column.numeral(text).is_none() {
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
            || (quantity != Quantity::Count && is_missing(text, &[]))
    }

    fn fault(&self, row: &Row, at: usize, what: impl AsRef<str>, remedy: impl AsRef<str>) -> Error {
        let column = &self.columns[at];
        let what = format!("{} {}", quoted(row.cell(column.index)), what.as_ref());
        problem_at(self.origin.cell(row.line, &column.header), what, remedy.as_ref())
    }
}
