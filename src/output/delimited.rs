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
    for row in table.rows() {
        for column in &table.columns {
            let field = match column.cell(row) {
                Cell::Text(text) => inert(&text).map_or(text, Into::into),
                number if settings.decimal == DecimalMark::Comma => column.plain(number).replace('.', ",").into(),
                number => column.plain(number),
            };
            writer.write_field(&*field).map_err(as_io)?;
        }
        writer.write_record(None::<&[u8]>).map_err(as_io)?;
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
