//! How many rows are read, and how long one may be.

pub const MAX_ROWS: usize = 20_000_000;
pub const MAX_ROW_BYTES: usize = 1 << 20;
pub const MAX_WORKBOOK_ROWS: usize = 1_048_576;
/// An ods file can write one cell and a count, so that a small file fills any memory.
pub const MAX_REPEATED_CELLS: usize = 10_000_000;
