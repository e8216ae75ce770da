//! What counts. A [`Rule`] is a tree of parts: `flags` or `file` makes one, and each other file here is one walk of it.

mod advice;
mod balance;
mod bands;
pub mod file;
mod flags;
mod formula;
mod gates;
mod linear;
mod options;
mod own_result;
mod priority;
mod refusals;
mod roles;
mod rows;
mod scales;
mod scoring;
mod shares;
mod stated;
mod tree;
mod trial;
mod values;
mod weights;
mod words;
mod workings;

pub use bands::{Bands, Place};
pub use formula::Rounding;
pub use linear::WeightedPart;
pub use options::{DirectionArg, Measure, MeasureArg, RuleArgs, ScaleBy};
pub use priority::WorstFirst;
pub use scales::Scaled;
pub use scoring::Scoring;
pub use shares::Shares;
pub use stated::{Slots, Stated};
pub use tree::{Part, Rule, Scale};
pub use values::Pool;
pub use workings::are_apart;
