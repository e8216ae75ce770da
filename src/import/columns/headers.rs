//! What a header alone says of whether its column holds scores.

use super::verdict::Reason;
use crate::import::layout::Grid;
use crate::import::words::{Words, heads_ids};

/// What a header rules out, whatever the values are.
pub fn by_header(grid: &Grid, column: usize) -> Option<Reason> {
    let key = grid.keys[column].as_str();
    let (first, last) = (key.split(' ').next().unwrap_or(key), key.rsplit(' ').next().unwrap_or(key));
    let is_at_an_end = |words: Words| words.has(key) || (!says_score(key) && (words.has(first) || words.has(last)));
    let summary = [Words::Sum, Words::Mean, Words::Least, Words::Most];
    // "Start date", but not "Completion to date"; "Average score", but not "Total sales".
    let reasons = [
        (Reason::RowNumber, grid.headers[column] == "#" || Words::RowNumber.has(key)),
        (Reason::Position, Words::Position.has(key) || (Words::PositionEnd.has(last) && !Words::Mean.has(first))),
        (Reason::Age, is_at_an_end(Words::Age)),
        (Reason::Identifier, heads_ids(key) || Words::NumberEnd.has(last) || is_at_an_end(Words::Contact)),
        (Reason::Identifier, is_at_an_end(Words::NumberEnd) || Words::NumberEnd.ends(key)),
        (Reason::Time, Words::Moment.has(key) || (Words::MomentEnd.has(last) && !key.ends_with("to date"))),
        (Reason::Time, Words::MomentStart.has(first) && !says_score(key)),
        (Reason::Maximum, Words::OutOf.has(key)),
        (Reason::Label, Words::Attribute.has(key) || (Words::Remark.has(last) && !grid.profiles[column].is_numeric())),
        (Reason::Result, Words::Result.has(key) || Words::any_has(&summary, key)),
        (Reason::Result, Words::any_has(&summary, &Words::SummaryFiller.removed_from(key))),
    ];
    reasons.into_iter().find(|&(_, applies)| applies).map(|(reason, _)| reason)
}

/// Whether a header has a word for a score or for something that people are measured by.
pub fn says_score(key: &str) -> bool {
    key.split(' ').any(|word| Words::any_has(&[Words::Score, Words::Measure, Words::Work], word))
}
