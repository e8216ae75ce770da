//! Reads one sheet of an xlsx, xls or ods workbook as the text that its cells show.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use super::limits::{MAX_ROW_BYTES, MAX_WORKBOOK_ROWS};
use super::number_format::{NumberFormat, date_or_time_text};
use super::origin::{Form, Origin};
use super::percent_cells;
use super::row::Row;
use crate::error::{Error, Result, problem_at};
use crate::limits::MAX_COLUMNS;
use crate::paths::{file_name, unreadable};
use crate::text::{fold, quoted, suggestion};

type Bytes<'a> = Cursor<&'a [u8]>;

/// Whether a file starts as a zip archive (xlsx, ods) or a compound document (xls) does.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xD0\xCF\x11\xE0")
}

/// The rows of the sheet asked for, or else of the first visible sheet that holds a table.
pub fn read(file: String, bytes: &[u8], wanted: Option<&str>) -> Result<(Origin, Vec<Row>)> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|e| damaged(&file, e))?;
    let sheets = book.sheets_metadata().to_vec();
    let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
    let is_shown = |&at: &usize| sheets[at].visible == SheetVisible::Visible && sheets[at].typ == SheetType::WorkSheet;
    let shown: Vec<usize> = (0..sheets.len()).filter(is_shown).collect();
    let candidates = match wanted {
        Some(wanted) => vec![find_sheet(&file, &names, wanted)?],
        None => shown.clone(),
    };
    let mut best: Option<(Origin, Vec<Row>)> = None;
    for index in candidates {
        let others = shown.iter().filter(|&&other| other != index).map(|&other| names[other].to_owned());
        let form = Form::Workbook { sheet: names[index].to_owned(), others: others.collect() };
        let origin = Origin { file: file.clone(), form, doubts: Vec::new() };
        let rows = read_sheet(&mut book, bytes, index, names[index], &origin)?;
        if table_likeness(&rows) == TableLikeness::WithNumbers {
            return Ok((origin, rows));
        }
        if best.as_ref().is_none_or(|(_, best)| table_likeness(&rows) > table_likeness(best)) {
            best = Some((origin, rows));
        }
    }
    best.ok_or_else(|| problem_at(file, "the workbook has no visible sheet", "Name one with --sheet."))
}

/// The visible worksheets that hold a table, in the workbook's order.
pub fn tab_names(path: &Path) -> Result<Vec<String>> {
    let file = file_name(path);
    let bytes = std::fs::read(path).map_err(|error| unreadable(&file, &error))?;
    if !is_workbook(&bytes) {
        return Err(problem_at(file, "this is a text file, so it has no sheets", "Leave out --sheet."));
    }
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(|e| damaged(&file, e))?;
    let mut names = Vec::new();
    for (index, sheet) in book.sheets_metadata().to_vec().into_iter().enumerate() {
        let form = Form::Workbook { sheet: sheet.name.clone(), others: Vec::new() };
        let origin = Origin { file: file.clone(), form, doubts: Vec::new() };
        if sheet.visible == SheetVisible::Visible
            && sheet.typ == SheetType::WorkSheet
            && table_likeness(&read_sheet(&mut book, &bytes, index, &sheet.name, &origin)?) > TableLikeness::Notes
        {
            names.push(sheet.name);
        }
    }
    Ok(names)
}

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    let remedy = "It may be damaged, cut short or locked with a password. Save it again as xlsx or CSV.";
    problem_at(file, format!("cannot be read as an xlsx, xls or ods workbook ({cause})"), remedy)
}

