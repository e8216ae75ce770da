//! Works through a large sheet a run of rows at a time. Whole columns would not fit the processor's
//! cache, and most of the time would go in waiting for memory.

use std::borrow::Cow;

use itertools::Itertools;

use super::rows::Rows;
use crate::error::Result;
use crate::query::spec::{Expr, Step, Top};
use crate::query::values::Values;

pub const RUN: usize = 1 << 13;
/// Each run copies the named values. With more, a long chain of steps would mostly be copying.
const MOST_NAMES: usize = 32;

impl Rows<'_> {
    pub fn apply_all(&mut self, steps: &[Step]) -> Result<()> {
        let is_row_by_row = |step: &Step| matches!(step, Step::Keep(_) | Step::Define(..) | Step::Store(..));
        for steps in steps.split_inclusive(|step| !is_row_by_row(step)) {
            let (row_by_row, other) = steps.split_at(steps.partition_point(is_row_by_row));
            let top = match other {
                [Step::Rank(rank)] => {
                    Some(rank).filter(|rank| rank.within.is_empty() && matches!(rank.cut.top, Some(Top::Rank(_))))
                }
                _ => None,
            };
            if !self.gain_by_runs() || (row_by_row.is_empty() && top.is_none()) {
                row_by_row.iter().try_for_each(|step| self.apply(step))?;
            } else {
                self.change_each_run(|run| {
                    row_by_row.iter().try_for_each(|step| run.apply(step))?;
                    top.into_iter().try_for_each(|rank| run.drop_the_outranked(rank))
                })?;
            }
            other.iter().try_for_each(|step| self.apply(step))?;
        }
        Ok(())
    }

    /// The same as [`Self::values`], worked out in runs where that is quicker.
    pub fn column(&self, value: &Expr) -> Result<Cow<'_, Values>> {
        if !self.gain_by_runs() || matches!(value, Expr::Named(_)) {
            return self.values(value);
        }
        Ok(Cow::Owned(self.columns(&[value], |values| values)?.remove(0)))
    }

    /// Each run's values are held in the form that `keep` gives them.
    pub fn columns(&self, values: &[&Expr], keep: fn(Values) -> Values) -> Result<Vec<Values>> {
        let of = |rows: &Self| -> Result<Vec<Values>> {
            values.iter().map(|value| Ok(keep(rows.values(value)?.into_owned()))).collect()
        };
        if !self.gain_by_runs() {
            return of(self);
        }
        self.runs().map(|run| of(&run)).try_fold(Vec::new(), |mut columns: Vec<Values>, more| {
            if columns.is_empty() {
                return more;
            }
            columns.iter_mut().zip(more?).for_each(|(column, more)| column.append(more));
            Ok(columns)
        })
    }

    fn gain_by_runs(&self) -> bool {
        self.len() > RUN && self.named.len() <= MOST_NAMES
    }

    fn change_each_run(&mut self, change: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let changed = self.runs().map(|mut run| change(&mut run).map(|()| run));
        if let Some(joined) = changed.process_results(|runs| runs.reduce(Self::followed_by))? {
            *self = joined;
        }
        Ok(())
    }

    fn runs(&self) -> impl Iterator<Item = Self> {
        let end = self.len() as u32;
        (0..end).step_by(RUN).map(move |start| self.part(&(start..end.min(start + RUN as u32)).collect_vec()))
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.indices.extend(later.indices);
        self.named.iter_mut().zip(later.named).for_each(|((_, values), (_, more))| values.append(more));
        self.outranked += later.outranked;
        self
    }
}
