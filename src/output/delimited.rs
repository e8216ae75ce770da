//! CSV and TSV that a spreadsheet opens as they are, and never runs.

use std::io::{self, Write};

use super::Settings;
use crate::delimiter::Delimiter;
use crate::error::Result;
use crate::number::DecimalMark;
use crate::table::{Cell, Table};

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where a spreadsheet that expects another locale's separator would start a cell.
const CELL_ENDS: [char; 5] = [',', ';', '\t', '\r', '\n'];

pub fn write(table: &Table, usual: Delimiter, settings: Settings, out: &mut dyn Write) -> Result<()> {
    if settings.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(settings.delimiter.unwrap_or(usual).byte()).from_writer(out);
    let inert = |text: &str| if settings.raw_text { None } else { defused(text) };
    writer.write_record(table.names().map(|name| inert(name).unwrap_or(name.into()))).map_err(as_io)?;
    let (mut record, mut digits) = (csv::ByteRecord::new(), String::new());
    for row in table.rows() {
        record.clear();
        for column in &table.columns {
            digits.clear();
            match column.cell(row) {
                Cell::Text(text) => {
                    record.push_field(inert(&text).map_or(text, Into::into).as_bytes());
                    continue;
                }
                Cell::Number(number) => number.push_trimmed(column.style.decimals(), &mut digits),
                other => digits += &column.plain(other),
            }
            if settings.decimal == DecimalMark::Comma {
                digits = digits.replace('.', ",");
            }
            record.push_field(digits.as_bytes());
        }
        writer.write_byte_record(&record).map_err(as_io)?;
    }
    Ok(writer.flush()?)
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

/// Keeps a closed pipe recognisable as one.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
