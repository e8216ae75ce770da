//! A score sheet as the Rust engine sees it: who competes, in which group, with what scores.

use std::collections::HashMap;
use std::ops::Range;

use super::{competing, for_each_text};
use crate::error::Result;
use crate::query::spec::{Employees, Missing};
use crate::store::packed::{self, Block, MISSING};
use crate::store::{Database, Kind};

pub struct Sheet {
    competing: Vec<bool>,
    /// Each row's group, numbered by first appearance among those who compete; empty without groups.
    groups: Vec<u32>,
    pub group_count: usize,
    /// By project, then in file order.
    blocks: Vec<Vec<Block>>,
}

impl Sheet {
    pub fn load(database: &Database, field: &Employees) -> Result<Self> {
        let dataset = &field.dataset;
        let competing = competing(database, dataset, &field.filters)?;
        let (mut groups, mut numbers) = (Vec::new(), HashMap::new());
        if let Some(group) = &field.group {
            let usual: HashMap<&str, &str> = group.pairs().collect();
            groups = vec![0; dataset.rows];
            for_each_text(database, dataset, &group.column.label(Kind::Scores), |row, text| {
                if competing[row] {
                    let next = numbers.len() as u32;
                    groups[row] = *numbers.entry(usual.get(text).unwrap_or(&text).to_string()).or_insert(next);
                }
            })?;
        }
        let blocks: Vec<Vec<Block>> =
            field.projects.iter().map(|project| packed::blocks(database, dataset, project)).collect::<Result<_>>()?;
        if blocks.windows(2).any(|pair| !pair[0].iter().map(Block::rows).eq(pair[1].iter().map(Block::rows))) {
            return Err(packed::damaged(dataset));
        }
        Ok(Self { competing, groups, group_count: numbers.len().max(1), blocks })
    }

    pub fn competitors(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        rows.filter(|&row| self.competing[row])
    }

    pub fn group(&self, row: usize) -> usize {
        self.groups.get(row).map_or(0, |&group| group as usize)
    }

    /// Calls `take` with a run of rows and each project's scores for them, until the sheet ends.
    pub fn for_each_block(&self, field: &Employees, mut take: impl FnMut(Range<usize>, &[Vec<i64>])) {
        let (mut scores, mut first) = (vec![Vec::new(); self.blocks.len()], 0);
        for block in 0..self.blocks.first().map_or(0, Vec::len) {
            for ((scores, blocks), project) in scores.iter_mut().zip(&self.blocks).zip(&field.projects) {
                blocks[block].unpack(project.scale, scores);
                if field.missing == Missing::Zero {
                    scores.iter_mut().filter(|score| **score == MISSING).for_each(|score| *score = 0);
                }
            }
            take(first..first + scores[0].len(), &scores);
            first += scores[0].len();
        }
    }

    /// Every score, by project and then by row.
    pub fn columns(&self, field: &Employees) -> Vec<Vec<i64>> {
        let mut columns = vec![Vec::new(); self.blocks.len()];
        self.for_each_block(field, |_, scores| {
            columns.iter_mut().zip(scores).for_each(|(all, some)| all.extend_from_slice(some))
        });
        columns
    }
}

/// Keeps the rows with the lowest score, and returns it. A missing score is higher than any.
pub fn keep_lowest(rows: &mut Vec<u32>, scores: &[i64]) -> i64 {
    let lowest = rows.iter().map(|&row| scores[row as usize]).min().unwrap_or(MISSING);
    // Without a branch: among many ties, whether a row stays is a coin toss.
    let mut kept = 0;
    for at in 0..rows.len() {
        rows[kept] = rows[at];
        kept += usize::from(scores[rows[at] as usize] == lowest);
    }
    rows.truncate(kept);
    lowest
}
