//! How an employee's scores become a place in a ranking.

use super::{Employees, in_words};
use crate::query::spec::{Direction, Expr, Key, Rank};
use crate::store::Column;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    /// The average of the scores present
    #[default]
    Average,
    /// Their sum
    Total,
    /// The first project, then the next on a tie, and so on
    Priority,
}

crate::flag_value::display_as_value!(Measure);

pub struct Scoring {
    pub total: Expr,
    pub count: Expr,
    pub direction: Direction,
    /// Among everyone, with no cut.
    pub rank: Rank,
    pub words: String,
}

impl Scoring {
    pub fn of(employees: &Employees, projects: &[Column], measure: Measure, lowest: bool) -> Self {
        let scores: Vec<Expr> = projects.iter().map(|project| employees.score(project)).collect();
        let (total, count) = (Expr::Sum(scores.clone()), Expr::Present(scores.clone()));
        let (direction, first) =
            if lowest { (Direction::LowestFirst, "lowest") } else { (Direction::HighestFirst, "highest") };
        let (values, words) = match measure {
            Measure::Priority => (scores, format!("{first} on {} in turn", in_words(projects))),
            Measure::Total => (vec![total.clone()], format!("{first} total over {} first", in_words(projects))),
            Measure::Average => {
                (vec![total.clone() / count.clone()], format!("{first} average over {} first", in_words(projects)))
            }
        };
        let rank =
            Rank::by(values.into_iter().map(|value| Key { value, direction }).collect(), total.clone().is_present());
        Self { total, count, direction, rank, words }
    }
}
