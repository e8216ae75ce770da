//! Finds names in the text of the user's SQL, which need not be valid.

use crate::store::Dataset;
use crate::store::quote::identifier;

/// The datasets whose view or table is named.
pub fn datasets<'d>(sql: &str, all: &'d [Dataset]) -> Vec<&'d Dataset> {
    let sql = sql.to_ascii_lowercase();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_named = |name: &str| {
        sql.contains(&identifier(name))
            || around(&sql, name).any(|(before, after)| !before.ends_with(is_word) && !after.starts_with(is_word))
    };
    all.iter().filter(|dataset| is_named(&dataset.name.to_ascii_lowercase()) || is_named(&dataset.table())).collect()
}

/// The text before and after each place where `part` stands.
pub fn around<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(part).map(|(at, part)| (&text[..at], &text[at + part.len()..]))
}
