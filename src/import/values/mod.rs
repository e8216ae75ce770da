//! What a cell says: a number, a missing mark, a medal or a country.

pub mod countries;
mod durations;
mod fractions;
mod levels;
mod marks;
pub mod medal;
mod numbers;
mod numeral;
mod percents;
mod remarks;
mod spelling;
mod strays;

pub use durations::is_duration;
pub use levels::Levels;
pub use marks::{is_mark, split_mark};
pub use numbers::{Numbers, Quantity};
pub use numeral::{Numeral, is_blank_or_dash, is_missing, is_number};
pub use percents::{PercentWatch, is_fraction};
pub use spelling::Spellings;
pub use strays::Strays;
