//! Refuses flags that together have no one meaning.

use itertools::Itertools;

use super::options::Measure;
use super::tree::{Marks, Part, Rule, Scale};
use crate::error::{Result, wrong_usage};
use crate::number::Fraction;
use crate::text::{flag, quoted};

fn refuse(what: &str, remedy: &str) -> Result<()> {
    Err(wrong_usage(format!("{what}\n  {remedy}")))
}

pub fn check(rule: &Rule) -> Result<()> {
    let score = &rule.score;
    if score.counted().next().is_none() {
        return refuse("no project has a weight above 0", "Give one a larger --weight.");
    }
    if rule.measure == Measure::Priority && (score.keep().is_some() || rule.round.is_some()) {
        return refuse("--by priority has no one value for --best, --drop-lowest or --round", "Leave them out.");
    }
    if rule.measure == Measure::Points && score.counted().all(|part| part.maximum() == Some(&Fraction::ZERO)) {
        return refuse("every maximum is 0, so no points are possible", "Use --by total.");
    }
    score.counted().filter_map(Part::marks).try_for_each(|marks| check_column(rule, marks))?;
    let differ = match rule.measure {
        _ if score.keep().is_none() => return Ok(()),
        Measure::Score if !score.counted().map(|part| &part.weight).all_equal() => "weights",
        Measure::Points if !score.counted().map(Part::maximum).all_equal() => "maximums",
        _ => return Ok(()),
    };
    refuse(
        &format!("with unequal {differ}, someone's best scores may be their highest or those that help them most"),
        "Name projects that are alike, or use --by score with equal weights.",
    )
}

fn check_column(rule: &Rule, Marks { column, scale, is_lower_better }: &Marks) -> Result<()> {
    let measure = rule.measure;
    let header = quoted(&column.header);
    let range = |ends| flag("--range", &format!("{}={ends}", column.header));
    let only_breaks_ties = measure != Measure::Score && rule.then.iter().any(|then| then.column == *column);
    match (measure, scale, *is_lower_better && !only_breaks_ties) {
        (Measure::Score, Scale::AsTyped, true) => refuse(
            &format!("lower is better on {header}, so it needs a scale"),
            &format!("Add --scale range, or a range of its own such as {}.", range("20..0")),
        ),
        (Measure::Score, Scale::OutOf(most), _) if *most == Fraction::ZERO => refuse(
            &format!("{header} is out of 0, which is extra credit only in --by points"),
            &format!("Give it a range, such as {}, or name only the projects that count.", range("0..10")),
        ),
        (Measure::Average | Measure::Total | Measure::Points, _, true) => refuse(
            &format!("--by {measure} adds {header} as it is typed, so --lower-better cannot turn it round"),
            "Use --by score with --scale range.",
        ),
        _ => Ok(()),
    }
}
