//! Makes a rule of the flags and of a sheet's own weights and maximums.

use itertools::Itertools;

use super::file::{self, Key, RuleFile};
use super::options::{Measure, RuleArgs};
use super::tree::{Combine, Ends, Group, Marks, Part, Rule, Scale, TieBreak, Value};
use super::weights::{Assigned, Weights};
use super::{balance, own_result, refusals};
use crate::contest::{Projects, in_words};
use crate::error::{Error, Result, problem, wrong_usage};
use crate::notes::Notes;
use crate::number::Fraction;
use crate::store::{Column, Dataset, Wins};
use crate::text::{flag, fold, quoted};

impl Rule {
    /// `named` are the `PROJECT` arguments.
    pub fn of(
        dataset: &Dataset,
        named: &[String],
        by: Option<Measure>,
        args: &RuleArgs,
        notes: &mut Notes,
    ) -> Result<Self> {
        let is_open = named.is_empty() && by.or(args.by_of_file).is_none() && file_score(args).is_none();
        match is_open.then(|| own_result::rule(dataset, args, notes)).transpose()?.flatten() {
            Some(own) => own.with_sections(dataset, args),
            None => Self::of_projects(dataset, named, by, args, notes),
        }
    }

    /// The same, for a report that has no use for a sheet's own result.
    pub fn of_projects(
        dataset: &Dataset,
        named: &[String],
        by: Option<Measure>,
        args: &RuleArgs,
        notes: &mut Notes,
    ) -> Result<Self> {
        let is_overridden = !named.is_empty() || !args.project.is_empty() || by.is_some_and(|by| by != Measure::Score);
        let rule = match file_score(args) {
            Some((file, key)) if !is_overridden => {
                let projects = Projects::of(dataset);
                let is_turned =
                    |column: &Column| args.direction.lower_better.iter().any(|name| fold(name) == fold(&column.header));
                let score = file::score(file, key, dataset, args, notes)?;
                let in_score = |column: &Column| {
                    score.all().iter().any(|part| part.column() == Some(column) && part.is_lower_better())
                };
                let then = projects
                    .each(&args.then)?
                    .into_iter()
                    .map(|column| TieBreak { is_lower_better: is_turned(&column) || in_score(&column), column });
                let rule = Self {
                    then: then.collect(),
                    wins: score.wins(),
                    ..Self::with(score.clone(), Measure::Parts, args)
                };
                file.read(key, |_| refusals::check_parts(&rule))?;
                rule
            }
            Some((file, key)) => {
                notes.warn_privately(format!(
                    "{}: [score] is passed over, as the command says what counts.",
                    file.place(key)
                ));
                Self::of_flags(dataset, named, by, args, notes)?
            }
            None => Self::of_flags(dataset, named, by, args, notes)?,
        };
        rule.with_sections(dataset, args)
    }

    fn with_sections(mut self, dataset: &Dataset, args: &RuleArgs) -> Result<Self> {
        args.file.iter().try_for_each(|file| file::add_sections(file, dataset, &mut self))?;
        Ok(self)
    }

    fn of_flags(
        dataset: &Dataset,
        named: &[String],
        by: Option<Measure>,
        args: &RuleArgs,
        notes: &mut Notes,
    ) -> Result<Self> {
        let flags = Flags::of(dataset, named, args)?;
        let measure = by.or(args.by_of_file).unwrap_or_else(|| flags.usual_measure());
        refuse_idle_flags(measure, args)?;
        let mut parts: Vec<Part> =
            flags.counted(measure, notes).into_iter().map(|column| flags.part(column, measure)).try_collect()?;
        let mut weight_unit = Fraction::ONE;
        if measure == Measure::Score && flags.weights.are_in_percent {
            weight_unit = flags.weights.put_in_percent(&mut parts);
            if let Err(imbalance) = balance::check(&parts) {
                notes.warn(imbalance.as_a_warning());
            }
        }
        let combine = match measure {
            Measure::Average | Measure::Score | Measure::Parts => Combine::Mean,
            Measure::Total | Measure::OwnResult => Combine::Sum,
            Measure::Points => Combine::Points,
            Measure::Priority => Combine::Priority,
        };
        let score = Part::new("score", Value::Group(Group { parts, combine, keep: args.keep() }));
        let then =
            flags.then.iter().map(|column| TieBreak { column: column.clone(), is_lower_better: flags.turns(column) });
        // A column that is turned only for the sake of a tie does not turn the score round.
        let breaks_ties = measure != Measure::Score
            && score.counted().filter_map(Part::column).all(|column| flags.then.contains(column));
        let wins = if measure == Measure::Priority || breaks_ties { Wins::Highest } else { score.wins() };
        let rule = Self { then: then.collect(), wins, weight_unit, ..Self::with(score, measure, args) };
        refusals::check(&rule)?;
        Ok(rule)
    }

    /// A rule with this score, and the options that need no sheet to be understood.
    pub(super) fn with(score: Part, measure: Measure, args: &RuleArgs) -> Self {
        Self {
            score: score.numbered(),
            measure,
            works_out: None,
            missing: args.missing.rule(),
            weight_unit: Fraction::ONE,
            round: args.round.map(usize::from),
            least_scores: args.min_scores,
            gates: Vec::new(),
            rows: None,
            counts_back: false,
            then: Vec::new(),
            bands: None,
            wins: Wins::Highest,
            lists_lowest_first: args.lowest,
        }
    }
}

fn file_score(args: &RuleArgs) -> Option<(&RuleFile, &Key)> {
    let file = args.file.as_deref()?;
    Some((file, file.get("score")?))
}

