//! `--highlight`: which rows of a result are marked.

use super::{Person, Presentation, text};
use crate::error::Result;
use crate::resolve::Context;
use crate::table::Table;
use crate::text::{fold, quoted};

impl Presentation {
    /// Takes in the rows that one dataset has for a `--highlight`. It need be in only one of several.
    pub(in crate::resolve) fn record_highlight(&mut self, who: &str, rows: Result<Vec<[String; 2]>>) {
        match rows {
            Ok(rows) => self.found.extend(rows.into_iter().map(|row| (who.to_owned(), row))),
            Err(error) => _ = self.unfound.insert(who.to_owned(), error),
        }
    }
}

impl Context<'_> {
    pub(super) fn highlights_of(&self, person: &Person) -> impl Iterator<Item = &String> {
        self.presentation
            .found
            .iter()
            .filter(move |(_, [id, name])| self.person(id, name) == *person)
            .map(|(who, _)| who)
    }

    pub(super) fn highlight(&mut self, table: &mut Table, id: Option<usize>, name: Option<usize>) -> Result<()> {
        // Where the rows are teams, those are what can be marked.
        let team = table.names().position(|name| name == "group").filter(|_| name.is_none());
        for who in self.presentation.args.highlight.clone() {
            let is_meant = |&row: &usize| match team {
                Some(_) => fold(&text(table, team, row)) == fold(&who),
                None if name.is_none() => false,
                None => self
                    .highlights_of(&self.person(&text(table, id, row), &text(table, name, row)))
                    .any(|of| *of == who),
            };
            let rows: Vec<usize> = table.rows().filter(is_meant).collect();
            if rows.is_empty() && self.presentation.found.iter().all(|(found, _)| *found != who) {
                self.presentation.unfound.remove(&who).map_or(Ok(()), Err)?;
            }
            if rows.is_empty() && name.or(team).is_some() {
                self.notes
                    .warn_privately(format!("--highlight marked nothing for {}, who has no row here.", quoted(&who)));
            }
            table.highlighted.extend(rows);
        }
        table.highlighted.sort_unstable();
        table.highlighted.dedup();
        Ok(())
    }
}
