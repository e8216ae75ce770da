//! The rule of a sheet that holds its own result: that column counts, and the projects are shown beside it.

use super::options::{Measure, RuleArgs};
use super::tree::{Combine, Group, Marks, Part, Rule, Scale, TieBreak, Value};
use crate::contest::Projects;
use crate::error::Result;
use crate::notes::Notes;
use crate::number::Fraction;
use crate::store::{Column, Dataset, Wins};

/// `None` if the sheet has no result, or the options state a rule over its projects.
pub fn rule(dataset: &Dataset, args: &RuleArgs, notes: &mut Notes) -> Result<Option<Rule>> {
    let Some((result, wins)) = dataset.own_result() else { return Ok(None) };
    let projects = Projects::of(dataset);
    let turned = args.direction.projects(&projects)?;
    let then = projects.each(&args.then)?;
    let turns_a_project = turned.iter().any(|column| column != result && !then.contains(column));
    let picks_scores = !args.project.is_empty() || args.best.or(args.drop_lowest).is_some();
    if args.is_about_projects || args.scaling_given().next().is_some() || picks_scores || turns_a_project {
        return Ok(None);
    }
    notes.drop_doubts_of_projects();
    if let Some(doubt) = &dataset.workings.doubt {
        notes.warn_with_advice(doubt, "`standings audit FILE` says what is odd, and whose rank it changes.");
    }
    let is_lower_better = |column: &Column| wins == Wins::Lowest || turned.contains(column);
    let part = |column: &Column| {
        let marks = Marks::of(column.clone(), Scale::AsTyped, is_lower_better(column), args.missing.rule());
        Part::of_column(marks, if column == result { Fraction::ONE } else { Fraction::ZERO })
    };
    let group = Group { parts: dataset.scores().map(part).collect(), combine: Combine::Sum, keep: None };
    Ok(Some(Rule {
        then: then.into_iter().map(|column| TieBreak { is_lower_better: turned.contains(&column), column }).collect(),
        wins: if is_lower_better(result) { Wins::Lowest } else { Wins::Highest },
        ..Rule::with(Part::new("score", Value::Group(group)), Measure::OwnResult, args)
    }))
}
