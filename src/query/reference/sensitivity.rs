//! `sensitivity` in Rust: a search through the orderings that stops as soon as one is settled.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Solve;
use super::employees::{Sheet, keep_lowest};
use crate::error::Result;
use crate::query::spec::{Sensitivity, Share};
use crate::store::{Database, Position};

/// For each row that some ordering of the unused projects names: how many do, and the first.
type Outcomes = BTreeMap<u32, (usize, Vec<usize>)>;

struct Search {
    columns: Vec<Vec<i64>>,
    /// The unused projects and the first row left determine all who are left.
    known: HashMap<(Vec<usize>, u32), Rc<Outcomes>>,
}

impl Search {
    fn outcomes(&mut self, left: &[u32], unused: Vec<usize>) -> Rc<Outcomes> {
        let Some(&first) = left.first() else { return Rc::default() };
        if left.len() == 1 || unused.is_empty() {
            return Rc::new(Outcomes::from([(first, ((1..=unused.len()).product(), unused))]));
        }
        let state = (unused, first);
        if let Some(known) = self.known.get(&state) {
            return known.clone();
        }
        let mut outcomes = Outcomes::new();
        for &next in &state.0 {
            let mut still_left = left.to_vec();
            keep_lowest(&mut still_left, &self.columns[next]);
            let later =
                self.outcomes(&still_left, state.0.iter().copied().filter(|&project| project != next).collect());
            for (&row, (orderings, ending)) in later.iter() {
                outcomes.entry(row).or_insert_with(|| (0, [&[next], ending.as_slice()].concat())).0 += orderings;
            }
        }
        self.known.entry(state).or_insert(Rc::new(outcomes)).clone()
    }
}

impl Solve for Sensitivity {
    type Data = Sheet;

    fn load(&self, database: &Database) -> Result<Sheet> {
        Sheet::load(database, &self.field)
    }

    fn solve(&self, sheet: Sheet) -> Vec<Share> {
        let everyone: Vec<u32> = sheet.competitors(0..self.field.dataset.rows).map(|row| row as u32).collect();
        let mut search = Search { columns: sheet.columns(&self.field), known: HashMap::new() };
        let outcomes = search.outcomes(&everyone, (0..self.field.projects.len()).collect());
        let share = |(&row, (orderings, example)): (&u32, &(usize, Vec<usize>))| Share {
            position: Position::of_index(row as usize),
            orderings: *orderings,
            example: example.clone(),
        };
        let mut shares: Vec<Share> = outcomes.iter().map(share).collect();
        shares.sort_by_key(|share| Reverse(share.orderings));
        shares
    }
}
