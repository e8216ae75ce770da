//! `least-productive` in Rust: the rule as it is worded, run on each block of rows in turn.

use std::cmp::Ordering;

use super::Solve;
use super::employees::{Sheet, keep_lowest};
use crate::error::Result;
use crate::query::spec::{Detail, Elimination, Survivor};
use crate::store::{Database, Position};

/// How one query stands in one group, over the blocks so far.
#[derive(Clone, Default)]
struct Lowest {
    /// Each step's minimum, and how many it leaves.
    steps: Vec<(i64, usize)>,
    left: Vec<Position>,
}

impl Lowest {
    /// Eliminates among `rows`. True if those left are as low as anyone so far.
    fn challenge<'a>(&mut self, rows: &mut Vec<u32>, query: impl Iterator<Item = &'a Vec<i64>>) -> bool {
        for (step, scores) in query.enumerate() {
            let minimum = keep_lowest(rows, scores);
            match self.steps.get(step).map(|(so_far, _)| minimum.cmp(so_far)) {
                Some(Ordering::Greater) => return false,
                Some(Ordering::Equal) => self.steps[step].1 += rows.len(),
                Some(Ordering::Less) | None => {
                    self.steps.truncate(step);
                    self.steps.push((minimum, rows.len()));
                    self.left.clear();
                }
            }
        }
        true
    }

    fn report(&self, query: usize, detail: Detail, rows: &mut Vec<Survivor>) {
        let (Some(&first), Some(&(_, tied))) = (self.left.first(), self.steps.last()) else { return };
        let decided = self.steps.iter().position(|&(_, remaining)| remaining == 1).map(|index| index + 1);
        if detail == Detail::EachStep {
            let steps = (1..).zip(&self.steps).take(decided.unwrap_or(usize::MAX));
            rows.extend(steps.map(|(step, &(_, remaining))| Survivor {
                query,
                position: first,
                step: Some(step),
                remaining,
            }));
        } else {
            rows.extend(self.left.iter().map(|&position| Survivor { query, position, step: decided, remaining: tied }));
        }
    }
}

impl Solve for Elimination {
    type Data = Sheet;

    fn load(&self, database: &Database) -> Result<Sheet> {
        Sheet::load(database, &self.field)
    }

    fn solve(&self, sheet: Sheet) -> Vec<Survivor> {
        let mut standing = vec![vec![Lowest::default(); sheet.group_count]; self.queries.len()];
        let most_listed = if self.detail == Detail::AllTied { usize::MAX } else { 1 };
        let mut rows = Vec::new();
        sheet.for_each_block(&self.field, |block, scores| {
            let group_of = |offset: &u32| sheet.group(block.start + *offset as usize);
            let mut offsets: Vec<u32> =
                sheet.competitors(block.clone()).map(|row| (row - block.start) as u32).collect();
            offsets.sort_by_key(group_of);
            for members in offsets.chunk_by(|a, b| group_of(a) == group_of(b)) {
                // Queries that start with the same project share its first, largest step.
                let mut after_first: Vec<Option<Vec<u32>>> = vec![None; scores.len()];
                for (query, standing) in self.queries.iter().zip(&mut standing) {
                    rows.clone_from(after_first[query[0]].get_or_insert_with(|| {
                        let mut rows = members.to_vec();
                        keep_lowest(&mut rows, &scores[query[0]]);
                        rows
                    }));
                    let lowest = &mut standing[group_of(&members[0])];
                    if lowest.challenge(&mut rows, query.iter().map(|&project| &scores[project])) {
                        let listed = rows.iter().take(most_listed - lowest.left.len());
                        lowest.left.extend(listed.map(|&offset| Position::of_index(block.start + offset as usize)));
                    }
                }
            }
        });
        let mut survivors = Vec::new();
        for (query, groups) in standing.iter().enumerate() {
            groups.iter().for_each(|lowest| lowest.report(query, self.detail, &mut survivors));
        }
        survivors
    }
}
