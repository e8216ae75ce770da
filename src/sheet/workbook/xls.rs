//! Reads an xls sheet: its values through calamine, and from its records what calamine leaves out.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::Context;
use calamine::{Reader, Xls};

use super::cells::Cells;
use super::number_format::NumberFormat;
use crate::error::Result;

mod record {
    pub const FORMULA: u16 = 0x0006;
    pub const END_OF_SHEET: u16 = 0x000A;
    pub const COLUMNS: u16 = 0x007D;
    pub const SHEET: u16 = 0x0085;
    pub const SHORT_NUMBERS: u16 = 0x00BD;
    pub const STYLE: u16 = 0x00E0;
    pub const NUMBER: u16 = 0x0203;
    pub const ROW: u16 = 0x0208;
    pub const SHORT_NUMBER: u16 = 0x027E;
    pub const FORMAT: u16 = 0x041E;
    pub const START_OF_SHEET: u16 = 0x0809;
}

const EXCEL_97: u16 = 0x0600;
const ROW_IS_HIDDEN: u16 = 0x20;
const COLUMN_IS_HIDDEN: u16 = 0x01;

pub fn read(book: &mut Xls<Cursor<&[u8]>>, bytes: &[u8], index: usize, name: &str) -> Result<Cells> {
    let mut document = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let mut stream = Vec::new();
    let stream_name = if document.exists("Workbook") { "Workbook" } else { "Book" };
    document.open_stream(stream_name)?.read_to_end(&mut stream)?;

    let (mut custom, mut formats, mut sheet_offsets) = (HashMap::new(), Vec::new(), Vec::new());
    for (kind, data) in records(&stream) {
        match kind {
            record::FORMAT => {
                custom.insert(word(data, 0), NumberFormat::from_code(&format_code(data, word(&stream, 4))));
            }
            record::STYLE => {
                let id = word(data, 2);
                formats.push(custom.entry(id).or_insert_with(|| NumberFormat::built_in(id.into())).clone());
            }
            record::SHEET => sheet_offsets.push(usize::from(word(data, 0)) | usize::from(word(data, 2)) << 16),
            _ => {}
        }
    }
    let start = sheet_offsets.get(index).and_then(|&offset| stream.get(offset..));
    let (mut cells, mut styles) = (Cells::default(), HashMap::new());
    for (kind, data) in records(start.context("a sheet is missing")?) {
        let (first, second) = (u32::from(word(data, 0)), u32::from(word(data, 2)));
        match kind {
            record::ROW if word(data, 12) & ROW_IS_HIDDEN != 0 => cells.hidden.rows.push(first..first + 1),
            record::COLUMNS if word(data, 8) & COLUMN_IS_HIDDEN != 0 => cells.hidden.columns.push(first..second + 1),
            record::FORMULA if is_unsaved(data) => cells.unsaved_formulas.push((first, second)),
            // Each starts with a row and a column; then come its cells, each led by its style.
            record::NUMBER | record::SHORT_NUMBER | record::FORMULA | record::SHORT_NUMBERS => {
                let count = if kind == record::SHORT_NUMBERS { data.len().saturating_sub(6) / 6 } else { 1 };
                styles.extend((0..count).map(|cell| ((first, second + cell as u32), word(data, 4 + 6 * cell))));
            }
            _ => {}
        }
    }
    let (range, plain) = (book.worksheet_range(name)?, NumberFormat::default());
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        let at = (top + row as u32, left + column as u32);
        cells.put(at, value, styles.get(&at).and_then(|&style| formats.get(usize::from(style))).unwrap_or(&plain));
    }
    let merged = book.merge_cells_by_sheet_name(name)?.into_iter().filter(|area| area.start.1 == area.end.1);
    cells.merged = merged.map(|area| (area.start.0..area.end.0 + 1, area.start.1)).collect();
    Ok(cells)
}

/// The format cannot say "no result", so programs write empty text, which arithmetic never gives.
fn is_unsaved(formula: &[u8]) -> bool {
    let is_empty_text = matches!(formula.get(6..14), Some([3, .., 0xFF, 0xFF]));
    // The last step is one of + - * / ^, the short form of SUM, or a call of SUM, AVERAGE, MIN or MAX.
    is_empty_text && matches!(formula, [.., 3..=7] | [.., 0x19, 0x10, _, _] | [.., 0x22 | 0x42, _, 4..=7, 0])
}

/// The records of one sheet, or of the workbook's own first part; charts nest inside.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = word(stream, 0);
        let (data, rest) = stream.get(4..)?.split_at_checked(word(stream, 2).into())?;
        depth += i32::from(kind == record::START_OF_SHEET) - i32::from(kind == record::END_OF_SHEET);
        stream = rest;
        (depth > 0).then_some((kind, data))
    })
}

fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |&bytes| u16::from_le_bytes(bytes))
}

/// A format's code follows its number and length, in one or two bytes a character.
fn format_code(data: &[u8], version: u16) -> String {
    let (encoding, start) = match (version, data.get(4)) {
        (EXCEL_97, Some(flags)) if flags & 1 == 1 => (encoding_rs::UTF_16LE, 5),
        (EXCEL_97, _) => (encoding_rs::WINDOWS_1252, 5),
        _ => (encoding_rs::WINDOWS_1252, 3),
    };
    encoding.decode_without_bom_handling(data.get(start..).unwrap_or_default()).0.into_owned()
}
