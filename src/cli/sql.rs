//! `standings sql`.

use std::path::Path;

use rusqlite::types::Value;

use super::destination::{Destination, Output};
use super::labels::Labels;
use super::{print_notes, stored};
use crate::error::Result;
use crate::notes::Notes;
use crate::table::{Cell, Style, Table};
use crate::text::visible_except;

#[derive(clap::Args)]
pub struct Sql {
    /// One SELECT statement, in SQLite's dialect
    #[arg(value_name = "SELECT", allow_hyphen_values = true)]
    select: String,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    labels: Labels,
}

impl Sql {
    pub fn run(&self, db: &Path) -> Result<()> {
        let destination = self.output.for_table(db)?;
        destination.write_table(&self.table(db, &destination)?)
    }

    pub fn table(&self, db: &Path, destination: &Destination) -> Result<Table> {
        let database = stored(db)?;
        database.datasets()?.iter().try_for_each(|dataset| destination.spare_sources(dataset))?;
        let mut notes = Notes::default();
        let (names, rows) = database.select(&self.select, cell, &mut notes)?;
        print_notes(&notes);
        let mut table = Table::new("Query result");
        for (at, name) in names.iter().enumerate() {
            let has_text = rows.iter().any(|row| matches!(row[at], Cell::Text(_)));
            table = table.with(if has_text { Style::Text } else { Style::Exact }, [name]);
        }
        rows.into_iter().for_each(|row| table.push(row));
        table.sources.push(("Database", db.file_name().unwrap_or_default().to_string_lossy().into_owned()));
        table.sql = Some(visible_except(&self.select, &['\n', '\t']).into_owned());
        Ok(self.labels.put_on(table))
    }
}

fn cell(value: Value) -> Cell<'static> {
    match value {
        Value::Null => Cell::Empty,
        Value::Integer(whole) => whole.into(),
        Value::Real(number) if number.is_finite() => Cell::Float(number),
        Value::Real(infinite) => infinite.to_string().into(),
        Value::Text(text) => Cell::Text(text.into()),
        Value::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>().into(),
    }
}
