//! A ranking's steps as the steps of a `WITH` clause. Sorting wide rows is slow, so a step that
//! sorts carries only positions and named values, and the stored columns are joined again after it.

use indoc::formatdoc;
use itertools::Itertools;

use super::Declined;
use super::number::{Number, Part};
use super::rank::Term;
use super::script::{Doubt, Script};
use super::syntax::{Truth, is_name, items, words};
use super::value::Value;
use super::whole::Whole;
use crate::query::spec::{Constant, Expr, Name, Ranking, Source, Step};
use crate::store::{Dataset, Kind};
use crate::text::quoted;

/// SQLite's limit on a result's columns, and a depth of steps that its parser surely takes.
const MOST_COLUMNS: usize = 2_000;
const MOST_STEPS: usize = 450;
const MANY_ROWS: u64 = 1_000;

pub struct Rows<'a> {
    pub script: &'a mut Script,
    pub ranking: &'a Ranking,
    /// How many of the ranking's steps are written.
    pub steps_done: usize,
    /// The latest step, or the stored table.
    from: String,
    width: usize,
    pub has_stored_columns: bool,
    /// Columns to add to it, each with its SQL.
    pending: Vec<(String, String)>,
    /// Each is a column of the latest step, or a pending one.
    pub named: Vec<(Name, Value)>,
    pub most_rows: u64,
    /// How many steps so far sort.
    pub sorts: usize,
    /// Which repeat of its position a row is.
    pub turn: Option<Name>,
}

impl<'a> Rows<'a> {
    pub fn of(script: &'a mut Script, ranking: &'a Ranking) -> Result<Self, Declined> {
        let mut rows = Self {
            script,
            ranking,
            steps_done: 0,
            from: String::new(),
            width: 0,
            has_stored_columns: false,
            pending: Vec::new(),
            named: Vec::new(),
            most_rows: ranking.last_position() as u64,
            sorts: 0,
            turn: None,
        };
        match &ranking.source {
            Source::Dataset(dataset) => rows.start_from(dataset)?,
            Source::Stack { names, parts } => rows.stack(names, parts)?,
        }
        for step in &ranking.steps {
            rows.apply(step)?;
            rows.steps_done += 1;
        }
        Ok(rows)
    }

    fn start_from(&mut self, dataset: &Dataset) -> Result<(), Declined> {
        if !dataset.fits_a_table() {
            return Err(Declined::TooManyColumns);
        }
        (self.from, self.width, self.has_stored_columns) = (dataset.table(), dataset.columns.len() + 8, true);
        if dataset.kind == Kind::Scores {
            self.script.explain(format!("{} holds {}", dataset.table(), quoted(&dataset.name)));
        } else {
            self.script.explain(format!("dataset {} is {}", dataset.id, quoted(&dataset.name)));
            self.add_view("countries", format!("SELECT *\nFROM {}", dataset.rows_where([])));
        }
        Ok(())
    }

    fn stack(&mut self, names: &[Name], parts: &[(Ranking, Vec<Expr>)]) -> Result<(), Declined> {
        let (mut selects, mut columns, mut offset) = (Vec::new(), vec![Vec::new(); names.len()], 0);
        self.most_rows = 0;
        for (ranking, values) in parts {
            let mut part = Rows::of(self.script, ranking)?;
            for (column, value) in columns.iter_mut().zip(values) {
                column.push(part.value(value)?);
            }
            selects.push((vec![format!("position + {offset} AS position")], part.settled()?));
            offset += ranking.last_position();
            self.most_rows += part.most_rows;
        }
        for (name, options) in names.iter().zip(columns) {
            let value = Value::one_of(options, |options, part| {
                let column = self.script.fresh_part(name.word, part);
                selects.iter_mut().zip(options).for_each(|((items, _), sql)| items.push(format!("{sql} AS {column}")));
                column
            })?;
            self.named.push((*name, value));
        }
        let mut selects = selects.into_iter().map(|(columns, from)| format!("SELECT {}\nFROM {from}", items(columns)));
        self.add_narrow("stacked", selects.join("\nUNION ALL\n"));
        Ok(())
    }

