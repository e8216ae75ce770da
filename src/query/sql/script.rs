//! A query as named steps, with one ending for the check and one for people.

use std::fmt::{Display, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use rusqlite::params_from_iter;
use rusqlite::types::Value;

use crate::error::{Result, finished};
use crate::store::Database;
use crate::store::quote::identifier;
use crate::text::{joined, visible};

/// The temporary table that gathers a batch's results.
pub(super) const VERDICTS: &str = "verdicts";

/// Creates a temporary `TABLE` or `VIEW`, in place of any that an earlier statement or run left.
pub(super) fn temporary(kind: &str, name: &str, definition: &str) -> String {
    format!("DROP {kind} IF EXISTS temp.{name};\nCREATE TEMP {kind} {name} {definition}")
}

/// The steps of a `WITH` clause.
#[derive(Clone, Default)]
pub(super) struct Steps(Vec<String>);

impl Steps {
    pub fn add(&mut self, name: impl Display, body: impl AsRef<str>) {
        self.push(name, "AS", body.as_ref());
    }

    /// A step that SQLite must fold into those that read it, and not copy first.
    pub fn add_view(&mut self, name: impl Display, body: impl AsRef<str>) {
        self.push(name, "AS NOT MATERIALIZED", body.as_ref());
    }

    /// A step that SQLite must work out once, so that a join can index it.
    pub fn add_copy(&mut self, name: impl Display, body: impl AsRef<str>) {
        self.push(name, "AS MATERIALIZED", body.as_ref());
    }

    /// A table of constants; each row is its values between commas.
    pub fn add_values(&mut self, name: &str, columns: &str, rows: impl IntoIterator<Item = String>) {
        let rows = joined(rows.into_iter().map(|row| format!("({row})")), ",\n       ");
        let none = || format!("SELECT {} WHERE FALSE", joined(columns.split(',').map(|_| "NULL"), ", "));
        self.add(format!("{name} ({columns})"), if rows.is_empty() { none() } else { format!("VALUES {rows}") });
    }

    fn push(&mut self, name: impl Display, keyword: &str, body: &str) {
        self.0.push(format!("{name} {keyword} (\n  {}\n)", body.replace('\n', "\n  ")));
    }

    pub fn before(&self, select: &str) -> String {
        if self.0.is_empty() { select.to_owned() } else { format!("WITH {}\n{select}", self.0.join(",\n")) }
    }
}

#[derive(Clone, Default)]
pub struct Script {
    /// What the generated names stand for.
    pub(super) legend: Vec<String>,
    /// Statements that run first. They write temporary tables only.
    pub(super) setup: Vec<String>,
    /// Runs of statements that follow, each adding rows to [`VERDICTS`] and needing no other run.
    pub(super) parts: Vec<Vec<String>>,
    pub(super) steps: Steps,
    /// The whole numbers that the check compares.
    pub(super) exact: String,
    /// The report's columns, and the joins that they need.
    pub(super) shown: Vec<String>,
    pub(super) shown_joins: String,
    /// Orders the rows of the last step, which is named `answer`.
    pub(super) order: String,
}

impl Script {
    fn exact_query(&self) -> String {
        self.steps.before(&format!("SELECT {}\nFROM answer\nORDER BY {}", self.exact, self.order))
    }

    pub(in crate::query) fn run<Row>(
        &self,
        database: &Database,
        row: impl Fn(&rusqlite::Row) -> rusqlite::Result<Row>,
    ) -> Result<Vec<Row>> {
        execute(database, &self.setup)?;
        self.run_parts(database)?;
        let mut select = database.connection.prepare(&self.exact_query())?;
        Ok(select.query_map([], row)?.collect::<Result<_, _>>()?)
    }

    /// Shares the parts with a second connection where there can be one, and gathers its rows.
    fn run_parts(&self, database: &Database) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work = |database: &Database| -> Result<()> {
            while let Some(part) = self.parts.get(next.fetch_add(1, Ordering::Relaxed)) {
                execute(database, part)?;
            }
            Ok(())
        };
        let Some(twin) = (self.parts.len() > 1).then(|| database.twin()).flatten() else { return work(database) };
        let twin = std::thread::scope(|threads| {
            let helper = threads.spawn(|| execute(&twin, &self.setup).and_then(|()| work(&twin)).map(|()| twin));
            work(database).and(finished(helper))
        })?;
        let mut select = twin.connection.prepare(&format!("SELECT * FROM temp.{VERDICTS}"))?;
        let width = select.column_count();
        let mut insert = database
            .connection
            .prepare(&format!("INSERT INTO temp.{VERDICTS} VALUES ({})", vec!["?"; width].join(", ")))?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let values = (0..width).map(|at| row.get(at)).collect::<Result<Vec<Value>, _>>()?;
            insert.execute(params_from_iter(values))?;
        }
        Ok(())
    }

    pub(in crate::query) fn as_run(&self) -> String {
        self.ending_in(&self.exact_query())
    }

    /// The same steps, ending in the report's columns under these names.
    pub fn shown<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> String {
        let columns = self.shown.iter().zip(names).map(|(value, name)| format!("{value} AS {}", identifier(name)));
        let select = format!(
            "SELECT {}\nFROM answer{}\nORDER BY {}",
            joined(columns, ",\n       "),
            self.shown_joins,
            self.order
        );
        self.ending_in(&self.steps.before(&select))
    }

    fn ending_in(&self, query: &str) -> String {
        let mut text = String::new();
        for line in &self.legend {
            writeln!(text, "-- {}", visible(line)).ok();
        }
        for statement in self.setup.iter().chain(self.parts.iter().flatten()) {
            writeln!(text, "{statement};\n").ok();
        }
        text + query + ";\n"
    }

    #[cfg(test)]
    pub(in crate::query) fn with_replaced(mut self, old: &str, new: &str) -> Self {
        self.steps.0.iter_mut().chain([&mut self.order]).for_each(|sql| *sql = sql.replace(old, new));
        self
    }
}

fn execute(database: &Database, statements: &[String]) -> Result<()> {
    Ok(statements.iter().try_for_each(|statement| database.connection.execute_batch(statement))?)
}
