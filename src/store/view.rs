//! The view that shows a dataset under its own name and headers.

use super::quote::identifier;
use super::{Column, Dataset, Kind, Repeats, Role};
use crate::number::Scale;
use crate::text::{joined, made_distinct};

pub fn column_names(dataset: &Dataset) -> Vec<String> {
    made_distinct(dataset.columns.iter().map(|column| column.header.as_str()))
}

/// What a view has a row for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Rows,
    /// For each person and period, with their rows combined by the dataset's rule.
    People,
    /// For each country and Games of a list of medals, whatever the events.
    Tally,
}

pub fn definition(dataset: &Dataset, shape: View) -> String {
    if shape == View::Tally {
        return of_list(dataset);
    }
    let rule = dataset.repeats.filter(|_| shape == View::People);
    let combined = |column: &Column| match (rule.filter(|_| column.holds_numbers()), value(column, dataset.kind)) {
        (Some(Repeats::Sum), _) => {
            format!("CAST(SUM({}) / {}.0 AS NUMERIC)", column.field(dataset.kind), column.scale.one())
        }
        (Some(Repeats::Average), value) => format!("CAST(ROUND(AVG({value}), {}) AS REAL)", Scale::FINEST.decimals()),
        (Some(_), value) => format!("MAX({value})"),
        (None, value) => value,
    };
    let names = column_names(dataset);
    let columns = dataset
        .columns
        .iter()
        .zip(&names)
        .map(|(column, name)| format!("{} AS {}", combined(column), identifier(name)));
    let mut rows = dataset.rows_where([]);
    if rule.is_some() {
        let labels = dataset.columns.iter().filter(|column| !column.holds_numbers());
        rows += &format!(
            "\nGROUP BY {}\nORDER BY MIN(position)",
            joined(labels.map(|column| format!("{}.{}", dataset.table(), column.field(dataset.kind))), ", ")
        );
    } else {
        // SQLite cannot index a cast. This makes it copy the view for a join, and index the copy.
        rows += "\nLIMIT -1";
    }
    indoc::formatdoc! {"
        CREATE VIEW {} AS
        SELECT {}
        FROM {rows}", identifier(&dataset.name), joined(columns, ",\n       ")}
}

/// With one `MIN` in a query, SQLite takes the ungrouped columns from the row that has it.
fn of_list(dataset: &Dataset) -> String {
    // Several lists end with the column that says which one a row is from.
    let is_source = |column: &Column| dataset.columns.last() == Some(column) && column.header.starts_with("source");
    let is_shown = |column: &&Column| column.role != Role::Attribute || is_source(column);
    let shown: Vec<&Column> = dataset.columns.iter().filter(is_shown).collect();
    let names = made_distinct(shown.iter().map(|column| column.header.as_str()));
    let columns = shown.iter().zip(&names).map(|(column, name)| match value(column, dataset.kind) {
        count if column.holds_numbers() => format!("CAST(SUM({count}) AS INTEGER) AS {}", identifier(name)),
        label => format!("{label} AS {}", identifier(name)),
    });
    let games = shown.iter().filter(|column| column.role.describes_a_row()).map(|column| column.field(dataset.kind));
    indoc::formatdoc! {"
        CREATE VIEW {} AS
        SELECT {}
        FROM {}
        GROUP BY {}
        ORDER BY MIN(position)",
        identifier(&dataset.name),
        joined(columns, ",\n       "),
        dataset.rows_where([]),
        joined(["identity".to_owned()].into_iter().chain(games), ", "),
    }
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
