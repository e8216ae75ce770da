//! A question as plain data, the two engines that answer it, and the check between them.

mod close_calls;
mod long_result;
pub mod rank_range;
mod reference;
pub mod spec;
mod sql;
mod verify;
pub mod weights;
#[cfg(test)]
mod wrong_sql;

pub use long_result::answer_in_two;
pub use verify::{Answer, Engine, answer, mismatch};
