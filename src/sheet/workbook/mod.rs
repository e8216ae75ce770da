//! Reads one sheet of an xlsx, xls or ods workbook as the text that its cells show.

mod archive;
mod book;
mod cells;
mod faults;
mod format_doubts;
mod hidden;
mod number_format;
mod ods;
mod ods_styles;
mod xls;
mod xls_records;
mod xlsx;
mod xlsx_layout;
mod xml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use book::Book;
pub use book::is_workbook;
use cells::{Cells, Excess};
pub use format_doubts::format_doubts;

use super::dialect::Dialect;
use super::file_kind::FileKind;
use super::limits::MAX_WORKBOOK_BYTES;
use super::origin::{Form, Origin};
use super::row::Row;
use crate::error::{Error, Result, problem_at};
use crate::paths::{file_name, unreadable};
use crate::text::{fold, quoted, suggestion};

/// Stops just past the limit, which opening the book then reports.
pub fn load(input: impl Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    input.take(MAX_WORKBOOK_BYTES as u64 + 1).read_to_end(bytes)?;
    bytes.shrink_to_fit();
    Ok(())
}

/// The rows of the sheet asked for, or else of the first visible sheet that holds a table.
pub fn read(file: &str, bytes: &[u8], dialect: &Dialect) -> Result<(Origin, Vec<Row>)> {
    let mut book = Book::open(file, bytes)?;
    let (tabs, shown) = (book.tabs.clone(), book.shown());
    let names: Vec<&str> = tabs.iter().map(|tab| tab.name.as_str()).collect();
    let candidates = match &dialect.sheet {
        Some(wanted) => vec![find_sheet(file, &names, wanted)?],
        None => shown.clone(),
    };
    let mut best: Option<(TableLikeness, usize, Cells)> = None;
    for index in candidates {
        let cells = book.take(index, best.as_ref().map_or(0, |(.., cells)| cells.bytes()))?;
        let likeness = table_likeness(&cells);
        if best.as_ref().is_none_or(|(best, ..)| likeness > *best) {
            best = Some((likeness, index, cells));
        }
        if matches!(best, Some((TableLikeness::WithNumbers, ..))) {
            break;
        }
    }
    let (_, index, cells) =
        best.ok_or_else(|| problem_at(file, "the workbook has no visible sheet", "Name one with --sheet."))?;
    let others = shown.iter().filter(|&&other| other != index).map(|&other| names[other].to_owned());
    let mut origin =
        Origin::new(file.to_owned(), Form::Workbook { sheet: names[index].to_owned(), others: others.collect() });
    let rows = cells.finish(&mut origin, dialect.only_visible)?;
    Ok((origin, rows))
}

/// The visible worksheets that hold a table, in the workbook's order.
pub fn tab_names(path: &Path) -> Result<Vec<String>> {
    let file = file_name(path);
    let mut bytes = Vec::new();
    File::open(path).and_then(|opened| load(opened, &mut bytes)).map_err(|error| unreadable(&file, &error))?;
    if !is_workbook(&bytes) {
        let kind = FileKind::of_start(&bytes, &Dialect::default());
        return Err(kind.map_or_else(|| no_sheets(&file), |kind| kind.refusal(&file)));
    }
    let mut book = Book::open(&file, &bytes)?;
    let mut names = Vec::new();
    for index in book.shown() {
        let cells = book.take(index, 0)?;
        if table_likeness(&cells) > TableLikeness::Notes {
            names.push(book.tabs[index].name.clone());
        }
    }
    Ok(names)
}

pub fn no_sheets(file: &str) -> Error {
    problem_at(file, "this is a text file, so it has no sheets", "Leave out --sheet.")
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

fn table_likeness(cells: &Cells) -> TableLikeness {
    let body: Vec<&Row> = cells.rows().take(1000).filter(|row| row.filled().count() > 1).skip(1).collect();
    let is_number = |text: &str| text.trim_end_matches('%').replace(',', ".").trim().parse::<f64>().is_ok();
    let is_unsaved = |row: &Row| cells.unsaved_formulas.binary_search_by_key(&row.line, |at| at.0 as usize + 1).is_ok();
    let with_numbers =
        body.iter().filter(|row| is_unsaved(row) || row.filled().any(|(_, text)| is_number(text))).count();
    match (cells.rows().count(), body.len()) {
        // It was not read, and passing over it in silence could rank another sheet in its place.
        _ if matches!(cells.excess, Some(Excess::Repeats | Excess::Memory)) => TableLikeness::WithNumbers,
        (0, _) => TableLikeness::Empty,
        (_, 0) => TableLikeness::Notes,
        (_, rows) if with_numbers * 2 <= rows => TableLikeness::OnlyText,
        _ => TableLikeness::WithNumbers,
    }
}
