//! What counts. A [`Rule`] is a tree of parts: `flags` makes one, and each other file here is one walk of it.

mod advice;
mod flags;
mod options;
mod own_result;
mod priority;
mod refusals;
mod scales;
mod scoring;
mod shares;
mod stated;
mod tree;
mod values;
mod weights;
mod words;

pub use options::{DirectionArg, Measure, MeasureArg, RuleArgs};
pub use priority::WorstFirst;
pub use scales::Scaled;
pub use scoring::Scoring;
pub use shares::WeightedPart;
pub use stated::{Slots, Stated};
pub use tree::{Part, Rule};
pub use values::Pool;
