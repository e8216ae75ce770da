//! Warns when a rule adds up unlike things, or counts more as better where less is.

use itertools::Itertools;

use super::options::{Measure, ScaleBy};
use super::tree::{Combine, Marks, Part, Rule, Scale};
use super::words::effect_of_gaps;
use crate::contest::{Employees, Missing};
use crate::notes::Notes;
use crate::number::{Appearance, Fraction};
use crate::query::spec::Keep;
use crate::store::{Column, Repeats, Spread};
use crate::text::{flag, grouped, listed, plain_words, quoted};

pub fn give(rule: &Rule, employees: &Employees, notes: &mut Notes) {
    if rule.measure == Measure::OwnResult {
        return tell_of_own_result(rule, notes);
    } else if rule.works_out.is_some() {
        return;
    }
    warn_of_dropping_the_best(rule, notes);
    warn_of_percentages_as_points(rule, notes);
    employees.account_for_gaps(effect_of_gaps(rule.measure), notes);
    let counted: Vec<&Marks> = rule.score.counted_marks().into_iter().filter_map(Part::marks).collect();
    let is_undirected = |marks: &&&Marks| !marks.is_lower_better && !matches!(marks.scale, Scale::Range(_));
    let suspects = suspects(counted.iter().filter(is_undirected).filter_map(|marks| marks.column()));
    if rule.measure == Measure::Parts {
        return advise_on_a_file(rule, &suspects, notes);
    }
    let remedy = flags_for_one_scale(rule).into_iter().chain(turning(&suspects)).join(" ");
    let is_added_up = matches!(rule.measure, Measure::Average | Measure::Total | Measure::Score);
    if let Some(drowning) = drowning(&counted).filter(|_| is_added_up) {
        let direction = if suspects.is_empty() {
            String::new()
        } else {
            format!(", and less may be better in {}", names(&suspects))
        };
        return notes
            .warn_with_advice(&format!("{drowning}{direction}."), &format!("To put them on one scale, use {remedy}."));
    }
    let is_lowest_first = rule.lists_lowest_first;
    match rule.score.inner().len() {
        _ if suspects.is_empty() => {}
        // --lowest turns the ranking round, but each one's best would still be their highest.
        1 if employees.repeats == Some(Repeats::Best) => {
            warn(&suspects, &(remedy + if is_lowest_first { " in place of --lowest" } else { "" }), notes);
        }
        1 if is_lowest_first => {}
        1 => warn(&suspects, "--lowest", notes),
        _ => warn(&suspects, &remedy, notes),
    }
}

/// With places or times, `--lowest` lists the right people first, on their worst results.
fn warn_of_dropping_the_best(rule: &Rule, notes: &mut Notes) {
    let drops_the_lowest = matches!(rule.score.keep(), Some(Keep::Highest(_) | Keep::AllButLowest(_)));
    if drops_the_lowest && rule.is_reversed() && matches!(rule.measure, Measure::Total | Measure::Average) {
        let remedy = turning(&rule.score.counted().filter_map(Part::column).collect_vec()).join(" ");
        notes.warn_with_advice(
            "the list starts with the lowest, but each one's highest values are those that count.",
            &format!("If less is better, use {remedy} in place of --lowest."),
        );
    }
}

fn warn_of_percentages_as_points(rule: &Rule, notes: &mut Notes) {
    for part in rule.score.counted_marks().into_iter().filter(|part| part.appearance() == Appearance::Percent) {
        if let Some(most) = part.maximum().filter(|most| **most > Fraction::ZERO && **most != Fraction::whole(100)) {
            notes.warn_with_advice(
                &format!("{} holds percentages, and {most}% counts as full marks.", quoted(&part.name)),
                &format!("If 100% is, use {}.", flag("--out-of", &format!("{}=100", part.name))),
            );
        }
    }
}

fn advise_on_a_file(rule: &Rule, suspects: &[&Column], notes: &mut Notes) {
    if !suspects.is_empty() {
        notes.warn_with_advice(
            &format!("more counts as better in {}.", names(suspects)),
            "If less is better, give it lower-better = true.",
        );
    }
    let means =
        rule.score.all().into_iter().filter(|part| part.group().is_some_and(|group| group.combine == Combine::Mean));
    for drowning in means.filter_map(|part| {
        drowning(&part.counted().filter(|part| !part.is_bonus).filter_map(Part::marks).collect_vec())
    }) {
        notes.warn_with_advice(
            &format!("{drowning}."),
            "To put them on one scale, give each out-of, a range or a scale.",
        );
    }
}

fn flags_for_one_scale(rule: &Rule) -> Vec<String> {
    let is_scaled = rule.score.all_marks().any(|marks| matches!(marks.scale, Scale::AmongRivals(_)));
    let needs_measure = matches!(rule.measure, Measure::Average | Measure::Total | Measure::Points);
    let needs_scale = rule.measure != Measure::Priority && !is_scaled;
    needs_measure
        .then_some("--by score")
        .into_iter()
        .chain(needs_scale.then_some("--scale range"))
        .map(str::to_owned)
        .collect()
}

/// Says which column drowns which, if one reaches over three times as far as another.
fn drowning(counted: &[&Marks]) -> Option<String> {
    let reach = |column: &Column, scale: &Scale| match scale {
        Scale::AsTyped => Some(
            column.value(std::cmp::max_by_key(column.spread.minimum?, column.spread.maximum?, |end| end.abs())).into(),
        ),
        Scale::AmongRivals(ScaleBy::Z) => Some(Fraction::whole(3)),
        _ => Some(Fraction::whole(100)),
    };
    let reaches = counted
        .iter()
        .filter_map(|marks| Some((reach(marks.column()?, &marks.scale)?, quoted(&marks.column()?.header))));
    let ((least, small), (most, large)) = reaches
        .filter(|(reach, _)| *reach != Fraction::ZERO)
        .minmax_by_key(|(reach, name): &(Fraction, _)| (reach.abs(), name.clone()))
        .into_option()?;
    (most.abs() > &least.abs() * &Fraction::whole(3)).then(|| {
        format!("{large} reaches {} and {small} only {}, so the larger drowns the other", grouped(most), grouped(least))
    })
}

/// `--missing zero` is about the projects, and must not seem to have changed these ranks.
fn tell_of_own_result(rule: &Rule, notes: &mut Notes) {
    let mut projects = rule.shown().filter(|part| !part.counts()).filter_map(Part::column);
    if rule.missing == Missing::Zero && projects.any(|column| column.spread.missing > 0) {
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
    // Penalties that are written as negative numbers are the right way round already.
    let is_negated = |spread: Spread| spread.minimum < Some(0) && spread.maximum <= Some(0);
    projects.filter(|project| heads_lower_better(&project.header) && !is_negated(project.spread)).collect()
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
        && !has("efficiency effectiveness control avoided avoidance prevention prevented competitiveness compliance")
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
