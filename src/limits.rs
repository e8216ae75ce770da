//! The limits that reading a file and storing it must agree on.

/// SQLite allows a table 2,000 columns, and a dataset's table adds a few of its own.
pub const MAX_COLUMNS: usize = 1_900;
