//! A rule in plain words, for the line under a table.

use itertools::Itertools;

use super::options::Measure;
use super::scales::Scaled;
use super::tree::{Ends, Part, Rule};
use crate::contest::Missing;
use crate::number::Fraction;
use crate::query::spec::{Direction, Keep};
use crate::text::{counted, grouped, listed, shortened};

/// Past this many, a score's projects are counted.
const MOST_PARTS: usize = 60;

/// What a missing score does.
pub fn effect_of_gaps(measure: Measure) -> &'static str {
    match measure {
        Measure::Average => "each average is over the scores present",
        Measure::Total => "a missing score adds nothing to a total",
        Measure::Priority => "a missing score is never the lowest or the highest",
        Measure::Score => "the weight of a missing score goes to that person's other projects",
        Measure::OwnResult => "whoever has no result is unranked",
        Measure::Points => "a missing score counts as neither earned nor possible",
    }
}

pub fn rule(rule: &Rule, scales: &[Scaled]) -> String {
    let mut clauses = vec![headline(rule, scales)];
    clauses.extend(rule.score.keep().map(kept));
    clauses.extend((rule.missing == Missing::Zero).then(|| "a missing score is 0".into()));
    clauses.extend(rule.least_scores.map(|least| format!("a rank needs {}", counted(least.into(), "score"))));
    clauses.extend(rule.round.map(|decimals| format!("rounded to {}", counted(decimals, "decimal"))));
    let then = rule.then.iter().map(|then| turned(&then.column.header, then.is_lower_better)).join(", then ");
    clauses.extend((!then.is_empty()).then(|| format!("then by {then}")));
    clauses.join("; ")
}

fn headline(rule: &Rule, scales: &[Scaled]) -> String {
    let first = if rule.direction() == Direction::LowestFirst { "lowest" } else { "highest" };
    let score = &rule.score;
    let names = listed(score.counted().map(|part| shortened(&part.name, 30)), 6);
    match rule.measure {
        Measure::Average | Measure::Total => format!("{first} {} over {names} first", rule.measure),
        Measure::OwnResult => format!("{first} {names} first, which is the sheet's own result"),
        Measure::Priority => {
            let each = score.all_marks().map(|marks| turned(&marks.column.header, marks.is_lower_better));
            format!("{first} on {} in turn", listed(each, 6))
        }
        Measure::Points => {
            format!("{first} percentage of the points possible first, over {}", listed(score.counted().map(out_of), 6))
        }
        Measure::Score => format!("{first} score first: {}", weighted(score, scales)),
    }
}

fn kept(keep: Keep) -> String {
    match keep {
        Keep::Highest(1) => "only each one's highest counts".into(),
        Keep::Highest(count) => format!("only each one's {count} highest count"),
        Keep::AllButLowest(1) => "each one's lowest is dropped".into(),
        Keep::AllButLowest(count) => format!("each one's {count} lowest are dropped"),
    }
}

fn turned(header: &str, is_lower_better: bool) -> String {
    format!("{}{}", shortened(header, 30), if is_lower_better { " (lower is better)" } else { "" })
}

fn out_of(part: &Part) -> String {
    match part.maximum().filter(|most| **most > Fraction::ZERO) {
        Some(most) => format!("{} (out of {most})", shortened(&part.name, 30)),
        None => format!("{} (extra credit)", shortened(&part.name, 30)),
    }
}

fn weighted(score: &Part, scales: &[Scaled]) -> String {
    let all: Fraction = score.counted().map(|part| &part.weight).sum();
    let is_even = score.counted().map(|part| &part.weight).all_equal();
    let described = score.counted().map(|part| {
        let share = (&part.weight * &Fraction::whole(100)).over(&all).filter(|_| !is_even);
        let share = share.map(|share| format!("{}% ", share.trimmed(2))).unwrap_or_default();
        format!("{share}{}{}", shortened(&part.name, 30), scale(part, &scales[part.number]))
    });
    let has_ranges = scales.iter().any(|scale| matches!(scale, Scaled::Range(_)));
    let ending = if has_ranges { ", where each range is scaled to 0–100" } else { "" };
    format!("{}{}{ending}", if is_even { "the average of " } else { "" }, listed(described, MOST_PARTS))
}

fn scale(part: &Part, scaled: &Scaled) -> String {
    match scaled {
        Scaled::AsTyped => String::new(),
        Scaled::Range(Ends { worst, best }) => {
            format!(" (from {} to {})", grouped(worst.trimmed(6)), grouped(best.trimmed(6)))
        }
        Scaled::Rank { .. } if part.marks().is_some_and(|marks| marks.is_lower_better) => {
            " (by rank, lower is better)".into()
        }
        Scaled::Rank { .. } => " (by rank)".into(),
        Scaled::FullMarks => " (100 for all)".into(),
    }
}