    fn apply(&mut self, step: &Step) -> Result<(), Declined> {
        match step {
            Step::Keep(test) => self.test(test).and_then(|test| self.keep(&test))?,
            Step::Define(name, value) => {
                let value = self.value(value)?.rewritten(|sql, part| self.column(name.word, part, sql));
                self.named.push((*name, value));
            }
            Step::Combine(combination) => self.combine(combination)?,
            Step::Across { name, within, aggregate } => self.across(*name, within, aggregate)?,
            Step::Previous { name, within, order, value } => self.previous(*name, within, order, value)?,
            Step::Rank(rank) => self.rank(rank)?,
            Step::Repeat { turn, names, rows } => self.repeat(*turn, names, rows)?,
            Step::Eliminate(elimination) => self.eliminate(elimination)?,
            Step::TryOrderings(sensitivity) => self.try_orderings(sensitivity)?,
        }
        Ok(())
    }

    pub fn keep(&mut self, test: &Truth) -> Result<(), Declined> {
        if *test != Truth::Known(true) {
            let from = self.settled()?;
            self.add_view("kept", format!("SELECT *\nFROM {from}\nWHERE {}", test.sql()));
        }
        Ok(())
    }

    fn repeat(&mut self, turn: Name, names: &[Name], table: &[Vec<Constant>]) -> Result<(), Declined> {
        let mut columns = vec![self.script.fresh(turn.word)];
        let mut rows: Vec<String> = (1..=table.len()).map(|turn| turn.to_string()).collect();
        self.named.push((turn, Number::from(Whole::count(&columns[0], 1, table.len() as u64, false)).into()));
        for (at, name) in names.iter().enumerate() {
            let value = Value::one_of(table.iter().map(|row| Value::constant(&row[at])).collect(), |cells, part| {
                rows.iter_mut().zip(cells).for_each(|(row, cell)| *row += &format!(", {cell}"));
                columns.push(self.script.fresh_part(name.word, part));
                columns[columns.len() - 1].clone()
            })?;
            self.named.push((*name, value));
        }
        let (from, turns) = (self.settled()?, self.script.fresh("turns"));
        self.script.steps.add_values(&turns, &columns.join(", "), rows);
        self.add_view("repeated", format!("SELECT *\nFROM {from}\nCROSS JOIN {turns}"));
        (self.most_rows, self.turn) = (self.most_rows.saturating_mul(table.len() as u64), Some(turn));
        Ok(())
    }

