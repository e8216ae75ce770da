//! A rule as a value.

use super::options::{Measure, ScaleBy};
use crate::contest::{Missing, Read};
use crate::number::Fraction;
use crate::query::spec::{Direction, Keep};
use crate::store::{Column, Role, Wins};

#[derive(Clone, Debug)]
pub struct Rule {
    pub score: Part,
    /// What the score is called, which decides the columns of a leaderboard.
    pub measure: Measure,
    pub missing: Missing,
    /// The decimals to which a score is rounded before it is ranked.
    pub round: Option<usize>,
    /// With fewer typed scores, someone is unranked.
    pub least_scores: Option<u16>,
    pub then: Vec<TieBreak>,
    pub wins: Wins,
    /// `--lowest`.
    pub lists_lowest_first: bool,
}

#[derive(Clone, Debug)]
pub struct TieBreak {
    pub column: Column,
    pub is_lower_better: bool,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// Its place among all of a rule's parts, from 0 for the score. [`Part::numbered`] sets it.
    pub number: usize,
    pub name: String,
    /// A part with none is shown, and does not count.
    pub weight: Fraction,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Column(Marks),
    Group(Group),
}

/// A column, and how its values are read.
#[derive(Clone, Debug)]
pub struct Marks {
    pub column: Column,
    pub scale: Scale,
    pub is_lower_better: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    AsTyped,
    OutOf(Fraction),
    Range(Ends),
    AmongRivals(ScaleBy),
}

/// The values that count as 0 and as 100.
#[derive(Clone, Debug, PartialEq)]
pub struct Ends {
    pub worst: Fraction,
    pub best: Fraction,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub parts: Vec<Part>,
    pub combine: Combine,
    pub keep: Option<Keep>,
}

/// Each is over the parts that someone has a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// Σ weight × value / Σ weight.
    Mean,
    /// Σ weight × value.
    Sum,
    /// 100 × Σ earned / Σ possible.
    Points,
    /// No one value: the first part decides, then the next.
    Priority,
}

impl Rule {
    /// Which end of the score is listed first.
    pub fn direction(&self) -> Direction {
        if self.wins == Wins::Lowest || self.lists_lowest_first {
            Direction::LowestFirst
        } else {
            Direction::HighestFirst
        }
    }

    /// The score's own parts that have a column in a leaderboard. A sheet's own result is the score itself.
    pub fn shown(&self) -> impl Iterator<Item = &Part> + Clone {
        let is_the_score = |part: &Part| {
            self.measure == Measure::OwnResult && part.marks().is_some_and(|marks| marks.column.role == Role::Result)
        };
        self.score.inner().iter().filter(move |part| !is_the_score(part))
    }

    /// Whether the value ranked on is more than a plain average or total, and so needs a column of its own.
    pub fn has_a_score(&self) -> bool {
        let has_own_rule = |marks: &Marks| marks.column.weight.or(marks.column.out_of).is_some();
        match self.measure {
            Measure::Priority => false,
            Measure::Score | Measure::Points | Measure::OwnResult => true,
            Measure::Average | Measure::Total => {
                self.score.keep().is_some() || self.round.is_some() || self.score.all_marks().any(has_own_rule)
            }
        }
    }

    /// Every column of scores that the rule reads.
    pub fn columns(&self) -> Vec<Read> {
        let read = |column: &Column, is_lower_better| Read { column: column.clone(), is_lower_better };
        let of_parts = self.score.all_marks().map(|marks| read(&marks.column, marks.is_lower_better));
        of_parts.chain(self.then.iter().map(|then| read(&then.column, then.is_lower_better))).collect()
    }
}

impl Part {
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { number: 0, name: name.into(), weight: Fraction::ONE, value }
    }

    pub fn of_column(marks: Marks, weight: Fraction) -> Self {
        Self { weight, ..Self::new(marks.column.header.clone(), Value::Column(marks)) }
    }

    /// As a rule's score: with each part numbered in the order of [`Self::all`].
    pub fn numbered(mut self) -> Self {
        fn number(part: &mut Part, next: &mut usize) {
            part.number = *next;
            *next += 1;
            match &mut part.value {
                Value::Column(_) => {}
                Value::Group(group) => group.parts.iter_mut().for_each(|part| number(part, next)),
            }
        }
        number(&mut self, &mut 0);
        self
    }

    pub fn inner(&self) -> &[Self] {
        match &self.value {
            Value::Column(_) => &[],
            Value::Group(group) => &group.parts,
        }
    }

    /// The inner parts that have a weight.
    pub fn counted(&self) -> impl Iterator<Item = &Self> + Clone {
        self.inner().iter().filter(|part| part.counts())
    }

    pub fn counts(&self) -> bool {
        self.weight > Fraction::ZERO
    }

    /// This part and all inside it, each before its own.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.inner().iter().flat_map(Self::all)).collect()
    }

    pub fn marks(&self) -> Option<&Marks> {
        if let Value::Column(marks) = &self.value { Some(marks) } else { None }
    }

    pub fn all_marks(&self) -> impl Iterator<Item = &Marks> {
        self.all().into_iter().filter_map(Self::marks)
    }

    pub fn group(&self) -> Option<&Group> {
        if let Value::Group(group) = &self.value { Some(group) } else { None }
    }

    pub fn keep(&self) -> Option<Keep> {
        self.group()?.keep
    }

    /// The points possible, if it is a column with a maximum.
    pub fn maximum(&self) -> Option<&Fraction> {
        if let Scale::OutOf(most) = &self.marks()?.scale { Some(most) } else { None }
    }
}

impl Ends {
    pub fn up_to(best: Fraction) -> Self {
        Self { worst: Fraction::ZERO, best }
    }

    pub fn fall(&self) -> bool {
        self.best < self.worst
    }
}
