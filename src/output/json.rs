//! An array of objects, one a line. Numbers keep every digit.

use std::io::Write;

use crate::error::Result;
use crate::table::{Cell, Table};

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let keys = table.distinct_names().iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    write!(out, "[")?;
    for (at, row) in table.rows.iter().enumerate() {
        write!(out, "{}\n  {{", if at > 0 { "," } else { "" })?;
        for (at, (key, cell)) in keys.iter().zip(row).enumerate() {
            write!(out, "{}{key}: ", if at > 0 { ", " } else { "" })?;
            match cell {
                Cell::Empty => write!(out, "null")?,
                Cell::Text(text) => write!(out, "{}", serde_json::to_string(text)?)?,
                Cell::Number(_) | Cell::Float(_) => write!(out, "{cell}")?,
            }
        }
        write!(out, "}}")?;
    }
    Ok(writeln!(out, "{}]", if table.rows.is_empty() { "" } else { "\n" })?)
}
