//! The view that shows a dataset under its own name and headers.

use super::quote::identifier;
use super::{Column, Dataset, Kind};
use crate::number::Scale;
use crate::text::{joined, made_distinct};

pub fn column_names(dataset: &Dataset) -> Vec<String> {
    made_distinct(dataset.columns.iter().map(|column| column.header.as_str()))
}

pub fn definition(dataset: &Dataset) -> String {
    let names = column_names(dataset);
    let columns = dataset.columns.iter().zip(&names);
    let columns = columns.map(|(column, name)| format!("{} AS {}", value(column, dataset.kind), identifier(name)));
    let (name, rows) = (identifier(&dataset.name), dataset.rows_where([]));
    let columns = joined(columns, ",\n       ");
    format!(
        "CREATE VIEW {name} AS
SELECT {columns}
FROM {rows}"
    )
}

/// The casts give each column an affinity, so that `Year = 1960` and `Year = '1960'` both hold.
fn value(column: &Column, kind: Kind) -> String {
    if column.holds_numbers() && column.scale == Scale::WHOLE {
        column.natural(kind)
    } else if column.holds_numbers() {
        format!("CAST({} AS REAL)", column.natural(kind))
    } else {
        let affinity = if column.is_numeric { "NUMERIC" } else { "TEXT" };
        format!("CAST(NULLIF({}, '') AS {affinity})", column.field(kind))
    }
}
