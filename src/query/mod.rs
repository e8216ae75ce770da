//! A question as plain data, the two engines that answer it, and the check between them.

mod reference;
pub mod spec;
pub mod sql;
mod verify;
pub mod weights;

pub use verify::{Engine, Question, answer, mismatch};