fn find_sheet(file: &str, names: &[&str], wanted: &str) -> Result<usize> {
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
    names.iter().position(|name| fold(name) == fold(wanted)).or_else(by_number).ok_or_else(|| {
        problem_at(file, format!("no sheet is named {}", quoted(wanted)), suggestion(wanted, names.iter().copied()))
    })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TableLikeness {
    Empty,
    Notes,
    OnlyText,
    WithNumbers,
}

fn table_likeness(rows: &[Row]) -> TableLikeness {
    let body: Vec<&Row> = rows.iter().take(1000).filter(|row| row.filled().count() > 1).skip(1).collect();
    let is_number = |text: &str| text.trim_end_matches('%').replace(',', ".").trim().parse::<f64>().is_ok();
    let with_numbers = body.iter().filter(|row| row.filled().any(|(_, text)| is_number(text))).count();
    match (rows.len(), body.len()) {
        (0, _) => TableLikeness::Empty,
        (_, 0) => TableLikeness::Notes,
        (_, rows) if with_numbers * 2 <= rows => TableLikeness::OnlyText,
        _ => TableLikeness::WithNumbers,
    }
}

fn read_sheet(book: &mut Sheets<Bytes>, bytes: &[u8], index: usize, name: &str, origin: &Origin) -> Result<Vec<Row>> {
    let damaged = |cause: Error| damaged(&origin.file, cause);
    let mut cells = Cells { origin, rows: Vec::new() };
    let (percents, merged) = match book {
        Sheets::Xlsx(book) => {
            read_xlsx(book, name, &mut cells)?;
            let merged = book.merge_cells_by_sheet_name(name).map_err(|e| damaged(e.into()))?;
            return cells.finish(&merged);
        }
        Sheets::Xls(book) => (percent_cells::in_xls(bytes, index), book.merge_cells_by_sheet_name(name)?),
        Sheets::Ods(_) => (percent_cells::in_ods(bytes, index), Vec::new()),
        Sheets::Xlsb(_) => {
            return Err(problem_at(&origin.file, "binary workbooks (xlsb) are not read", "Save it as xlsx."));
        }
    };
    let percents = percents.map_err(damaged)?;
    let range = book.worksheet_range(name).map_err(|e| damaged(e.into()))?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        let at = (top + row as u32, left + column as u32);
        cells.put(at, value, if percents.contains(at) { NumberFormat::Percent } else { NumberFormat::Plain })?;
    }
    cells.finish(&merged)
}

fn read_xlsx(book: &mut Xlsx<Bytes>, name: &str, cells: &mut Cells) -> Result<()> {
    let damaged = |cause| damaged(&cells.origin.file, cause);
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let formats = reader.styles().iter().map(|style| style.number_format.as_ref());
    let styles: Vec<NumberFormat> =
        formats.map(|format| format.map_or(NumberFormat::Plain, |f| NumberFormat::from_code(&f.format_code))).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = styles.get(style).copied().unwrap_or(NumberFormat::Plain);
        cells.put(cell.get_position(), &cell.get_value().clone().into(), format)?;
    }
    Ok(())
}

struct Cells<'a> {
    origin: &'a Origin,
    rows: Vec<Row>,
}

impl Cells<'_> {
    fn put(&mut self, at: (u32, u32), value: &Data, format: NumberFormat) -> Result<()> {
        match value {
            Data::Empty => Ok(()),
            Data::Int(number) => self.set(at, &format.text(*number as f64), true),
            Data::Float(number) => self.set(at, &format.text(*number), true),
            Data::Bool(truth) => self.set(at, if *truth { "TRUE" } else { "FALSE" }, false),
            Data::DateTime(moment) => self.set(at, &date_or_time_text(moment), false),
            other => self.set(at, &other.to_string(), false),
        }
    }

    fn set(&mut self, (row, column): (u32, u32), text: &str, stored_number: bool) -> Result<()> {
        let (line, column) = (row as usize + 1, column as usize);
        if text.trim().is_empty() {
            return Ok(());
        } else if column >= MAX_COLUMNS {
            return Err(self.origin.too_many_columns(line));
        } else if line > MAX_WORKBOOK_ROWS {
            return Err(problem_at(self.origin, "more rows than a workbook's limit of 1,048,576", "Save it as CSV."));
        }
        let at = self.rows.binary_search_by_key(&line, |row| row.line).unwrap_or_else(|at| {
            self.rows.insert(at, Row::default());
            at
        });
        let row = &mut self.rows[at];
        row.line = line;
        row.set(column, text, stored_number);
        if row.text_bytes() > MAX_ROW_BYTES { Err(self.origin.row_too_long(line)) } else { Ok(()) }
    }

    /// A cell merged down one column, such as a department beside its members, is each row's.
    fn finish(mut self, merged: &[Dimensions]) -> Result<Vec<Row>> {
        for area in merged.iter().filter(|area| area.start.1 == area.end.1) {
            let (top, column) = (area.start.0 as usize + 1, area.start.1 as usize);
            let Ok(first) = self.rows.binary_search_by_key(&top, |row| row.line) else { continue };
            let (text, is_number) =
                (self.rows[first].cell(column).to_owned(), self.rows[first].is_stored_number(column));
            let end = self.rows.partition_point(|row| row.line <= area.end.0 as usize + 1);
            for below in first + 1..end {
                self.set((self.rows[below].line as u32 - 1, area.start.1), &text, is_number)?;
            }
        }
        self.rows.retain(|row| row.filled_width() > 0);
        let mut above = 0;
        for row in &mut self.rows {
            row.after_gap = row.line > above + 1;
            above = row.line;
        }
        Ok(self.rows)
    }
}
