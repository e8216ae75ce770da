//! `--anonymise`: which columns would give someone away, and what stands for their name.

use std::collections::HashSet;

use super::{Named, Presentation};
use crate::error::Result;
use crate::store::{Column, Database, Dataset, Role};
use crate::table::{Cell, Cells, Identity, Table};
use crate::text::fold;

impl Presentation {
    /// Whether `--anonymise` must keep a column's values out: IDs, names, addresses, or managers who are in the sheet.
    pub fn must_hide(&self, database: &Database, dataset: &Dataset, column: &Column) -> Result<bool> {
        if !(self.args.anonymise || self.names_no_others) || column.holds_numbers() {
            return Ok(false);
        }
        if matches!(column.role, Role::Id | Role::Name) {
            return Ok(true);
        }
        let mut known = HashSet::new();
        for who in [Role::Id, Role::Name].into_iter().filter_map(|role| dataset.column(role)) {
            let labels = database.labels(dataset, who)?;
            // A grade of 3 is not the employee 3.
            let telling = labels.iter().filter(|label| label.len() > 3 || label.contains(char::is_alphabetic));
            known.extend(telling.map(|label| fold(label)));
        }
        let labels = database.labels(dataset, column)?;
        Ok(labels.iter().any(|label| label.contains('@') || known.contains(&fold(label))))
    }

    /// What stands for someone who may not be named. People are numbered as they are asked for.
    pub fn pseudonym(&mut self, named: &Named) -> Option<String> {
        let person = self.person(named);
        if !self.args.anonymise || self.highlights_of(&person).next().is_some() {
            return None;
        }
        let next = self.numbers.len() + 1;
        Some(format!("Person {}", self.numbers.entry(person).or_insert(next)))
    }

    /// Their pseudonym, or else their name, or else their ID.
    pub fn called(&mut self, named: Named) -> String {
        self.pseudonym(&named).unwrap_or(if named.name.is_empty() { named.id } else { named.name })
    }

    pub(super) fn anonymise(&mut self, table: &mut Table) {
        // Its constants hold names and IDs.
        table.sql = None;
        let names: Vec<Cell> = match Named::in_table(table) {
            Some(named) => table.rows().map(|row| self.called(named(row)).into()).collect(),
            None => vec![Cell::Empty; table.rows().len()],
        };
        for column in table.columns.iter_mut().chain(table.chart.iter_mut().flat_map(|chart| &mut chart.columns)) {
            column.cells = Cells::Mixed(match column.identifies {
                Some(Identity::PersonsId) => vec![Cell::Empty; names.len()],
                Some(Identity::PersonsName | Identity::Entrant) => names.clone(),
                Some(Identity::Country | Identity::Group) | None => continue,
            });
        }
    }
}
