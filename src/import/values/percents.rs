//! Catches `85%` beside `0.85` among one project's scores.

use super::Example;
use crate::error::Result;
use crate::import::mend::{Fault, Mend};
use crate::number::Decimal;
use crate::sheet::Origin;
use crate::store::Role;
use crate::text::quoted;

pub fn is_fraction(value: Decimal) -> bool {
    (1..=1_000_000_000).contains(&value.billionths())
}

/// The first score with a percent sign, and the first above 0 and up to 1 without.
#[derive(Clone, Default)]
pub struct PercentWatch {
    percent: Option<Example>,
    fraction: Option<Example>,
}

impl PercentWatch {
    #[inline]
    pub fn see(&mut self, line: usize, text: &str, value: Decimal) {
        let slot = if text.ends_with(['%', '％']) {
            &mut self.percent
        } else if is_fraction(value) {
            &mut self.fraction
        } else {
            return;
        };
        slot.get_or_insert_with(|| Example { line, text: text.to_owned() });
    }

    pub fn saw_fraction(&self) -> bool {
        self.fraction.is_some()
    }

    pub fn saw_percent(&self) -> bool {
        self.percent.is_some()
    }

    pub fn check(&self, origin: &Origin, header: &str) -> Result<()> {
        let (Some(percent), Some(fraction)) = (&self.percent, &self.fraction) else { return Ok(()) };
        let (fraction_text, percent_text) = (quoted(&fraction.text), quoted(&percent.text));
        let what = format!(
            "{fraction_text} has no percent sign, but {percent_text} on {} {} has",
            origin.line_word(),
            percent.line
        );
        let by_hand = "It may be a fraction or a percentage. Write all of these scores the same way";
        let fault = Fault::at(origin.cell(fraction.line, header), what, by_hand);
        Err(fault.or([Mend::Column(Role::Attribute, header.to_owned())], "to leave the column out").into())
    }
}
