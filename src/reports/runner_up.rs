//! Who `least-productive` would name next, and by how much they escaped.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::layout::{Aside, Asides, Layout};
use crate::contest::{Context, Employees};
use crate::error::Result;
use crate::number::Fraction;
use crate::publish::Named;
use crate::query::spec::{Constant, Detail, Direction, Elimination, Expr, Key, Query, Step, Test};
use crate::table::Cells;

/// A row of the answer.
pub struct Verdict {
    position: usize,
    group: String,
    who: Named,
    /// The key that decided, from 1, and their value on it.
    decided: Option<(usize, Fraction)>,
}

/// Where the answer's query holds each verdict.
pub struct VerdictColumns([Aside; 6]);

impl VerdictColumns {
    pub fn add(layout: &mut Layout, employees: &Employees, search: &Elimination) -> Self {
        let lowest = Expr::from(search.key).choosing(search.keys.iter().map(|key| key.value.clone()), Expr::Missing);
        let values = [
            ("position", Expr::Position),
            ("group label", search.group.clone().unwrap_or(Expr::text(""))),
            ("own id", employees.id()),
            ("own name", employees.name()),
            ("deciding key", search.key.into()),
            ("lowest value", lowest),
        ];
        Self(values.map(|(name, value)| layout.aside(name, value)))
    }

    pub fn verdict(&self, asides: &Asides, row: usize) -> Verdict {
        let [positions, groups, ids, names, keys, lowest] = self.0.map(|aside| &asides[aside]);
        Verdict {
            position: positions.count(row),
            group: groups.text(row).into(),
            who: Named { id: ids.text(row).into(), name: names.text(row).into() },
            decided: lowest.number(row).map(|value| (keys.count(row), value)),
        }
    }
}

/// A name and a margin for each verdict.
pub struct RunnersUp(Vec<(String, Option<Fraction>)>);

impl RunnersUp {
    /// `search` is the one that gave the verdicts, and has one query.
    pub fn of(
        context: &mut Context,
        employees: &Employees,
        search: &Elimination,
        verdicts: &[Verdict],
    ) -> Result<Self> {
        let mut ranking = employees.ranking.clone();
        let named = verdicts.iter().map(|verdict| verdict.position as i64).sorted().collect_vec();
        ranking.keep(!Test::OneOf(Expr::Position, Arc::new(named)));
        let group = search.group.clone().unwrap_or(Expr::text(""));
        let again =
            Elimination::new(search.keys.clone(), search.queries.clone(), search.group.clone(), Detail::FirstInFile);
        ranking.steps.push(Step::Eliminate(again));
        let by_group = |of: &dyn Fn(&(usize, Fraction)) -> Fraction| {
            let entry =
                |verdict: &Verdict| Some((verdict.group.clone(), Constant::Number(of(verdict.decided.as_ref()?))));
            group.clone().looked_up(verdicts.iter().filter_map(entry), Expr::Missing)
        };
        let lowest = by_group(&|(_, value)| value.clone());
        let lead = |Key { value, direction }: &Key| match direction {
            Direction::LowestFirst => value.clone() - lowest.clone(),
            Direction::HighestFirst => lowest.clone() - value.clone(),
        };
        let margin = by_group(&|(key, _)| (*key).into()).choosing(search.keys.iter().map(lead), Expr::Missing);
        let query = Query::of(ranking, [group.clone(), employees.id(), employees.name(), margin]);
        let found = if context.engines.keeps_sql() {
            context.engines.ask_first("Who would be named next", &query)?
        } else {
            context.ask(&query)?
        };
        let [groups, ids, names, margins] = found.fields();
        let rows: HashMap<&str, usize> = found.rows().map(|row| (groups.text(row), row)).collect();
        // Pseudonyms go first to those who are named.
        verdicts.iter().for_each(|verdict| _ = context.presentation.pseudonym(&verdict.who));
        let next = |verdict: &Verdict| match rows.get(&*verdict.group) {
            Some(&row) => (
                context.presentation.called(Named { id: ids.text(row).into(), name: names.text(row).into() }),
                margins.number(row),
            ),
            None => (String::new(), None),
        };
        Ok(Self(verdicts.iter().map(next).collect()))
    }

    pub fn into_cells(self) -> [Cells; 2] {
        let (names, margins) = self.0.into_iter().map(|(name, margin)| (name.into(), margin.into())).unzip();
        [Cells::Mixed(names), Cells::Mixed(margins)]
    }

    /// The same, as values of the answer's rows.
    pub fn as_values(&self, verdicts: &[Verdict]) -> [Expr; 2] {
        let pairs = || verdicts.iter().map(|verdict| verdict.position.to_string()).zip(&self.0);
        let names = pairs().map(|(row, (name, _))| (row, Constant::Text(name.clone())));
        let margins = pairs().filter_map(|(row, (_, margin))| Some((row, Constant::Number(margin.clone()?))));
        [
            Expr::Position.spelled().looked_up(names, Expr::text("")),
            Expr::Position.spelled().looked_up(margins, Expr::Missing),
        ]
    }
}
