//! CSV and TSV that a spreadsheet opens as they are, and never runs.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Settings;
use crate::error::Result;
use crate::number::DecimalMark;
use crate::sheet::Delimiter;
use crate::table::{Cell, Table};

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub fn write(table: &Table, usual: Delimiter, settings: Settings, out: &mut dyn Write) -> Result<()> {
    if settings.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(settings.delimiter.unwrap_or(usual).byte()).from_writer(out);
    let header: Vec<Cell> = table.names().map(Cell::from).collect();
    let mut field = String::new();
    for row in [&header].into_iter().chain(&table.rows) {
        for cell in row {
            field.clear();
            match cell {
                Cell::Text(text) if !settings.raw_text && text.starts_with(FORMULA_STARTS) => write!(field, "'{text}")?,
                Cell::Number(_) | Cell::Float(_) if settings.decimal == DecimalMark::Comma => {
                    field = cell.to_string().replace('.', ",")
                }
                _ => write!(field, "{cell}")?,
            }
            writer.write_field(&field).map_err(as_io)?;
        }
        writer.write_record(None::<&[u8]>).map_err(as_io)?;
    }
    Ok(writer.flush()?)
}

/// Keeps a closed pipe recognisable as one.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
