//! The limits that several parts of the program must agree on.

use crate::error::{Result, problem_at};

/// SQLite allows a table 2,000 columns, and a dataset's table adds a few of its own.
pub const MAX_COLUMNS: usize = 1_900;
pub const MAX_QUERIES: usize = 500_000;
/// The projects that a batch names, over all its queries.
pub const MAX_QUERY_STEPS: usize = 10_000_000;

pub const MB: usize = 1_000_000;
/// For a table that cannot be stored as it is read.
const MAX_HELD_BYTES: usize = 320 * MB;

/// Roughly the memory of the rows that an import keeps until it has seen them all.
#[derive(Default)]
pub struct Held(usize);

impl Held {
    /// A row about a country is kept with its labels, and again in the tables that group it.
    pub fn add_country_row(&mut self, bytes: usize, place: impl FnOnce() -> String) -> Result<()> {
        self.add(500 + bytes, place, "Split the file, or remove the rows and columns that you do not need.")
    }

    pub fn add(&mut self, bytes: usize, place: impl FnOnce() -> String, remedy: &str) -> Result<()> {
        self.0 += bytes;
        if self.0 <= MAX_HELD_BYTES {
            return Ok(());
        }
        let what = format!("the rows so far take more memory than the limit of {} MB", MAX_HELD_BYTES / MB);
        Err(problem_at(place(), what, remedy))
    }
}
