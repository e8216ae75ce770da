//! Finds the cells shown as percentages in xls and ods files, whose formats calamine does not
//! report. Without this, a cell that shows 85% would be read as 0.85.

use std::collections::{BTreeMap, HashSet};
use std::io::{BufReader, Cursor, Read};
use std::ops::Range;

use anyhow::Context;
use quick_xml::events::{BytesStart, Event};

use super::number_format::NumberFormat;
use crate::error::Result;

/// Runs of columns, by the first of the rows that share them.
#[derive(Default)]
pub struct PercentCells(BTreeMap<u32, Vec<Range<u32>>>);

impl PercentCells {
    pub fn contains(&self, (row, column): (u32, u32)) -> bool {
        let runs = self.0.range(..=row).next_back();
        runs.is_some_and(|(_, runs)| runs.iter().any(|run| run.contains(&column)))
    }

    fn add(&mut self, rows: Range<u32>, columns: Range<u32>) {
        self.0.entry(rows.end).or_default();
        let runs = self.0.entry(rows.start).or_default();
        match runs.last_mut() {
            Some(last) if last.end == columns.start => last.end = columns.end,
            _ => runs.push(columns),
        }
    }
}

pub fn in_ods(bytes: &[u8], sheet: usize) -> Result<PercentCells> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let (mut cells, mut buffer) = (PercentCells::default(), Vec::new());
    let (mut tables, mut rows, mut columns) = (0, 0..0, 0..0);
    while tables <= sheet + 1 {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => break,
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => tables += 1,
            _ if tables <= sheet => {}
            "table:table-row" => (rows, columns) = (next_run(&rows, &tag, "table:number-rows-repeated")?, 0..0),
            "table:table-cell" | "table:covered-table-cell" => {
                columns = next_run(&columns, &tag, "table:number-columns-repeated")?;
                if tag.try_get_attribute("office:value-type")?.is_some_and(|kind| kind.value == "percentage") {
                    cells.add(rows.clone(), columns.clone());
                }
            }
            _ => {}
        }
    }
    Ok(cells)
}

fn next_run(last: &Range<u32>, tag: &BytesStart, repeats: &str) -> Result<Range<u32>> {
    let length = tag.try_get_attribute(repeats)?.map_or(Ok(1), |count| count.value.parse())?;
    Ok(last.end..last.end.saturating_add(length))
}

/// The record types of the xls format that bear on a number's display.
mod record {
    pub const FORMULA: u16 = 0x0006;
    pub const END_OF_SHEET: u16 = 0x000A;
    pub const SHEET: u16 = 0x0085;
    pub const SHORT_NUMBERS: u16 = 0x00BD;
    pub const STYLE: u16 = 0x00E0;
    pub const NUMBER: u16 = 0x0203;
    pub const SHORT_NUMBER: u16 = 0x027E;
    pub const FORMAT: u16 = 0x041E;
    pub const START_OF_SHEET: u16 = 0x0809;
}

pub fn in_xls(bytes: &[u8], sheet: usize) -> Result<PercentCells> {
    let mut document = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let mut stream = Vec::new();
    let name = if document.exists("Workbook") { "Workbook" } else { "Book" };
    document.open_stream(name)?.read_to_end(&mut stream)?;

    // Formats 9 and 10 are built in: 0% and 0.00%.
    let mut percent_formats = HashSet::from([9, 10]);
    let (mut formats_of_styles, mut sheet_offsets) = (Vec::new(), Vec::new());
    for (kind, data) in records(&stream) {
        match kind {
            record::FORMAT if NumberFormat::from_code(&format_code(data)) == NumberFormat::Percent => {
                percent_formats.insert(word(data, 0));
            }
            record::STYLE => formats_of_styles.push(word(data, 2)),
            record::SHEET => sheet_offsets.push(usize::from(word(data, 0)) | usize::from(word(data, 2)) << 16),
            _ => {}
        }
    }
    let is_percent =
        |style: u16| formats_of_styles.get(usize::from(style)).is_some_and(|f| percent_formats.contains(f));
    let start = sheet_offsets.get(sheet).and_then(|&offset| stream.get(offset..));
    let mut cells = PercentCells::default();
    for (kind, data) in records(start.context("a sheet is missing")?) {
        // Each starts with a row and a column; then come its cells, each led by its style.
        let count = match kind {
            record::NUMBER | record::SHORT_NUMBER | record::FORMULA => 1,
            record::SHORT_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => 0,
        };
        for cell in (0..count).filter(|cell| is_percent(word(data, 4 + 6 * cell))) {
            let (row, column) = (u32::from(word(data, 0)), u32::from(word(data, 2)) + cell as u32);
            cells.add(row..row + 1, column..column + 1);
        }
    }
    Ok(cells)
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

/// The ASCII part of a format's code, which is stored in one or two bytes a character.
fn format_code(data: &[u8]) -> String {
    data.iter().skip(3).filter(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte)).collect()
}
