//! A rule in plain words, for the line under a table.

use itertools::Itertools;

use super::options::{Measure, RuleArgs, ScaleBy};
use super::recipe::{Part, Recipe, Scale};
use super::scales::Scaled;
use crate::fraction::Fraction;
use crate::query::spec::Keep;
use crate::resolve::{Missing, in_words};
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

/// `scaled` has an entry for each part with a weight.
pub fn rule(recipe: &Recipe, scaled: &[Scaled], args: &RuleArgs) -> String {
    let first = if args.lowest || recipe.lowest_wins { "lowest" } else { "highest" };
    let names = in_words(recipe.weighty().map(|part| &part.project));
    let turned = |header: &str, is_lower_better: bool| {
        format!("{}{}", shortened(header, 30), if is_lower_better { " (lower is better)" } else { "" })
    };
    let mut clauses = vec![match recipe.measure {
        Measure::Average | Measure::Total => format!("{first} {} over {names} first", recipe.measure),
        Measure::OwnResult => format!("{first} {names} first, which is the sheet's own result"),
        Measure::Priority => format!(
            "{first} on {} in turn",
            listed(recipe.parts.iter().map(|part| turned(&part.project.header, part.is_lower_better)), 6)
        ),
        Measure::Points => format!(
            "{first} percentage of the points possible first, over {}",
            listed(recipe.parts.iter().map(out_of), 6)
        ),
        Measure::Score => format!("{first} score first: {}", score(recipe, scaled)),
    }];
    clauses.extend(recipe.keep.map(|keep| match keep {
        Keep::Highest(1) => "only each one's highest counts".into(),
        Keep::Highest(count) => format!("only each one's {count} highest count"),
        Keep::AllButLowest(1) => "each one's lowest is dropped".into(),
        Keep::AllButLowest(count) => format!("each one's {count} lowest are dropped"),
    }));
    clauses.extend((args.missing.missing == Missing::Zero).then(|| "a missing score is 0".into()));
    clauses.extend(args.min_scores.map(|least| format!("a rank needs {}", counted(least.into(), "score"))));
    clauses.extend(args.round.map(|decimals| format!("rounded to {}", counted(decimals.into(), "decimal"))));
    let then =
        recipe.then.iter().map(|(project, is_lower_better)| turned(&project.header, *is_lower_better)).join(", then ");
    clauses.extend((!then.is_empty()).then(|| format!("then by {then}")));
    clauses.join("; ")
}

fn out_of(part: &Part) -> String {
    match &part.scale {
        Scale::OutOf(most) if *most > Fraction::ZERO => {
            format!("{} (out of {most})", shortened(&part.project.header, 30))
        }
        _ => format!("{} (extra credit)", shortened(&part.project.header, 30)),
    }
}

fn score(recipe: &Recipe, scaled: &[Scaled]) -> String {
    let all = recipe.weighty().fold(Fraction::ZERO, |sum, part| &sum + &part.weight);
    let is_even = recipe.weighty().map(|part| &part.weight).all_equal();
    let described = recipe.weighty().zip(scaled).map(|(part, Scaled { ends, .. })| {
        let share = (&part.weight * &Fraction::whole(100))
            .over(&all)
            .filter(|_| !is_even)
            .map(|share| format!("{}% ", share.trimmed(2)));
        let scale = match (&part.scale, ends) {
            (_, Some(ends)) => format!(" (from {} to {})", grouped(ends[0].trimmed(6)), grouped(ends[1].trimmed(6))),
            (Scale::AmongRivals(ScaleBy::Rank), _) if part.is_lower_better => " (by rank, lower is better)".into(),
            (Scale::AmongRivals(ScaleBy::Rank), _) => " (by rank)".into(),
            (Scale::AmongRivals(ScaleBy::Range), _) => " (100 for all)".into(),
            _ => String::new(),
        };
        format!("{}{}{scale}", share.unwrap_or_default(), shortened(&part.project.header, 30))
    });
    let ending =
        if scaled.iter().any(|scaled| scaled.ends.is_some()) { ", where each range is scaled to 0–100" } else { "" };
    format!("{}{}{ending}", if is_even { "the average of " } else { "" }, listed(described, MOST_PARTS))
}
