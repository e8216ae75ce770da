//! Who went up and who went down between two stored datasets.

use clap::ValueEnum;
use itertools::Itertools;

use super::layout::Layout;
use crate::country::Alias;
use crate::error::{Result, problem, wrong_usage};
use crate::query::spec::{Aggregate, Cut, Expr, Key, Query, Rank, Ranking};
use crate::resolve::{
    Condition, Context, Countries, Entry, Measure, Method, MethodArgs, Recipe, RuleArgs, Scoring, Size, SizeArgs,
    respellings,
};
use crate::store::{Dataset, Kind, Role};
use crate::table::{Style, Table};
use crate::text::{fold, listed, quoted};

#[derive(clap::Args, Debug)]
pub struct Compare {
    /// The earlier dataset
    old: String,
    /// The later dataset, of the same kind
    new: String,
    /// For score sheets, the projects that count (default: all of each sheet's)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// A method of medal-table, or a measure of leaderboard (default: as in those)
    #[arg(long, value_name = "METHOD")]
    by: Option<String>,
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
    pub rule: RuleArgs,
    #[command(flatten)]
    method: MethodArgs,
}

/// One of the two rankings.
struct Side {
    ranking: Ranking,
    rank: Rank,
    /// What makes a row the same entrant on both sides. An empty one matches no one.
    key: Expr,
    id: Expr,
    name: Expr,
    words: String,
}

/// A row for each entrant. Of each pair, the old value is first.
struct Pairs {
    ranking: Ranking,
    rows: [Expr; 2],
    ids: [Expr; 2],
    names: [Expr; 2],
    ranks: [Expr; 2],
}

impl Compare {
    pub fn size_args(&self) -> &SizeArgs {
        &self.method.sizes
    }

    pub fn run(&self, context: &mut Context) -> Result<Table> {
        let datasets = [context.database.dataset(&self.old)?, context.database.dataset(&self.new)?];
        let conditions = [&self.old_where, &self.new_where].map(|own| [context.conditions, own].concat());
        let ([old, new], kind) = (&datasets, datasets[1].kind);
        let (sides, rule) = match (old.kind, kind) {
            (Kind::Medals, Kind::Medals) => self.medals(context, &datasets, &conditions)?,
            (Kind::Scores, Kind::Scores) => self.scores(context, &datasets, &conditions)?,
            _ => {
                let what = format!("{} holds {} and {} holds {kind}", quoted(&old.name), old.kind, quoted(&new.name));
                return Err(problem(what, "Compare two medal tables, or two score sheets."));
            }
        };
        let mut layout = Layout::new(
            "Comparison",
            format!("From {} to {}: {rule}; a positive change is up.", sides[0].words, sides[1].words),
        );
        let pairs = Pairs::of(sides, self.dense);
        pairs.check(context, &datasets)?;

        let is_new = pairs.rows[1].clone().exceeds(Expr::whole(0));
        let latest = |[old, new]: [Expr; 2]| is_new.clone().then_else(new, old);
        if kind == Kind::Scores {
            layout.add("id", Style::Text, latest(pairs.ids));
        }
        layout.add(if kind == Kind::Scores { "employee" } else { "country" }, Style::Text, latest(pairs.names));
        let [old_rank, new_rank] = pairs.ranks.clone();
        layout.add("old_rank", Style::Exact, old_rank.clone());
        layout.add("new_rank", Style::Exact, new_rank.clone());
        layout.add("change", Style::Exact, old_rank - new_rank);
        layout.fill(context, pairs.ranking, vec![Key::highest(pairs.rows[1].clone()), Key::lowest(latest(pairs.ranks))])
    }

    fn by<T: ValueEnum + std::fmt::Display>(&self) -> Result<Option<T>> {
        let unknown = |by: &str| {
            wrong_usage(format!(
                "--by {}: these datasets rank by {}",
                quoted(by),
                T::value_variants().iter().join(", ")
            ))
        };
        self.by.as_deref().map(|by| T::from_str(by, true).map_err(|_| unknown(by))).transpose()
    }

