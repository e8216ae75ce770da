//! Answers a whole large sheet as two queries, each put to both engines: who stands where, and the
//! values that each row has of its own. SQLite then reads the rows in file order, where one query
//! would look each up by rank, and the two run at the same time.

use super::spec::{Expr, Output, Query, Ranking, Source, Step};
use super::sql;
use super::verify::{Answer, Check, checked};
use crate::error::{Result, finished};
use crate::store::Database;

const LEAST_ROWS: usize = 20_000;

/// `None` for a query that would gain nothing by it.
pub fn answer_in_two(database: &Database, query: &Query) -> Result<Option<Answer>> {
    let Some((standing, own)) = split(query) else { return Ok(None) };
    let (Ok(standing_sql), Ok(own_sql)) = (sql::translate(&standing), sql::translate(&own)) else { return Ok(None) };
    let (standing, own) = std::thread::scope(|threads| match database.twin() {
        Some(twin) => {
            let own = threads.spawn(move || checked(&twin, &own, own_sql));
            (checked(database, &standing, standing_sql), finished(own))
        }
        None => (checked(database, &standing, standing_sql), checked(database, &own, own_sql)),
    });
    let standing = standing?;
    let own = own?;
    // The first column is the position.
    let rows: Vec<u32> = standing.rows().map(|row| standing.columns[0].count(row) as u32 - 1).collect();
    let mut in_order = standing.columns.into_iter().skip(1);
    let mut as_in_file = own.columns.into_iter();
    let columns = query.outputs.iter().filter_map(|output| match is_own(&output.value) {
        true => Some(as_in_file.next()?.finished(&rows)),
        false => in_order.next(),
    });
    let settled = |check| if let Check::Agreed { settled } = check { settled } else { Vec::new() };
    let check = Check::Agreed { settled: [standing.check, own.check].map(settled).concat() };
    Ok(Some(Answer { columns: columns.collect(), check, sql: None }))
}

fn split(query: &Query) -> Option<(Query, Query)> {
    let Source::Dataset(dataset) = &query.ranking.source else { return None };
    let keeps_everyone = |step: &Step| match step {
        Step::Rank(rank) => rank.cut.top.is_none(),
        other => matches!(other, Step::Define(..) | Step::Store(..) | Step::Across { .. }),
    };
    if dataset.rows < LEAST_ROWS || !query.ranking.steps.iter().all(keeps_everyone) {
        return None;
    }
    let (own, others): (Vec<Output>, Vec<Output>) =
        query.outputs.iter().cloned().partition(|output| is_own(&output.value));
    let mut standing = Query { order: query.order.clone(), ..Query::of(query.ranking.clone(), [Expr::Position]) };
    standing.outputs.extend(others);
    (!own.is_empty()).then(|| (standing, Query { ranking: Ranking::of(dataset), order: Vec::new(), outputs: own }))
}

/// Whether a value surely follows from its stored row alone.
fn is_own(value: &Expr) -> bool {
    match value {
        Expr::Position | Expr::Stored(_) | Expr::Constant(_) => true,
        Expr::OrZero(value) | Expr::Spelled(value) => is_own(value),
        Expr::Arithmetic(left, _, right) => is_own(left) && is_own(right),
        Expr::Sum(values) | Expr::Present(values) => values.iter().all(is_own),
        _ => false,
    }
}
