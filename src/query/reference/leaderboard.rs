//! `leaderboard` in Rust: add up every score, and compare averages by cross-multiplying.

use std::cmp::Ordering;

use super::employees::Sheet;
use super::{Solve, ranked};
use crate::error::Result;
use crate::number::Ratio;
use crate::query::spec::{Direction, Entrants, Leaderboard, Measure, Place, Standing};
use crate::store::packed::MISSING;
use crate::store::{Database, Position};

impl Solve for Leaderboard {
    type Data = Sheet;

    fn load(&self, database: &Database) -> Result<Sheet> {
        Sheet::load(database, &self.field)
    }

    fn solve(&self, sheet: Sheet) -> Vec<Standing> {
        let (mut totals, mut counts) = self.sums(&sheet);
        let mut contests = vec![Vec::new(); sheet.group_count];
        sheet.competitors(0..totals.len()).for_each(|row| contests[sheet.group(row)].push(row));
        // A team stands in its first member's row.
        let mut team_sizes = Vec::new();
        if self.entrants == Entrants::Teams {
            for team in contests.iter().filter(|team| !team.is_empty()) {
                totals[team[0]] = team.iter().map(|&row| totals[row]).sum();
                counts[team[0]] = team.iter().map(|&row| counts[row]).sum();
                team_sizes.push(team.len());
            }
            contests = vec![contests.iter().filter_map(|team| team.first().copied()).collect()];
        }

        let priorities = if self.measure == Measure::Priority { sheet.columns(&self.field) } else { Vec::new() };
        let average = |row: usize| Ratio::new(totals[row], counts[row] as i128);
        let order = |a: usize, b: usize| match self.measure {
            Measure::Average => self.directed(average(a).cmp(&average(b))),
            Measure::Total => self.directed(totals[a].cmp(&totals[b])),
            Measure::Priority => {
                let first_difference = priorities.iter().map(|scores| (scores[a], scores[b])).find(|(a, b)| a != b);
                first_difference.map_or(Ordering::Equal, |(a, b)| {
                    (a == MISSING).cmp(&(b == MISSING)).then(self.directed(a.cmp(&b)))
                })
            }
        };
        let standing = |row: usize, place| Standing {
            position: Position::of_index(row),
            members: team_sizes.get(sheet.group(row)).copied().unwrap_or(1),
            total: totals[row],
            scores: counts[row],
            place,
        };

        let mut standings = Vec::new();
        for mut entrants in contests {
            let unranked: Vec<usize> = entrants.extract_if(.., |row| counts[*row] == 0).collect();
            let size = entrants.len();
            standings.extend(ranked(entrants, self.cut, order).into_iter().map(|ranked| {
                let lower = match self.direction {
                    Direction::HighestFirst => size - ranked.ahead - ranked.level,
                    Direction::LowestFirst => ranked.ahead,
                };
                standing(ranked.row, Some(Place { rank: ranked.rank, lower, others: size - 1 }))
            }));
            standings.extend(unranked.into_iter().filter(|_| self.cut.top.is_none()).map(|row| standing(row, None)));
        }
        standings
    }
}

impl Leaderboard {
    fn directed(&self, rising: Ordering) -> Ordering {
        if self.direction == Direction::HighestFirst { rising.reverse() } else { rising }
    }

    /// Each row's sum, in units of the field's scale, and its number of scores.
    fn sums(&self, sheet: &Sheet) -> (Vec<i128>, Vec<usize>) {
        let field = &self.field;
        let (mut totals, mut counts) = (vec![0; field.dataset.rows], vec![0; field.dataset.rows]);
        let factors: Vec<i64> = field.projects.iter().map(|project| project.scale.factor_to(field.scale())).collect();
        sheet.for_each_block(field, |block, scores| {
            for (scores, &factor) in scores.iter().zip(&factors) {
                let sums = totals[block.clone()].iter_mut().zip(&mut counts[block.clone()]);
                for ((total, count), &score) in sums.zip(scores).filter(|(_, score)| **score != MISSING) {
                    *total += i128::from(score) * i128::from(factor);
                    *count += 1;
                }
            }
        });
        (totals, counts)
    }
}
