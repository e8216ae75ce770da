//! How a score is made: `options` as typed, `recipe` as they apply to one sheet, and `scoring` as expressions.

mod advice;
mod options;
mod recipe;
mod scales;
mod scoring;
mod weights;
mod words;

pub use advice::warn_of_direction;
pub use options::{DirectionArg, Measure, MeasureArg, RuleArgs};
pub use recipe::Recipe;
pub use scoring::Scoring;
pub use words::effect_of_gaps;
