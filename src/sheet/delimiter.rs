//! The character between cells, and how to find it from a file's first rows.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use super::records::Records;

const LINES_OF_EVIDENCE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(u8);

impl Delimiter {
    pub const COMMA: Self = Self(b',');
    pub const SEMICOLON: Self = Self(b';');
    pub const TAB: Self = Self(b'\t');
    const BAR: Self = Self(b'|');
    /// On equal evidence the later wins: a comma is the likeliest to be part of the text.
    const USUAL: [(Self, &str); 4] =
        [(Self::COMMA, "comma"), (Self::BAR, "bar"), (Self::SEMICOLON, "semicolon"), (Self::TAB, "tab")];

    pub fn byte(self) -> u8 {
        self.0
    }

    /// The delimiter that Excel's `sep=;` names, if that is the first line.
    pub(super) fn declared(start: &[u8]) -> Option<Self> {
        let line = start.split(|byte| b"\r\n".contains(byte)).next()?;
        let line = line.strip_prefix(b"\"").unwrap_or(line);
        let (word, rest) = line.split_at_checked(4)?;
        let (&byte, padding) = rest.split_first()?;
        let only_padding = padding.iter().all(|&pad| pad == byte || b"\" ".contains(&pad));
        (word.eq_ignore_ascii_case(b"sep=") && only_padding).then(|| Self::checked(byte))?
    }

    pub fn detect(start: &[u8]) -> Self {
        let present = Self::USUAL.map(|(usual, _)| usual).into_iter().filter(|d| start.contains(&d.0));
        let scored = present.map(|delimiter| (delimiter.evidence(start), delimiter));
        let best = scored.filter(|&(evidence, _)| evidence > 0).max_by_key(|&(evidence, _)| evidence);
        best.map_or(Self::COMMA, |(_, delimiter)| delimiter)
    }

    /// Rows that split count for a delimiter, more so if they split alike; rows whose cells
    /// still hold another delimiter count against it.
    fn evidence(self, start: &[u8]) -> usize {
        let mut records = Records::new(start, self.0);
        let mut rows_of_width = HashMap::new();
        let mut clean_rows = 0;
        while matches!(records.advance(), Ok(true)) && records.line() <= LINES_OF_EVIDENCE {
            let record = records.current();
            if record.len() > 1 {
                *rows_of_width.entry(record.len()).or_insert(0) += 1;
                clean_rows += usize::from(!record.iter().any(|cell| self.leaves_another(cell)));
            }
        }
        clean_rows + rows_of_width.into_values().max().unwrap_or(0)
    }

    fn leaves_another(self, cell: &[u8]) -> bool {
        // A comma is ordinary text in a number, and so is a single one in a name: "9,5" and "Lee, Ann".
        let is_number = !cell.iter().any(u8::is_ascii_alphabetic);
        let is_name =
            cell.windows(2).any(|pair| pair == b", ") && cell.iter().filter(|&&byte| byte == b',').count() == 1;
        let is_expected = |other| other == self || (other == Self::COMMA && (is_number || is_name));
        Self::USUAL.iter().any(|&(other, _)| cell.contains(&other.0) && !is_expected(other))
    }

    fn checked(byte: u8) -> Option<Self> {
        (byte.is_ascii() && !b"\"\r\n".contains(&byte)).then_some(Self(byte))
    }
}

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = || Self::USUAL.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        match text.as_bytes() {
            &[byte] => Self::checked(byte),
            b"\\t" => Some(Self::TAB),
            _ => named().map(|&(delimiter, _)| delimiter),
        }
        .ok_or("give one ASCII character other than a quote, or comma, semicolon, tab or bar")
    }
}

impl fmt::Display for Delimiter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::USUAL.iter().find(|(usual, _)| usual == self) {
            Some((_, name)) => out.write_str(name),
            None => write!(out, "{:?}", char::from(self.0)),
        }
    }
}
