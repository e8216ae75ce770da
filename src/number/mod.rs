//! Numbers with every digit: decimals as they are stored, and fractions of any size.

mod appearance;
mod decimal;
mod fraction;
mod least_squares;
mod real;

pub use appearance::{Appearance, CURRENCY_SIGNS, Currency};
pub use decimal::{Decimal, DecimalMark, STORED_UNITS, Scale};
pub use fraction::Fraction;
pub use least_squares::best_weights;
pub use real::{MOST_DIGITS, Real};