/// The flags, with a column for each name in them.
struct Flags<'a> {
    args: &'a RuleArgs,
    /// The projects that were named, or else all.
    candidates: Vec<Column>,
    are_named: bool,
    turned: Vec<Column>,
    then: Vec<Column>,
    weights: Weights,
    maximums: Assigned<Fraction>,
    ranges: Assigned<Ends>,
}

impl<'a> Flags<'a> {
    fn of(dataset: &Dataset, named: &[String], args: &'a RuleArgs) -> Result<Self> {
        let projects = Projects::of(dataset);
        let named = projects.each(&[named, &args.project].concat())?;
        Ok(Self {
            args,
            turned: args.direction.projects(&projects)?,
            then: projects.each(&args.then)?,
            weights: Weights::of(&projects, &named, args)?,
            maximums: Assigned::of(&projects, &args.out_of)?,
            ranges: Assigned::of(&projects, &args.range)?,
            are_named: !named.is_empty(),
            candidates: if named.is_empty() { dataset.projects().cloned().collect() } else { named },
        })
    }

    fn weight(&self, column: &Column) -> Option<Fraction> {
        self.weights.typed.get(column).or(column.weight.map(Fraction::from))
    }

    fn maximum(&self, column: &Column) -> Option<Fraction> {
        self.maximums.get(column).or(column.out_of.map(Fraction::from))
    }

    fn turns(&self, column: &Column) -> bool {
        self.turned.contains(column) || self.ranges.get(column).is_some_and(|ends| ends.fall())
    }

    fn has_weights(&self) -> bool {
        !self.weights.typed.is_empty() || self.candidates.iter().any(|column| column.weight.is_some())
    }

    fn has_maximums(&self) -> bool {
        !self.maximums.is_empty() || self.candidates.iter().any(|column| column.out_of.is_some())
    }

    fn usual_measure(&self) -> Measure {
        let is_a_score = |column| self.candidates.contains(column) && (self.are_named || !self.then.contains(column));
        let is_scaled = self.args.scale.is_some() || !self.ranges.is_empty() || self.turned.iter().any(is_a_score);
        if self.has_weights() || is_scaled {
            Measure::Score
        } else if self.has_maximums() {
            Measure::Points
        } else {
            Measure::Average
        }
    }

    fn counted(&self, measure: Measure, notes: &mut Notes) -> Vec<Column> {
        let mut counted = self.candidates.clone();
        if self.are_named {
            return counted;
        }
        // A column that is set aside counts only if it is asked for.
        let asked = self.weights.typed.columns().chain(self.maximums.columns()).chain(self.ranges.columns());
        counted.extend(
            asked.filter(|column| !self.candidates.contains(column)).unique_by(|column| &column.header).cloned(),
        );
        if measure == Measure::Score && self.has_weights() {
            let left_out = counted.extract_if(.., |column| self.weight(column).is_none()).collect_vec();
            if self.weights.typed.is_empty() {
                warn_of_uncounted(&left_out, "weight", notes);
            }
        } else if measure == Measure::Points && self.has_maximums() && self.maximums.is_empty() {
            let left_out = counted.extract_if(.., |column| self.maximum(column).is_none()).collect_vec();
            warn_of_uncounted(&left_out, "maximum", notes);
        }
        counted
    }

    fn part(&self, column: Column, measure: Measure) -> Result<Part> {
        let maximum = self.maximum(&column).map(Scale::OutOf);
        let scale = match measure {
            Measure::Points => maximum.ok_or_else(|| lacks(&column, "maximum", "--out-of", "100"))?,
            Measure::Score => {
                let own = self.ranges.get(&column).map(Scale::Range).or(maximum);
                own.or(self.args.scale.map(Scale::AmongRivals)).unwrap_or(Scale::AsTyped)
            }
            Measure::Average | Measure::Total | Measure::Priority | Measure::OwnResult | Measure::Parts => {
                Scale::AsTyped
            }
        };
        let weight = if measure == Measure::Score && self.has_weights() {
            let example = if self.weights.are_in_percent { "10%" } else { "1" };
            self.weight(&column).ok_or_else(|| lacks(&column, "weight, as the others have", "--weight", example))?
        } else {
            Fraction::ONE
        };
        let is_lower_better = self.turns(&column);
        Ok(Part::of_column(Marks::of(column, scale, is_lower_better, self.args.missing.rule()), weight))
    }
}

fn refuse_idle_flags(measure: Measure, args: &RuleArgs) -> Result<()> {
    let is_idle = |flag: &&str| measure != Measure::Score && (measure, *flag) != (Measure::Points, "--out-of");
    match args.scaling_given().find(is_idle) {
        Some(flag) => Err(wrong_usage(format!(
            "{flag} has no part in --by {measure}\n  Leave out one of them, or use --by score."
        ))),
        None => Ok(()),
    }
}

fn lacks(column: &Column, what: &str, option: &str, example: &str) -> Error {
    let flag = flag(option, &format!("{}={example}", column.header));
    problem(
        format!("{} has no {what}", quoted(&column.header)),
        format!("Add {flag}, or name only the projects that count."),
    )
}

fn warn_of_uncounted(left_out: &[Column], lacking: &str, notes: &mut Notes) {
    if !left_out.is_empty() {
        let fact = format!("the file gives no {lacking} for these, so they do not count: {}.", in_words(left_out));
        notes.warn_with_advice(&fact, "--by average counts every project as typed.");
    }
}
