//! Runs the user's own `SELECT`, and nothing that could change the database or write a file.

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::Value;
use rusqlite::{ErrorCode, Statement};

use super::Database;
use crate::error::{Error, Result, problem};
use crate::text::{listed, quoted};

/// Pragmas that only describe the schema.
const DESCRIBING_PRAGMAS: [&str; 3] = ["table_info", "table_xinfo", "table_list"];

impl Database {
    /// The result's column names, and its rows with each value passed through `cell`.
    pub fn select<C>(mut self, sql: &str, cell: impl Fn(Value) -> C) -> Result<(Vec<String>, Vec<Vec<C>>)> {
        let names: Vec<String> = self.datasets()?.iter().map(|dataset| quoted(&dataset.name)).collect();
        let worded = |error| worded(error, &names);
        // A read-only connection still runs ATTACH and VACUUM INTO.
        self.connection.authorizer(Some(only_reads))?;
        let mut select = self.connection.prepare(sql).map_err(worded)?;
        if !select.readonly() || select.column_count() == 0 {
            return Err(refused());
        }
        let columns = select.column_names().map(str::to_owned).collect();
        Ok((columns, rows(&mut select, cell).map_err(worded)?))
    }
}

fn rows<C>(select: &mut Statement, cell: impl Fn(Value) -> C) -> rusqlite::Result<Vec<Vec<C>>> {
    let width = select.column_count();
    select.query_map([], |row| (0..width).map(|column| row.get(column).map(&cell)).collect())?.collect()
}

fn only_reads(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive | AuthAction::Function { .. } => {
            Authorization::Allow
        }
        AuthAction::Pragma { pragma_name, .. } if DESCRIBING_PRAGMAS.contains(&pragma_name.to_lowercase().as_str()) => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }
}

fn refused() -> Error {
    problem(
        "only one SELECT is allowed: `standings sql` changes nothing and writes no file",
        "Use import and drop to change datasets, and -o to save a result.",
    )
}

fn worded(error: rusqlite::Error, datasets: &[String]) -> Error {
    let message = match &error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    };
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::DatabaseBusy | ErrorCode::SystemIoFailure) => error.into(),
        Some(ErrorCode::AuthorizationForStatementDenied) => refused(),
        _ if matches!(error, rusqlite::Error::MultipleStatement) => refused(),
        _ if message.starts_with("not authorized") || message.starts_with("cannot modify") => refused(),
        _ => {
            let remedy = format!("The views are {}; `standings show NAME` lists one's columns.", listed(datasets, 12));
            problem(format!("the SQL failed: {message}"), remedy)
        }
    }
}
