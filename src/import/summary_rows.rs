//! Recognises rows that sum up the others: by their label and, where that could be someone's
//! name, by their values.

use super::words::{Words, header_key};
use crate::number::{Decimal, Scale};
use crate::sheet::Row;
use crate::text::plain_words;

const SUMMARY_WORDS: [Words; 5] = [Words::Sum, Words::Mean, Words::Least, Words::Most, Words::OtherSummary];

/// What a label says about its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// "Total", "Class average".
    Certain,
    /// "Sales total": a summary if its values bear that out.
    Likely(Words),
    /// "Max": a summary if its values bear that out and it closes the table.
    Doubtful(Words),
}

pub fn claim(label: &str) -> Option<Claim> {
    if !may_claim(label) {
        return None;
    }
    let key = header_key(label);
    let is_filler = |word: &&str| Words::SummaryFiller.has(word) || word.parse::<u64>().is_ok();
    let core = key.split(' ').filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" ");
    let named = |word: &str| SUMMARY_WORDS.into_iter().find(|words| words.has(word));
    match named(&key).or_else(|| named(&core)) {
        Some(statistic)
            if Words::AlsoAName.has(&core) && !Words::SummaryFiller.occurs_in(&key) && !label.ends_with(':') =>
        {
            Some(Claim::Doubtful(statistic))
        }
        Some(_) => Some(Claim::Certain),
        None => key.split(' ').filter(|word| !Words::AlsoAName.has(word)).find_map(named).map(Claim::Likely),
    }
}

/// Which statistic a label names, in any of its words.
pub fn statistic(label: &str) -> Option<Words> {
    let key = header_key(label);
    SUMMARY_WORDS.into_iter().find(|words| words.has(&key) || words.occurs_in(&key))
}

/// A quick test that spares nearly every name the work above.
fn may_claim(label: &str) -> bool {
    if label.bytes().filter(|byte| !byte.is_ascii_digit()).count() < 3 {
        return false;
    }
    let words = plain_words(label.split(['(', '[']).next().unwrap_or(label));
    words.split(' ').chain([words.as_str()]).any(|text| Words::any_has(&SUMMARY_WORDS, text))
}

/// Whether a row is plainly a summary, before anything is known about the columns.
pub fn is_obvious(row: &Row) -> bool {
    row.filled().next().is_some_and(|(_, first)| claim(first) == Some(Claim::Certain))
}

/// One column's values so far, in billionths.
#[derive(Clone, Copy)]
struct Tally {
    sum: i128,
    count: i128,
    least: i128,
    most: i128,
}

impl Tally {
    const EMPTY: Self = Self { sum: 0, count: 0, least: i128::MAX, most: i128::MIN };

    fn merge(&mut self, other: Self) {
        self.sum = self.sum.saturating_add(other.sum);
        self.count += other.count;
        self.least = self.least.min(other.least);
        self.most = self.most.max(other.most);
    }

    /// A sum or a mean may be rounded to the decimals that it shows.
    fn gives(&self, statistic: Words, value: Decimal) -> bool {
        let exact = match statistic {
            _ if self.count == 0 => 0,
            Words::Sum => self.sum,
            Words::Mean => self.sum / self.count,
            Words::Least => return value.billionths() == self.least,
            Words::Most => return value.billionths() == self.most,
            _ => self.count * i128::from(Scale::FINEST.one()),
        };
        let last_place = i128::from(value.scale().factor_to(Scale::FINEST));
        value.billionths().abs_diff(exact) <= (last_place / 2 + 1).unsigned_abs()
    }
}

/// The number columns' running totals: before the last summary row, and since.
pub struct Tallies {
    earlier: Vec<Tally>,
    section: Vec<Tally>,
    pub rows: usize,
}

impl Tallies {
    pub fn new(columns: usize) -> Self {
        Self { earlier: vec![Tally::EMPTY; columns], section: vec![Tally::EMPTY; columns], rows: 0 }
    }

    pub fn add(&mut self, values: &[Option<Decimal>]) {
        self.rows += 1;
        for (tally, value) in self.section.iter_mut().zip(values) {
            if let Some(value) = value.map(Decimal::billionths) {
                tally.merge(Tally { sum: value, count: 1, least: value, most: value });
            }
        }
    }

    pub fn start_section(&mut self) {
        for (earlier, section) in self.earlier.iter_mut().zip(&mut self.section) {
            earlier.merge(std::mem::replace(section, Tally::EMPTY));
        }
    }

    /// Whether the values are that statistic of this section, or of all the rows so far.
    pub fn bear_out(&self, statistic: Words, values: &[Option<Decimal>]) -> bool {
        let mut all = self.earlier.clone();
        all.iter_mut().zip(&self.section).for_each(|(all, section)| all.merge(*section));
        let gives = |tallies: &[Tally]| {
            let filled = || tallies.iter().zip(values).filter_map(|(tally, value)| Some((tally, (*value)?)));
            filled().any(|(tally, _)| tally.count > 0) && filled().all(|(tally, value)| tally.gives(statistic, value))
        };
        gives(&self.section) || gives(&all)
    }
}