    pub fn dataset(&self) -> Result<&'a Dataset, Declined> {
        if let Source::Dataset(dataset) = &self.ranking.source { Ok(dataset) } else { Err(Declined::Malformed) }
    }

    /// Makes the stored columns readable.
    pub fn join_stored(&mut self) -> Result<&'a Dataset, Declined> {
        let dataset = self.dataset()?;
        if !std::mem::replace(&mut self.has_stored_columns, true) {
            // CROSS JOIN fixes the order of the loops, so that the stored rows are looked up and not scanned.
            let mut select = format!("SELECT *\nFROM {}\nCROSS JOIN {} USING (position)", self.from, dataset.table());
            select.extend((dataset.kind != Kind::Scores).then(|| format!("\nWHERE dataset = {}", dataset.id)));
            self.width += dataset.columns.len() + 8;
            self.add_view("joined", select);
        }
        Ok(dataset)
    }

    /// A new column with this SQL.
    fn column(&mut self, word: &str, part: Part, sql: &str) -> String {
        let column = self.script.fresh_part(word, part);
        self.pending.push((column.clone(), sql.to_owned()));
        column
    }

    /// The same number, with columns for the parts that are too long to write several times.
    pub fn shortened(&mut self, word: &str, number: &Number) -> Number {
        number.rewritten(|sql, part| if sql.len() <= 24 { sql.to_owned() } else { self.column(word, part, sql) })
    }

    /// Writes the pending columns, and returns the step that has them.
    pub fn settled(&mut self) -> Result<String, Declined> {
        let mut pending = std::mem::take(&mut self.pending);
        self.width += pending.len();
        while !pending.is_empty() {
            // A column cannot read another of its own step.
            let columns: std::collections::HashSet<String> = pending.iter().map(|(column, _)| column.clone()).collect();
            let ready =
                pending.extract_if(.., |(_, sql)| !words(sql).any(|word| columns.contains(word)) || columns.len() == 1);
            let mut ready: Vec<_> = ready.collect();
            if ready.is_empty() {
                ready.push(pending.remove(0));
            }
            let added = ready.into_iter().map(|(column, sql)| format!("{sql} AS {column}"));
            let select = formatdoc! {"
                SELECT {}
                FROM {}", items(["*".to_owned()].into_iter().chain(added)), self.from};
            self.add_view("measured", select);
        }
        if self.width > MOST_COLUMNS || self.script.steps.len() > MOST_STEPS {
            return Err(Declined::TooManyColumns);
        }
        Ok(self.from.clone())
    }

    /// Sorts many rows while they are narrow, so that SQLite need not sort them again with their stored columns.
    /// Returns whether it did.
    pub fn sort_early(&mut self, terms: &[Term]) -> Result<bool, Declined> {
        let is_cut = self.ranking.steps.iter().any(|step| matches!(step, Step::Rank(rank) if rank.cut.top.is_some()));
        let is_worth_it = !self.has_stored_columns
            && self.most_rows > MANY_ROWS
            && !is_cut
            && terms.iter().all(|term| is_name(&term.sql));
        if is_worth_it {
            let order = terms.iter().map(|term| format!("{} {}, ", term.sql, term.order())).collect::<String>();
            let from = self.settled()?;
            // Without a LIMIT, SQLite ignores a subquery's order.
            self.add_narrow("in_order", format!("SELECT *\nFROM {from}\nORDER BY {order}position\nLIMIT -1"));
        }
        Ok(is_worth_it)
    }

    fn add_view(&mut self, word: &str, select: String) {
        self.from = self.script.fresh(word);
        self.script.steps.add_view(&self.from, select);
    }

    /// Adds a step that gives positions and named values alone.
    pub fn add_narrow(&mut self, word: &str, select: String) {
        self.from = self.script.fresh(word);
        self.script.steps.add(&self.from, select);
        (self.width, self.has_stored_columns) = (1 + self.named.len(), false);
        self.sorts += 1;
    }

    /// The columns of the named values.
    pub fn carried(&self) -> Vec<String> {
        let mut columns = Vec::new();
        for (_, value) in &self.named {
            value.rewritten(|sql, _| {
                columns.extend(is_name(sql).then(|| sql.to_owned()));
                String::new()
            });
        }
        columns
    }

    /// Names a value whose SQL goes into `select`, the items of the step being written.
    pub fn select_as(&mut self, name: Name, value: &Value, select: &mut Vec<String>) {
        let value = value.rewritten(|sql, part| {
            let column = self.script.fresh_part(name.word, part);
            select.push(format!("{sql} AS {column}"));
            column
        });
        self.named.push((name, value));
    }

    /// A subquery's `FROM` and `WHERE` that find this row among the close calls about a rough value.
    /// What Rust settled counts only if its value is where SQL's own says that it must be.
    pub fn close_call(&mut self, value: &Expr, sql: &str, error: f64, doubt: Doubt) -> Result<String, Declined> {
        let earlier_turns = self.turn.map(|turn| Expr::from(turn) * Expr::number(self.ranking.last_position()));
        let entrant = earlier_turns.map_or(Expr::Position, |turns| turns + Expr::Position);
        let entrant_sql = self.value(&entrant)?.label()?;
        let ranking =
            Ranking { source: self.ranking.source.clone(), steps: self.ranking.steps[..self.steps_done].into() };
        let table = self.script.add_close_calls(ranking, [entrant, value.clone()], error, doubt);
        Ok(format!("FROM {table} WHERE entrant = {entrant_sql} AND abs({sql} - exact) <= {:.1e}", 2.0 * error))
    }
}
