//! Lists of SQL within SQLite's limits, and tests.

use itertools::Itertools;

use super::text::{Sql, closed, open};

/// Terms with an operator between them, bracketed in runs: SQLite nests no deeper than 1,000.
pub fn chain(terms: impl IntoIterator<Item = Sql>, operator: &str) -> Sql {
    const RUN: usize = 50;
    let terms: Vec<Sql> = terms.into_iter().collect();
    match terms.as_slice() {
        [only] => only.clone(),
        few if few.len() <= RUN => Sql::Open(few.iter().join(operator)),
        many => chain(many.chunks(RUN).map(|run| closed!("({})", run.iter().join(operator))).collect_vec(), operator),
    }
}

/// A subquery with a row for each value, in the column `item`.
pub fn as_rows(values: &[Sql]) -> String {
    union(values.iter().map(|value| format!("SELECT {value} AS item")).collect())
}

/// The rows of all these `SELECT`s, as a subquery. SQLite takes 500 terms in one `UNION`.
pub fn union(selects: Vec<String>) -> String {
    const RUN: usize = 100;
    if selects.len() > RUN {
        return union(selects.chunks(RUN).map(|run| format!("SELECT * FROM {}", union(run.into()))).collect());
    }
    format!("({})", selects.join("\n         UNION ALL "))
}

/// The option at a number counted from 1.
pub fn choice(number: &Sql, options: impl IntoIterator<Item = Sql>) -> Sql {
    choice_or(number, 1, &Vec::from_iter(options), &Sql::Null)
}

/// The options are numbered from `first`. `CASE` tries them one by one, so many are halved first.
pub fn choice_or(number: &Sql, first: usize, options: &[Sql], otherwise: &Sql) -> Sql {
    if options.len() > 32 {
        let (low, high) = options.split_at(options.len() / 2);
        let middle = first + low.len();
        let low = choice_or(number, first, low, otherwise);
        let high = choice_or(number, middle, high, otherwise);
        return closed!("IIF({} < {middle}, {low}, {high})", number.operand());
    }
    let cases: String = (first..).zip(options).map(|(at, option)| format!(" WHEN {at} THEN {option}")).collect();
    match otherwise {
        _ if options.is_empty() => otherwise.clone(),
        Sql::Null => Sql::Product(format!("CASE {number}{cases} END")),
        _ => Sql::Product(format!("CASE {number}{cases} ELSE {otherwise} END")),
    }
}

/// The items of a `SELECT`: on one line if they are short, and otherwise one a line.
pub fn items(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    items.join(if items.iter().map(|item| item.len() + 2).sum::<usize>() <= 90 { ", " } else { ",\n       " })
}

/// A test as SQL that is never NULL, unless its outcome is known already.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    Sql(Sql),
}

impl Truth {
    pub fn sql(&self) -> Sql {
        match self {
            Self::Known(truth) => Sql::Closed(if *truth { "TRUE" } else { "FALSE" }.into()),
            Self::Sql(sql) => sql.clone(),
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Known(truth) => Self::Known(!truth),
            Self::Sql(sql) => Self::Sql(open!("NOT {}", sql.operand())),
        }
    }

    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(tests, true, " AND ")
    }

    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(tests, false, " OR ")
    }

    fn joined(tests: impl IntoIterator<Item = Self>, neutral: bool, operator: &str) -> Self {
        let open: Vec<Self> = tests.into_iter().filter(|test| *test != Self::Known(neutral)).collect();
        match open.as_slice() {
            [] => Self::Known(neutral),
            [only] => only.clone(),
            _ if open.contains(&Self::Known(!neutral)) => Self::Known(!neutral),
            _ => Self::Sql(chain(open.iter().map(Self::sql), operator).operand()),
        }
    }

    /// The value where this holds, and NULL elsewhere.
    pub fn guarding(&self, value: &Sql) -> Sql {
        match self {
            Self::Known(true) => value.to_owned(),
            test => closed!("IIF({}, {value}, NULL)", test.sql()),
        }
    }
}
