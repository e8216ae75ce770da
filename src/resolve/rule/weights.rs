//! Puts the weights that were typed in the unit of those that a sheet gives.

use itertools::Itertools;

use super::options::{RuleArgs, Weight};
use super::recipe::{assigned, given};
use crate::error::{Result, wrong_usage};
use crate::fraction::Fraction;
use crate::resolve::Projects;
use crate::store::Column;
use crate::text::{listed, quoted};

pub struct Weights {
    pub typed: Vec<(Column, Fraction)>,
    /// Whether one more would have to be in percent.
    pub are_in_percent: bool,
}

/// `named` are the projects that count, or none for all.
pub fn weights(projects: &Projects, named: &[Column], args: &RuleArgs) -> Result<Weights> {
    let typed = assigned(projects, &args.weight)?;
    let typed: Vec<(Column, Weight)> = typed
        .iter()
        .unique_by(|(project, _)| &project.header)
        .filter_map(|(project, _)| Some((project.clone(), given(&typed, project)?)))
        .collect();
    let own = || projects.all().filter_map(|project| Some((project, Fraction::from(project.weight?))));
    let stays = |project: &Column| given(&typed, project).is_none() && (named.is_empty() || named.contains(project));
    let kept = own().filter(|(project, weight)| stays(project) && *weight > Fraction::ZERO).collect_vec();
    let has_percent = typed.iter().any(|(_, weight)| matches!(weight, Weight::Percent(_)));
    // Plain weights that add up to 100 go with either kind.
    let make_a_hundred = own().fold(Fraction::ZERO, |sum, (_, weight)| &sum + &weight) == Fraction::whole(100);
    let keeps_percent = !kept.is_empty() && (projects.dataset.has_percent_weights || (make_a_hundred && has_percent));

    let mut plain =
        typed.iter().filter_map(|(_, weight)| if let Weight::Plain(plain) = weight { Some(plain) } else { None });
    let mixed = |remedy: String| Err(wrong_usage(format!("some weights are in percent and some are not\n  {remedy}")));
    let sheets =
        |sign| listed(kept.iter().map(|(project, weight)| format!("{} {weight}{sign}", quoted(&project.header))), 6);
    if keeps_percent && plain.clone().any(|plain| *plain > Fraction::ZERO) {
        return mixed(format!(
            "The sheet gives {}. Write yours with % too, or give every project a --weight.",
            sheets("%")
        ));
    } else if has_percent && !keeps_percent && kept.iter().any(|(_, weight)| *weight > Fraction::ONE) {
        return mixed(format!(
            "The sheet gives {}. Write yours with no %, or give every project a --weight.",
            sheets("")
        ));
    } else if has_percent && plain.any(|plain| *plain >= Fraction::ONE) {
        return mixed("Write them all the same way.".into());
    }

    let percent = if keeps_percent { Fraction::ONE } else { Fraction::new(1, 100) };
    let in_unit = |(project, weight)| match weight {
        Weight::Plain(plain) => (project, plain),
        Weight::Percent(share) => (project, &share * &percent),
    };
    Ok(Weights { typed: typed.into_iter().map(in_unit).collect(), are_in_percent: has_percent || keeps_percent })
}
