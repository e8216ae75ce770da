//! Which parts to keep among unequal weights. With q the mean so far, each round keeps those with the highest
//! above − q × below, until q stands still.

use indoc::formatdoc;
use itertools::Itertools;

use super::Declined;
use super::number::{Exact, Number, ROUNDING, Rough};
use super::rows::Rows;
use super::syntax::union;
use super::text::{Sql, closed};
use super::whole::Whole;
use crate::query::spec::{BestMean, Keep};

/// Far more than are ever needed. It stops floats that go round in a circle.
const MOST_ROUNDS: usize = 100;

impl Rows<'_> {
    pub fn best_mean(&mut self, BestMean { loose, fixed, keep }: &BestMean) -> Result<Number, Declined> {
        self.mark_as_costly();
        // The fixed portion comes first.
        let all = || [fixed].into_iter().chain(loose);
        let above: Vec<Number> = all().map(|portion| self.number(&portion.above)).try_collect()?;
        let below: Vec<Number> = all().map(|portion| self.number(&portion.below)).try_collect()?;
        self.in_whole_numbers(&above, &below, *keep)
            .or_else(|| in_floats(&above, &below, *keep))
            .ok_or(Declined::Overflow)
    }

    /// A subquery gives one value, so both sums are packed into one: (above + offset) × base + below.
    fn in_whole_numbers(&mut self, above: &[Number], below: &[Number], keep: Keep) -> Option<Number> {
        let plain = |numbers| Exact::aligned(numbers).filter(|all| all.iter().all(|number| number.bottom.is_none()));
        let above = plain(above)?;
        let below = plain(below)?;
        let reach = |numbers: &[Exact]| numbers.iter().map(|number| number.top.magnitude()).sum::<i128>();
        let offset = reach(&above);
        let base = reach(&below) + 1;
        let packed_bound = Whole::new(Sql::Null, 0, (2 * offset + 1).checked_mul(base)?, true)?;
        let sqls = |numbers: &[Exact]| numbers.iter().map(|number| number.top.sql.operand()).collect_vec();
        let portions = portions(&sqls(&above), &sqls(&below));
        let fixed = format!("({} + {offset}) * {base} + {}", sqls(&above)[0], sqls(&below)[0]);
        let total = format!("{fixed} + SUM(above * {base} + below)");
        let gain = format!("above * (chosen % {base}) - (chosen / {base} - {offset}) * below");
        let start = format!("(SELECT {total} FROM {portions})");
        let search = rounds(&start, &kept(&total, &gain, &portions, keep));
        let packed = self.stored_once("chosen_parts", packed_bound.with_sql(closed!("COALESCE({search}, {fixed})")))?;
        let least = if above.iter().all(|number| number.top.low >= 0) { 0 } else { -offset };
        let top = Whole::new(closed!("({packed} / {base} - {offset})"), least, offset, true)?;
        let bottom = Whole::new(closed!("({packed} % {base})"), 0, base - 1, true)?;
        let mut mean =
            Number::in_units(top, above[0].unit.clone()).over(&Number::in_units(bottom, below[0].unit.clone())).ok()?;
        if let Number::Exact(Exact { bottom: Some(bottom), .. }) = &mut mean {
            bottom.low = below.iter().map(|number| number.top.low).skip(1).min()?.min(least_fixed(&below[0])).max(1);
        }
        Some(mean)
    }
}

/// With no loose part, the divisor is the fixed one's, which may be a single unit.
fn least_fixed(fixed: &Exact) -> i128 {
    if fixed.top.high == 0 { i128::MAX } else { fixed.top.low }
}

fn in_floats(above: &[Number], below: &[Number], keep: Keep) -> Option<Number> {
    let least_of = |number: &Number| {
        let exact = number.exact().filter(|exact| exact.bottom.is_none())?;
        Some(if exact.top.high == 0 { f64::INFINITY } else { exact.unit.to_f64() * exact.top.low.max(1) as f64 })
    };
    let least: Vec<f64> = below.iter().map(least_of).collect::<Option<_>>()?;
    let least_divisor = least.iter().copied().fold(f64::INFINITY, f64::min);
    let above = above.iter().map(Number::rough).collect_vec();
    let below = below.iter().map(Number::rough).collect_vec();
    let most = above.iter().zip(&least).map(|(above, least)| above.most / least).fold(0.0, f64::max)
        + above[0].most / least_divisor;
    // Gains that are within their errors of each other may be taken in either order.
    let rounding = above.len() as f64 * ROUNDING;
    let error_of = |(above, below): (&Rough, &Rough)| {
        above.error + most * below.error + rounding * (above.most + most * below.most)
    };
    let error = 4.0 * above.iter().zip(&below).map(error_of).sum::<f64>() / least_divisor;
    let sqls = |numbers: &[Rough]| numbers.iter().map(|number| number.sql.operand()).collect_vec();
    let portions = portions(&sqls(&above), &sqls(&below));
    let fixed_above = above[0].sql.operand();
    let fixed_below = below[0].sql.operand();
    let mean = format!("({fixed_above} + SUM(above)) / ({fixed_below} + SUM(below))");
    let search =
        rounds(&format!("(SELECT {mean} FROM {portions})"), &kept(&mean, "above - chosen * below", &portions, keep));
    Some(Number::Rough(Rough { sql: closed!("COALESCE({search}, {fixed_above} / {fixed_below})"), most, error }))
}

/// The `FROM` and `WHERE` of the loose portions that are present.
fn portions(above: &[Sql], below: &[Sql]) -> String {
    let rows =
        above.iter().zip(below).skip(1).map(|(above, below)| format!("SELECT {above} AS above, {below} AS below"));
    // The OFFSET keeps SQLite from sorting each row of the union on its own, to merge them.
    format!("(SELECT * FROM {} LIMIT -1 OFFSET 0) WHERE above IS NOT NULL", union(rows.collect()))
}

/// `total` of the portions that have the highest `gain`.
fn kept(total: &str, gain: &str, portions: &str, keep: Keep) -> String {
    let of = |order: String| {
        format!(
            "(SELECT {total} FROM (SELECT above, below, {gain} AS gain FROM {portions}\n         ORDER BY gain {order}))"
        )
    };
    match keep {
        Keep::Highest(count) => of(format!("DESC LIMIT {count}")),
        Keep::AllButLowest(count) | Keep::Trimmed(count) => {
            format!("COALESCE({},\n         {})", of(format!("LIMIT -1 OFFSET {count}")), of("DESC LIMIT 1".into()))
        }
    }
}

fn rounds(start: &str, next: &str) -> String {
    formatdoc! {"
        (WITH RECURSIVE tries (tried, chosen, earlier) AS (
           SELECT 0, {start}, NULL
           UNION ALL
           SELECT tried + 1, {next}, chosen
           FROM tries WHERE chosen IS NOT earlier AND tried < {MOST_ROUNDS}
         ) SELECT chosen FROM tries ORDER BY tried DESC LIMIT 1)"}
}
