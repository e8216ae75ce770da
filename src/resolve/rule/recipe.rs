//! Settles what a rule's options and a sheet's own rule mean together, and refuses what has no one meaning.

use itertools::Itertools;

use super::options::{Measure, RuleArgs, ScaleBy};
use super::weights::{Weights, weights};
use crate::error::{Result, problem, wrong_usage};
use crate::fraction::Fraction;
use crate::notes::Notes;
use crate::query::spec::Keep;
use crate::resolve::{Projects, in_words};
use crate::store::{Column, Dataset, Role, Wins};
use crate::text::{flag, quoted};

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    AsTyped,
    OutOf(Fraction),
    /// The worst, then the best.
    Range([Fraction; 2]),
    AmongRivals(ScaleBy),
}

/// A project that counts.
#[derive(Clone, Debug)]
pub struct Part {
    pub project: Column,
    pub weight: Fraction,
    pub scale: Scale,
    pub is_lower_better: bool,
}

impl Part {
    pub fn is_scaled_by_rank(&self) -> bool {
        self.scale == Scale::AmongRivals(ScaleBy::Rank)
    }

    pub fn is_scaled_among_rivals(&self) -> bool {
        matches!(self.scale, Scale::AmongRivals(_))
    }
}

pub struct Recipe {
    pub measure: Measure,
    pub parts: Vec<Part>,
    pub keep: Option<Keep>,
    /// The projects that break ties, and whether lower is better on each.
    pub then: Vec<(Column, bool)>,
    /// Whether the value ranked on is more than a plain average or total.
    pub is_stated: bool,
    /// Whether the sheet's own result is one of which less is better, and is ranked so.
    pub lowest_wins: bool,
}

impl Recipe {
    /// `named` are the `PROJECT` arguments.
    pub fn of(
        dataset: &Dataset,
        named: &[String],
        by: Option<Measure>,
        args: &RuleArgs,
        notes: &mut Notes,
    ) -> Result<Self> {
        let own = if named.is_empty() && by.is_none() { Self::of_own_result(dataset, args, notes)? } else { None };
        own.map_or_else(|| Self::of_projects(dataset, named, by, args, notes), Ok)
    }

    /// `None` if the sheet has no result, or the options state a rule over its projects.
    fn of_own_result(dataset: &Dataset, args: &RuleArgs, notes: &mut Notes) -> Result<Option<Self>> {
        let Some((result, wins)) = dataset.own_result() else { return Ok(None) };
        let projects = Projects::of(dataset);
        let (turned, then) = (args.direction.projects(&projects)?, projects.each(&args.then)?);
        let turns_a_project = turned.iter().any(|column| column != result && !then.contains(column));
        let picks_scores = !args.project.is_empty() || args.best.or(args.drop_lowest).is_some();
        if args.rule.is_some() || args.scaling_given().next().is_some() || picks_scores || turns_a_project {
            return Ok(None);
        }
        notes.drop_doubts_of_projects();
        let is_lower_better = wins == Wins::Lowest || turned.contains(result);
        // The projects are shown beside the result, and add nothing to it.
        let part = |column: &Column| Part {
            project: column.clone(),
            weight: if column == result { Fraction::ONE } else { Fraction::ZERO },
            scale: Scale::AsTyped,
            is_lower_better: if column == result {
                is_lower_better
            } else {
                turned.contains(column) || (is_lower_better && wins == Wins::Lowest)
            },
        };
        Ok(Some(Self {
            measure: Measure::OwnResult,
            parts: dataset.scores().map(part).collect(),
            keep: None,
            then: then.into_iter().map(|column| (column.clone(), turned.contains(&column))).collect(),
            is_stated: true,
            lowest_wins: is_lower_better && !args.lowest,
        }))
    }

