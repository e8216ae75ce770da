//! Puts a question to both engines, and gives an answer only if they agree row for row.

use std::fmt::{self, Debug, Write};

use clap::ValueEnum;

use super::reference::Solve;
use super::sql::{self, Declined, Translate};
use crate::error::{Error, Result, Special, finished, problem};
use crate::notes::Notes;
use crate::store::Database;

pub trait Question: Translate + Solve {}

impl<Q: Translate + Solve> Question for Q {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// SQL answers and Rust checks
    #[default]
    Both,
    /// SQL alone, unchecked
    Sql,
    /// Rust alone, unchecked
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Agreed,
    SqlAlone,
    RustAlone,
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Agreed => "SQL and Rust agree.",
            Self::SqlAlone => "Unchecked: SQL answered alone.",
            Self::RustAlone => "Unchecked: Rust answered alone.",
        })
    }
}

pub struct Answer<Row> {
    pub rows: Vec<Row>,
    pub check: Check,
    /// What SQL ran, if it did.
    pub script: Option<sql::Script>,
}

pub fn answer<Q: Question>(
    database: &Database,
    question: &Q,
    engine: Engine,
    notes: &mut Notes,
) -> Result<Answer<Q::Row>> {
    let by_sql = || -> Result<_> {
        let script = question.script()?;
        Ok((script.run(database, |row| question.row(row))?, script))
    };
    let rust_alone = |rows| Answer { rows, check: Check::RustAlone, script: None };
    match engine {
        Engine::Rust => Ok(rust_alone(question.solve(question.load(database)?))),
        Engine::Sql => match by_sql() {
            Ok((rows, script)) => Ok(Answer { rows, check: Check::SqlAlone, script: Some(script) }),
            Err(error) => Err(problem(error.downcast::<Declined>()?, "Leave out --engine sql, and Rust will answer.")),
        },
        Engine::Both => {
            // Rust reads in the same snapshot first, then ranks on another thread while SQL runs.
            let data = question.load(database)?;
            let (from_sql, from_rust) = std::thread::scope(|threads| {
                let rust = threads.spawn(|| question.solve(data));
                (by_sql(), finished(rust))
            });
            match from_sql {
                Ok((rows, script)) if rows == from_rust => {
                    Ok(Answer { rows, check: Check::Agreed, script: Some(script) })
                }
                Ok((rows, script)) => Err(mismatch(&rows, &from_rust, Some(&script))),
                Err(error) => {
                    notes.warn(format!("{}, so Rust answered alone, unchecked.", error.downcast::<Declined>()?));
                    Ok(rust_alone(from_rust))
                }
            }
        }
    }
}

/// The failure with exit status 3, and what it takes to reproduce it.
pub fn mismatch<Row: PartialEq + Debug>(from_sql: &[Row], from_rust: &[Row], script: Option<&sql::Script>) -> Error {
    let mut text = format!(
        "the SQL and Rust engines disagree, so there is no answer\n  \
         If another program changed the database, import the file again with --replace.\n  \
         Otherwise this is a fault in standings: please report all that follows.\n\n\
         standings {}, SQLite {}; {} rows from SQL, {} from Rust\n",
        env!("CARGO_PKG_VERSION"),
        rusqlite::version(),
        from_sql.len(),
        from_rust.len()
    );
    let shown = |row: Option<&Row>| row.map_or("no row".into(), |row| format!("{row:?}"));
    for at in (0..from_sql.len().max(from_rust.len())).filter(|&at| from_sql.get(at) != from_rust.get(at)).take(5) {
        writeln!(text, "row {}\n  SQL:  {}\n  Rust: {}", at + 1, shown(from_sql.get(at)), shown(from_rust.get(at)))
            .ok();
    }
    text.extend(script.map(|script| format!("\n{}", script.as_run())));
    Special::Mismatch(text).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::spec::{Listing, MedalRanking, MedalStanding, Method, Nations, Spec};

    /// The real question and the real Rust engine, with one piece of the SQL replaced.
    struct Sabotaged(MedalRanking, &'static str, &'static str);

    impl Spec for Sabotaged {
        type Row = MedalStanding;
    }

    impl Translate for Sabotaged {
        fn script(&self) -> Result<sql::Script, Declined> {
            Ok(self.0.script()?.with_replaced(self.1, self.2))
        }

        fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<MedalStanding> {
            self.0.row(row)
        }
    }

    impl Solve for Sabotaged {
        type Data = <MedalRanking as Solve>::Data;

        fn load(&self, database: &Database) -> Result<Self::Data> {
            self.0.load(database)
        }

        fn solve(&self, data: Self::Data) -> Vec<MedalStanding> {
            self.0.solve(data)
        }
    }

    fn answer_with(right: &'static str, wrong: &'static str) -> Result<Check> {
        let database = Database::in_memory()?;
        let input = "4 0  5 9 10  5 7 20  2 2 30  9 9 40";
        let (dataset, _) = crate::import::judge::olympics(input.as_bytes(), &database)?;
        let ranking = MedalRanking::plain(Nations::all_of(dataset), vec![Method::Gold], Listing::ByRank);
        Ok(answer(&database, &Sabotaged(ranking, right, wrong), Engine::Both, &mut Notes::default())?.check)
    }

    #[test]
    fn unchanged_sql_passes() {
        assert_eq!(answer_with("RANK()", "RANK()").unwrap(), Check::Agreed);
    }

    #[test]
    fn wrong_sql_is_caught_with_a_reproducer() {
        for (right, wrong) in [
            ("RANK()", "DENSE_RANK()"),
            ("RANK()", "ROW_NUMBER()"),
            ("gold DESC", "gold ASC"),
            ("NULLS LAST, position", "NULLS LAST, position DESC"),
            ("dataset = 1", "dataset = 1 AND position <> 3"),
        ] {
            let error = answer_with(right, wrong).unwrap_err();
            let Ok(Special::Mismatch(text)) = error.downcast() else { panic!("{wrong} was no mismatch") };
            assert!(text.contains(wrong) && text.contains(rusqlite::version()) && text.contains("Rust: "), "{text}");
        }
    }

    #[test]
    fn sql_that_fails_is_an_error_and_no_fallback() {
        assert!(answer_with("_countries", "_gone").unwrap_err().is::<rusqlite::Error>());
    }
}
