//! CSV and TSV that a spreadsheet opens as they are, and never runs.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::thread;

use super::Settings;
use crate::error::{Result, finished};
use crate::number::DecimalMark;
use crate::table::{Cell, Column, Table};
use crate::text::Delimiter;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where a spreadsheet that expects another locale's separator would start a cell.
const CELL_ENDS: [char; 5] = [',', ';', '\t', '\r', '\n'];
/// Each core spells this many at a time.
const CELLS_A_RUN: usize = 200_000;

pub fn write(table: &Table, usual: Delimiter, settings: Settings, out: &mut dyn Write) -> Result<()> {
    if settings.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let sheet = Sheet { table, settings, delimiter: settings.delimiter.unwrap_or(usual) };
    let mut header = sheet.writer();
    header.write_record(table.names().map(|name| sheet.inert(name.into()).into_owned()))?;
    out.write_all(&header.into_inner()?)?;
    let (end, rows_a_run) = (table.rows().end, CELLS_A_RUN.div_ceil(table.columns.len().max(1)));
    let runs: Vec<_> = table.rows().step_by(rows_a_run).map(|start| start..end.min(start + rows_a_run)).collect();
    for runs in runs.chunks(thread::available_parallelism().map_or(1, usize::from)) {
        thread::scope(|threads| -> Result<()> {
            let later: Vec<_> = runs[1..].iter().map(|rows| threads.spawn(|| sheet.lines(rows.clone()))).collect();
            out.write_all(&sheet.lines(runs[0].clone())?)?;
            later.into_iter().try_for_each(|lines| Ok(out.write_all(&finished(lines)?)?))
        })?;
    }
    Ok(())
}

struct Sheet<'t> {
    table: &'t Table,
    settings: Settings,
    delimiter: Delimiter,
}

impl Sheet<'_> {
    fn writer(&self) -> csv::Writer<Vec<u8>> {
        csv::WriterBuilder::new().delimiter(self.delimiter.byte()).from_writer(Vec::new())
    }

    fn inert<'c>(&self, text: Cow<'c, str>) -> Cow<'c, str> {
        if self.settings.raw_text { text } else { defused(&text).map_or(text, Into::into) }
    }

    fn lines(&self, rows: Range<usize>) -> Result<Vec<u8>> {
        let (mut writer, mut record, mut digits) = (self.writer(), csv::ByteRecord::new(), itoa::Buffer::new());
        for row in rows {
            record.clear();
            for column in &self.table.columns {
                match column.plainly_whole(row) {
                    Some(whole) => record.push_field(digits.format(whole).as_bytes()),
                    None => record.push_field(self.field(column, row).as_bytes()),
                }
            }
            writer.write_byte_record(&record)?;
        }
        Ok(writer.into_inner()?)
    }

    fn field<'c>(&self, column: &'c Column, row: usize) -> Cow<'c, str> {
        match column.cell(row) {
            Cell::Text(text) => self.inert(text),
            number if self.settings.decimal == DecimalMark::Comma => column.plain(number).replace('.', ",").into(),
            number => column.plain(number),
        }
    }
}

/// The text with an apostrophe wherever a formula could start, if there is such a place.
fn defused(text: &str) -> Option<String> {
    let is_formula = |cell: &str| {
        cell.trim_start_matches('"').starts_with(FORMULA_STARTS)
            || cell.trim_start_matches([' ', '"']).starts_with(['=', '＝'])
    };
    let (cells, starts_with_gap) = (text.split_inclusive(CELL_ENDS), text.starts_with(['\t', '\r']));
    (starts_with_gap || cells.clone().any(is_formula)).then(|| {
        let guarded = cells.enumerate().map(|(at, cell)| (is_formula(cell) || (at == 0 && starts_with_gap), cell));
        guarded.flat_map(|(is_guarded, cell)| [if is_guarded { "'" } else { "" }, cell]).collect()
    })
}
