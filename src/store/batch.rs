//! Gathers a score sheet's rows into batches of whole numbers, ready to insert.

use std::sync::mpsc::SyncSender;

use super::packed::MISSING;
use crate::number::{Decimal, STORED_UNITS, Scale};

const CELLS_PER_BATCH: usize = 1 << 16;
const TEXT_BYTES_PER_BATCH: usize = 2 << 20;

/// Why a row was not taken.
pub enum Refusal {
    /// With this score, the project's values no longer fit in 18 digits.
    TooManyDigits { project: usize },
    /// The database failed, and reports why.
    Stopped,
}

#[derive(Default)]
pub(super) struct Batch {
    pub rows: usize,
    /// Row after row, in units of `scales`.
    scores: Vec<i64>,
    pub scales: Vec<Scale>,
    /// Every row's text cells, end to end.
    pub text: String,
    pub text_ends: Vec<usize>,
}

impl Batch {
    /// Of the first so many columns, which are the projects. A result may follow them.
    pub fn finest_scale(&self, projects: usize) -> Scale {
        self.scales[..projects].iter().copied().max().unwrap_or_default()
    }

    /// Each row's total of the projects in their finest scale, how many of them it has, and then each column.
    pub fn columns(&self, projects: usize) -> Vec<Vec<i64>> {
        let (width, finest) = (self.scales.len(), self.finest_scale(projects));
        let factors: Vec<i128> = self.scales[..projects].iter().map(|scale| scale.factor_to(finest).into()).collect();
        let total = |row: usize| {
            let present = self.scores[row * width..].iter().zip(&factors).filter(|(score, _)| **score != MISSING);
            let (sum, scored) =
                present.fold((0, 0), |(sum, count), (&score, factor)| (sum + i128::from(score) * factor, count + 1));
            // A total past SQLite's integers is left out: the SQL engine declines such sums.
            (i64::try_from(sum).ok().filter(|_| scored > 0).unwrap_or(MISSING), scored)
        };
        let (totals, scored) = (0..self.rows).map(total).unzip();
        let column = |project| self.scores.chunks_exact(width).map(|row| row[project]).collect();
        [totals, scored].into_iter().chain((0..width).map(column)).collect()
    }
}

/// A project starts at whole numbers, and moves to a finer scale when a score needs one.
#[derive(Clone, Default)]
struct Project {
    scale: Scale,
    /// Of its scores so far, whatever their sign.
    largest: u64,
}

/// Takes a sheet's rows on the reading thread, and hands batches to the thread that inserts.
pub struct Batcher {
    projects: Vec<Project>,
    rows_per_batch: usize,
    batch: Batch,
    batches: SyncSender<Batch>,
}

impl Batcher {
    pub(super) fn new(projects: usize, batches: SyncSender<Batch>) -> Self {
        let rows_per_batch = (CELLS_PER_BATCH / (projects + 2)).clamp(256, 16_384);
        Self { projects: vec![Project::default(); projects], rows_per_batch, batch: Batch::default(), batches }
    }

    /// Takes the next of a row's cells that are not scores, in the order of their columns.
    pub fn push_text(&mut self, text: &str) {
        self.batch.text.push_str(text);
        self.batch.text_ends.push(self.batch.text.len());
    }

    /// Takes a row's scores, which ends the row.
    pub fn push_scores(&mut self, scores: &[Option<Decimal>]) -> Result<(), Refusal> {
        for (project, &score) in scores.iter().enumerate() {
            let units = score.map_or(Some(MISSING), |score| self.units(project, score));
            self.batch.scores.push(units.ok_or(Refusal::TooManyDigits { project })?);
        }
        self.batch.rows += 1;
        let is_full = self.batch.rows == self.rows_per_batch || self.batch.text.len() > TEXT_BYTES_PER_BATCH;
        if is_full { self.send() } else { Ok(()) }
    }

    #[inline]
    fn units(&mut self, project: usize, score: Decimal) -> Option<i64> {
        if score.scale() > self.projects[project].scale {
            self.refine(project, score.scale())?;
        }
        let Project { scale, largest } = &mut self.projects[project];
        let units = i64::try_from(score.units_at(*scale)).ok()?;
        *largest = units.unsigned_abs().max(*largest);
        (*largest < STORED_UNITS as u64).then_some(units)
    }

    #[cold]
    fn refine(&mut self, project: usize, finer: Scale) -> Option<()> {
        let earlier = self.batch.scores.iter_mut().skip(project).step_by(self.projects.len());
        let Project { scale, largest } = &mut self.projects[project];
        let factor = std::mem::replace(scale, finer).factor_to(finer);
        *largest = largest.checked_mul(factor as u64).filter(|&largest| largest < STORED_UNITS as u64)?;
        earlier.filter(|score| **score != MISSING).for_each(|score| *score *= factor);
        Some(())
    }

    pub(super) fn finish(mut self) {
        // If the inserting thread has stopped, its error is the one reported.
        if self.batch.rows > 0 {
            self.send().ok();
        }
    }

    fn send(&mut self) -> Result<(), Refusal> {
        self.batch.scales = self.projects.iter().map(|project| project.scale).collect();
        let next = Batch { scores: Vec::with_capacity(self.batch.scores.len()), ..Batch::default() };
        self.batches.send(std::mem::replace(&mut self.batch, next)).map_err(|_| Refusal::Stopped)
    }
}
