//! Lines up the tied rows of a medal table copied from a web page, where one rank cell spans them all.

use crate::import::values::medal::colour;
use crate::import::words::{Words, header_key};
use crate::sheet::Row;
use crate::store::Role;

/// Whether this heads a medal table that starts with the rank.
pub fn may_be_under(header: &Row) -> bool {
    let first = header_key(header.cell(0));
    (header.cell(0) == "#" || Words::any_has(&[Words::Position, Words::RowNumber], &first))
        && header.filled().any(|(_, text)| colour(text) == Some(Role::Gold))
}

/// Gives an empty rank to a row that is one cell short and starts with a name.
pub fn line_up(row: &mut Row, header: &Row) {
    let first = row.cell(0);
    let is_name =
        !first.starts_with(|c: char| c.is_ascii_digit()) && first.chars().filter(|c| c.is_alphabetic()).count() > 1;
    if is_name && row.filled_width() + 1 == header.filled_width() {
        row.shift_right();
    }
}
