//! A quick way through a batch on a sheet with huge ties. If several employees hold the whole sheet's
//! minimum on every project of a query, they are exactly those who tie on it. A bit for each employee
//! and project finds them sixty at a time.

use std::collections::BTreeSet;

use indoc::formatdoc;
use itertools::Itertools;

use super::competitors::{COMPETITORS, Competitors};
use super::narrowing::{FEW, Plan};
use super::script::{VERDICTS, temporary};
use crate::query::spec::Detail;

/// Few enough for [`ones`] to count by a remainder.
const BITS: usize = 60;

/// Whether a plan is likely to be settled this way, and slow to narrow.
fn suits(plan: &Plan, competitors: &Competitors) -> bool {
    let keys = || plan.steps.iter().map(|step| &competitors.keys[step.key]);
    let rows = competitors.rows as u64;
    let expected = keys().fold(rows, |left, key| left * key.at_minimum as u64 / rows);
    keys().next().is_some_and(|first| first.at_minimum * 20 > competitors.rows)
        && keys().all(|key| key.floor.is_some())
        && expected >= 3
}

/// The statements that make the bits, if enough of the plans would use them.
pub fn setup(plans: &[Plan], competitors: &Competitors, detail: Detail) -> Option<Vec<String>> {
    if detail != Detail::FirstInFile || !competitors.are_whole_sheet || competitors.rows <= FEW {
        return None;
    }
    let suited = plans.iter().filter(|plan| suits(plan, competitors)).collect_vec();
    let keys: BTreeSet<usize> = suited.iter().flat_map(|plan| &plan.steps).map(|step| step.key).collect();
    if suited.len() <= 2 * keys.len() {
        return None;
    }
    let words = keys.iter().filter_map(|&at| {
        let key = &competitors.keys[at];
        Some(format!("SUM(({} IS {}) << (position % {BITS})) AS key_{at}", key.column.sql, key.floor?))
    });
    let blocks = formatdoc! {"
        INSERT INTO blocks
        WITH RECURSIVE counted (block) AS (SELECT 0 UNION ALL SELECT block + 1 FROM counted WHERE block < {})
        SELECT block FROM counted", competitors.rows / BITS};
    let bits = formatdoc! {"
        AS
        SELECT block,
               {}
        FROM blocks
        CROSS JOIN {COMPETITORS} ON position >= block * {BITS} AND position < (block + 1) * {BITS}
        GROUP BY block", words.format(",\n       ")};
    Some(vec![
        temporary("TABLE", "blocks", "(block INTEGER PRIMARY KEY)"),
        blocks,
        temporary("TABLE", "at_minimum", &bits),
    ])
}

/// Gives the plan its verdict, unless fewer than two hold every minimum.
pub fn attempt(plan: &Plan, competitors: &Competitors) -> Option<String> {
    let held = plan.steps.iter().map(|step| format!("key_{}", step.key)).join(" & ");
    // The LIMIT keeps SQLite from working `held` out again at each mention. Beside MIN, it is the first block's.
    suits(plan, competitors).then(|| {
        formatdoc! {"
        INSERT INTO {VERDICTS}
        SELECT {}, '', MIN(block) * {BITS} + {}, NULL,
               SUM({}) AS remaining
        FROM (SELECT block, {held} AS held FROM at_minimum LIMIT -1)
        WHERE held <> 0
        HAVING remaining > 1", plan.number, ones("((held & -held) - 1)"), ones("held")}
    })
}

/// Counts a word's ones: in each three bits, then in each six, whose sum is the remainder by 63.
fn ones(word: &str) -> String {
    let threes = format!("({word} - ({word} >> 1 & 0x6DB6DB6DB6DB6DB) - ({word} >> 2 & 0x249249249249249))");
    format!("(({threes} + ({threes} >> 3)) & 0x1C71C71C71C71C7) % 63")
}
