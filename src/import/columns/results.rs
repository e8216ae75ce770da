//! Finds the columns that are worked out from others: sums, means, percentages, differences and weighted sums.

use super::series::Series;
use super::verdict::{Reason, Verdict};
use crate::import::layout::Grid;
use crate::import::words::Words;

/// How many neighbours are tried as a result's parts. All of them together are tried too.
const REACH: usize = 24;
/// In a wider sheet, only the columns at either end and those headed as results are tried.
const WIDEST_TRIED_WHOLE: usize = 60;
/// Agreement is measured in digits: 5 is what chance gives once in 100,000 times.
const DIGITS_TO_SET_ASIDE: f64 = 5.0;
const DIGITS_TO_BE_SURE: f64 = 9.0;

pub fn find(grid: &Grid, columns: &[Series]) -> Vec<(usize, Verdict)> {
    let is_headed = |series: &Series| {
        let mut words = grid.keys[series.column].split(' ');
        grid.headers[series.column].contains('%')
            || words.any(|word| Words::any_has(&[Words::Sum, Words::Mean, Words::ResultWord], word))
    };
    let headers_tell = columns.iter().filter(|series| is_headed(series)).count() <= WIDEST_TRIED_WHOLE;
    let target = |at: usize| {
        let (series, is_headed) = (&columns[at], headers_tell && is_headed(&columns[at]));
        let is_tried = is_headed || columns.len() <= WIDEST_TRIED_WHOLE || at < 3 || at + 5 > columns.len();
        is_tried.then(|| Target::new(series, is_headed))
    };
    let (mut found, mut parts, mut subtotals) = (Vec::new(), Vec::<&Series>::new(), Vec::new());
    let mut kept = Vec::new();
    for (at, series) in columns.iter().enumerate() {
        let nearest_first: Vec<&Series> = parts.iter().rev().copied().collect();
        let verdict = target(at).and_then(|target| {
            let simple = target.of_a_run(&nearest_first).or_else(|| target.of_a_run(&subtotals));
            simple.or_else(|| target.of_a_pair(&nearest_first)).or_else(|| target.weighted(&nearest_first))
        });
        let key = &grid.keys[series.column];
        let is_said = || parts.len() > 1 && Words::Worked.occurs_in(key);
        match verdict.or_else(|| is_said().then_some(Verdict::Likely(Reason::Result))) {
            Some(verdict) => {
                found.push((series.column, verdict));
                subtotals.insert(0, series);
            }
            None => {
                if parts.len() > 1 && at + 1 == columns.len() && Words::MayBeResult.has(key) {
                    found.push((series.column, Verdict::DoubtfulScore(Reason::Result)));
                }
                parts.push(series);
                kept.push(at);
            }
        }
    }
    // A result may also stand before its parts.
    for (place, &at) in kept.iter().enumerate() {
        let after = &parts[place + 1..];
        let weighted = |target: &Target| target.weighted(after).filter(|_| place == 0 || target.is_headed);
        let verdict = target(at).and_then(|target| target.of_a_run(after).or_else(|| weighted(&target)));
        found.extend(verdict.map(|verdict| (columns[at].column, verdict)));
    }
    found
}

/// Whether a result puts any two rows in the opposite order to the sums of its parts.
pub fn reorders(result: &Series, parts: &[Series]) -> bool {
    let sum = |row: usize| parts.iter().filter_map(|part| part.values[row]).sum::<f64>();
    let rows: Vec<(f64, f64)> =
        result.values.iter().enumerate().filter_map(|(row, value)| Some(((*value)?, sum(row)))).collect();
    let rounding = parts.iter().map(|part| part.step).fold(result.step, f64::min) / 2.0;
    rows.iter().any(|one| rows.iter().any(|other| one.0 > other.0 && one.1 + rounding < other.1))
}

/// A column that may be a result.
struct Target {
    /// Each row that has a value.
    rows: Vec<(usize, f64)>,
    step: f64,
    different: usize,
    /// How unlikely one row is to agree by chance.
    digits_a_row: f64,
    is_headed: bool,
}

impl Target {
    fn new(series: &Series, is_headed: bool) -> Self {
        let rows: Vec<(usize, f64)> =
            series.values.iter().enumerate().filter_map(|(row, value)| Some((row, (*value)?))).collect();
        let mut sorted: Vec<f64> = series.present().collect();
        sorted.sort_by(f64::total_cmp);
        let middle_half = sorted[sorted.len() * 3 / 4] - sorted[sorted.len() / 4];
        let digits_a_row = (1.0 + middle_half / series.step).log10().min(2.0);
        Self { rows, step: series.step, different: series.different(), digits_a_row, is_headed }
    }

