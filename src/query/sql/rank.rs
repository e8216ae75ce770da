//! Ranks as window functions, over terms that sort exactly as their keys do.

use indoc::formatdoc;
use itertools::Itertools;

use super::Declined;
use super::number::{Exact, Number};
use super::rows::Rows;
use super::script::Doubt;
use super::syntax::Truth;
use super::text::{Sql, closed};
use super::whole::Whole;
use crate::query::spec::{Direction, Expr, Key, Name, Rank, Step, Test, Top};
use crate::store::Kind;

/// One term of an `ORDER BY`.
#[derive(Clone)]
pub struct Term {
    pub sql: Sql,
    direction: Direction,
    may_be_null: bool,
}

impl Term {
    pub fn order(&self) -> &'static str {
        match self.direction {
            Direction::HighestFirst => "DESC",
            Direction::LowestFirst if self.may_be_null => "NULLS LAST",
            // SQLite sorts faster in its own order.
            Direction::LowestFirst => "ASC",
        }
    }
}

pub fn order_by(terms: &[Term]) -> String {
    terms.iter().map(|term| format!("{} {}", term.sql, term.order())).join(", ")
}

impl Rows<'_> {
    pub fn terms(&mut self, keys: &[Key]) -> Result<Vec<Term>, Declined> {
        let keys = self.sort_keys(keys)?;
        self.terms_of(&keys)
    }

    fn sort_keys<'k>(&mut self, keys: &'k [Key]) -> Result<Vec<(&'k Key, Number)>, Declined> {
        keys.iter().map(|key| Ok((key, self.number(&key.value).map(|n| self.shortened("sort_key", &n))?))).collect()
    }

    fn terms_of(&mut self, keys: &[(&Key, Number)]) -> Result<Vec<Term>, Declined> {
        let mut terms = Vec::new();
        for (Key { value, direction }, number) in keys {
            if let Some(exact) = number.exact().and_then(|exact| exact_terms(exact, *direction)) {
                terms.extend(exact);
                continue;
            }
            let rough = self.shortened("sort_key", &Number::Rough(number.rough())).rough();
            let found = self.close_call(value, &rough.sql, rough.error, Doubt::Order)?;
            let both = [closed!("COALESCE((SELECT near {found}), {})", rough.sql), closed!("(SELECT settled {found})")];
            terms.extend(both.map(|sql| Term { sql, direction: *direction, may_be_null: true }));
        }
        Ok(terms)
    }

    pub fn rank(&mut self, rank: &Rank) -> Result<(), Declined> {
        let mut eligible = self.test(&rank.eligible)?;
        let has_every_position = eligible == Truth::Known(true) && self.has_every_position();
        if rank.cut.top.is_some() {
            self.keep(&std::mem::replace(&mut eligible, Truth::Known(true)))?;
        }
        let is_everyone = eligible == Truth::Known(true);
        let keys = self.sort_keys(&rank.keys)?;
        let terms = self.terms_of(&keys)?;
        let partition = self.partition(&rank.within, (!is_everyone).then(|| eligible.sql()))?;
        let from = self.settled()?;
        if let Some(levels) = self.levels(rank, &keys) {
            self.rank_by_levels(&from, rank, &eligible, levels);
            return Ok(());
        }
        // SQLite copies a step for each mention of it, so in a long chain each is mentioned once.
        let may_reread = rank.within.is_empty() && self.sorts < 3;
        let size = match (may_reread, is_everyone) {
            // Counting would read the whole table.
            (true, true) if has_every_position => format!("(SELECT MAX(position) FROM {from})"),
            (true, true) => format!("(SELECT COUNT(*) FROM {from})"),
            (true, false) => format!("(SELECT COUNT(*) FROM {from} WHERE {})", eligible.sql()),
            (false, _) => "COUNT(*) OVER (ranking ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)".into(),
        };
        let contenders = match (&rank.cut.top, terms.first()) {
            (Some(Top::Rank(top)), Some(leading)) if may_reread => {
                Some(self.contenders(&from, leading, *top, rank.cut.dense))
            }
            _ => None,
        };

        let function = if rank.cut.dense { "DENSE_RANK()" } else { "RANK()" };
        let size_name = rank.size.or(matches!(rank.cut.top, Some(Top::Percent(_))).then(|| Name::new("size")));
        let counts = [
            (Some(rank.rank), format!("{function} OVER ranking"), 1),
            (rank.ahead, "RANK() OVER ranking - 1".into(), 0),
            (rank.behind, format!("{size} - COUNT(*) OVER ranking"), 0),
            (size_name, size, 1),
        ];
        let values = counts.into_iter().filter_map(|(name, sql, least)| {
            Some((
                name?,
                Number::from(Whole::count(eligible.guarding(&Sql::Open(sql)), least, self.most_rows, !is_everyone))
                    .into(),
            ))
        });
        let order = if terms.is_empty() { String::new() } else { format!("ORDER BY {}", order_by(&terms)) };
        self.add_window("ranked", values.collect(), contenders, &format!("WINDOW ranking AS ({partition}{order})"))?;

        let is_within = rank
            .cut
            .top
            .as_ref()
            .map(|top| top.admits(&rank.rank.into(), &size_name.map_or(Expr::Missing, Expr::Named)));
        self.test(&is_within.unwrap_or(Test::ALWAYS)).and_then(|test| self.keep(&test))
    }

    fn has_every_position(&self) -> bool {
        let keeps_all = |step: &Step| matches!(step, Step::Define(..) | Step::Store(..));
        self.dataset().is_ok_and(|dataset| dataset.kind == Kind::Scores)
            && self.ranking.steps[..self.steps_done].iter().all(keeps_all)
    }

    /// Sorting is slow, so this first finds the worst leading term that can make the top. One scan
    /// makes a shortlist; a second is needed only if a tie at the cut runs past its end.
    fn contenders(&mut self, from: &str, leading: &Term, top: u32, dense: bool) -> String {
        let shortlist = self.script.fresh("shortlist");
        let cutoff = self.script.fresh("cutoff");
        let key = leading.sql.operand();
        let order = leading.order();
        let length = 2 * u64::from(top) + 100;
        let worst = format!("(SELECT worst FROM {cutoff})");
        let as_good = if leading.direction == Direction::HighestFirst { ">=" } else { "<=" };
        let can_make_it = format!("{key} {as_good} {worst} OR {worst} IS NULL");
        if dense || self.turn.is_some() {
            self.script.steps.add(
                &cutoff,
                formatdoc! {"
                SELECT {}{key} AS worst
                FROM {from}
                ORDER BY worst {order}
                LIMIT 1 OFFSET {}", if dense { "DISTINCT " } else { "" }, top - 1},
            );
            return format!("{from}\nWHERE {can_make_it}");
        }
        let best_of = |rows: &str| format!("SELECT position, {rows}\nORDER BY worst {order}\nLIMIT {length}");
        let mut rows = format!("{key} AS worst\nFROM {from}");
        if let Some(sheet) = self.large_scan().filter(|&sheet| length * 100 < sheet as u64) {
            let best_of_half = |half: &str| best_of(&format!("{rows}\nWHERE {half}"));
            rows = format!("worst\nFROM {}", self.script.gather_halves(sheet, "position, worst", best_of_half));
        }
        self.script.steps.add_copy(&shortlist, best_of(&rows));
        self.script
            .steps
            .add(&cutoff, format!("SELECT worst FROM {shortlist} ORDER BY worst {order} LIMIT 1 OFFSET {}", top - 1));
        formatdoc! {"
            {from}
            WHERE ({can_make_it})
              AND position IN (
                SELECT position FROM {shortlist}
                UNION ALL
                SELECT position FROM {from}
                WHERE (SELECT worst IS {worst} FROM {shortlist} ORDER BY worst {order} LIMIT 1 OFFSET {}) AND {key} IS {worst}
              )", length - 1}
    }
}

pub fn exact_terms(Exact { top, bottom, .. }: &Exact, direction: Direction) -> Option<Vec<Term>> {
    let may_be_null = top.may_be_null || bottom.is_some();
    let terms = |digits: Vec<Sql>, direction| digits.into_iter().map(move |sql| Term { sql, direction, may_be_null });
    let Some(bottom) = bottom else {
        // A bare number in ORDER BY would mean a column.
        return Some(
            terms(top.as_literal().is_none().then(|| top.sql.clone()).into_iter().collect(), direction).collect(),
        );
    };
    if top.low < 0 || bottom.high <= top.high {
        return Some(terms(top.quotient_digits(bottom)?, direction).collect());
    }
    // Fewest people a medal first: dividing by the smaller number keeps the digits in range.
    // A division by zero is NULL, which leaves all zeros level.
    let is_positive = Term { sql: bottom.presence().guarding(&top.sign().sql), direction, may_be_null };
    Some([is_positive].into_iter().chain(terms(bottom.quotient_digits(top)?, direction.opposite())).collect())
}
