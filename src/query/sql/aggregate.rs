//! Aggregates, over the groups of a `GROUP BY` or over a window.

use indoc::formatdoc;
use itertools::Itertools;

use super::Declined;
use super::number::{Exact, Number, ROUNDING, Rough};
use super::rows::Rows;
use super::syntax::{Truth, items};
use super::text::{Sql, closed};
use super::value::Value;
use super::whole::Whole;
use crate::query::spec::{Aggregate, Combination, Expr, Name};

impl Rows<'_> {
    pub fn combine(&mut self, Combination { by, aggregates, most_members }: &Combination) -> Result<(), Declined> {
        let mut values: Vec<(Name, Value)> =
            by.iter().map(|(name, value)| Ok((*name, self.value(value)?))).try_collect()?;
        let all_rows = self.most_rows;
        self.most_rows = most_members.map_or(all_rows, |most| most as u64);
        for (name, aggregate) in aggregates {
            values.push((*name, self.aggregate(aggregate, "")?));
        }
        self.most_rows = all_rows;
        let from = self.settled()?;
        let mut select = vec!["MIN(position) AS position".to_owned()];
        self.named.clear();
        values.iter().for_each(|(name, value)| self.select_as(*name, value, &mut select));
        let grouping = match by.len() {
            0 => "HAVING COUNT(*) > 0".into(),
            count => format!("GROUP BY {}", (2..count + 2).join(", ")),
        };
        self.add_narrow(
            "combined",
            formatdoc! {"
            SELECT {}
            FROM {from}
            {grouping}", items(select)},
        );
        self.turn =
            by.iter().find(|(_, value)| Some(value) == self.turn.map(Expr::Named).as_ref()).map(|(name, _)| *name);
        Ok(())
    }

    pub fn across(&mut self, name: Name, within: &[Expr], aggregate: &Aggregate) -> Result<(), Declined> {
        let window = format!(" OVER ({})", self.partition(within, None)?.trim_end());
        let value = self.aggregate(aggregate, &window)?;
        self.add_window("across", vec![(name, value)], None, "")
    }

    pub fn previous(&mut self, name: Name, within: &[Expr], order: &Expr, value: &Expr) -> Result<(), Declined> {
        let value = self.number(value)?;
        let earlier = value.rewritten(|sql, _| closed!("FIRST_VALUE({sql}) OVER nearest")).perhaps_missing();
        let window = format!(
            "WINDOW nearest AS ({}ORDER BY {} GROUPS BETWEEN 1 PRECEDING AND 1 PRECEDING)",
            self.partition(within, None)?,
            self.text(order)?
        );
        self.add_window("lagged", vec![(name, earlier.into())], None, &window)
    }

    /// `PARTITION BY …` and a space, or nothing.
    pub fn partition(&mut self, within: &[Expr], also: Option<Sql>) -> Result<String, Declined> {
        let labels: Vec<Sql> = within.iter().map(|value| self.text(value)).chain(also.map(Ok)).try_collect()?;
        Ok(if labels.is_empty() { String::new() } else { format!("PARTITION BY {} ", labels.iter().join(", ")) })
    }

    /// Adds a step with values that are window functions.
    pub fn add_window(
        &mut self,
        word: &str,
        values: Vec<(Name, Value)>,
        rows: Option<String>,
        window: &str,
    ) -> Result<(), Declined> {
        let from = self.settled()?;
        let mut select = vec![["position".to_owned()].into_iter().chain(self.carried()).join(", ")];
        values.iter().for_each(|(name, value)| self.select_as(*name, value, &mut select));
        self.add_narrow(
            word,
            formatdoc! {"
            SELECT {}
            FROM {}
            {window}", items(select), rows.unwrap_or(from)},
        );
        Ok(())
    }

    /// `window` follows each aggregate function.
    fn aggregate(&mut self, aggregate: &Aggregate, window: &str) -> Result<Value, Declined> {
        let mut extreme = |function: &str, value| match self.value(value)? {
            Value::Text(sql) => Ok(Value::Text(closed!("COALESCE({function}(NULLIF({sql}, '')){window}, '')"))),
            Value::Number(number) => {
                let number = if number.exact().is_some_and(|exact| exact.bottom.is_some()) {
                    Number::Rough(number.rough())
                } else {
                    number
                };
                Ok(number.rewritten(|sql, _| closed!("{function}({sql}){window}")).into())
            }
        };
        match aggregate {
            Aggregate::Least(value) => extreme("MIN", value),
            Aggregate::Most(value) => extreme("MAX", value),
            Aggregate::Last { value, order } => {
                // Behind its order, at a fixed width, the last value is the greatest text. NULL stays NULL.
                let value = self.number(value)?;
                let order = self.text(order)?;
                let last = |text: Sql, kind| {
                    closed!("CAST(substr(MAX(printf('%019d', {order}) || {text}){window}, 20) AS {kind})")
                };
                let presence = value.presence();
                Ok(Value::Number(match value {
                    Number::Exact(Exact { bottom: None, .. }) => {
                        value.rewritten(|sql, _| last(sql.operand(), "INTEGER"))
                    }
                    Number::Exact(_) => value.rewritten(|sql, _| last(presence.guarding(sql).operand(), "INTEGER")),
                    Number::Rough(Rough { sql, most, error }) => {
                        let sql = last(presence.guarding(&closed!("printf('%!.20e', {sql})")), "REAL");
                        Number::Rough(Rough { sql, most, error: error + 2.0 * ROUNDING * most })
                    }
                }))
            }
            Aggregate::Count(test) => {
                let (sql, least) = match self.test(test)? {
                    Truth::Known(true) => (closed!("COUNT(*){window}"), 1),
                    test => (closed!("SUM({}){window}", test.sql()), 0),
                };
                Ok(Number::from(Whole::count(sql, least, self.most_rows, false)).into())
            }
            Aggregate::Sum(value) => Ok(self.number(value).map(|number| self.sum_over_rows(&number, window))?.into()),
            Aggregate::Mean(value) => {
                let number = self.number(value)?;
                let Number::Exact(sum) = self.sum_over_rows(&number, window) else {
                    let Rough { sql, most, error } = number.rough();
                    let error = error + self.most_rows as f64 * ROUNDING * most;
                    return Ok(Number::Rough(Rough { sql: closed!("AVG({sql}){window}"), most, error }).into());
                };
                let count = closed!("COUNT({}){window}", number.exact().ok_or(Declined::Malformed)?.top.sql);
                Ok(Number::Exact(sum).over(&Whole::count(count, 0, self.most_rows, false).into())?.into())
            }
        }
    }

    fn sum_over_rows(&self, number: &Number, window: &str) -> Number {
        let exact = number.exact().filter(|exact| exact.bottom.is_none()).and_then(|Exact { unit, top, .. }| {
            let rows = Whole::up_to(self.most_rows);
            Some(Number::in_units(top.times(&rows)?.with_sql(closed!("SUM({}){window}", top.sql)), unit.clone()))
        });
        exact.unwrap_or_else(|| {
            let Rough { sql, most, error } = number.rough();
            let rows = self.most_rows as f64;
            Number::Rough(Rough {
                sql: closed!("SUM({sql}){window}"),
                most: rows * most,
                error: rows * (error + rows * ROUNDING * most),
            })
        })
    }
}