    /// Whether a formula with so many fitted numbers gives the column, in enough rows to rule out chance.
    /// Some rows may have been changed by hand, or by a rule such as dropping the worst score.
    fn follows(&self, fitted: usize, slack: f64, formula: impl Fn(usize) -> f64) -> Option<Verdict> {
        let spare_rows = self.rows.len().checked_sub(fitted)?;
        let digits = spare_rows as f64 * self.digits_a_row / slack;
        let is_enough = match self.is_headed {
            true => spare_rows >= 2 && self.different > 1,
            false => spare_rows >= 4 && self.different > 3 && digits >= DIGITS_TO_SET_ASIDE,
        };
        let agrees = |row: usize, value: f64| (formula(row) - value).abs() <= self.step * slack * 0.501;
        let misses = self.rows.iter().filter(|&&(row, value)| !agrees(row, value));
        let allowed = match self.digits_a_row >= 1.0 && self.different >= 8 {
            true if fitted == 0 => self.different / 4,
            true => self.different / 20,
            false => 0,
        };
        let misses = if is_enough { misses.take(allowed + 1).count() } else { return None };
        let needed = if self.is_headed { 3.0 } else { DIGITS_TO_BE_SURE };
        (misses <= allowed).then(|| Verdict::aside(Reason::Result, digits >= needed && misses * 20 <= self.rows.len()))
    }

    /// The sum of the nearest columns, their mean with gaps skipped or as zeros, or their sum as a percentage.
    fn of_a_run(&self, parts: &[&Series]) -> Option<Verdict> {
        let height = parts.first()?.values.len();
        let (mut sums, mut counts) = (vec![0.0; height], vec![0.0_f64; height]);
        let &(top_row, top) = self.rows.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        for (length, part) in (1..).zip(parts) {
            for (row, value) in part.values.iter().enumerate() {
                sums[row] += value.unwrap_or(0.0);
                counts[row] += f64::from(u8::from(value.is_some()));
            }
            let factor = top / sums[top_row];
            let scaled = || self.follows(1, 2.0, |row| sums[row] * factor);
            let verdict = match length {
                1 if self.is_headed && self.different > 3 && factor > 1.0 && top <= 100.0 => scaled(),
                _ if length == 1 || (length > REACH && length < parts.len()) => None,
                _ => (self.follows(0, 1.0, |row| sums[row]))
                    .or_else(|| self.follows(0, 1.0, |row| sums[row] / counts[row].max(1.0)))
                    .or_else(|| self.follows(0, 1.0, |row| sums[row] / length as f64))
                    .or_else(|| scaled().filter(|_| self.different > 3)),
            };
            if verdict.is_some() {
                return verdict;
            }
        }
        None
    }

    /// One column less another, or as a share of it.
    fn of_a_pair(&self, parts: &[&Series]) -> Option<Verdict> {
        let near = || parts.iter().take(REACH / 2).filter(|_| self.different > 2);
        let pairs = near().flat_map(|a| near().map(move |b| (a, b)));
        pairs.filter(|(a, b)| a.column != b.column && !b.is_within(0.0, 0.0)).find_map(|(a, b)| {
            let (a, b) = (|row: usize| a.values[row].unwrap_or(0.0), |row: usize| b.values[row].unwrap_or(0.0));
            (self.follows(0, 1.0, |row| a(row) - b(row)))
                .or_else(|| self.follows(0, 1.0, |row| 100.0 * a(row) / b(row)))
                .or_else(|| self.follows(0, 1.0, |row| a(row) / b(row)))
        })
    }

    fn weighted(&self, parts: &[&Series]) -> Option<Verdict> {
        let parts = &parts[..parts.len().min(REACH).min(self.rows.len().saturating_sub(3))];
        let value = |part: usize, row: usize| parts[part].values[row].unwrap_or(0.0);
        let weights = best_weights(&self.rows, parts.len(), value);
        let largest = |part: usize| parts[part].present().fold(0.0, |most, value| value.abs().max(most));
        let counting = (0..parts.len()).filter(|&part| weights[part].abs() * largest(part) > 2.0 * self.step);
        // A negative weight more often means that this column is a part, and another is the result.
        if counting.clone().count() < 2 || (!self.is_headed && counting.clone().any(|part| weights[part] < 0.0)) {
            return None;
        }
        // The parts are often shown rounded too, so the fit may be off by a whole step.
        let formula = |row| weights.iter().enumerate().map(|(part, weight)| weight * value(part, row)).sum();
        self.follows(parts.len(), 2.0, formula).map(|_| Verdict::Weighted)
    }
}

/// The weights with the least squared error. A part that follows from the earlier ones gets none.
fn best_weights(rows: &[(usize, f64)], parts: usize, value: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut equations = vec![vec![0.0; parts + 1]; parts];
    for &(row, result) in rows {
        let cells: Vec<f64> = (0..parts).map(|part| value(part, row)).chain([result]).collect();
        for (equation, own) in equations.iter_mut().zip(&cells) {
            equation.iter_mut().zip(&cells).for_each(|(sum, other)| *sum += own * other);
        }
    }
    let sizes: Vec<f64> = (0..parts).map(|part| equations[part][part]).collect();
    for part in 0..parts {
        let pivot = equations[part][part];
        let solved: Vec<f64> =
            equations[part].iter().map(|term| if pivot > sizes[part] * 1e-10 { term / pivot } else { 0.0 }).collect();
        for equation in &mut equations {
            let factor = equation[part];
            equation.iter_mut().zip(&solved).for_each(|(term, solved)| *term -= factor * solved);
        }
        equations[part] = solved;
    }
    equations.iter().map(|equation| equation[parts]).collect()
}
