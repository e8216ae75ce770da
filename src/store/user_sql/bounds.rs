//! Keeps the user's SQL, and its result, within a fixed memory.

use rusqlite::limits::Limit;
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, Statement};

use crate::error::{Error, Result, problem};
use crate::limits::MB;

const MAX_VALUE_BYTES: usize = 10 * MB;
const MAX_WORKING_BYTES: usize = 200 * MB;
const MAX_RESULT_BYTES: usize = 250 * MB;
/// What an allocation costs beside its content.
const OVERHEAD: usize = 32;

pub fn impose(connection: &Connection) -> Result<()> {
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES as i32)?;
    Ok(connection.pragma_update_and_check(None, "hard_heap_limit", MAX_WORKING_BYTES as i64, |_| Ok(()))?)
}

/// The result, each value passed through `cell`. `worded` words any failure but a limit.
pub fn rows<C>(
    select: &mut Statement,
    cell: impl Fn(Value) -> C,
    worded: impl Fn(rusqlite::Error) -> Error,
) -> Result<Vec<Vec<C>>> {
    let failed = |error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::TooBig) => past_limit("one value", MAX_VALUE_BYTES),
        Some(ErrorCode::OutOfMemory) => past_limit("the SQL's working memory", MAX_WORKING_BYTES),
        _ => worded(error),
    };
    let (width, mut rows, mut bytes) = (select.column_count(), Vec::new(), 0);
    let mut found = select.query([]).map_err(failed)?;
    while let Some(row) = found.next().map_err(failed)? {
        let mut cells = Vec::with_capacity(width);
        bytes += size_of::<Vec<C>>() + OVERHEAD;
        for column in 0..width {
            let value = row.get(column).map_err(failed)?;
            bytes += size_of::<C>() + content_bytes(&value);
            if bytes > MAX_RESULT_BYTES {
                return Err(past_limit("the result", MAX_RESULT_BYTES));
            }
            cells.push(cell(value));
        }
        rows.push(cells);
    }
    Ok(rows)
}

fn content_bytes(value: &Value) -> usize {
    match value {
        Value::Text(text) => OVERHEAD + text.len(),
        // It is shown in hexadecimal.
        Value::Blob(bytes) => OVERHEAD + 2 * bytes.len(),
        _ => 0,
    }
}

fn past_limit(what: &str, limit: usize) -> Error {
    problem(
        format!("{what} is larger than the limit of {} MB", limit / MB),
        "Ask for less with WHERE or LIMIT, or open the database in the sqlite3 shell.",
    )
}
