//! `compare` in Rust: rank each side, then pair the rows up.

use std::collections::HashMap;

use super::employees::Sheet;
use super::medals::Nation;
use super::{Solve, for_each_text};
use crate::error::Result;
use crate::query::spec::{Comparison, Contest, EmployeeKey, Movement};
use crate::store::{Database, Position};

pub struct Side {
    /// Who each row is; empty for a row that matches no one.
    keys: Vec<String>,
    sheet: Option<Sheet>,
    nations: Vec<Nation>,
}

impl Contest {
    fn load_side(&self, database: &Database) -> Result<Side> {
        let mut side = Side { keys: vec![String::new(); self.dataset().rows], sheet: None, nations: Vec::new() };
        match self {
            Self::Scores(board, key) => {
                side.sheet = Some(board.load(database)?);
                match key {
                    EmployeeKey::Id => {
                        for_each_text(database, self.dataset(), "id", |row, id| side.keys[row] = id.to_owned())?
                    }
                    EmployeeKey::Name => for_each_text(database, self.dataset(), "name", |row, name| {
                        side.keys[row] = name.to_ascii_lowercase()
                    })?,
                }
            }
            Self::Medals(ranking) => {
                side.nations = ranking.load(database)?;
                side.nations
                    .iter()
                    .for_each(|nation| side.keys[nation.position.index()] = nation.identity.as_str().to_owned());
            }
        }
        Ok(side)
    }

    /// Each row's rank, in rank order.
    fn ranks(&self, sheet: Option<Sheet>, nations: Vec<Nation>) -> Vec<(Position, Option<usize>)> {
        match self {
            Self::Scores(board, _) => {
                let standings = sheet.into_iter().flat_map(|sheet| board.solve(sheet));
                standings.map(|row| (row.position, row.place.map(|place| place.rank))).collect()
            }
            Self::Medals(ranking) => {
                ranking.solve(nations).into_iter().map(|row| (row.position, row.best.map(|(rank, _)| rank))).collect()
            }
        }
    }
}

impl Solve for Comparison {
    type Data = [Side; 2];

    fn load(&self, database: &Database) -> Result<[Side; 2]> {
        Ok([self.old.load_side(database)?, self.new.load_side(database)?])
    }

    fn solve(&self, [old, new]: [Side; 2]) -> Vec<Movement> {
        let old_ranks = self.old.ranks(old.sheet, old.nations);
        let keyed = old_ranks.iter().map(|(position, _)| old.keys[position.index()].as_str()).zip(0..);
        let old_by_key: HashMap<&str, usize> = keyed.filter(|(key, _)| !key.is_empty()).collect();
        let mut unmatched: Vec<_> = old_ranks.into_iter().map(Some).collect();
        let mut movements = Vec::new();
        for (position, rank) in self.new.ranks(new.sheet, new.nations) {
            let before = old_by_key.get(new.keys[position.index()].as_str()).and_then(|&at| unmatched[at].take());
            movements.push(Movement { old: before, new: Some((position, rank)) });
        }
        movements.extend(unmatched.into_iter().filter(Option::is_some).map(|old| Movement { old, new: None }));
        movements
    }
}
