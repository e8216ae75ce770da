//! Pieces of SQL text: brackets where they are needed, and lists within SQLite's limits.

/// Terms with an operator between them, bracketed in runs: SQLite nests no deeper than 1,000.
pub fn chain(terms: impl IntoIterator<Item = String>, operator: &str) -> String {
    const RUN: usize = 50;
    let terms: Vec<String> = terms.into_iter().collect();
    if terms.len() <= RUN {
        return terms.join(operator);
    }
    chain(terms.chunks(RUN).map(|run| format!("({})", run.join(operator))).collect::<Vec<_>>(), operator)
}

/// A subquery with a row for each value, in the column `item`. SQLite takes 500 terms in one `UNION`.
pub fn as_rows(values: &[String]) -> String {
    const RUN: usize = 100;
    let selects: Vec<String> = match values.len() {
        ..=RUN => values.iter().map(|value| format!("SELECT {value} AS item")).collect(),
        _ => values.chunks(RUN).map(|run| format!("SELECT item FROM {}", as_rows(run))).collect(),
    };
    format!("({})", selects.join("\n         UNION ALL "))
}

/// What stands outside all brackets and quotes.
fn outermost(sql: &str) -> String {
    let (mut depth, mut in_quotes) = (0, false);
    let is_outside = |c: &char| {
        in_quotes ^= *c == '\'';
        depth += if in_quotes { 0 } else { i32::from(*c == '(') - i32::from(*c == ')') };
        depth == 0 && !in_quotes
    };
    sql.chars().filter(is_outside).collect()
}

/// Safe on either side of any operator.
pub fn operand(sql: &str) -> String {
    if outermost(sql).contains(char::is_whitespace) { format!("({sql})") } else { sql.to_owned() }
}

/// Safe after `+` or `-`, and before `*` or `/`.
pub fn term(sql: &str) -> String {
    let outside = outermost(sql);
    if outside.contains(" + ") || outside.contains(" - ") { format!("({sql})") } else { sql.to_owned() }
}

pub fn plus(left: &str, right: &str) -> String {
    let right = term(right);
    right.strip_prefix('-').map_or_else(|| format!("{left} + {right}"), |size| format!("{left} - {size}"))
}

/// Two minus signs in a row would start a comment.
pub fn negated(sql: &str) -> String {
    let sql = term(sql);
    sql.strip_prefix('-').map_or_else(|| format!("-{sql}"), str::to_owned)
}

pub fn is_name(sql: &str) -> bool {
    sql.starts_with(|c: char| c.is_ascii_lowercase()) && words(sql).next() == Some(sql)
}

pub fn words(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The option at a number counted from 1.
pub fn choice(number: &str, options: impl IntoIterator<Item = String>) -> String {
    choice_or(number, 1, &Vec::from_iter(options), "NULL")
}

/// The options are numbered from `first`. `CASE` tries them one by one, so many are halved first.
pub fn choice_or(number: &str, first: usize, options: &[String], otherwise: &str) -> String {
    if options.len() > 32 {
        let (low, high) = options.split_at(options.len() / 2);
        let middle = first + low.len();
        let (low, high) = (choice_or(number, first, low, otherwise), choice_or(number, middle, high, otherwise));
        return format!("IIF({} < {middle}, {low}, {high})", operand(number));
    }
    let cases: String = (first..).zip(options).map(|(at, option)| format!(" WHEN {at} THEN {option}")).collect();
    match otherwise {
        _ if options.is_empty() => otherwise.into(),
        "NULL" => format!("CASE {number}{cases} END"),
        _ => format!("CASE {number}{cases} ELSE {otherwise} END"),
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
    Sql(String),
}

impl Truth {
    pub fn sql(&self) -> String {
        match self {
            Self::Known(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Self::Sql(sql) => sql.clone(),
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Known(truth) => Self::Known(!truth),
            Self::Sql(sql) => Self::Sql(format!("NOT {}", operand(&sql))),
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
            _ => Self::Sql(format!("({})", chain(open.iter().map(Self::sql), operator))),
        }
    }

    /// The value where this holds, and NULL elsewhere.
    pub fn guarding(&self, value: &str) -> String {
        match self {
            Self::Known(true) => value.to_owned(),
            test => format!("IIF({}, {value}, NULL)", test.sql()),
        }
    }
}
