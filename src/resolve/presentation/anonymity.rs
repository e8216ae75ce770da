//! `--anonymise`: which columns would give someone away, and what stands for their name.

use std::collections::HashSet;

use super::text;
use crate::chart::Shape;
use crate::error::{Result, wrong_usage};
use crate::resolve::{Context, columns};
use crate::store::{Column, Dataset, Role};
use crate::table::{Cell, Cells, Table};
use crate::text::{fold, quoted};

impl Context<'_> {
    /// Whether `--anonymise` must keep a column's values out: IDs, names, addresses, or managers who are in the sheet.
    pub(in crate::resolve) fn must_hide(&self, dataset: &Dataset, column: &Column) -> Result<bool> {
        if !self.presentation.args.anonymise || column.holds_numbers() {
            return Ok(false);
        }
        if matches!(column.role, Role::Id | Role::Name) {
            return Ok(true);
        }
        let mut known = HashSet::new();
        for who in [Role::Id, Role::Name].into_iter().filter_map(|role| dataset.column(role)) {
            let labels = self.database.labels(dataset, who)?;
            // A grade of 3 is not the employee 3.
            let telling = labels.iter().filter(|label| label.len() > 3 || label.contains(char::is_alphabetic));
            known.extend(telling.map(|label| fold(label)));
        }
        Ok(self
            .database
            .labels(dataset, column)?
            .iter()
            .any(|label| label.contains('@') || known.contains(&fold(label))))
    }

    /// A column whose values the result will hold.
    pub(in crate::resolve) fn column_to_print<'d>(&self, dataset: &'d Dataset, name: &str) -> Result<&'d Column> {
        let column = columns::find(dataset, name)?;
        if self.must_hide(dataset, column)? {
            let header = quoted(&column.header);
            return Err(wrong_usage(format!(
                "{header} names people, so --anonymise cannot print it\n  Leave out one of the two."
            )));
        }
        Ok(column)
    }

    /// What stands for someone who may not be named. People are numbered as they are asked for.
    pub fn pseudonym(&mut self, id: &str, name: &str) -> Option<String> {
        if !self.presentation.args.anonymise {
            return None;
        }
        let person = self.person(id, name);
        if self.highlights_of(&person).next().is_some() {
            return None;
        }
        let next = self.presentation.numbers.len() + 1;
        Some(format!("Person {}", self.presentation.numbers.entry(person).or_insert(next)))
    }

    pub(super) fn rename(&mut self, table: &mut Table, id: usize, name: usize) {
        let called = |row| {
            let [id, name] = [id, name].map(|column| text(table, Some(column), row));
            Cell::from(self.pseudonym(&id, &name).unwrap_or(if name.is_empty() { id } else { name }))
        };
        let names: Vec<Cell> = table.rows().map(called).collect();
        table.columns[id].cells = Cells::Mixed(vec![Cell::Empty; names.len()]);
        // A chart of lines has its own column of who each row is.
        let keys =
            table.chart.iter_mut().filter(|chart| chart.shape == Shape::Lines).flat_map(|chart| &mut chart.columns);
        keys.for_each(|key| key.cells = Cells::Mixed(names.clone()));
        table.columns[name].cells = Cells::Mixed(names);
    }
}