    pub fn of_projects(
        dataset: &Dataset,
        named: &[String],
        by: Option<Measure>,
        args: &RuleArgs,
        notes: &mut Notes,
    ) -> Result<Self> {
        let projects = Projects::of(dataset);
        let named = projects.each(&[named, &args.project].concat())?;
        let (turned, then) = (args.direction.projects(&projects)?, projects.each(&args.then)?);
        let Weights { typed: weights, are_in_percent } = weights(&projects, &named, args)?;
        let (maximums, ranges) = (assigned(&projects, &args.out_of)?, assigned(&projects, &args.range)?);
        let weight = |project: &Column| given(&weights, project).or(project.weight.map(Fraction::from));
        let maximum = |project: &Column| given(&maximums, project).or(project.out_of.map(Fraction::from));

        let mut counted = if named.is_empty() { dataset.projects().cloned().collect() } else { named.clone() };
        let has_weights = !weights.is_empty() || counted.iter().any(|project| project.weight.is_some());
        let has_maximums = !maximums.is_empty() || counted.iter().any(|project| project.out_of.is_some());
        let turns_a_score =
            turned.iter().any(|project| counted.contains(project) && (!then.contains(project) || !named.is_empty()));
        let measure = by.unwrap_or(match has_weights || args.scale.is_some() || !ranges.is_empty() || turns_a_score {
            true => Measure::Score,
            false if has_maximums => Measure::Points,
            false => Measure::Average,
        });
        if let Some(flag) = args
            .scaling_given()
            .find(|&flag| measure != Measure::Score && (measure, flag) != (Measure::Points, "--out-of"))
        {
            return Err(wrong_usage(format!(
                "{flag} has no part in --by {measure}\n  Leave out one of them, or use --by score."
            )));
        }
        if named.is_empty() {
            // A column that is set aside counts only if it is asked for.
            let asked = weights
                .iter()
                .map(|(project, _)| project)
                .chain(maximums.iter().map(|(project, _)| project))
                .chain(ranges.iter().map(|(project, _)| project));
            let extra: Vec<Column> = asked
                .filter(|project| !counted.contains(project))
                .unique_by(|project| &project.header)
                .cloned()
                .collect();
            counted.extend(extra);
            match measure {
                Measure::Score if has_weights => keep_only(
                    &mut counted,
                    |project| weight(project).is_some(),
                    weights.is_empty().then_some("weight"),
                    notes,
                ),
                Measure::Points if has_maximums && maximums.is_empty() => {
                    keep_only(&mut counted, |project| maximum(project).is_some(), Some("maximum"), notes)
                }
                _ => {}
            }
        }

        let part = |project: Column| {
            let needs = |what: &str, option: &str, value: &str| {
                let remedy = format!(
                    "Add {}, or name only the projects that count.",
                    flag(option, &format!("{}={value}", project.header))
                );
                problem(format!("{} has no {what}", quoted(&project.header)), remedy)
            };
            let (scale, weight) = match measure {
                Measure::Points => {
                    (Scale::OutOf(maximum(&project).ok_or_else(|| needs("maximum", "--out-of", "100"))?), Fraction::ONE)
                }
                Measure::Score => {
                    let own = given(&ranges, &project).map(Scale::Range).or(maximum(&project).map(Scale::OutOf));
                    let weight = if has_weights {
                        let example = if are_in_percent { "10%" } else { "1" };
                        weight(&project).ok_or_else(|| needs("weight, as the others have", "--weight", example))?
                    } else {
                        Fraction::ONE
                    };
                    (own.or(args.scale.map(Scale::AmongRivals)).unwrap_or(Scale::AsTyped), weight)
                }
                _ => (Scale::AsTyped, Fraction::ONE),
            };
            let is_lower_better =
                turned.contains(&project) || matches!(&scale, Scale::Range([worst, best]) if best < worst);
            Ok(Part { project, weight, scale, is_lower_better })
        };
        let parts: Vec<Part> = counted.into_iter().map(part).collect::<Result<_>>()?;
        let keep = args.best.map(Keep::Highest).or(args.drop_lowest.filter(|&count| count > 0).map(Keep::AllButLowest));
        let has_own_rule = parts.iter().any(|part| part.project.weight.or(part.project.out_of).is_some());
        let is_stated = matches!(measure, Measure::Score | Measure::Points)
            || keep.is_some()
            || args.round.is_some()
            || has_own_rule;
        let is_turned = |project: &Column| {
            turned.contains(project) || given(&ranges, project).is_some_and(|[worst, best]| best < worst)
        };
        let then = then.into_iter().map(|project| (project.clone(), is_turned(&project))).collect();
        let recipe = Self {
            measure,
            parts,
            keep,
            then,
            is_stated: is_stated && measure != Measure::Priority,
            lowest_wins: false,
        };
        recipe.refuse_unclear(args)?;
        Ok(recipe)
    }

    /// The parts that add to the value.
    pub fn weighty(&self) -> impl Iterator<Item = &Part> + Clone {
        self.parts.iter().filter(|part| part.weight > Fraction::ZERO)
    }