    fn medals(
        &self,
        context: &mut Context,
        datasets: &[Dataset; 2],
        conditions: &[Vec<Condition>; 2],
    ) -> Result<([Side; 2], String)> {
        if let Some(what) = self.rule.any_given().or(self.projects.first().map(|_| "a project")) {
            return Err(wrong_usage(format!("{what} is for score sheets, not medal tables")));
        }
        let mut countries =
            |at: usize| Countries::of(context, &datasets[at], self.method.games.all_time, &conditions[at]);
        let (mut old, mut new) = (countries(0)?, countries(1)?);
        let method: Method =
            self.by()?.unwrap_or(self.method.usual_method(if old.have_colours() { &new } else { &old }));
        let mut side = |countries: &mut Countries| -> Result<_> {
            let valuation = self.method.valuations(context, countries, &[method])?.swap_remove(0);
            let (ranking, key, name, words) = (
                countries.ranking.clone(),
                countries.identity.clone(),
                countries.name.clone(),
                countries.words.clone(),
            );
            Ok((Side { ranking, rank: valuation.rank, key, id: Expr::text(""), name, words }, valuation.words))
        };
        let ((old_side, _), (new_side, rule)) = (side(&mut old)?, side(&mut new)?);
        Alias::warn_if_idle(context.aliases, old.labels().chain(new.labels()), &mut context.notes);
        Ok(([old_side, new_side], rule))
    }

    fn scores(
        &self,
        context: &mut Context,
        datasets: &[Dataset; 2],
        conditions: &[Vec<Condition>; 2],
    ) -> Result<([Side; 2], String)> {
        let sizes_given = Size::BOTH.iter().any(|&size| self.method.sizes.is_given(size));
        if self.method.weights.is_some() || self.method.games.all_time || sizes_given || !context.aliases.is_empty() {
            return Err(wrong_usage(
                "--weights, --all-time, --alias, population and GDP are for medal tables, not score sheets",
            ));
        }
        let ([old, new], by) = (datasets, self.by()?);
        let (keys, matched_by) = employee_keys(context, datasets)?;
        // A position or a priority order is the new sheet's, whatever the old one's column order.
        let new_recipe = Recipe::of(new, &self.projects, by, &self.rule, &mut context.notes)?;
        let headers = |recipe: &Recipe| recipe.parts.iter().map(|part| part.project.header.clone()).collect_vec();
        let is_chosen = !self.projects.is_empty() || !self.rule.project.is_empty() || by == Some(Measure::Priority);
        let (named, rule) = (
            if is_chosen { headers(&new_recipe) } else { Vec::new() },
            RuleArgs { project: Vec::new(), ..self.rule.clone() },
        );
        let old_recipe = Recipe::of(old, &named, by, &rule, &mut context.notes)?;
        let folded = |recipe: &Recipe| headers(recipe).iter().map(|header| fold(header)).sorted().collect_vec();
        let weights = |recipe: &Recipe| {
            recipe.parts.iter().map(|part| (fold(&part.project.header), part.weight.clone())).sorted().collect_vec()
        };
        if folded(&old_recipe) != folded(&new_recipe) {
            context.notes.warn("the sheets have different projects, and each was ranked on its own. Name projects to compare like with like.");
        } else if old_recipe.measure != new_recipe.measure || weights(&old_recipe) != weights(&new_recipe) {
            context.notes.warn("the sheets have different rules of their own, and each was ranked by its own. --by average ranks both alike.");
        }
        let mut side = |at: usize, recipe| -> Result<_> {
            let Scoring { employees, rank, words, .. } = Scoring::of(
                context,
                Entry { dataset: &datasets[at], conditions: &conditions[at], group: None },
                recipe,
                &self.rule,
            )?;
            let (key, id, name) = (keys[at].clone(), employees.id(), employees.name());
            Ok((Side { ranking: employees.ranking, rank, key, id, name, words: employees.words }, words))
        };
        let ((old, _), (new, rule)) = (side(0, old_recipe)?, side(1, new_recipe)?);
        Ok(([old, new], format!("{rule}; matched by {matched_by}")))
    }
}

