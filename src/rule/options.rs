//! The options that state a rule, as they are typed.

use std::path::PathBuf;
use std::sync::Arc;

use super::file::RuleFile;
use super::tree::Ends;
use crate::contest::ordered::typed_number;
use crate::contest::{Missing, MissingArg, Projects};
use crate::error::Result;
use crate::number::Fraction;
use crate::query::spec::Keep;
use crate::store::Column;

const HEADING: &str = "How a score is made";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    /// The average of the scores present, as typed
    Average,
    /// Their sum
    Total,
    /// The first project, then the next on a tie, and so on
    Priority,
    /// The weighted average of the scaled scores present
    Score,
    /// Points earned, in percent of those possible on the projects with a score
    Points,
    /// The sheet's own result, which is what no `--by` means where there is one.
    #[value(skip)]
    OwnResult,
    /// The `[score]` of a rule file.
    #[value(skip)]
    Parts,
}

crate::text::display_as_value!(Measure, ScaleBy);

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct MeasureArg {
    /// What to rank by (default: score with a weight, a scale or a range; points with only maximums; else the sheet's own result, or average)
    #[arg(long, value_enum, value_name = "MEASURE", ignore_case = true)]
    pub by: Option<Measure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ScaleBy {
    /// From 0 for the worst who competes to 100 for the best
    Range,
    /// The share of the others whose score is worse, in percent
    Rank,
    /// 100 × value / best or, where lower is better, 100 × best / value
    Ratio,
    /// How many standard deviations it is above the mean
    Z,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct DirectionArg {
    /// A project on which less is better, such as defects. Repeatable
    #[arg(long, value_name = "PROJECT", help_heading = HEADING)]
    pub lower_better: Vec<String>,
}

impl DirectionArg {
    pub fn projects(&self, projects: &Projects) -> Result<Vec<Column>> {
        self.lower_better.iter().map(|name| projects.one(name).cloned()).collect()
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = HEADING)]
pub struct RuleArgs {
    /// Read the rule from a .toml file, or options of this kind from any other, one a line. One typed here replaces the file's, but conditions and projects add up
    #[arg(long, value_name = "FILE")]
    pub rule: Vec<PathBuf>,
    /// A project that counts, as a PROJECT argument does. Repeatable
    #[arg(long, value_name = "PROJECT")]
    pub project: Vec<String>,
    /// A project's weight: 0 or more, with decimals or %. Repeatable
    #[arg(long, value_name = "PROJECT=W", value_parser = |text: &str| assignment(text, weight))]
    pub weight: Vec<(String, TypedWeight)>,
    #[command(flatten)]
    pub direction: DirectionArg,
    /// Put each project that has no range of its own on one scale with the others
    #[arg(long, value_enum, value_name = "SCALE", ignore_case = true)]
    pub scale: Option<ScaleBy>,
    /// The values that count as 0 and 100; 20..0 makes lower better. Repeatable
    #[arg(long, value_name = "PROJECT=WORST..BEST", value_parser = |text: &str| assignment(text, range))]
    pub range: Vec<(String, Ends)>,
    /// A project's maximum; 0 is extra credit. Repeatable
    #[arg(long, value_name = "PROJECT=MAX", value_parser = |text: &str| assignment(text, maximum))]
    pub out_of: Vec<(String, Fraction)>,
    /// Only the N values that leave each one the best score count
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub best: Option<u16>,
    /// Drop the N values that hurt each one most; one is always kept
    #[arg(long, value_name = "N", conflicts_with = "best")]
    pub drop_lowest: Option<u16>,
    /// Leave unranked whoever has fewer scores
    #[arg(long, value_name = "N")]
    pub min_scores: Option<u16>,
    #[command(flatten)]
    pub missing: MissingArg,
    /// Rank on the value rounded to N decimals, halves away from zero
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=9))]
    pub round: Option<u8>,
    /// Break ties by a project, which need not count. Repeatable
    #[arg(long, value_name = "PROJECT")]
    pub then: Vec<String>,
    /// Put the lowest first
    #[arg(long)]
    pub lowest: bool,
    /// A rule file's `--by`.
    #[arg(skip)]
    pub by_of_file: Option<Measure>,
    /// Whether a rule file was written for the projects, so that a sheet's own result is passed over.
    #[arg(skip)]
    pub is_about_projects: bool,
    /// What a TOML file says that no flag can.
    #[arg(skip)]
    pub file: Option<Arc<RuleFile>>,
}

