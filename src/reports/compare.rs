//! Who went up and who went down between two stored datasets.

use itertools::Itertools;

use super::layout::Layout;
use super::lineup::{Contest, ContestArgs};
use crate::contest::{Condition, Context, Entry, Shown};
use crate::error::{Result, problem};
use crate::query::spec::{Aggregate, Cut, Expr, Key, Query, Rank, Ranking};
use crate::rule::Slots;
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table};
use crate::text::{fold, listed, quoted};

#[derive(clap::Args, Debug)]
pub struct Compare {
    /// The earlier dataset
    old: String,
    /// The later dataset, of the same kind
    pub new: String,
    /// For score sheets, the projects that count (default: all of each sheet's)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
    /// As --where, for OLD alone: one table of many Games can be compared with itself
    #[arg(long, value_name = "COLUMN=VALUE")]
    old_where: Vec<Condition>,
    /// As --where, for NEW alone
    #[arg(long, value_name = "COLUMN=VALUE")]
    new_where: Vec<Condition>,
    #[command(flatten)]
    pub contest: ContestArgs,
}

/// A row for each entrant. Of each pair, the old value is first.
struct Pairs {
    ranking: Ranking,
    rows: [Expr; 2],
    ids: [Expr; 2],
    names: [Expr; 2],
    ranks: [Expr; 2],
    values: [Expr; 2],
    code: Expr,
}

impl Compare {
    pub fn slots(&mut self) -> Slots<'_> {
        Slots { report: "compare", top: None, dense: Some(&mut self.dense), per: None, rule: &mut self.contest.rule }
    }

    pub fn run(&self, context: &mut Context) -> Result<Table> {
        let datasets = [context.database().dataset(&self.old)?, context.database().dataset(&self.new)?];
        let conditions = [&self.old_where, &self.new_where].map(|own| [context.terms.conditions, own].concat());
        let entries = [0, 1].map(|side| Entry { dataset: &datasets[side], conditions: &conditions[side], group: None });
        let (sides, rule) = self.contest.contests(context, &entries, &self.projects)?;
        let mut layout = Layout::new(
            "Comparison",
            format!("From {} to {}: {rule}; a positive change is up.", sides[0].words, sides[1].words),
        );
        let has_codes = sides[0].code.is_some();
        let pairs = Pairs::of(&sides, self.dense);
        pairs.check(context, &datasets)?;

        let is_new = pairs.rows[1].clone().exceeds(Expr::whole(0));
        let latest = |[old, new]: [Expr; 2]| is_new.clone().then_else(new, old);
        let labels = ["old", "new"].map(Expr::text);
        let sheets = sides.iter().filter_map(Contest::employees).zip(labels.clone()).collect_vec();
        layout.show(Shown::across(context, &sheets, [labels, pairs.ids.clone(), pairs.names.clone()].map(latest))?);
        layout.add_entrant(datasets[0].kind, latest(pairs.ids), latest(pairs.names));
        let [old_rank, new_rank] = pairs.ranks.clone();
        let [old_value, new_value] = pairs.values;
        layout.add("old_rank", Style::Exact, old_rank.clone());
        layout.add("new_rank", Style::Exact, new_rank.clone());
        layout.add("change", Style::Exact, old_rank - new_rank);
        layout.add("old_value", Style::Derived, old_value);
        layout.add("new_value", Style::Derived, new_value);
        layout.add_code(has_codes.then_some(pairs.code));
        layout.fill(context, pairs.ranking, vec![Key::highest(pairs.rows[1].clone()), Key::lowest(latest(pairs.ranks))])
    }
}

impl Pairs {
    fn of(sides: &[Contest], dense: bool) -> Self {
        // The new side comes first, so that file order is its order.
        let parts = sides.iter().zip([0, 1]).rev().map(|(side, is_new)| {
            let mut ranking = side.ranking.clone();
            let rank = ranking.rank(Rank { cut: Cut { dense, top: None }, ..side.rank.clone() });
            (
                ranking,
                [
                    Expr::whole(is_new),
                    side.key.clone(),
                    side.id.clone(),
                    side.name.clone(),
                    rank,
                    side.value.clone(),
                    side.code.clone().unwrap_or(Expr::text("")),
                ],
            )
        });
        let (mut ranking, [is_new, key, id, name, rank, value, code]) =
            Ranking::stack(["is_new", "who", "id", "name", "rank", "value", "code"], parts.collect());
        let on = [0, 1].map(|side| is_new.clone().is(Expr::whole(side)));
        let (rows, ids, names, ranks, values, code) = ranking.combine(|entrant| {
            entrant.by("who", key.clone());
            entrant.by("unknown", key.present().then_else(Expr::whole(0), Expr::Position));
            let mut pair = |words: [&'static str; 2], value: &Expr, otherwise: Expr| {
                [0, 1].map(|side| {
                    entrant
                        .add(words[side], Aggregate::Most(on[side].clone().then_else(value.clone(), otherwise.clone())))
                })
            };
            let ids = pair(["old_id", "new_id"], &id, Expr::text(""));
            let names = pair(["old_name", "new_name"], &name, Expr::text(""));
            let ranks = pair(["old_rank", "new_rank"], &rank, Expr::Missing);
            let rows =
                [0, 1].map(|side| entrant.add(["old_rows", "new_rows"][side], Aggregate::Count(on[side].clone())));
            let only =
                |side: usize| Aggregate::Last { value: on[side].clone().then(value.clone()), order: Expr::Position };
            let values = [0, 1].map(|side| entrant.add(["old_value", "new_value"][side], only(side)));
            (rows, ids, names, ranks, values, entrant.add("code", Aggregate::Most(code)))
        });
        Self { ranking, rows, ids, names, ranks, values, code }
    }

    /// Refuses a name that two share, and warns of pairs that look wrong.
    fn check(&self, context: &mut Context, datasets: &[Dataset; 2]) -> Result<()> {
        let mut matched = self.ranking.clone();
        matched.keep(Expr::Sum(self.rows.to_vec()).exceeds(Expr::whole(1)));
        let values = self.rows.iter().chain(&self.names).chain([&self.ids[1]]).cloned();
        let matched = context.ask(&Query::of(matched, values))?;
        let rows = &matched.columns[..2];
        let names = &matched.columns[2..4];
        let ids = &matched.columns[4];
        if let Some((side, row)) =
            (0..2).cartesian_product(matched.rows()).find(|&(side, row)| rows[side].count(row) > 1)
        {
            let name = names[side].text(row);
            let what = format!("several employees of {} are called {}", quoted(&datasets[side].name), quoted(name));
            return Err(problem(what, "Give both files an ID column, so that it is clear who is who."));
        }
        if matched.rows().is_empty() {
            context
                .notes
                .warn_with_advice("nobody is in both datasets.", "Check that they spell their IDs or names alike.");
        }
        let renamed = matched.rows().filter(|_| datasets[0].kind == Kind::Scores).filter_map(|row| {
            let [old, new] = [0, 1].map(|side| names[side].text(row));
            let differs = !old.is_empty() && !new.is_empty() && fold(old) != fold(new);
            differs.then(|| format!("{} was {} and is {}", quoted(ids.text(row)), quoted(old), quoted(new)))
        });
        let renamed = listed(renamed, 10);
        if !renamed.is_empty() {
            context
                .notes
                .choices
                .push("Some IDs have another name in the later dataset, and were matched all the same.".into());
            context.notes.warn_privately(format!("an ID has another name: {renamed}. If IDs changed hands, import the files with --column attribute=HEADER on the IDs, to match by name."));
        }
        Ok(())
    }
}
