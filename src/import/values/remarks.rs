//! Tells the user how cells that are more than digits were read.

use super::Example;
use super::numeral::{Notation, parse_plain};
use crate::notes::Notes;
use crate::number::Decimal;
use crate::sheet::Origin;
use crate::text::{counted, listed, quoted};

/// What one column's cells have shown.
#[derive(Default)]
pub struct Remarks {
    footnoted: usize,
    first_footnoted: Option<(Example, Decimal)>,
    first_duration: Option<(Example, Decimal)>,
    /// Whether a cell is a number with no unit, other than 0.
    has_bare_numbers: bool,
    pub has_levels: bool,
}

impl Remarks {
    /// Plain digits are read too quickly to be seen one by one, so the sample speaks for them.
    pub fn starting_with<'a>(sample: impl Iterator<Item = &'a str>) -> Self {
        let has_bare_numbers =
            sample.filter_map(|text| parse_plain(text.as_bytes())).any(|(value, _)| value != Decimal::ZERO);
        Self { has_bare_numbers, ..Self::default() }
    }

    pub fn see(&mut self, line: usize, text: &str, notation: Notation, value: Decimal) {
        let first = match notation {
            Notation::Digits | Notation::Fraction => {
                self.has_bare_numbers |= value != Decimal::ZERO;
                return;
            }
            Notation::Duration => &mut self.first_duration,
            Notation::Footnoted => {
                self.footnoted += 1;
                &mut self.first_footnoted
            }
        };
        first.get_or_insert_with(|| (Example { line, text: text.to_owned() }, value));
    }
}

/// `columns` are each a header and its remarks.
pub fn tell(columns: &[(&str, &Remarks)], origin: &Origin, notes: &mut Notes) {
    let reading = |(cell, value): &(Example, Decimal)| {
        format!("{} on {} {} is {value}", quoted(&cell.text), origin.line_word(), cell.line)
    };
    if let Some(first) = columns.iter().find_map(|(_, remarks)| remarks.first_footnoted.as_ref()) {
        let scores = counted(columns.iter().map(|(_, remarks)| remarks.footnoted).sum(), "score");
        notes.info(format!("  {scores} read without a star or footnote mark: {}", reading(first)));
    }
    let timed =
        || columns.iter().filter_map(|(header, remarks)| Some((header, remarks, remarks.first_duration.as_ref()?)));
    let Some((.., first)) = timed().next() else { return };
    let headers = listed(timed().map(|(header, ..)| quoted(header)), 5);
    notes.info(format!("  in seconds: {headers} ({})", reading(first)));
    if let Some((header, _, first)) = timed().find(|(_, remarks, _)| remarks.has_bare_numbers) {
        notes.warn(format!(
            "{} has plain numbers among its times, and they were read as seconds too ({}). If they are not, write them as times.",
            quoted(header),
            reading(first)
        ));
    }
}
