//! Warns when a rule adds up unlike things, or counts more as better where less is.

use itertools::Itertools;

use super::options::{Measure, RuleArgs};
use super::recipe::{Part, Recipe, Scale};
use crate::fraction::Fraction;
use crate::notes::Notes;
use crate::resolve::Missing;
use crate::store::{Column, Repeats};
use crate::text::{flag, grouped, listed, plain_words, quoted};

pub fn warn_of_unlike_projects(recipe: &Recipe, args: &RuleArgs, repeats: Option<Repeats>, notes: &mut Notes) {
    let is_undirected = |part: &&Part| !part.is_lower_better && !matches!(part.scale, Scale::Range(_));
    let suspects = suspects(recipe.weighty().filter(is_undirected).map(|part| &part.project));
    let is_plain = matches!(recipe.measure, Measure::Average | Measure::Total);
    let needs_scale = recipe.measure != Measure::Priority && args.scale.is_none();
    let scale = [(is_plain || recipe.measure == Measure::Points, "--by score"), (needs_scale, "--scale range")];
    let scale = scale.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag.to_owned()));
    let remedy = scale.chain(turning(&suspects)).join(" ");

    let largest = |part: &Part| match part.scale {
        Scale::AsTyped => {
            let spread = part.project.spread;
            Some(part.project.value(spread.maximum?.abs().max(spread.minimum?.abs())).into())
        }
        _ => Some(Fraction::whole(100)),
    };
    let sizes = recipe.weighty().filter_map(|part| Some((largest(part)?, quoted(&part.project.header))));
    let unlike = sizes
        .filter(|(size, _)| *size > Fraction::ZERO)
        .minmax()
        .into_option()
        .filter(|(least, most)| most.0 > &least.0 * &Fraction::whole(3));
    match (unlike.filter(|_| is_plain || recipe.measure == Measure::Score), recipe.parts.len()) {
        (Some(((least, small), (most, large))), _) => {
            let (least, most) = (grouped(least), grouped(most));
            let direction = if suspects.is_empty() {
                String::new()
            } else {
                format!(", and less may be better in {}", names(&suspects))
            };
            notes.warn_with_advice(
                &format!("{large} reaches {most} and {small} only {least}, so the larger drowns the other{direction}."),
                &format!("To put them on one scale, use {remedy}."),
            );
        }
        _ if suspects.is_empty() => {}
        // --lowest turns the ranking round, but each one's best would still be their highest.
        (_, 1) if repeats == Some(Repeats::Best) => {
            warn(&suspects, &(remedy + if args.lowest { " in place of --lowest" } else { "" }), notes);
        }
        (_, 1) if args.lowest => {}
        (_, 1) => warn(&suspects, "--lowest", notes),
        _ => warn(&suspects, &remedy, notes),
    }
}

/// `--missing zero` was once about the projects, and must not seem to be so still.
pub fn tell_of_own_result(recipe: &Recipe, args: &RuleArgs, notes: &mut Notes) {
    let has_gaps = recipe.shown().any(|part| part.weight == Fraction::ZERO && part.project.spread.missing > 0);
    if args.missing.missing == Missing::Zero && has_gaps {
        notes.warn_with_advice(
            "the ranks follow the sheet's own result, which a project's missing score does not change.",
            "To count those as 0, add --by average.",
        );
    }
}

/// For a report that needs no scale to turn a project round.
pub fn warn_of_direction<'a>(counted_upwards: impl Iterator<Item = &'a Column>, notes: &mut Notes) {
    let suspects = suspects(counted_upwards);
    if !suspects.is_empty() {
        warn(&suspects, &turning(&suspects).join(" "), notes);
    }
}

fn suspects<'a>(projects: impl Iterator<Item = &'a Column>) -> Vec<&'a Column> {
    projects.filter(|project| heads_lower_better(&project.header)).collect()
}

fn heads_lower_better(header: &str) -> bool {
    let mut spaced = String::new();
    for (before, c) in [' '].into_iter().chain(header.chars()).tuple_windows() {
        spaced.extend((before.is_lowercase() && c.is_uppercase()).then_some(' ').into_iter().chain([c]));
    }
    let words = plain_words(&spaced);
    let has = |list: &str| words.split(' ').any(|word| list.split_whitespace().any(|listed| listed == word));
    // "On time" and "Bugs fixed" count what went well.
    has(include_str!("lower_better.txt"))
        && !has("on free fixed resolved closed found saved savings reduction management score rating full")
}

fn turning(suspects: &[&Column]) -> impl Iterator<Item = String> {
    suspects.iter().map(|project| flag("--lower-better", &project.header))
}

fn names(suspects: &[&Column]) -> String {
    listed(suspects.iter().map(|project| quoted(&project.header)), 6)
}

fn warn(suspects: &[&Column], remedy: &str, notes: &mut Notes) {
    notes.warn_with_advice(
        &format!("more counts as better in {}.", names(suspects)),
        &format!("If less is better, use {remedy}."),
    );
}
