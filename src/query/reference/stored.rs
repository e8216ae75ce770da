//! Reads a dataset's columns for some of its rows: scores from their packed copy, and the rest
//! with plain `SELECT`s.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rusqlite::types::ValueRef;

use crate::error::Result;
use crate::query::values::{Numbers, Pool, Texts, Values};
use crate::store::packed::{self, Block, MISSING};
use crate::store::{Column, Database, Dataset, Kind, Spread};

/// Looking one row up costs about as much as passing this many.
const LOOKUP_COST: usize = 16;

pub struct Stored<'a> {
    database: &'a Database,
    dataset: &'a Dataset,
    packed: RefCell<HashMap<usize, Rc<Packed>>>,
    confirmed: RefCell<HashSet<usize>>,
}

impl<'a> Stored<'a> {
    pub fn new(database: &'a Database, dataset: &'a Dataset) -> Self {
        Self { database, dataset, packed: RefCell::default(), confirmed: RefCell::default() }
    }

    /// `indices` never go back.
    pub fn column(&self, column: &Column, indices: &[u32]) -> Result<Values> {
        let field = column.field(self.dataset.kind);
        if !column.holds_numbers() {
            return Ok(self.texts(&field, indices)?.into());
        }
        let mut units = Vec::with_capacity(indices.len());
        if self.dataset.kind == Kind::Scores {
            self.packed(column)?.gather(indices, &mut units);
            // Scales and counts of gaps are taken from the catalog's record of a project.
            let is_whole_column = units.len() == self.dataset.rows && is_run(indices, 0);
            if is_whole_column
                && self.confirmed.borrow_mut().insert(column.slot)
                && !is_as_recorded(&units, &column.spread)
            {
                return Err(packed::damaged(self.dataset));
            }
        } else {
            self.each_cell(&field, indices, |cell| cell.as_i64_or_null().map(|n| units.push(n.unwrap_or(MISSING))))?;
        }
        Ok(Numbers::Units { units, per: column.scale.one() }.into())
    }

    /// Whether an earlier reading of this whole column met no gap.
    pub fn was_complete(&self, column: &Column) -> bool {
        column.holds_numbers() && column.spread.missing == 0 && self.confirmed.borrow().contains(&column.slot)
    }

    pub fn texts(&self, field: &str, indices: &[u32]) -> Result<Texts> {
        let mut pool = Pool::default();
        self.each_cell(field, indices, |cell| cell.as_str().map(|text| pool.push(text)))?;
        Ok(pool.into())
    }

    fn each_cell(
        &self,
        field: &str,
        indices: &[u32],
        mut take: impl FnMut(ValueRef) -> rusqlite::types::FromSqlResult<()>,
    ) -> Result<()> {
        let damaged = || packed::damaged(self.dataset);
        let rows = self.dataset.rows_where(["position >= ?".to_owned()]);
        let mut select =
            self.database.connection.prepare(&format!("SELECT position, {field} FROM {rows} ORDER BY position"))?;
        for run in indices.chunk_by(|a, b| (b - a) as usize <= LOOKUP_COST) {
            let mut rows = select.query([run[0] + 1])?;
            let mut wanted = run.iter().peekable();
            for index in run[0]..=run[run.len() - 1] {
                let row = rows.next()?.filter(|row| row.get(0) == Ok(index + 1)).ok_or_else(damaged)?;
                while wanted.next_if_eq(&&index).is_some() {
                    take(row.get_ref(1)?).map_err(|_| damaged())?;
                }
            }
        }
        Ok(())
    }

    pub fn packed(&self, project: &Column) -> Result<Rc<Packed>> {
        if let Some(known) = self.packed.borrow().get(&project.slot) {
            return Ok(known.clone());
        }
        let blocks = packed::blocks(self.database, self.dataset, project)?;
        let ends = blocks.iter().scan(0, |end, block| {
            *end += block.rows() as u32;
            Some(*end)
        });
        let packed = Rc::new(Packed { ends: ends.collect(), blocks, project: project.clone() });
        self.packed.borrow_mut().insert(project.slot, packed.clone());
        Ok(packed)
    }
}

/// Whether the indices count up from `first`. With no early exit, it compares many at once.
fn is_run(indices: &[u32], first: u32) -> bool {
    (0..).zip(indices).fold(0, |differences, (offset, index)| differences | (index ^ first.wrapping_add(offset))) == 0
}

fn is_as_recorded(scores: &[i64], recorded: &Spread) -> bool {
    let mut least = MISSING;
    let mut most = i64::MIN;
    let mut missing = 0;
    for &score in scores {
        (least, most) = (least.min(score), most.max(if score == MISSING { i64::MIN } else { score }));
        missing += usize::from(score == MISSING);
    }
    (least, most, missing)
        == (recorded.minimum.unwrap_or(MISSING), recorded.maximum.unwrap_or(i64::MIN), recorded.missing)
}

/// One project's scores.
pub struct Packed {
    project: Column,
    blocks: Vec<Block>,
    /// The index after each block's last row.
    pub ends: Vec<u32>,
}

impl Packed {
    /// Appends the scores at these indices, which never go back, in units of the project's scale.
    pub fn gather(&self, mut indices: &[u32], scores: &mut Vec<i64>) {
        let mut unpacked = Vec::new();
        while let Some(first) = indices.first() {
            let at = self.ends.partition_point(|end| end <= first);
            let block = &self.blocks[at];
            let end = self.ends[at];
            let (inside, later) = indices.split_at(indices.partition_point(|&index| index < end));
            let start = end - block.rows() as u32;
            if inside.len() == block.rows() && is_run(inside, start) {
                block.unpack(self.project.scale, scores);
            } else {
                unpacked.clear();
                block.unpack(self.project.scale, &mut unpacked);
                scores.extend(inside.iter().map(|&index| unpacked[(index - start) as usize]));
            }
            indices = later;
        }
    }
}
