//! Finds the columns among the scores that may only describe someone: flags, a survey's codes, and weights.

use super::headers::says_score;
use super::series::Series;
use super::verdict::Reason;
use crate::import::layout::Grid;
use crate::import::words::Words;

/// In fewer rows, real scores stay this low by chance.
const ROWS_FOR_FLAGS: usize = 6;
const ROWS_FOR_CODES: usize = 12;
const HIGHEST_CODE: f64 = 5.0;

pub fn find(grid: &Grid, scores: &[&Series]) -> Vec<(usize, Reason)> {
    let key = |series: &Series| grid.keys[series.column].as_str();
    // "Q7" is one of a series of questions, however few points it is worth.
    let is_headed_as_marks = |series: &Series| {
        says_score(key(series)) || grid.headers[series.column].ends_with(|c: char| c.is_ascii_digit())
    };
    let is_up_to = |series: &Series, most: f64| series.is_whole() && series.is_within(0.0, most);
    let flags_are_few = scores.iter().filter(|series| is_up_to(series, 1.0)).count() * 2 <= scores.len();
    let has_larger_marks =
        scores.iter().any(|series| is_headed_as_marks(series) && !series.is_within(0.0, 2.0 * HIGHEST_CODE));
    let doubt = |series: &Series| {
        let is_flag = flags_are_few && series.count() >= ROWS_FOR_FLAGS && is_up_to(series, 1.0);
        let is_code = has_larger_marks && series.count() >= ROWS_FOR_CODES && is_up_to(series, HIGHEST_CODE);
        if Words::Weight.has(key(series)) || matches!(key(series), "credits" | "creditos" | "ects") {
            Some(Reason::Weight)
        } else {
            ((is_flag || is_code) && series.different() > 1 && !is_headed_as_marks(series)).then_some(Reason::Code)
        }
    };
    scores.iter().filter(|_| scores.len() > 1).filter_map(|series| Some((series.column, doubt(series)?))).collect()
}
