//! A rule applied to those who compete: each one's score, and how that becomes a rank.

use super::options::Measure;
use super::scales::{self, Scaled};
use super::tree::{Combine, Part, Rule, Value};
use super::values::{Pool, Values};
use super::{advice, words};
use crate::contest::{Context, Employees, Entry, Grouping};
use crate::error::Result;
use crate::number::Fraction;
use crate::query::spec::{Aggregate, Direction, Expr, Key, Query, Rank, Test};
use crate::store::{Column, Dataset};
use crate::text::counted;

pub struct Scoring {
    pub rule: Rule,
    pub employees: Employees,
    /// Among everyone, with no cut.
    pub rank: Rank,
    pub words: String,
    pub(super) values: Values,
    /// By the number of each part.
    scales: Vec<Scaled>,
    has_enough_scores: Test,
}

impl Scoring {
    /// For everyone in a dataset who passes `--where`.
    pub fn of_sheet(context: &mut Context, dataset: &Dataset, group: Option<&Grouping>, rule: Rule) -> Result<Self> {
        Self::of(context, Entry { dataset, conditions: context.terms.conditions, group }, rule)
    }

    pub fn of(context: &mut Context, entry: Entry, rule: Rule) -> Result<Self> {
        let mut employees = Employees::of(context, entry, rule.columns(), rule.missing)?;
        advice::give(&rule, &employees, &mut context.notes);
        let scales = scales::of(&rule.score, &mut employees, &mut context.engines)?;
        let of_column = |part: &Part| scales[part.number].value(typed(&employees, part));
        let values = Values::of(&rule.score, &of_column);
        let has_enough_scores = has_enough_scores(context, &employees, &rule)?;
        let is_ranked = has_value(&rule.score, &values, &employees).and(has_enough_scores.clone());
        let words = words::rule(&rule, &scales);
        let mut scoring =
            Self { rule, employees, rank: Rank::by(Vec::new(), is_ranked), words, values, scales, has_enough_scores };
        scoring.rank.keys = scoring.keys();
        Ok(scoring)
    }

    /// Before it is rounded. The unranked have none, and nor has a priority order.
    pub fn unrounded_score(&self) -> Expr {
        self.has_enough_scores.clone().then(self.values[&self.rule.score].clone())
    }

    /// As it is ranked on.
    pub fn score(&self) -> Expr {
        self.unrounded_score().rounded_to(self.rule.round)
    }

    /// A column as typed, or any other part's own value.
    pub fn shown(&self, part: &Part) -> Expr {
        part.marks().map_or_else(|| self.values[part].clone(), |_| typed(&self.employees, part))
    }

    pub fn scale(&self, part: &Part) -> &Scaled {
        &self.scales[part.number]
    }

    /// The values that a plain average keeps, for a team to put together.
    pub fn pool(&self) -> Pool {
        let values = self.rule.score.counted().map(|part| self.values[part].clone()).collect();
        let Pool { sum, count } = Pool::of(values, self.rule.score.keep());
        Pool { sum: self.has_enough_scores.clone().then(sum), count: self.has_enough_scores.clone().then(count) }
    }

    fn keys(&self) -> Vec<Key> {
        let rule = &self.rule;
        let by_column = |column: &Column, is_lower_better: bool| Key {
            value: self.employees.score(column),
            direction: if is_lower_better == rule.lists_lowest_first {
                Direction::HighestFirst
            } else {
                Direction::LowestFirst
            },
        };
        let first = match rule.score.group().map(|group| group.combine) {
            Some(Combine::Priority) => {
                rule.score.all_marks().map(|marks| by_column(&marks.column, marks.is_lower_better)).collect()
            }
            _ => vec![Key { value: self.score(), direction: rule.direction() }],
        };
        first.into_iter().chain(rule.then.iter().map(|then| by_column(&then.column, then.is_lower_better))).collect()
    }
}

fn typed(employees: &Employees, part: &Part) -> Expr {
    part.marks().map_or(Expr::Missing, |marks| employees.score(&marks.column))
}

/// The same as that its value is present, but quicker, and it holds of a priority order too.
fn has_value(part: &Part, values: &Values, employees: &Employees) -> Test {
    match &part.value {
        Value::Column(marks) => employees.score(&marks.column).present(),
        Value::Group(group) => {
            // Someone with nothing but extra credit has no percentage.
            let possible = values.addends(group).into_iter().filter(|addend| addend.share > Fraction::ZERO);
            Test::Any(possible.map(|addend| has_value(addend.part, values, employees)).collect())
        }
    }
}

/// `--min-scores` counts the scores that were typed, whatever `--missing` makes of the others.
fn has_enough_scores(context: &mut Context, employees: &Employees, rule: &Rule) -> Result<Test> {
    let Some(least) = rule.least_scores else { return Ok(Test::ALWAYS) };
    let parts: Vec<&Part> =
        if rule.measure == Measure::OwnResult { rule.shown().collect() } else { rule.score.counted().collect() };
    let scores = parts.into_iter().flat_map(Part::all_marks).map(|marks| employees.typed(&marks.column));
    let has_too_few = Expr::whole(least.into()).exceeds(Expr::Present(scores.collect()));
    let mut ranking = employees.ranking.clone();
    let count = ranking.combine(|all| all.add("too_few", Aggregate::Count(has_too_few.clone())));
    let count = context.ask(&Query::of(ranking, [count]))?.columns[0].count(0);
    if count > 0 {
        let who = context.presentation.counted(count, "employee");
        let verb = if count == 1 { "is" } else { "are" };
        context.notes.warn(format!("{who} with fewer than {} {verb} unranked.", counted(least.into(), "score")));
    }
    Ok(!has_too_few)
}
