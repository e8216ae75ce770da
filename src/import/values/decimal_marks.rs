//! What cells show of a file's decimal mark.

use super::numeral::Numeral;
use crate::number::{Decimal, DecimalMark};

/// The decimal marks that cells have shown beyond doubt.
#[derive(Clone, Copy, Default)]
pub struct MarksSeen {
    pub point: bool,
    pub comma: bool,
}

impl MarksSeen {
    pub fn add(&mut self, mark: DecimalMark) {
        match mark {
            DecimalMark::Point => self.point = true,
            DecimalMark::Comma => self.comma = true,
        }
    }

    pub fn is_empty(self) -> bool {
        !self.point && !self.comma
    }

    pub fn sole_mark(self) -> Option<DecimalMark> {
        (self.point != self.comma).then_some(if self.point { DecimalMark::Point } else { DecimalMark::Comma })
    }
}

pub fn sole_reading(numeral: Numeral) -> Option<(DecimalMark, Decimal)> {
    match (numeral.point, numeral.comma) {
        (Some(value), None) => Some((DecimalMark::Point, value)),
        (None, Some(value)) => Some((DecimalMark::Comma, value)),
        _ => None,
    }
}
