//! CSV and TSV that a spreadsheet opens as they are, and never runs.

use std::io::{self, Write};

use super::Settings;
use crate::delimiter::Delimiter;
use crate::error::Result;
use crate::number::DecimalMark;
use crate::table::{Cell, Table};

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub fn write(table: &Table, usual: Delimiter, settings: Settings, out: &mut dyn Write) -> Result<()> {
    if settings.byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(settings.delimiter.unwrap_or(usual).byte()).from_writer(out);
    let inert = |text: &str| (!settings.raw_text && text.starts_with(FORMULA_STARTS)).then(|| format!("'{text}"));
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

/// Keeps a closed pipe recognisable as one.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
