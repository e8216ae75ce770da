//! Where a file's table is: its header, its rows of data, and the rows around them that are not data.

mod asides;
pub mod body;
mod classifier;
mod doubts;
mod grid;
mod header;
mod headings;
mod left_out;
mod rule_rows;
mod summary_rows;
mod tied_rows;

pub use grid::Grid;
pub use left_out::{Reason, RowList};
pub use rule_rows::RuleLabel;
