//! A database in memory as SQL, so that a script about a `--from` file runs anywhere.

use std::fmt::Write;

use itertools::Itertools;
use rusqlite::types::ValueRef;

use super::quote::literal;
use super::{Database, Dataset, Kind};
use crate::error::Result;

impl Database {
    /// Statements that rebuild, as temporary tables, what the SQL engine reads of its datasets.
    pub fn dump(&self) -> Result<String> {
        let mut script = String::new();
        let datasets = self.datasets()?;
        let index = datasets.iter().any(|dataset| dataset.kind == Kind::Scores).then(|| "_lowest".to_owned());
        for table in datasets.iter().map(Dataset::table).unique().chain(index) {
            let definition = "SELECT sql FROM sqlite_schema WHERE name = ?";
            let definition: String = self.connection.query_row(definition, [&table], |row| row.get(0))?;
            writeln!(script, "{};", definition.replacen("CREATE TABLE", "CREATE TEMP TABLE", 1))?;
            let mut select = self.connection.prepare(&format!("SELECT * FROM {table}"))?;
            let width = select.column_count();
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let values = (0..width).map(|column| spelled(row.get_ref(column)?)).collect::<Result<Vec<_>>>()?;
                writeln!(script, "INSERT INTO temp.{table} VALUES ({});", values.join(", "))?;
            }
        }
        Ok(script)
    }
}

fn spelled(value: ValueRef) -> Result<String> {
    Ok(match value {
        ValueRef::Integer(units) => units.to_string(),
        ValueRef::Text(_) => literal(value.as_str()?),
        _ => "NULL".into(),
    })
}