    /// The parts that have a column of their own in a leaderboard, where the sheet's own result is the score.
    pub fn shown(&self) -> impl Iterator<Item = &Part> + Clone {
        self.parts.iter().filter(|part| self.measure != Measure::OwnResult || part.project.role != Role::Result)
    }

    /// What a part adds to the divisor of Σ weight × value.
    pub fn share(&self, part: &Part) -> Fraction {
        match (&part.scale, self.measure) {
            (Scale::OutOf(most), Measure::Points) => most * &Fraction::new(1, 100),
            _ => part.weight.clone(),
        }
    }

    /// Every project that the rule reads, and whether lower is better on it.
    pub fn projects(&self) -> Vec<(Column, bool)> {
        let all = self.parts.iter().map(|part| (part.project.clone(), part.is_lower_better)).chain(self.then.clone());
        all.unique_by(|(project, _)| project.header.clone()).collect()
    }

    fn refuse_unclear(&self, args: &RuleArgs) -> Result<()> {
        let refuse = |what: String, remedy: String| Err(wrong_usage(format!("{what}\n  {remedy}")));
        let measure = self.measure;
        if self.weighty().next().is_none() {
            return refuse("no project has a weight above 0".into(), "Give one a larger --weight.".into());
        } else if measure == Measure::Priority && (self.keep.is_some() || args.round.is_some()) {
            return refuse(
                "--by priority has no one value for --best, --drop-lowest or --round".into(),
                "Leave them out.".into(),
            );
        } else if measure == Measure::Points && self.parts.iter().all(|part| part.scale == Scale::OutOf(Fraction::ZERO))
        {
            return refuse("every maximum is 0, so no points are possible".into(), "Use --by total.".into());
        }
        for Part { project, scale, is_lower_better, .. } in self.weighty() {
            let (header, range) =
                (quoted(&project.header), |ends| flag("--range", &format!("{}={ends}", project.header)));
            let only_breaks_ties = measure != Measure::Score && self.then.iter().any(|(other, _)| other == project);
            match (measure, scale, *is_lower_better && !only_breaks_ties) {
                (Measure::Score, Scale::AsTyped, true) => {
                    return refuse(
                        format!("lower is better on {header}, so it needs a scale"),
                        format!("Add --scale range, or a range of its own such as {}.", range("20..0")),
                    );
                }
                (Measure::Score, Scale::OutOf(most), _) if *most == Fraction::ZERO => {
                    return refuse(
                        format!("{header} is out of 0, which is extra credit only in --by points"),
                        format!("Give it a range, such as {}, or name only the projects that count.", range("0..10")),
                    );
                }
                (Measure::Average | Measure::Total | Measure::Points, _, true) => {
                    return refuse(
                        format!("--by {measure} adds {header} as it is typed, so --lower-better cannot turn it round"),
                        "Use --by score with --scale range.".into(),
                    );
                }
                _ => {}
            }
        }
        let differ = match measure {
            Measure::Score if !self.weighty().map(|part| &part.weight).all_equal() => "weights",
            Measure::Points if !self.parts.iter().map(|part| &part.scale).all_equal() => "maximums",
            _ => return Ok(()),
        };
        match self.keep {
            None => Ok(()),
            Some(_) => refuse(
                format!(
                    "with unequal {differ}, someone's best scores may be their highest or those that help them most"
                ),
                "Name projects that are alike, or use --by score with equal weights.".into(),
            ),
        }
    }
}

/// Leaves out the projects that fail a test, and warns if it was the file that gave them no `lacking`.
fn keep_only(counted: &mut Vec<Column>, counts: impl Fn(&Column) -> bool, lacking: Option<&str>, notes: &mut Notes) {
    let left_out: Vec<Column> = counted.extract_if(.., |project| !counts(project)).collect();
    if let (Some(lacking), false) = (lacking, left_out.is_empty()) {
        let fact = format!("the file gives no {lacking} for these, so they do not count: {}.", in_words(&left_out));
        notes.warn_with_advice(&fact, "--by average counts every project as typed.");
    }
}

pub(super) fn assigned<T: Clone>(projects: &Projects, options: &[(String, T)]) -> Result<Vec<(Column, T)>> {
    options.iter().map(|(name, value)| Ok((projects.one(name)?.clone(), value.clone()))).collect()
}

/// The last value given for a project, so that the command line overrides a rule file.
pub(super) fn given<T: Clone>(assigned: &[(Column, T)], project: &Column) -> Option<T> {
    assigned.iter().rfind(|(other, _)| other == project).map(|(_, value)| value.clone())
}
