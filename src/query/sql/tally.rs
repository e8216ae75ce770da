//! A tally as a temporary table for each key. Its rows are the key's different values, which are far
//! fewer to sort than the rows that have them.

use indoc::formatdoc;
use itertools::Itertools;

use super::Declined;
use super::number::{Number, Part};
use super::rank::Term;
use super::rows::Rows;
use super::script::temporary;
use super::syntax::items;
use super::text::{Sql, closed};
use super::whole::Whole;
use crate::number::Fraction;
use crate::query::spec::{Expr, Question, Tally, TallyKey};

/// One key's table, and the SQL that finds a row's own place in it.
#[derive(Clone)]
pub struct Tallied {
    table: String,
    label: Sql,
    has_groups: bool,
    terms: Vec<Term>,
    value: Number,
    merit: Sql,
    rows: u64,
    /// How many steps sorted before it. After one more, the columns that it reads are gone.
    sorts: usize,
}

impl Rows<'_> {
    pub fn tally(&mut self, Tally { label, keys }: &Tally) -> Result<(), Declined> {
        let has_groups = !matches!(label, Expr::Constant(_));
        let label = self.text(label)?;
        let mut tallies = Vec::new();
        for TallyKey { key, merit } in keys {
            tallies.push(Tallied {
                table: self.script.fresh("tally"),
                label: label.clone(),
                has_groups,
                terms: self.terms(std::slice::from_ref(key))?,
                value: self.number(&key.value)?,
                merit: self.text(merit)?,
                rows: self.most_rows,
                sorts: self.sorts,
            });
        }
        let rivals = self.copied("rivals")?;
        self.script.setup.extend(tallies.iter().map(|tally| tally.statements(&rivals)));
        self.tallies = tallies;
        Ok(())
    }

    pub fn tallied(&mut self, key: usize, question: &Question) -> Result<Number, Declined> {
        let tally = self.tallies.get(key).filter(|tally| tally.sorts == self.sorts).ok_or(Declined::Malformed)?.clone();
        match question {
            Question::Rank => Ok(tally.rank()),
            Question::Median => Ok(tally.median()),
            Question::WorstWithMerit(least) => {
                Ok(tally.first_value(&format!("its_merit >= {}", self.text(least)?), "its_merit"))
            }
        }
    }
}

impl Tallied {
    fn statements(&self, rivals: &str) -> String {
        let Self { table, label, merit, .. } = self;
        let terms = (1..=self.terms.len()).map(|number| format!("its_term_{number}")).collect_vec();
        let mut select = vec![format!("{label} AS its_group")];
        select.extend(self.terms.iter().zip(&terms).map(|(term, name)| format!("{} AS {name}", term.sql)));
        self.value.rewritten(|sql, part| {
            select.push(format!("{sql} AS {}", value_column(part)));
            Sql::Null
        });
        select.extend([format!("{merit} AS its_merit"), "COUNT(*) AS its_count".to_owned()]);
        let keys = ["its_group"].into_iter().chain(terms.iter().map(String::as_str)).join(", ");
        // SQLite sorts fastest where the first key is a whole number.
        let grouping = if self.has_groups || terms.is_empty() { keys.clone() } else { terms.join(", ") };
        let order = self.terms.iter().zip(&terms).map(|(term, name)| format!(", {name} {}", term.order())).join("");
        let definition = formatdoc! {"
            AS
            SELECT *, SUM(its_count) OVER (PARTITION BY its_group ORDER BY its_group{order}) AS its_last_place
            FROM (
              SELECT {}
              FROM {rivals}
              WHERE {}
              GROUP BY {grouping}
            )", items(select), self.value.presence().sql()};
        let mut indexes = vec![("value", keys), ("place", "its_group, its_last_place".to_owned())];
        indexes.extend((*merit != Sql::Null).then(|| ("merit", "its_group, its_merit".to_owned())));
        let indexes =
            indexes.iter().map(|(name, on)| format!(";\nCREATE INDEX temp.{table}_by_{name} ON {table} ({on})"));
        temporary("TABLE", table, &definition) + &indexes.collect::<String>()
    }

    /// The `FROM` and `WHERE` for the row's group.
    fn own_group(&self) -> String {
        format!("FROM {} WHERE its_group = {}", self.table, self.label.operand())
    }

    fn rank(&self) -> Number {
        let same =
            (1..).zip(&self.terms).map(|(number, term)| format!(" AND its_term_{number} IS {}", term.sql.operand()));
        let rank = closed!("(SELECT its_last_place - its_count + 1 {}{})", self.own_group(), same.format(""));
        Whole::count(self.value.presence().guarding(&rank), 1, self.rows, true).into()
    }

    fn median(&self) -> Number {
        let size = format!("(SELECT MAX(its_last_place) {})", self.own_group());
        let at = |place: String| self.first_value(&format!("its_last_place >= {place}"), "its_last_place");
        let both = at(format!("({size} + 1) / 2")).plus(&at(format!("{size} / 2 + 1")));
        both.times(&Number::constant(&Fraction::new(1, 2)))
    }

    fn first_value(&self, test: &str, order: &str) -> Number {
        let from = self.own_group();
        let first =
            |_: &Sql, part| closed!("(SELECT {} {from} AND {test} ORDER BY {order} LIMIT 1)", value_column(part));
        self.value.rewritten(first).perhaps_missing()
    }
}

fn value_column(part: Part) -> &'static str {
    if part == Part::Main { "its_value" } else { "its_divisor" }
}
