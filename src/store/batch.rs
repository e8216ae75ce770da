//! Gathers a score sheet's rows into batches of whole numbers, ready to insert.

use std::sync::mpsc::SyncSender;

use super::Spread;
use super::dataset::most_listed;
use super::packed::{Block, MISSING, rescale};
use crate::number::{Decimal, STORED_UNITS, Scale};

const CELLS_PER_BATCH: usize = 1 << 17;
const TEXT_BYTES_PER_BATCH: usize = 2 << 20;

/// Why a row was not taken.
pub enum Refusal {
    /// With this score, the project's values no longer fit in 18 digits.
    TooManyDigits { project: usize },
    /// The database failed, and reports why.
    Stopped,
}

pub(super) struct Batch {
    pub rows: usize,
    /// Each project's scores, in units of `scales`.
    pub scores: Vec<Vec<i64>>,
    /// Those of the projects, then that of the totals.
    pub scales: Vec<Scale>,
    pub blocks: Vec<Block>,
    /// Every row's text cells, end to end.
    pub text: String,
    pub text_ends: Vec<usize>,
}

impl Batch {
    /// Each row's total, and how many scores it has.
    pub fn totals(&self) -> [Vec<i64>; 2] {
        let (mut sums, mut scored) = (vec![0_i128; self.rows], vec![0; self.rows]);
        for (scores, scale) in self.scores.iter().zip(&self.scales) {
            let factor = i128::from(scale.factor_to(self.scales[self.scores.len()]));
            for ((sum, scored), &score) in sums.iter_mut().zip(&mut scored).zip(scores) {
                if score != MISSING {
                    *sum += i128::from(score) * factor;
                    *scored += 1;
                }
            }
        }
        // A total past SQLite's integers is left out: the SQL engine declines such sums.
        let total = |(&sum, &scored): (&i128, &i64)| i64::try_from(sum).ok().filter(|_| scored > 0).unwrap_or(MISSING);
        [sums.iter().zip(&scored).map(total).collect(), scored]
    }
}

/// A project starts at whole numbers, and moves to a finer scale when a score needs one.
#[derive(Clone, Default)]
pub(super) struct Project {
    pub scale: Scale,
    /// Of the batches already sent.
    pub spread: Spread,
    /// Who holds its minimum, for as long as they are few enough to list.
    pub lowest: Vec<u32>,
    scores: Vec<i64>,
}

impl Project {
    #[cold]
    fn refine(&mut self, scale: Scale) -> Option<()> {
        let factor = self.scale.factor_to(scale);
        let magnitude = self.spread.magnitude().max(spread_of(&self.scores).magnitude());
        (magnitude * i128::from(factor) < STORED_UNITS).then(|| {
            rescale(&mut self.scores, factor);
            self.spread.minimum = self.spread.minimum.map(|units| units * factor);
            self.spread.maximum = self.spread.maximum.map(|units| units * factor);
            self.scale = scale;
        })
    }

    #[inline]
    fn push(&mut self, score: Option<Decimal>) -> Option<()> {
        let Some(score) = score else {
            self.scores.push(MISSING);
            return Some(());
        };
        if score.scale() > self.scale {
            self.refine(score.scale())?;
        }
        let units = score.units_at(self.scale);
        (units.abs() < STORED_UNITS).then(|| self.scores.push(units as i64))
    }

    fn close_block(&mut self, first_position: u32, most_listed: usize) -> Block {
        let (all, new) = (self.spread, spread_of(&self.scores));
        let minimum = all.minimum.into_iter().chain(new.minimum).min();
        let at_minimum = |part: Spread| if part.minimum == minimum { part.at_minimum } else { 0 };
        self.spread = Spread {
            missing: all.missing + new.missing,
            minimum,
            maximum: all.maximum.max(new.maximum),
            at_minimum: at_minimum(all) + at_minimum(new),
        };
        if all.minimum != minimum {
            self.lowest.clear();
        }
        if let Some(minimum) = minimum.filter(|_| new.minimum == minimum && self.spread.at_minimum <= most_listed) {
            self.lowest
                .extend((first_position..).zip(&self.scores).filter(|(_, score)| **score == minimum).map(|(at, _)| at));
        }
        Block::pack(&self.scores, self.scale, &new)
    }
}

pub(super) fn spread_of(scores: &[i64]) -> Spread {
    let (mut minimum, mut maximum, mut missing) = (MISSING, i64::MIN, 0);
    for &score in scores {
        minimum = minimum.min(score);
        maximum = maximum.max(if score == MISSING { i64::MIN } else { score });
        missing += usize::from(score == MISSING);
    }
    if missing == scores.len() {
        return Spread { missing, ..Spread::default() };
    }
    let at_minimum = scores.iter().filter(|&&score| score == minimum).count();
    Spread { missing, minimum: Some(minimum), maximum: Some(maximum), at_minimum }
}

/// Takes a sheet's rows on the reading thread, and hands batches to the thread that inserts.
pub struct Batcher {
    projects: Vec<Project>,
    rows_sent: usize,
    rows: usize,
    rows_per_batch: usize,
    text: String,
    text_ends: Vec<usize>,
    batches: SyncSender<Batch>,
}

impl Batcher {
    pub(super) fn new(projects: usize, batches: SyncSender<Batch>) -> Self {
        Self {
            projects: vec![Project::default(); projects],
            rows_sent: 0,
            rows: 0,
            rows_per_batch: (CELLS_PER_BATCH / (projects + 2)).clamp(256, 16_384),
            text: String::new(),
            text_ends: Vec::new(),
            batches,
        }
    }

    /// Takes the next of a row's cells that are not scores, in the order of their columns.
    pub fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
        self.text_ends.push(self.text.len());
    }

    /// Takes a row's scores, which ends the row.
    pub fn push_scores(&mut self, scores: &[Option<Decimal>]) -> Result<(), Refusal> {
        for (index, (project, &score)) in self.projects.iter_mut().zip(scores).enumerate() {
            project.push(score).ok_or(Refusal::TooManyDigits { project: index })?;
        }
        self.rows += 1;
        if self.rows == self.rows_per_batch || self.text.len() > TEXT_BYTES_PER_BATCH { self.send() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Vec<Project> {
        // If the inserting thread has stopped, its error is the one reported.
        if self.rows > 0 {
            self.send().ok();
        }
        self.projects
    }

    fn send(&mut self) -> Result<(), Refusal> {
        let rows = std::mem::take(&mut self.rows);
        let (first_position, most_listed) = (self.rows_sent as u32 + 1, most_listed(self.projects.len()));
        self.rows_sent += rows;
        let finest = self.projects.iter().map(|project| project.scale).max().unwrap_or_default();
        let (mut scores, mut scales, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for project in &mut self.projects {
            blocks.push(project.close_block(first_position, most_listed));
            scales.push(project.scale);
            scores.push(std::mem::replace(&mut project.scores, Vec::with_capacity(rows)));
        }
        scales.push(finest);
        let (text, text_ends) = (std::mem::take(&mut self.text), std::mem::take(&mut self.text_ends));
        self.batches.send(Batch { rows, scores, scales, blocks, text, text_ends }).map_err(|_| Refusal::Stopped)
    }
}
