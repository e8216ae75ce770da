//! Ranks a large sheet without sorting it. Where the keys can take few values, one scan counts the rows
//! at each level of them, the levels are ranked, and every row looks up its own.

use indoc::formatdoc;
use itertools::Itertools;

use super::number::{Exact, Number};
use super::rank::{Term, exact_terms, order_by};
use super::rows::Rows;
use super::script::temporary;
use super::syntax::{Truth, items};
use super::text::{Sql, closed};
use super::whole::Whole;
use crate::query::spec::{Key, Rank};

/// With fewer rows than this for each level that there could be, counting may not pay.
const LEAST_ROWS_A_LEVEL: i128 = 4;

/// A row's keys as one whole number, with a digit for each whole number that they are made of.
pub struct Levels {
    /// The column that holds it.
    name: String,
    of_row: Whole,
    count: i128,
    /// The keys, read back from the column.
    terms: Vec<Term>,
}

impl Levels {
    /// Returns the part as it is read back.
    fn add_digit(&mut self, part: &Whole) -> Option<Whole> {
        let for_null = part.high + 1;
        let filled = part.or(for_null);
        let base = filled.high - filled.low + 1;
        let low = Whole::literal(filled.low.try_into().ok()?);
        let place = Whole::literal(self.count.try_into().ok()?);
        self.of_row = self.of_row.plus(&filled.plus(&low.negated())?.times(&place)?)?;
        let value = Sql::Product(format!("{} / {} % {base}", self.name, self.count)).plus(&low.sql);
        self.count = self.count.checked_mul(base)?;
        Some(part.with_sql(if part.may_be_null { closed!("NULLIF({value}, {for_null})") } else { value }))
    }
}

impl Rows<'_> {
    /// `None` where sorting the rows is the better way, or the only one.
    pub fn levels(&mut self, rank: &Rank, keys: &[(&Key, Number)]) -> Option<Levels> {
        let rows = self.large_scan().filter(|_| rank.within.is_empty() && rank.cut.top.is_none())?;
        let mut levels =
            Levels { name: self.script.fresh("level"), of_row: Whole::literal(0), count: 1, terms: vec![] };
        for (key, number) in keys {
            let Exact { unit, top, bottom } = number.exact()?;
            let top = levels.add_digit(top)?;
            let bottom = if let Some(bottom) = bottom { Some(levels.add_digit(bottom)?) } else { None };
            levels.terms.extend(exact_terms(&Exact { unit: unit.clone(), top, bottom }, key.direction)?);
        }
        (!keys.is_empty() && levels.count <= rows as i128 / LEAST_ROWS_A_LEVEL).then_some(levels)
    }

    pub fn rank_by_levels(&mut self, from: &str, rank: &Rank, eligible: &Truth, levels: Levels) {
        let Levels { name: level, of_row, terms, .. } = levels;
        let [counts, places] = ["counts", "places"].map(|word| self.script.fresh(&format!("level_{word}")));
        let count = formatdoc! {"
            SELECT {}, 1
            FROM {from}
            WHERE {}
            ON CONFLICT DO UPDATE SET members = members + 1", of_row.sql, eligible.sql()};
        self.script.setup.extend([
            temporary("TABLE", &counts, &format!("({level} INTEGER PRIMARY KEY, members)")),
            format!("INSERT INTO {counts}\n{}", self.script.steps.before(&count)),
        ]);

        let ahead = "COALESCE(SUM(members) OVER (ranking GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)";
        let own_rank = if rank.cut.dense { "DENSE_RANK() OVER ranking".into() } else { format!("{ahead} + 1") };
        let wanted = [
            (Some(rank.rank), own_rank.as_str(), 1),
            (rank.ahead, ahead, 0),
            (rank.behind, "SUM(members) OVER () - SUM(members) OVER ranking", 0),
            (rank.size, "SUM(members) OVER ()", 1),
        ];
        let mut select = vec![level.clone()];
        let carried = self.carried().len();
        for (name, sql, least) in wanted.into_iter().filter_map(|(name, sql, least)| Some((name?, sql, least))) {
            let count = Whole::count(Sql::Open(sql.into()), least, self.most_rows, *eligible != Truth::Known(true));
            self.select_as(name, &Number::from(count).into(), &mut select);
        }
        let columns = self.carried();
        self.script.setup.extend([
            temporary("TABLE", &places, &format!("({level} INTEGER PRIMARY KEY, {})", columns[carried..].join(", "))),
            formatdoc! {"
                INSERT INTO {places}
                SELECT {}
                FROM {counts}
                WINDOW ranking AS (ORDER BY {})", items(select), order_by(&terms)},
        ]);
        let ranked = formatdoc! {"
            SELECT position, {}
            FROM {from}
            LEFT JOIN {places} ON {level} = {}", columns.iter().join(", "), eligible.guarding(&of_row.sql)};
        self.add_narrow("ranked", ranked);
    }
}