impl RuleArgs {
    /// Lists add up, and any other option of `later` replaces this one's.
    pub fn overridden_by(self, later: Self) -> Self {
        let keeps = if later.best.or(later.drop_lowest).is_some() { &later } else { &self };
        Self {
            best: keeps.best,
            drop_lowest: keeps.drop_lowest,
            rule: [self.rule, later.rule].concat(),
            project: [self.project, later.project].concat(),
            weight: [self.weight, later.weight].concat(),
            direction: DirectionArg {
                lower_better: [self.direction.lower_better, later.direction.lower_better].concat(),
            },
            scale: later.scale.or(self.scale),
            range: [self.range, later.range].concat(),
            out_of: [self.out_of, later.out_of].concat(),
            min_scores: later.min_scores.or(self.min_scores),
            missing: MissingArg { missing: later.missing.missing.or(self.missing.missing) },
            round: later.round.or(self.round),
            then: [self.then, later.then].concat(),
            lowest: self.lowest || later.lowest,
            file: later.file.or(self.file),
            by_of_file: later.by_of_file.or(self.by_of_file),
            is_about_projects: self.is_about_projects || later.is_about_projects,
        }
    }

    pub(super) fn keep(&self) -> Option<Keep> {
        self.best.map(Keep::Highest).or(self.drop_lowest.filter(|&count| count > 0).map(Keep::AllButLowest))
    }

    /// The first of these options that is in use.
    pub fn any_given(&self) -> Option<&'static str> {
        let others = [
            ("a rule file", self.file.is_some()),
            ("--by", self.by_of_file.is_some()),
            ("--project", !self.project.is_empty()),
            ("--lower-better", !self.direction.lower_better.is_empty()),
            ("--best", self.best.is_some()),
            ("--drop-lowest", self.drop_lowest.is_some()),
            ("--min-scores", self.min_scores.is_some()),
            ("--missing", self.missing.rule() != Missing::Last),
            ("--round", self.round.is_some()),
            ("--then", !self.then.is_empty()),
            ("--lowest", self.lowest),
        ];
        self.scaling_given().next().or(given(others).next())
    }

    /// The options in use that weigh or scale a project.
    pub(super) fn scaling_given(&self) -> impl Iterator<Item = &'static str> {
        given([
            ("--weight", !self.weight.is_empty()),
            ("--scale", self.scale.is_some()),
            ("--range", !self.range.is_empty()),
            ("--out-of", !self.out_of.is_empty()),
        ])
    }
}

fn given(options: impl IntoIterator<Item = (&'static str, bool)>) -> impl Iterator<Item = &'static str> {
    options.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
}

#[derive(Clone, Debug)]
pub enum TypedWeight {
    Plain(Fraction),
    Percent(Fraction),
}

impl TypedWeight {
    /// 30% is 0.3.
    pub fn in_units(&self) -> Fraction {
        match self {
            Self::Plain(weight) => weight.clone(),
            Self::Percent(share) => share * &Fraction::new(1, 100),
        }
    }

    pub fn plain(&self) -> Option<Fraction> {
        if let Self::Plain(weight) = self { Some(weight.clone()) } else { None }
    }
}

type Parsed<T> = Result<T, &'static str>;

/// A header may hold an equals sign, and a number cannot.
fn assignment<T>(text: &str, parse: fn(&str) -> Parsed<T>) -> Parsed<(String, T)> {
    let (project, value) = text.rsplit_once('=').ok_or(match text.contains(',') {
        true => "give a project, an equals sign and a value; for gold, silver and bronze, use --weights",
        false => "give a project, an equals sign and a value",
    })?;
    Ok((project.trim().to_owned(), parse(value.trim())?))
}

fn weight(text: &str) -> Parsed<TypedWeight> {
    let weight = typed_number(text)
        .filter(|weight| *weight >= Fraction::ZERO)
        .ok_or("a weight is 0 or more, such as 2, 0.5 or 30%")?;
    Ok(if text.ends_with('%') { TypedWeight::Percent(weight) } else { TypedWeight::Plain(weight) })
}

fn range(text: &str) -> Parsed<Ends> {
    let ends = text
        .split_once("..")
        .and_then(|(worst, best)| Some(Ends { worst: typed_number(worst)?, best: typed_number(best)? }));
    let ends = ends.ok_or("a range is two numbers, the worst first, such as 0..50 or 20..0")?;
    if ends.worst == ends.best { Err("the two ends of a range must differ") } else { Ok(ends) }
}

fn maximum(text: &str) -> Parsed<Fraction> {
    typed_number(text).filter(|most| *most >= Fraction::ZERO).ok_or("a maximum is a number, 0 or more")
}