/// IDs as typed if both sheets have them, and otherwise names in any letter case and spacing.
fn employee_keys(context: &Context, [old, new]: &[Dataset; 2]) -> Result<([Expr; 2], &'static str)> {
    if let Some((old, new)) = old.column(Role::Id).zip(new.column(Role::Id)) {
        return Ok(([old, new].map(Expr::stored), "ID"));
    }
    let Some((old_names, new_names)) = old.column(Role::Name).zip(new.column(Role::Name)) else {
        return Err(problem(
            "the two sheets share neither IDs nor names",
            "Import them with --column id=HEADER or --column name=HEADER.",
        ));
    };
    let respelled =
        respellings(&[context.database.labels(old, old_names)?, context.database.labels(new, new_names)?].concat());
    Ok(([old_names, new_names].map(|names| Expr::stored(names).replacing(respelled.clone())), "name"))
}

impl Pairs {
    fn of(sides: [Side; 2], dense: bool) -> Self {
        // The new side comes first, so that file order is its order.
        let parts = sides.into_iter().zip([0, 1]).rev().map(|(mut side, is_new)| {
            let rank = side.ranking.rank(Rank { cut: Cut { dense, top: None }, ..side.rank });
            (side.ranking, [Expr::whole(is_new), side.key, side.id, side.name, rank])
        });
        let (mut ranking, [is_new, key, id, name, rank]) =
            Ranking::stack(["is_new", "who", "id", "name", "rank"], parts.collect());
        let on = [0, 1].map(|side| is_new.clone().is(Expr::whole(side)));
        let (rows, ids, names, ranks) = ranking.combine(|entrant| {
            entrant.by("who", key.clone());
            entrant.by("unknown", key.present().then_else(Expr::whole(0), Expr::Position));
            let mut pair = |words: [&'static str; 2], value: &Expr, otherwise: Expr| {
                [0, 1].map(|side| {
                    entrant
                        .add(words[side], Aggregate::Most(on[side].clone().then_else(value.clone(), otherwise.clone())))
                })
            };
            let (ids, names) = (
                pair(["old_id", "new_id"], &id, Expr::text("")),
                pair(["old_name", "new_name"], &name, Expr::text("")),
            );
            let ranks = pair(["old_rank", "new_rank"], &rank, Expr::Missing);
            let rows =
                [0, 1].map(|side| entrant.add(["old_rows", "new_rows"][side], Aggregate::Count(on[side].clone())));
            (rows, ids, names, ranks)
        });
        Self { ranking, rows, ids, names, ranks }
    }

    /// Refuses a name that two share, and warns of pairs that look wrong.
    fn check(&self, context: &mut Context, datasets: &[Dataset; 2]) -> Result<()> {
        let mut matched = self.ranking.clone();
        matched.keep(Expr::Sum(self.rows.to_vec()).exceeds(Expr::whole(1)));
        let values = self.rows.iter().chain(&self.names).chain([&self.ids[1]]).cloned();
        let matched = context.ask(&Query::of(matched, values))?;
        let (rows, names, ids) = (&matched.columns[..2], &matched.columns[2..4], &matched.columns[4]);
        if let Some((side, row)) =
            (0..2).cartesian_product(matched.rows()).find(|&(side, row)| rows[side].count(row) > 1)
        {
            let name = names[side].text(row);
            let what = format!("several employees of {} are called {}", quoted(&datasets[side].name), quoted(name));
            return Err(problem(what, "Give both files an ID column, so that it is clear who is who."));
        }
        if matched.rows().is_empty() {
            context.notes.warn("nobody is in both datasets. Check that they spell their IDs or names alike.");
        }
        let renamed = matched.rows().filter(|_| datasets[0].kind == Kind::Scores).filter_map(|row| {
            let [old, new] = [0, 1].map(|side| names[side].text(row));
            let differs = !old.is_empty() && !new.is_empty() && fold(old) != fold(new);
            differs.then(|| format!("{} was {} and is {}", quoted(ids.text(row)), quoted(old), quoted(new)))
        });
        let renamed = listed(renamed, 10);
        if !renamed.is_empty() {
            context.notes.warn(format!("an ID has another name: {renamed}. If IDs changed hands, import the files with --column attribute=HEADER on the IDs, to match by name."));
        }
        Ok(())
    }
}
