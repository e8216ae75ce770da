//! A value on a part's scale, as it would be typed into the sheet.

use crate::number::Fraction;
use crate::query::spec::{Direction, Expr, Key, Question, TallyKey};
use crate::rule::{Part, Scaled, Scoring};

/// Orders a part's values as the ranking is listed: those that put someone nearer its top come first.
pub fn tally_key(scoring: &Scoring, part: &Part) -> TallyKey {
    let listing = scoring.rule.direction();
    let is_lower_better = part.marks().is_some_and(|marks| marks.is_lower_better);
    let is_upwards = is_lower_better == (listing == Direction::LowestFirst);
    let merit = match scoring.scale(part) {
        Scaled::Rank { worse, .. } => towards_the_top(worse.clone(), listing),
        _ => Expr::Missing,
    };
    TallyKey { key: if is_upwards { Key::highest } else { Key::lowest }(scoring.shown(part)), merit }
}

/// `key` is the part's in the tally.
pub fn unscaled(scoring: &Scoring, part: &Part, key: usize, needed: Expr) -> Expr {
    match scoring.scale(part) {
        Scaled::AsTyped => needed,
        Scaled::Range(ends) => {
            Expr::number(ends.worst.clone()) + needed.times(&(&(&ends.best - &ends.worst) * &Fraction::new(1, 100)))
        }
        // A scale of ranks has no inverse, so this is the nearest value that anyone has and that is worth enough.
        Scaled::Rank { step, .. } => {
            let merit = towards_the_top(needed / Expr::number(step.clone()), scoring.rule.direction());
            Expr::Tallied(key, Question::WorstWithMerit(merit.rounded_up()).into())
        }
        Scaled::FullMarks => Expr::Missing,
    }
}

fn towards_the_top(value: Expr, listing: Direction) -> Expr {
    if listing == Direction::HighestFirst { value } else { -value }
}
